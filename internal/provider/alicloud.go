package provider

import (
	"net/netip"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var alicloud = Provider{
	Type:     kimv1.ProviderAlicloud,
	common:   func(s *Settings) *Common { return &s.Alicloud },
	defaults: func(s *Settings) { fill(&s.Alicloud.CloudProfileName, "alicloud") },
	Configs:  inVPC,

	VolumeType: "cloud_essd",

	SmallestSubnet: 29,
	Reserved:       netip.MustParsePrefix("100.64.0.0/10"),
	Subnets: &Subnets{Slots: eighths, Zone: func(name string, subnets []netip.Prefix) (any, error) {
		return alicloudZone{Name: name, Workers: subnets[0]}, nil
	}},
}

type alicloudZone struct {
	Name    string       `json:"name"`
	Worker  string       `json:"worker"`
	Workers netip.Prefix `json:"workers"`
}

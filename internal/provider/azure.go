package provider

import (
	"fmt"
	"net/netip"
	"strconv"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var azure = Provider{
	Type:     kimv1.ProviderAzure,
	common:   func(s *Settings) *Common { return &s.Azure },
	defaults: func(s *Settings) { fill(&s.Azure.CloudProfileName, "az") },
	Configs: func(shoot NewShoot) Configs {
		config := azureInfrastructure{Networks: azureNetworks{VNet: network{shoot.Nodes}}, Zoned: len(shoot.Zones) > 0}
		if !config.Zoned {
			config.Networks.Workers = shoot.Nodes
		}
		return Configs{Infrastructure: config}
	},

	VolumeType: "StandardSSD_LRS",
	ACL:        true,

	SmallestSubnet: 29,
	Subnets: &Subnets{Slots: eighths, Zone: func(name string, subnets []netip.Prefix) (any, error) {
		number, err := strconv.Atoi(name)
		if err != nil || strconv.Itoa(number) != name {
			return nil, fmt.Errorf("%s: zones on azure are numbers, not %q", ZonesField, name)
		}
		return azureZone{Name: number, CIDR: subnets[0], NATGateway: azureNATGateway{Enabled: true, IdleMinutes: 4}}, nil
	}},
	ZonesOptional: true,
	ZoneRule: func(infrastructure, _ map[string]any) ZoneRule {
		zoned, _ := infrastructure["zoned"].(bool)
		return ZoneRule{Required: zoned, Forbidden: !zoned}
	},
}

type azureInfrastructure struct {
	Networks azureNetworks `json:"networks"`
	Zoned    bool          `json:"zoned"`
}

type azureNetworks struct {
	VNet    network      `json:"vnet"`
	Workers netip.Prefix `json:"workers,omitzero"`
}

type azureZone struct {
	Name       int             `json:"name"`
	CIDR       netip.Prefix    `json:"cidr"`
	NATGateway azureNATGateway `json:"natGateway"`
}

type azureNATGateway struct {
	Enabled     bool `json:"enabled"`
	IdleMinutes int  `json:"idleConnectionTimeoutMinutes"`
}

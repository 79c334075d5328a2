package provider

import (
	kimv1 "github.com/kyma-project/kim/api/v1"
)

var gcp = Provider{
	Type:     kimv1.ProviderGCP,
	common:   func(s *Settings) *Common { return &s.GCP },
	defaults: func(s *Settings) { fill(&s.GCP.CloudProfileName, "gcp") },
	Configs: func(shoot NewShoot) Configs {
		return Configs{
			Infrastructure: withNetworks[workerNetworks]{workerNetworks{Worker: shoot.Nodes.String(), Workers: shoot.Nodes}},
			ControlPlane:   gcpControlPlane{Zone: shoot.Zones[0]},
		}
	},

	VolumeType: "pd-balanced",
	DualStack:  &Configs{},

	SmallestSubnet: 29,
	ZoneRule: func(_, controlPlane map[string]any) ZoneRule {
		zone, _ := controlPlane["zone"].(string)
		return ZoneRule{Required: true, Pinned: zone}
	},
}

type gcpControlPlane struct {
	Zone string `json:"zone"`
}

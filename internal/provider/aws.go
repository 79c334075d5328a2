package provider

import (
	"net/netip"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// AWSSettings is the section aws of the configuration.
type AWSSettings struct {
	Common
	EnableIMDSv2 bool `json:"enableIMDSv2"`
}

const awsSmallestSubnet = 28

var aws = Provider{
	Type:     kimv1.ProviderAWS,
	common:   func(s *Settings) *Common { return &s.AWS.Common },
	defaults: func(s *Settings) { fill(&s.AWS.CloudProfileName, "aws") },
	Configs:  inVPC,

	VolumeType: "gp3",
	WorkerConfig: func(s Settings) any {
		if !s.AWS.EnableIMDSv2 {
			return nil
		}
		return awsWorkerConfig{InstanceMetadataOptions: awsMetadataOptions{HTTPTokens: "required", HTTPPutResponseHopLimit: 2}}
	},
	DualStack: &Configs{
		Infrastructure: awsInfrastructure{DualStack: toggle{true}},
		ControlPlane:   awsControlPlane{LoadBalancerController: toggle{true}},
	},
	ACL: true,

	SmallestSubnet: awsSmallestSubnet,
	Subnets: &Subnets{Slots: awsSlots, Zone: func(name string, subnets []netip.Prefix) (any, error) {
		return awsZone{Name: name, Workers: subnets[0], Public: subnets[1], Internal: subnets[2]}, nil
	}},
}

// awsSlots gives the first three zones a quarter each. Five smaller ones share the last quarter, or fewer if their subnets would be too small.
func awsSlots(nodes netip.Prefix, _ int) ([][]netip.Prefix, error) {
	if err := checkSize(nodes); err != nil {
		return nil, err
	}
	var slots [][]netip.Prefix
	for i := range 3 {
		quarter := block(nodes, 2, i)
		slots = append(slots, []netip.Prefix{block(quarter, 1, 0), block(quarter, 2, 2), block(quarter, 2, 3)})
	}
	last := block(nodes, 2, 3)
	extraBits := min(4, awsSmallestSubnet-last.Bits())
	for i := 0; i+3 <= 1<<extraBits; i += 3 {
		slots = append(slots, []netip.Prefix{block(last, extraBits, i), block(last, extraBits, i+1), block(last, extraBits, i+2)})
	}
	return slots, nil
}

type awsInfrastructure struct {
	DualStack toggle `json:"dualStack"`
}

type awsControlPlane struct {
	LoadBalancerController toggle `json:"loadBalancerController"`
}

type awsZone struct {
	Name     string       `json:"name"`
	Workers  netip.Prefix `json:"workers"`
	Public   netip.Prefix `json:"public"`
	Internal netip.Prefix `json:"internal"`
}

type awsWorkerConfig struct {
	InstanceMetadataOptions awsMetadataOptions `json:"instanceMetadataOptions"`
}

type awsMetadataOptions struct {
	HTTPTokens              string `json:"httpTokens"`
	HTTPPutResponseHopLimit int    `json:"httpPutResponseHopLimit"`
}

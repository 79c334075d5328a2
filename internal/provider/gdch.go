package provider

import (
	"fmt"
	"net/netip"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// GDCHSettings is the section gdch of the configuration.
type GDCHSettings struct {
	Common
	ParentReferenceName      string `json:"parentReferenceName"`
	ParentReferenceNamespace string `json:"parentReferenceNamespace"`
	ParentReferenceType      string `json:"parentReferenceType"`
}

var gdch = Provider{
	Type:     kimv1.ProviderGDCH,
	common:   func(s *Settings) *Common { return &s.GDCH.Common },
	defaults: func(s *Settings) { fill(&s.GDCH.CloudProfileName, "cat") },
	Configs: func(shoot NewShoot) Configs {
		settings := shoot.Settings.GDCH
		parent := gdchParent{Name: settings.ParentReferenceName, Namespace: settings.ParentReferenceNamespace, Type: settings.ParentReferenceType}
		return Configs{
			Infrastructure: gdchInfrastructure{EnableEgress: true, Networks: gdchNetworks{NodeCIDR: shoot.Nodes, ParentReference: parent}},
			Networking: calicoConfig{
				TypeMeta: metav1.TypeMeta{APIVersion: "calico.networking.extensions.gardener.cloud/v1alpha1", Kind: "NetworkConfig"},
				VXLAN:    toggle{true},
				Overlay:  toggle{true},
			},
		}
	},

	group: "gdch.provider.extensions.gardener.gdc.goog",

	Subnets: &Subnets{Slots: gdchSlots, Zone: func(name string, subnets []netip.Prefix) (any, error) {
		return gdchZone{Name: name, CIDR: subnets[0]}, nil
	}},
	ZoneRule: func(_, _ map[string]any) ZoneRule { return ZoneRule{} },
}

// gdchSlots shares the whole range among the zones at creation, so there is never room for a later one.
func gdchSlots(nodes netip.Prefix, zones int) ([][]netip.Prefix, error) {
	if zones > 3 {
		return nil, fmt.Errorf("%s: gdch takes at most 3 zones, not %d", ZonesField, zones)
	}
	if nodes.Bits()+zones-1 > 32 {
		return nil, fmt.Errorf("%s: %s is too small for %d zones", NodesField, nodes, zones)
	}
	return equalSlots(nodes, zones-1, zones), nil
}

type gdchInfrastructure struct {
	EnableEgress bool         `json:"enableEgress"`
	Networks     gdchNetworks `json:"networks"`
}

type gdchNetworks struct {
	NodeCIDR        netip.Prefix `json:"nodeCIDR"`
	ParentReference gdchParent   `json:"parentReference"`
}

type gdchParent struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
	Type      string `json:"type,omitempty"`
}

type gdchZone struct {
	Name string       `json:"name"`
	CIDR netip.Prefix `json:"CIDR"`
}

type calicoConfig struct {
	metav1.TypeMeta `json:",inline"`
	VXLAN           toggle `json:"vxlan"`
	Overlay         toggle `json:"overlay"`
}

package shoot

import (
	"net/netip"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// The providers' own modules bring whole cloud SDKs, so the few fields that we write are declared here.

type infrastructureConfig struct {
	Networks         networks `json:"networks,omitzero"`
	Zoned            *bool    `json:"zoned,omitempty"`            // azure
	FloatingPoolName string   `json:"floatingPoolName,omitempty"` // openstack
	EnableEgress     bool     `json:"enableEgress,omitempty"`     // gdch
	DualStack        toggle   `json:"dualStack,omitzero"`         // aws
}

type networks struct {
	VPC             network         `json:"vpc,omitzero"`  // aws, alicloud
	VNet            network         `json:"vnet,omitzero"` // azure
	Worker          *string         `json:"worker,omitempty"`
	Workers         netip.Prefix    `json:"workers,omitzero"`
	NodeCIDR        netip.Prefix    `json:"nodeCIDR,omitzero"`        // gdch
	ParentReference parentReference `json:"parentReference,omitzero"` // gdch
}

type network struct {
	CIDR netip.Prefix `json:"cidr"`
}

type toggle struct {
	Enabled bool `json:"enabled"`
}

type controlPlaneConfig struct {
	Zone                   string `json:"zone,omitempty"`                  // gcp
	LoadBalancerProvider   string `json:"loadBalancerProvider,omitempty"`  // openstack
	LoadBalancerController toggle `json:"loadBalancerController,omitzero"` // aws
}

func foundVPC(b *build, nodes netip.Prefix) {
	b.setInfrastructure(infrastructureConfig{Networks: networks{VPC: network{nodes}}})
}

var aws = cloud{volumeType: "gp3", found: foundVPC, subnets: &subnetPlan{
	// The first three zones take a quarter each, and five smaller ones share the last quarter, or fewer if their subnets would be too small.
	slots: func(nodes netip.Prefix, _ int) ([][]netip.Prefix, error) {
		if err := checkSize(nodes); err != nil {
			return nil, err
		}
		var slots [][]netip.Prefix
		for i := range 3 {
			quarter := block(nodes, 2, i)
			slots = append(slots, []netip.Prefix{block(quarter, 1, 0), block(quarter, 2, 2), block(quarter, 2, 3)})
		}
		last := block(nodes, 2, 3)
		extraBits := min(4, smallestSubnet[kimv1.ProviderAWS]-last.Bits())
		for i := 0; i+3 <= 1<<extraBits; i += 3 {
			slots = append(slots, []netip.Prefix{block(last, extraBits, i), block(last, extraBits, i+1), block(last, extraBits, i+2)})
		}
		return slots, nil
	},
	zone: func(name string, subnets []netip.Prefix) (any, error) {
		return awsZone{Name: name, Workers: subnets[0], Public: subnets[1], Internal: subnets[2]}, nil
	},
}}

type awsZone struct {
	Name     string       `json:"name"`
	Workers  netip.Prefix `json:"workers"`
	Public   netip.Prefix `json:"public"`
	Internal netip.Prefix `json:"internal"`
}

type awsWorkerConfig struct {
	metav1.TypeMeta         `json:",inline"`
	InstanceMetadataOptions awsMetadataOptions `json:"instanceMetadataOptions"`
}

type awsMetadataOptions struct {
	HTTPTokens              string `json:"httpTokens"`
	HTTPPutResponseHopLimit int    `json:"httpPutResponseHopLimit"`
}

var azure = cloud{
	volumeType: "StandardSSD_LRS",
	found: func(b *build, nodes netip.Prefix) {
		config := infrastructureConfig{Networks: networks{VNet: network{nodes}}, Zoned: new(len(b.zones()) > 0)}
		if !*config.Zoned {
			config.Networks.Workers = nodes
		}
		b.setInfrastructure(config)
	},
	subnets: &subnetPlan{zoneless: true, slots: eighths, zone: func(name string, subnets []netip.Prefix) (any, error) {
		number, err := strconv.Atoi(name)
		if err != nil || strconv.Itoa(number) != name {
			return nil, invalid(zonesField, "zones on azure are numbers, not %q", name)
		}
		return azureZone{Name: number, CIDR: subnets[0], NATGateway: azureNATGateway{Enabled: true, IdleMinutes: 4}}, nil
	}},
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

var gcp = cloud{volumeType: "pd-balanced", found: func(b *build, nodes netip.Prefix) {
	b.setInfrastructure(infrastructureConfig{Networks: networks{Worker: new(nodes.String()), Workers: nodes}})
	b.setControlPlane(controlPlaneConfig{Zone: b.zones()[0]})
}}

var openstack = cloud{found: func(b *build, nodes netip.Prefix) {
	settings := b.Config.Provider.OpenStack
	b.setInfrastructure(infrastructureConfig{FloatingPoolName: settings.FloatingPoolName, Networks: networks{Worker: new(""), Workers: nodes}})
	b.setControlPlane(controlPlaneConfig{LoadBalancerProvider: settings.LoadBalancerProvider})
	b.shoot.Spec.ExposureClassName = &settings.ExposureClassName
}}

var alicloud = cloud{volumeType: "cloud_essd", found: foundVPC, subnets: &subnetPlan{
	slots: eighths,
	zone: func(name string, subnets []netip.Prefix) (any, error) {
		return alicloudZone{Name: name, Workers: subnets[0]}, nil
	},
}}

type alicloudZone struct {
	Name    string       `json:"name"`
	Worker  string       `json:"worker"`
	Workers netip.Prefix `json:"workers"`
}

var gdch = cloud{
	group: "gdch.provider.extensions.gardener.gdc.goog",
	found: func(b *build, nodes netip.Prefix) {
		settings := b.Config.Provider.GDCH
		parent := parentReference{Name: &settings.ParentReferenceName, Namespace: settings.ParentReferenceNamespace, Type: settings.ParentReferenceType}
		b.setInfrastructure(infrastructureConfig{EnableEgress: true, Networks: networks{NodeCIDR: nodes, ParentReference: parent}})
		b.shoot.Spec.Networking.ProviderConfig = mergeConfig(nil, calicoConfig{
			TypeMeta: metav1.TypeMeta{APIVersion: "calico.networking.extensions.gardener.cloud/v1alpha1", Kind: "NetworkConfig"},
			VXLAN:    toggle{true},
			Overlay:  toggle{true},
		})
	},
	subnets: &subnetPlan{
		// The zones at creation share the whole range, so there is never room for a later one.
		slots: func(nodes netip.Prefix, zones int) ([][]netip.Prefix, error) {
			if zones > 3 {
				return nil, invalid(zonesField, "gdch takes at most 3 zones, not %d", zones)
			}
			if nodes.Bits()+zones-1 > 32 {
				return nil, invalid(nodesField, "%s is too small for %d zones", nodes, zones)
			}
			return equalSlots(nodes, zones-1, zones), nil
		},
		zone: func(name string, subnets []netip.Prefix) (any, error) {
			return gdchZone{Name: name, CIDR: subnets[0]}, nil
		},
	},
}

type gdchZone struct {
	Name string       `json:"name"`
	CIDR netip.Prefix `json:"CIDR"`
}

type parentReference struct {
	Name      *string `json:"name"`
	Namespace string  `json:"namespace,omitempty"`
	Type      string  `json:"type,omitempty"`
}

type calicoConfig struct {
	metav1.TypeMeta `json:",inline"`
	VXLAN           toggle `json:"vxlan"`
	Overlay         toggle `json:"overlay"`
}

// Package provider holds all that differs between cloud providers, with one file for each. It is pure.
//
// The providers' own modules bring whole cloud SDKs, so each file declares the few fields that we write.
package provider

import (
	"cmp"
	"net/netip"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// All has an entry for each provider that the API admits.
var All = []Provider{aws, azure, gcp, openStack, alicloud, gdch}

// Settings has the section of each provider in the operator's configuration. A stored digest depends
// on the order of the fields, so add a new one last.
type Settings struct {
	AWS       AWSSettings       `json:"aws"`
	Azure     Common            `json:"azure"`
	GCP       Common            `json:"gcp"`
	OpenStack OpenStackSettings `json:"openstack"`
	Alicloud  Common            `json:"alicloud"`
	GDCH      GDCHSettings      `json:"gdch"`
}

// Common holds the settings that every provider has.
type Common struct {
	CloudProfileName string `json:"cloudProfileName"`
}

// A Provider describes one cloud. The fields up to Configs are required.
type Provider struct {
	Type kimv1.ProviderType
	// common finds the provider's section, and defaults fills what the configuration leaves out of it.
	common   func(*Settings) *Common
	defaults func(*Settings)
	// Configs returns those of a new Shoot, without the entries for its zones.
	Configs func(NewShoot) Configs

	// group is the API group of the provider's configs, where it is not the usual one.
	group string
	// VolumeType is the default type of a disk. It is empty where a pool needs no volume.
	VolumeType string
	// WorkerConfig returns the fields that every pool's providerConfig gets, or nil.
	WorkerConfig func(Settings) any
	// DualStack is added to the configs of a Shoot with IPv4 and IPv6. It is nil where there is no dual stack.
	DualStack *Configs
	// ACL says that Gardener's ACL extension works with the provider.
	ACL bool

	// SmallestSubnet is the longest prefix that the cloud can create, or 0 if that is not known. No provider's
	// admission checks it, so a Shoot would be stored with a subnet that can be neither built nor changed.
	SmallestSubnet int
	// Reserved is a range that no network of a Shoot may overlap.
	Reserved netip.Prefix
	// Subnets is nil for a provider that uses the whole nodes range in all zones.
	Subnets *Subnets
	// ZonesOptional says that a Shoot can be created without zones. It then never gets any.
	ZonesOptional bool
	// ZoneRule reads a Shoot's configs. Without it, every pool needs a zone.
	ZoneRule func(infrastructure, controlPlane map[string]any) ZoneRule
}

// NewShoot is what the configs of a new Shoot depend on.
type NewShoot struct {
	Settings Settings
	Nodes    netip.Prefix
	// Zones are those of the pools, in order of first use.
	Zones []string
}

// Configs are what a provider puts in a Shoot. The first three are structs of its own, or nil.
type Configs struct {
	Infrastructure, ControlPlane, Networking any
	ExposureClass                            string
}

// A ZoneRule is what a provider's admission demands of the pools' zones.
type ZoneRule struct {
	// Required says that each pool needs a zone, and Forbidden that none may have one.
	Required, Forbidden bool
	// Pinned is a zone in which one pool has to stay, or empty.
	Pinned string
}

// Of returns an empty Provider for a type that is not known.
func Of(providerType kimv1.ProviderType) (provider Provider, known bool) {
	i := slices.IndexFunc(All, func(p Provider) bool { return p.Type == providerType })
	if i < 0 {
		return Provider{}, false
	}
	return All[i], true
}

// Kind names one of the provider's configs, such as InfrastructureConfig.
func (p Provider) Kind(kind string) metav1.TypeMeta {
	group := cmp.Or(p.group, string(p.Type)+".provider.extensions.gardener.cloud")
	return metav1.TypeMeta{APIVersion: group + "/v1alpha1", Kind: kind}
}

// SetDefaults fills what the configuration leaves out.
func (s *Settings) SetDefaults() {
	for _, provider := range All {
		provider.defaults(s)
	}
}

// CloudProfile names the CloudProfile of a provider. It is empty for a type that is not known, which the builder refuses.
func (s Settings) CloudProfile(providerType kimv1.ProviderType) string {
	provider, known := Of(providerType)
	if !known {
		return ""
	}
	return provider.common(&s).CloudProfileName
}

func fill(setting *string, fallback string) {
	*setting = cmp.Or(*setting, fallback)
}

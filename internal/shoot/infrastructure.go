package shoot

import (
	"cmp"
	"net/netip"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A cloud holds what differs between providers.
type cloud struct {
	// group is the API group of the provider's configs, where it is not the usual one.
	group string
	// volumeType is the default type of a disk, which these providers require. It is empty where a pool needs no volume.
	volumeType string
	// found writes the provider's configs for a new Shoot, without zones.
	found func(b *build, nodes netip.Prefix)
	// subnets is nil for a provider that uses the whole nodes range in all zones.
	subnets *subnetPlan
}

var clouds = map[kimv1.ProviderType]cloud{
	kimv1.ProviderAWS:       aws,
	kimv1.ProviderAzure:     azure,
	kimv1.ProviderGCP:       gcp,
	kimv1.ProviderOpenStack: openstack,
	kimv1.ProviderAlicloud:  alicloud,
	kimv1.ProviderGDCH:      gdch,
}

// infrastructure writes the provider's configs at creation. Afterwards it only appends zones.
var infrastructure = part{
	name:   "zones",
	inputs: func(b *build) any { return slices.Sorted(slices.Values(zonesOf(b.spec.Provider.Pools()))) },
	apply: func(b *build) error {
		cloud, ok := clouds[b.spec.Provider.Type]
		if !ok {
			return invalid("spec.shoot.provider.type", "%q is not one of %v", b.spec.Provider.Type, kimv1.Providers)
		}
		nodes, err := netip.ParsePrefix(string(b.spec.Networking.Nodes))
		if err != nil || !nodes.Addr().Is4() {
			return invalid(nodesField, "%q is not an IPv4 CIDR", b.spec.Networking.Nodes)
		}
		if b.creating() {
			if len(b.zones()) == 0 && b.spec.Provider.Type != kimv1.ProviderAzure {
				return invalid(zonesField, "%s needs at least one zone", b.spec.Provider.Type)
			}
			if err := b.checkRanges(nodes); err != nil {
				return err
			}
			b.setInfrastructure(b.providerKind("InfrastructureConfig"))
			b.setControlPlane(b.providerKind("ControlPlaneConfig"))
			cloud.found(b, nodes)
		}
		if cloud.subnets == nil {
			return nil
		}
		return cloud.subnets.addZones(b, nodes.Masked())
	},
}

const (
	nodesField = "spec.shoot.networking.nodes"
	zonesField = "spec.shoot.provider: the pools' zones"
)

// zones are those of the Shoot's pools, in order of first use.
func (b *build) zones() []string {
	return zonesOf(b.shoot.Spec.Provider.Workers)
}

func zonesOf(pools []gardener.Worker) []string {
	var zones []string
	for _, pool := range pools {
		zones = distinct(zones, pool.Zones)
	}
	return zones
}

func (b *build) providerKind(kind string) metav1.TypeMeta {
	provider := b.spec.Provider.Type
	group := cmp.Or(clouds[provider].group, string(provider)+".provider.extensions.gardener.cloud")
	return metav1.TypeMeta{APIVersion: group + "/v1alpha1", Kind: kind}
}

func (b *build) setInfrastructure(fields any) {
	provider := &b.shoot.Spec.Provider
	provider.InfrastructureConfig = mergeConfig(provider.InfrastructureConfig, fields)
}

func (b *build) setControlPlane(fields any) {
	provider := &b.shoot.Spec.Provider
	provider.ControlPlaneConfig = mergeConfig(provider.ControlPlaneConfig, fields)
}

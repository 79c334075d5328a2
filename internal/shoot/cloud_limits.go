package shoot

import (
	"net/netip"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// smallestSubnet is the longest prefix that each cloud can create. No provider's admission checks that,
// so a Shoot would be stored with a subnet that can be neither built nor changed. gdch's is not known.
var smallestSubnet = map[kimv1.ProviderType]int{
	kimv1.ProviderAWS:       28,
	kimv1.ProviderAzure:     29,
	kimv1.ProviderGCP:       29,
	kimv1.ProviderAlicloud:  29,
	kimv1.ProviderOpenStack: 30,
}

var alicloudReserved = netip.MustParsePrefix("100.64.0.0/10")

// checkRanges is for a new Shoot.
func (b *build) checkRanges(nodes netip.Prefix) error {
	provider, networking := b.spec.Provider.Type, b.spec.Networking
	if limit := smallestSubnet[provider]; limit > 0 && nodes.Bits() > limit {
		return invalid(nodesField, "%s is too small: no subnet on %s can be smaller than a /%d. Create a new Runtime with a larger range", nodes, provider, limit)
	}
	if provider != kimv1.ProviderAlicloud {
		return nil
	}
	for _, network := range []struct {
		field string
		cidr  kimv1.Network
	}{{"nodes", networking.Nodes}, {"pods", networking.Pods}, {"services", networking.Services}} {
		// Gardener has words of its own for a range that cannot be parsed.
		if prefix, err := netip.ParsePrefix(string(network.cidr)); err == nil && prefix.Overlaps(alicloudReserved) {
			return invalid("spec.shoot.networking."+network.field, "%s overlaps %s, which alicloud reserves. Create a new Runtime with another range", prefix, alicloudReserved)
		}
	}
	return nil
}

// poolZones writes nothing. It refuses zones that the provider's admission would, and never those that a live pool has already.
var poolZones = part{
	name: "poolZones",
	also: func(b *build) bool {
		return !slices.EqualFunc(b.livePools(), b.shoot.Spec.Provider.Workers, sameZones)
	},
	apply: func(b *build) error {
		switch provider := b.shoot.Spec.Provider; b.spec.Provider.Type {
		case kimv1.ProviderGDCH:
			return nil
		case kimv1.ProviderAzure:
			zoned, _ := toTree(provider.InfrastructureConfig)["zoned"].(bool)
			return b.checkZoned(zoned)
		case kimv1.ProviderGCP:
			zone, _ := toTree(provider.ControlPlaneConfig)["zone"].(string)
			if slices.Contains(zonesOf(b.livePools()), zone) && !slices.Contains(b.zones(), zone) {
				return invalid(zonesField, "one pool must stay in zone %s, which the Shoot's controlPlaneConfig names for life", zone)
			}
		}
		return b.checkZoned(true)
	},
}

func (b *build) checkZoned(zoned bool) error {
	for _, pool := range b.shoot.Spec.Provider.Workers {
		switch {
		case slices.ContainsFunc(b.livePools(), func(live gardener.Worker) bool { return sameZones(live, pool) }):
		case zoned && len(pool.Zones) == 0:
			return invalid(zonesField, "pool %s needs at least one zone", pool.Name)
		case !zoned && len(pool.Zones) > 0:
			return invalid(zonesField, "pool %s cannot have zones, because the Shoot was created without any", pool.Name)
		}
	}
	return nil
}

func (b *build) livePools() []gardener.Worker {
	if b.creating() {
		return nil
	}
	return b.Live.Spec.Provider.Workers
}

func sameZones(one, other gardener.Worker) bool {
	return one.Name == other.Name && slices.Equal(one.Zones, other.Zones)
}

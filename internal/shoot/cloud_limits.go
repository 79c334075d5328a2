package shoot

import (
	"net/netip"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/provider"
)

// checkRanges is for a new Shoot.
func (b *build) checkRanges(nodes netip.Prefix) error {
	networking := b.spec.Networking
	if limit := b.cloud.SmallestSubnet; limit > 0 && nodes.Bits() > limit {
		return invalid(provider.NodesField, "%s is too small: no subnet on %s can be smaller than a /%d. Create a new Runtime with a larger range", nodes, b.cloud.Type, limit)
	}
	for _, network := range []struct {
		field string
		cidr  kimv1.Network
	}{{"nodes", networking.Nodes}, {"pods", networking.Pods}, {"services", networking.Services}} {
		// Gardener has words of its own for a range that cannot be parsed.
		if prefix, err := netip.ParsePrefix(string(network.cidr)); err == nil && prefix.Overlaps(b.cloud.Reserved) {
			return invalid("spec.shoot.networking."+network.field, "%s overlaps %s, which %s reserves. Create a new Runtime with another range", prefix, b.cloud.Reserved, b.cloud.Type)
		}
	}
	return nil
}

// poolZones writes nothing. It refuses zones that the provider's admission would, and never those that a live pool has already.
var poolZones = part{
	name: "poolZones",
	dueAnyway: func(b *build) bool {
		return !slices.EqualFunc(b.livePools(), b.shoot.Spec.Provider.Workers, sameZones)
	},
	apply: func(b *build) error {
		rule := provider.ZoneRule{Required: true}
		if spec := b.shoot.Spec.Provider; b.cloud.ZoneRule != nil {
			rule = b.cloud.ZoneRule(toTree(spec.InfrastructureConfig), toTree(spec.ControlPlaneConfig))
		}
		return b.checkZones(rule)
	},
}

func (b *build) checkZones(rule provider.ZoneRule) error {
	if rule.Pinned != "" && slices.Contains(zonesOf(b.livePools()), rule.Pinned) && !slices.Contains(b.zones(), rule.Pinned) {
		return invalid(provider.ZonesField, "one pool must stay in zone %s, which the Shoot's controlPlaneConfig names for life", rule.Pinned)
	}
	for _, pool := range b.shoot.Spec.Provider.Workers {
		switch {
		case slices.ContainsFunc(b.livePools(), func(live gardener.Worker) bool { return sameZones(live, pool) }):
		case rule.Required && len(pool.Zones) == 0:
			return invalid(provider.ZonesField, "pool %s needs at least one zone", pool.Name)
		case rule.Forbidden && len(pool.Zones) > 0:
			return invalid(provider.ZonesField, "pool %s cannot have zones, because the Shoot was created without any", pool.Name)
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

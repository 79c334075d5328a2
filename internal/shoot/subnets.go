package shoot

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/provider"
)

// addSubnets gives each zone that has no subnets yet the first slot that is free. It never touches an
// existing entry, used or not: the provider would have to rebuild the network under running nodes.
func (b *build) addSubnets(nodes netip.Prefix) (err error) {
	spec := &b.shoot.Spec.Provider
	spec.InfrastructureConfig = editConfig(spec.InfrastructureConfig, func(config tree) {
		networks, _ := config["networks"].(tree)
		entries, names := namedItems(networks["zones"])
		missing := slices.DeleteFunc(b.zones(), func(zone string) bool { return slices.Contains(names, zone) })
		if len(missing) == 0 || b.cloud.ZonesOptional && len(entries) == 0 && !b.creating() {
			return
		}
		entries, err = extendZones(b.cloud.Subnets, entries, missing, nodes)
		if err == nil {
			overlay(config, tree{"networks": tree{"zones": entries}})
		}
	})
	if err != nil {
		return &Invalid{Reason: kimv1.ReasonConversionErr, Message: err.Error()}
	}
	return nil
}

func extendZones(subnets *provider.Subnets, entries []any, zones []string, nodes netip.Prefix) ([]any, error) {
	count := len(entries)
	if count == 0 {
		count = len(zones)
	}
	slots, err := subnets.Slots(nodes, count)
	if err != nil {
		return nil, err
	}
	for _, name := range zones {
		taken := rangesIn(entries)
		free := slices.IndexFunc(slots, func(slot []netip.Prefix) bool {
			return !slices.ContainsFunc(slot, func(subnet netip.Prefix) bool { return slices.ContainsFunc(taken, subnet.Overlaps) })
		})
		if free < 0 {
			_, names := namedItems(entries)
			return nil, fmt.Errorf("%s: %s has no room for zone %s: %d zones hold subnets, which never move and are kept when no pool uses them. Keep to the zones %s",
				provider.ZonesField, nodes, name, len(entries), strings.Join(names, ", "))
		}
		entry, err := subnets.Zone(name, slots[free])
		if err != nil {
			return nil, err
		}
		entries = append(slices.Clip(entries), toTree(entry))
	}
	return entries, nil
}

// rangesIn finds the ranges of zone entries under any key, since the keys differ between providers.
func rangesIn(entries []any) []netip.Prefix {
	var ranges []netip.Prefix
	for _, entry := range entries {
		fields, _ := entry.(tree)
		for _, value := range fields {
			if prefix, err := netip.ParsePrefix(fmt.Sprint(value)); err == nil {
				ranges = append(ranges, prefix)
			}
		}
	}
	return ranges
}

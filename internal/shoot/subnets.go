package shoot

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// A subnetPlan cuts the nodes range into slots, one for each zone.
type subnetPlan struct {
	// slots returns the subnets of each slot, given how many zones the Shoot has at creation, or has had since.
	slots func(nodes netip.Prefix, zones int) ([][]netip.Prefix, error)
	// zone returns the provider's entry for a zone.
	zone func(name string, subnets []netip.Prefix) (any, error)
	// zoneless marks a provider whose Shoots can do without zones in their config, and then never get any.
	zoneless bool
}

// addZones gives each zone that has no subnets yet the first slot that is free. It never touches an
// existing entry, used or not: the provider would have to rebuild the network under running nodes.
func (p *subnetPlan) addZones(b *build, nodes netip.Prefix) (err error) {
	provider := &b.shoot.Spec.Provider
	provider.InfrastructureConfig = editConfig(provider.InfrastructureConfig, func(config tree) {
		networks, _ := config["networks"].(tree)
		entries, names := namedItems(networks["zones"])
		missing := slices.DeleteFunc(b.zones(), func(zone string) bool { return slices.Contains(names, zone) })
		if len(missing) == 0 || p.zoneless && len(entries) == 0 && !b.creating() {
			return
		}
		if entries, err = p.extend(entries, missing, nodes); err == nil {
			overlay(config, tree{"networks": tree{"zones": entries}})
		}
	})
	return err
}

func (p *subnetPlan) extend(entries []any, zones []string, nodes netip.Prefix) ([]any, error) {
	count := len(entries)
	if count == 0 {
		count = len(zones)
	}
	slots, err := p.slots(nodes, count)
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
			return nil, invalid(zonesField, "%s has no room for zone %s: %d zones hold subnets, which never move and are kept when no pool uses them. Keep to the zones %s",
				nodes, name, len(entries), strings.Join(names, ", "))
		}
		entry, err := p.zone(name, slots[free])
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

// block returns the index-th of the parts that a range has when its prefix is longer by extraBits.
func block(of netip.Prefix, extraBits, index int) netip.Prefix {
	bits, address := of.Bits()+extraBits, of.Addr().As4()
	binary.BigEndian.PutUint32(address[:], binary.BigEndian.Uint32(address[:])+uint32(index)<<(32-bits)) //nolint:gosec // A small index.
	return netip.PrefixFrom(netip.AddrFrom4(address), bits)
}

// equalSlots returns the first blocks of a range as slots of one subnet each.
func equalSlots(nodes netip.Prefix, extraBits, count int) [][]netip.Prefix {
	slots := make([][]netip.Prefix, count)
	for i := range slots {
		slots[i] = []netip.Prefix{block(nodes, extraBits, i)}
	}
	return slots
}

// eighths gives each of up to eight zones one eighth of the range.
func eighths(nodes netip.Prefix, _ int) ([][]netip.Prefix, error) {
	if err := checkSize(nodes); err != nil {
		return nil, err
	}
	return equalSlots(nodes, 3, 8), nil
}

func checkSize(nodes netip.Prefix) error {
	if nodes.Bits() < 16 || nodes.Bits() > 24 {
		return invalid(nodesField, "%s cannot be cut into subnets: the prefix length must be from 16 to 24", nodes)
	}
	return nil
}

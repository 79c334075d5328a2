package provider

import (
	"encoding/binary"
	"fmt"
	"net/netip"
)

// The fields of a Runtime that an error can be about.
const (
	NodesField = "spec.shoot.networking.nodes"
	ZonesField = "spec.shoot.provider: the pools' zones"
)

// Subnets cuts the nodes range into slots, one for each zone. Its errors begin with the Runtime's field.
type Subnets struct {
	// Slots returns the subnets of each slot, given how many zones the Shoot has at creation, or has had since.
	Slots func(nodes netip.Prefix, zones int) ([][]netip.Prefix, error)
	// Zone returns the provider's entry for a zone.
	Zone func(name string, subnets []netip.Prefix) (any, error)
}

// The shapes that the configs of several providers share.
type (
	withNetworks[T any] struct {
		Networks T `json:"networks"`
	}
	vpcNetworks struct {
		VPC network `json:"vpc"`
	}
	workerNetworks struct {
		Worker  string       `json:"worker"`
		Workers netip.Prefix `json:"workers"`
	}
	network struct {
		CIDR netip.Prefix `json:"cidr"`
	}
	toggle struct {
		Enabled bool `json:"enabled"`
	}
)

func inVPC(shoot NewShoot) Configs {
	return Configs{Infrastructure: withNetworks[vpcNetworks]{vpcNetworks{VPC: network{shoot.Nodes}}}}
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
		return fmt.Errorf("%s: %s cannot be cut into subnets: the prefix length must be from 16 to 24", NodesField, nodes)
	}
	return nil
}

// Package network decides, from values alone, which subnets a VPC has, where its bouncers and dividers run, and
// what the nodes are told of them.
package network

import (
	"cmp"
	"fmt"
	"iter"
	"net/netip"
	"slices"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

// ParseRange also refuses the ranges that a pod's kernel would not send to, which the CRDs let through.
func ParseRange(r api.Range) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(fmt.Sprintf("%s/%d", r.IP, r.Prefix))
	if err != nil {
		return netip.Prefix{}, err
	}
	if !prefix.Addr().Is4() || prefix != prefix.Masked() {
		return netip.Prefix{}, fmt.Errorf("%s is not the start of an IPv4 range", prefix)
	}
	for _, reserved := range []string{"0.0.0.0/8", "127.0.0.0/8", "224.0.0.0/3"} {
		if prefix.Overlaps(netip.MustParsePrefix(reserved)) {
			return netip.Prefix{}, fmt.Errorf("%s lies in %s, which is reserved", prefix, reserved)
		}
	}
	return prefix, nil
}

// Gateway is the address of a subnet that follows its first.
func Gateway(subnet netip.Prefix) netip.Addr {
	return subnet.Masked().Addr().Next()
}

// PodAddresses are those between a subnet's gateway and its broadcast address, in order.
func PodAddresses(subnet netip.Prefix) iter.Seq[netip.Addr] {
	return func(yield func(netip.Addr) bool) {
		for address := Gateway(subnet).Next(); IsPodAddress(subnet, address) && yield(address); {
			address = address.Next()
		}
	}
}

// IsPodAddress says whether the address is among the subnet's PodAddresses.
func IsPodAddress(subnet netip.Prefix, address netip.Addr) bool {
	return Gateway(subnet).Less(address) && subnet.Contains(address.Next())
}

// DefaultRange is that of the subnet which a VPC gets if it names none. It leaves a larger VPC room for more.
func DefaultRange(vpc api.Range) api.Range {
	return api.Range{IP: vpc.IP, Prefix: max(vpc.Prefix, 20)}
}

// RefuseSubnets returns, by name, why each subnet that cannot be part of the VPC cannot. Of two that overlap, one
// that has been accepted keeps its place, otherwise the default subnet, and otherwise the older one.
func RefuseSubnets(vpc *api.Vpc, subnets []api.Subnet) map[string]error {
	rank := func(subnet *api.Subnet) int {
		return slices.Index([]bool{subnet.In(vpc), subnet.Name == vpc.DefaultSubnet(), true}, true)
	}
	subnets = slices.SortedFunc(slices.Values(subnets), func(a, b api.Subnet) int {
		return cmp.Or(cmp.Compare(rank(&a), rank(&b)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	type namedRange struct {
		netip.Prefix
		name string
	}
	var accepted []namedRange
	refused := map[string]error{}
	whole, vpcErr := ParseRange(vpc.Spec.Range)
	for _, subnet := range subnets {
		prefix, err := ParseRange(subnet.Spec.Range)
		other := slices.IndexFunc(accepted, func(a namedRange) bool { return a.Overlaps(prefix) })
		switch {
		case vpcErr != nil:
			refused[subnet.Name] = fmt.Errorf("the Vpc %s is invalid: %w", vpc.Name, vpcErr)
		case err != nil:
			refused[subnet.Name] = err
		case !whole.Contains(prefix.Addr()) || prefix.Bits() < whole.Bits():
			refused[subnet.Name] = fmt.Errorf("%s does not lie inside %s of the Vpc %s", prefix, whole, vpc.Name)
		case other >= 0 && vpc.Spec.DefaultSubnet == "" && accepted[other].name == vpc.DefaultSubnet():
			refused[subnet.Name] = fmt.Errorf("%s overlaps %s of the Subnet %s, which a Vpc without spec.defaultSubnet gets", prefix, accepted[other].Prefix, accepted[other].name)
		case other >= 0:
			refused[subnet.Name] = fmt.Errorf("%s overlaps %s of the Subnet %s", prefix, accepted[other].Prefix, accepted[other].name)
		case len(accepted) == MaxSubnets:
			refused[subnet.Name] = fmt.Errorf("the Vpc %s has %d subnets, which is the limit", vpc.Name, MaxSubnets)
		default:
			accepted = append(accepted, namedRange{prefix, subnet.Name})
		}
	}
	return refused
}

// MaxSubnets is the limit for one VPC, which keeps a tenant from filling the maps that all share.
const MaxSubnets = 256

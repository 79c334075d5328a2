package network

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"net/netip"
	"slices"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// Objects are those of the Mizar partition that the routes follow from.
type Objects struct {
	Vpcs     []api.Vpc
	Subnets  []api.Subnet
	Bouncers []api.Bouncer
	Dividers []api.Divider
	Droplets []api.Droplet
}

// States lists the state of each Droplet.
func States(droplets []api.Droplet) Droplets {
	states := make(Droplets, len(droplets))
	for _, droplet := range droplets {
		states[droplet.Name] = droplet.Status.State
	}
	return states
}

// OwnerOfVNI returns the oldest VPC with the VNI. There are two only if a status was copied or restored.
func OwnerOfVNI(vni int32, vpcs []api.Vpc) (owner *api.Vpc) {
	for i := range vpcs {
		if vpc := &vpcs[i]; vpc.Status.VNI == vni && (owner == nil || olderFirst(*vpc, *owner) < 0) {
			owner = vpc
		}
	}
	return owner
}

func olderFirst(a, b api.Vpc) int {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// TagOf follows from the Vpc's UID, which no restore gives to another Vpc.
func TagOf(vpc *api.Vpc) daemonapi.Tag {
	sum := sha256.Sum256([]byte(vpc.UID))
	return daemonapi.Tag(max(1, binary.BigEndian.Uint64(sum[:])))
}

// Peers has each Droplet with an address, whatever its state: a node that the operator cannot reach may still have running pods.
// It also has the Nodes' addresses, so that deleting a Droplet cuts no node off.
func Peers(droplets []api.Droplet, nodeIPs []string) daemonapi.Peers {
	untagged := map[netip.Addr]bool{}
	add := func(ip string, awaitsUpgrade bool) {
		if address, err := netip.ParseAddr(ip); err == nil && daemonapi.IsNode(address) {
			untagged[address] = untagged[address] || awaitsUpgrade
		}
	}
	for i := range droplets {
		add(droplets[i].Spec.IP, droplets[i].AwaitsUpgrade())
	}
	for _, ip := range nodeIPs {
		add(ip, false)
	}
	peers := daemonapi.Peers{}
	for _, address := range slices.SortedFunc(maps.Keys(untagged), netip.Addr.Compare) {
		peers = append(peers, daemonapi.Peer{Address: address, Untagged: untagged[address]})
	}
	return peers
}

// Routes is what every node is told. The order of the objects does not show in it.
func Routes(o Objects) daemonapi.VPCs {
	states, ips := States(o.Droplets), map[string]string{}
	for _, droplet := range o.Droplets {
		ips[droplet.Name] = droplet.Spec.IP
	}
	serving := func(placements []Placement) (addresses []netip.Addr) {
		for _, name := range Serving(placements, states) {
			// A Droplet without an address is Failed, and says so.
			if address, err := netip.ParseAddr(ips[name]); err == nil && address.Is4() && len(addresses) < daemonapi.MaxNodes {
				addresses = append(addresses, address)
			}
		}
		return addresses
	}

	routes, seen := daemonapi.VPCs{}, map[int32]bool{}
	for _, vpc := range slices.SortedFunc(slices.Values(o.Vpcs), olderFirst) {
		if vpc.Status.VNI == 0 || seen[vpc.Status.VNI] {
			continue
		}
		seen[vpc.Status.VNI] = true
		route := daemonapi.VPC{VNI: daemonapi.VNI(vpc.Status.VNI), Tenant: vpc.Namespace, Tag: TagOf(&vpc), Dividers: serving(DividersOf(&vpc, o.Dividers))} //nolint:gosec // It has 24 bits.
		for i := range o.Subnets {
			if subnet := &o.Subnets[i]; subnet.In(&vpc) {
				if prefix, err := ParseRange(subnet.Spec.Range); err == nil {
					route.Subnets = append(route.Subnets, daemonapi.Subnet{Range: prefix, Bouncers: serving(BouncersOf(subnet, o.Bouncers))})
				}
			}
		}
		slices.SortFunc(route.Subnets, func(a, b daemonapi.Subnet) int { return a.Range.Compare(b.Range) })
		routes = append(routes, route)
	}
	return routes
}

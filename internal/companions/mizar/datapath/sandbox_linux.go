package datapath

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"github.com/vishvananda/netns"
	"golang.org/x/sys/unix"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// macOf must agree with mac_of in bpf/wire.h.
func macOf(address netip.Addr) net.HardwareAddr {
	return append(net.HardwareAddr{0x02, 0x6d}, address.AsSlice()...)
}

func ipNet(prefix netip.Prefix) *net.IPNet {
	return &net.IPNet{IP: prefix.Addr().AsSlice(), Mask: net.CIDRMask(prefix.Bits(), 32)}
}

// inSandbox hands over the sandbox's network namespace, and a way to change it.
func inSandbox(sandbox daemonapi.Sandbox, use func(netns.NsHandle, *netlink.Handle) error) (err error) {
	namespace, err := netns.GetFromPath(sandbox.Netns)
	if err != nil {
		return fmt.Errorf("opening the network namespace %q: %w", sandbox.Netns, err)
	}
	defer func() { err = errors.Join(err, namespace.Close()) }()
	// A default route through the pod's gateway would cut the node off.
	own, err := netns.Get()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, own.Close()) }()
	if namespace.Equal(own) {
		return fmt.Errorf("%s is the node's own network namespace", sandbox.Netns)
	}
	handle, err := netlink.NewHandleAt(namespace, unix.NETLINK_ROUTE)
	if err != nil {
		return fmt.Errorf("entering the network namespace %q: %w", sandbox.Netns, err)
	}
	defer handle.Close()
	return use(namespace, handle)
}

// CreateInterface gives a sandbox the pod's interface, unless it has it. The interface of an earlier sandbox of
// the pod is removed. No packet passes before ConnectPods.
func (d *Datapath) CreateInterface(sandbox daemonapi.Sandbox, tenant string, pod daemonapi.Pod) error {
	name := sandbox.VethName()
	return inSandbox(sandbox, func(namespace netns.NsHandle, inside *netlink.Handle) error {
		if err := d.createVeth(name, sandbox.Interface, namespace, inside, tenant, pod); err != nil {
			return err
		}
		return d.deleteVeths(slices.DeleteFunc(d.vethsOf(pod.UID), func(other string) bool { return other == name })...)
	})
}

func (d *Datapath) createVeth(name, peer string, namespace netns.NsHandle, inside *netlink.Handle, tenant string, pod daemonapi.Pod) (err error) {
	d.vethLocks.LockKey(name)
	defer func() { err = errors.Join(err, d.vethLocks.UnlockKey(name)) }()
	if _, err := d.checkVeth(name, peer, inside, tenant, pod); err == nil {
		return nil
	}
	if err := d.deleteVeth(name); err != nil {
		return err
	}
	pair := netlink.NewVeth(netlink.NewLinkAttrs())
	pair.Name, pair.MTU, pair.NumTxQueues, pair.NumRxQueues = name, d.podMTU, 1, 1
	pair.PeerName, pair.PeerHardwareAddr, pair.PeerNamespace = peer, macOf(pod.Address.Addr()), netlink.NsFd(namespace)
	if err := netlink.LinkAdd(pair); errors.Is(err, unix.EEXIST) {
		return fmt.Errorf("the sandbox has an interface %s already", peer)
	} else if err != nil {
		return fmt.Errorf("creating the veth %s: %w", name, err)
	}
	if err := d.setUpVeth(pair, inside, tenant, pod); err != nil {
		return errors.Join(fmt.Errorf("setting up the veth %s: %w", name, err), d.deleteVeth(name))
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.veths[name] = veth{uint32(pair.Index), ownerOf(tenant, pod)} //nolint:gosec // An index is positive.
	return nil
}

func (d *Datapath) setUpVeth(pair *netlink.Veth, inside *netlink.Handle, tenant string, pod daemonapi.Pod) error {
	// While the veth is still down, so that no frame gets past the program.
	if err := d.attach(pair.Name, pair.Index, d.objects.FromPod); err != nil {
		return err
	}
	peer, err := inside.LinkByName(pair.PeerName)
	if err != nil {
		return err
	}
	// Otherwise both ends take an IPv6 address, and ask for routers that they cannot reach.
	if err := errors.Join(withoutIPv6(netlink.LinkSetIP6AddrGenMode(pair, nl.IN6_ADDR_GEN_MODE_NONE)), withoutIPv6(inside.LinkSetIP6AddrGenMode(peer, nl.IN6_ADDR_GEN_MODE_NONE))); err != nil {
		return err
	}
	if err := errors.Join(netlink.LinkSetUp(pair), inside.LinkSetUp(peer), inside.AddrAdd(peer, &netlink.Addr{IPNet: ipNet(pod.Address)}),
		inside.RouteAdd(&netlink.Route{LinkIndex: peer.Attrs().Index, Gw: pod.Gateway.AsSlice()})); err != nil {
		return err
	}
	alias, err := json.Marshal(ownerOf(tenant, pod))
	if err != nil {
		return err
	}
	return netlink.LinkSetAlias(pair, string(alias))
}

// CheckInterface fails unless the sandbox has the pod's interface, and it is connected.
func (d *Datapath) CheckInterface(sandbox daemonapi.Sandbox, tenant string, pod daemonapi.Pod) (connection daemonapi.Connection, err error) {
	name := sandbox.VethName()
	err = inSandbox(sandbox, func(_ netns.NsHandle, inside *netlink.Handle) error {
		peer, err := d.checkVeth(name, sandbox.Interface, inside, tenant, pod)
		if err != nil {
			return err
		}
		connection = daemonapi.Connection{Pod: pod, MAC: peer.HardwareAddr.String(), MTU: peer.MTU, HostInterface: name}
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if _, connected := d.pods.entries[d.veths[name].ifindex]; !connected {
			return fmt.Errorf("the veth %s is not connected to its VPC", name)
		}
		if pod.ProbeAddress.IsValid() && d.probed.entries[wireAddress(pod.ProbeAddress)] != d.veths[name].ifindex {
			return fmt.Errorf("another pod on this node has the probe address %s; create this pod anew, which draws another", pod.ProbeAddress)
		}
		return nil
	})
	return connection, err
}

// checkVeth returns the pod's end of a veth that is as createVeth left it.
func (d *Datapath) checkVeth(name, peerName string, inside *netlink.Handle, tenant string, pod daemonapi.Pod) (*netlink.LinkAttrs, error) {
	d.mutex.Lock()
	known := d.veths[name]
	d.mutex.Unlock()
	if known.owner != ownerOf(tenant, pod) {
		return nil, fmt.Errorf("this attachment has no veth for the pod %s at %s", pod.UID, pod.Address)
	}
	peer, err := inside.LinkByName(peerName)
	if err != nil {
		return nil, fmt.Errorf("the sandbox's interface %s: %w", peerName, err)
	}
	addresses, addressErr := dump(func() ([]netlink.Addr, error) { return inside.AddrList(peer, netlink.FAMILY_V4) })
	routes, routeErr := dump(func() ([]netlink.Route, error) { return inside.RouteList(peer, netlink.FAMILY_V4) })
	switch attrs := peer.Attrs(); {
	case addressErr != nil || routeErr != nil:
		return nil, errors.Join(addressErr, routeErr)
	case attrs.ParentIndex != int(known.ifindex):
		return nil, fmt.Errorf("%s is not the peer of %s", peerName, name)
	case attrs.RawFlags&unix.IFF_LOWER_UP == 0:
		return nil, fmt.Errorf("%s or %s is down", peerName, name)
	case !slices.Equal(attrs.HardwareAddr, macOf(pod.Address.Addr())):
		return nil, fmt.Errorf("%s does not have the MAC %s", peerName, macOf(pod.Address.Addr()))
	case !slices.ContainsFunc(addresses, func(a netlink.Addr) bool { return a.IPNet.String() == pod.Address.String() }):
		return nil, fmt.Errorf("%s does not have the address %s", peerName, pod.Address)
	case !slices.ContainsFunc(routes, func(r netlink.Route) bool { return r.Gw.Equal(pod.Gateway.AsSlice()) }):
		return nil, fmt.Errorf("%s has no route through %s", peerName, pod.Gateway)
	default:
		return attrs, nil
	}
}

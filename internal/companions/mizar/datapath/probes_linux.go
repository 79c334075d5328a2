package datapath

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// The kubelet's probes leave the node's network stack through a veth of their own, whose far end has a program. proberPeer also names the pin.
const proberName, proberPeer = "mizar-probes", "mizar-probes-in"

// ensureProber makes that veth unless it exists, and returns the indexes of both ends. Its address gives the node the route to api.ProbeRange.
func ensureProber(mtu int) (own, peer int, err error) {
	pair := netlink.NewVeth(netlink.NewLinkAttrs())
	pair.Name, pair.PeerName, pair.MTU, pair.HardwareAddr = proberName, proberPeer, mtu, macOf(api.ProberAddress)
	if err := netlink.LinkAdd(pair); err != nil && !errors.Is(err, unix.EEXIST) {
		return 0, 0, fmt.Errorf("creating the veth %s: %w", proberName, err)
	}
	ownEnd, ownErr := netlink.LinkByName(proberName)
	peerEnd, err := netlink.LinkByName(proberPeer)
	if err := errors.Join(ownErr, err); err != nil {
		return 0, 0, fmt.Errorf("finding the veth %s: %w", proberName, err)
	}
	for _, end := range []netlink.Link{ownEnd, peerEnd} {
		if err := errors.Join(withoutIPv6(netlink.LinkSetIP6AddrGenMode(end, nl.IN6_ADDR_GEN_MODE_NONE)), netlink.LinkSetARPOff(end), netlink.LinkSetUp(end)); err != nil {
			return 0, 0, fmt.Errorf("setting up %s: %w", end.Attrs().Name, err)
		}
	}
	address := &netlink.Addr{IPNet: ipNet(netip.PrefixFrom(api.ProberAddress, api.ProbeRange.Bits())), Scope: unix.RT_SCOPE_LINK}
	return ownEnd.Attrs().Index, peerEnd.Attrs().Index, netlink.AddrReplace(ownEnd, address)
}

// withoutIPv6 takes a kernel that has no IPv6 for a success in turning it off.
func withoutIPv6(err error) error {
	if errors.Is(err, unix.EAFNOSUPPORT) {
		return nil
	}
	return err
}

// connectProbes follows a change of a VPC's pods. An address stays with the connected pod that has it, so a pod
// that brings the same one can take no other pod's probes. The caller holds the mutex.
func (d *Datapath) connectProbes(listed map[uint32]daemonapi.Pod) error {
	if err := d.disconnectProbes(); err != nil {
		return err
	}
	for ifindex, pod := range listed {
		if !pod.ProbeAddress.IsValid() {
			continue
		}
		if _, taken := d.probed.entries[wireAddress(pod.ProbeAddress)]; !taken {
			if err := d.probed.put(map[uint32]uint32{wireAddress(pod.ProbeAddress): ifindex}); err != nil {
				return err
			}
		}
	}
	return nil
}

// disconnectProbes frees the addresses of the pods that are no longer connected. The caller holds the mutex.
func (d *Datapath) disconnectProbes() error {
	return d.probed.replace(nil, func(_, ifindex uint32) bool {
		_, connected := d.pods.entries[ifindex]
		return !connected
	})
}

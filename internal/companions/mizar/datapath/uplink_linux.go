package datapath

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/vishvananda/netlink"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

func findUplink(address netip.Addr) (*netlink.LinkAttrs, error) {
	addresses, err := dump(func() ([]netlink.Addr, error) { return netlink.AddrList(nil, netlink.FAMILY_V4) })
	if err != nil {
		return nil, err
	}
	for _, candidate := range addresses {
		if !candidate.IP.Equal(address.AsSlice()) {
			continue
		}
		uplink, err := netlink.LinkByIndex(candidate.LinkIndex)
		if err != nil {
			return nil, err
		}
		if uplink.Attrs().EncapType != "ether" {
			return nil, fmt.Errorf("the address %s is on %s, which is not an Ethernet interface", address, uplink.Attrs().Name)
		}
		return uplink.Attrs(), nil
	}
	return nil, fmt.Errorf("no interface of this node has the address %s", address)
}

// WatchUplink fails when the node's address is on another interface, as after the restart of a bond or a VLAN. The
// programs have the uplink's index as a constant, so the daemon has to start again.
func (d *Datapath) WatchUplink(ctx context.Context) error {
	for tick := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		// While the address is on none, the operators cannot reach the daemon, and so know that it does not work.
		if uplink, err := findUplink(d.host.Address); err != nil {
			log.FromContext(ctx).Error(err, "Cannot find the uplink")
		} else if uplink.Index != d.uplinkIndex {
			return fmt.Errorf("the address %s is on a new interface, %s, to which the next daemon attaches", d.host.Address, uplink.Name)
		}
	}
}

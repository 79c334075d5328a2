package cni

import (
	"errors"
	"fmt"
	"net"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netns"
	"golang.org/x/sys/unix"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// deleteVeth deletes the node's end, which takes the pod's end with it. The path of the sandbox would not do, since a
// DEL may come without one, or with one that has passed to another sandbox.
func deleteVeth(attachment daemonapi.Attachment) error {
	name := attachment.VethName()
	veth, err := netlink.LinkByName(name)
	if err == nil {
		err = netlink.LinkDel(veth)
	}
	if err != nil && !errors.As(err, &netlink.LinkNotFoundError{}) && !errors.Is(err, unix.ENODEV) {
		return fmt.Errorf("deleting %s: %w", name, err)
	}
	return nil
}

func setLoopbackUp(netnsPath string) error {
	return withLoopback(netnsPath, (*netlink.Handle).LinkSetUp)
}

func requireLoopbackUp(netnsPath string) error {
	return withLoopback(netnsPath, func(_ *netlink.Handle, loopback netlink.Link) error {
		if loopback.Attrs().Flags&net.FlagUp == 0 {
			return fmt.Errorf("the interface %s is down", loopbackInterface)
		}
		return nil
	})
}

func withLoopback(netnsPath string, use func(*netlink.Handle, netlink.Link) error) (err error) {
	namespace, err := netns.GetFromPath(netnsPath)
	if err != nil {
		return fmt.Errorf("opening the network namespace %q: %w", netnsPath, err)
	}
	defer func() { err = errors.Join(err, namespace.Close()) }()
	inside, err := netlink.NewHandleAt(namespace, unix.NETLINK_ROUTE)
	if err != nil {
		return fmt.Errorf("entering the network namespace %q: %w", netnsPath, err)
	}
	defer inside.Close()
	loopback, err := inside.LinkByName(loopbackInterface)
	if err != nil {
		return fmt.Errorf("finding the interface %s: %w", loopbackInterface, err)
	}
	return use(inside, loopback)
}

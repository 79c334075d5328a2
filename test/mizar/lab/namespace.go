package lab

import (
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netns"
)

// Namespace is a network namespace. It has no name, and lasts while this process holds it open.
type Namespace struct {
	handle netns.NsHandle
}

// onOwnThread runs a function that changes its thread's namespace, and puts the thread back.
func onOwnThread(run func() error) error {
	runtime.LockOSThread()
	original, err := netns.Get()
	if err != nil {
		runtime.UnlockOSThread()
		return err
	}
	err = run()
	if returnErr := netns.Set(original); returnErr != nil {
		return errors.Join(err, returnErr, original.Close()) // The thread ends with its goroutine.
	}
	runtime.UnlockOSThread()
	return errors.Join(err, original.Close())
}

// NewNamespace makes one with its loopback interface up.
func NewNamespace() (*Namespace, error) {
	n := &Namespace{}
	return n, onOwnThread(func() (err error) {
		n.handle, err = netns.New()
		if err != nil {
			return err
		}
		return setUp("lo")
	})
}

func setUp(name string) error {
	link, err := netlink.LinkByName(name)
	if err != nil {
		return err
	}
	return netlink.LinkSetUp(link)
}

// Do runs a function inside. The sockets and processes that it makes stay there.
func (n *Namespace) Do(run func() error) error {
	return onOwnThread(func() error {
		if err := netns.Set(n.handle); err != nil {
			return err
		}
		return run()
	})
}

// Path is how another process of the lab opens it.
func (n *Namespace) Path() string {
	return n.PathFrom(fmt.Sprint(os.Getpid()))
}

// PathFrom is how a process opens it that knows this one by the ID.
func (n *Namespace) PathFrom(pid string) string {
	return fmt.Sprintf("/proc/%s/fd/%d", pid, int(n.handle))
}

// Close lets the kernel remove it, with its interfaces, once its sockets are closed too.
func (n *Namespace) Close() error {
	return n.handle.Close()
}

// AddVeth makes a pair whose other end is inside, with an address and a default route. The caller's end is up.
func (n *Namespace) AddVeth(outside, inside, address, gateway string) error {
	parsed, err := netlink.ParseAddr(address)
	if err != nil {
		return err
	}
	pair := netlink.NewVeth(netlink.NewLinkAttrs())
	pair.Name, pair.PeerName, pair.PeerNamespace = outside, inside, netlink.NsFd(n.handle)
	if err := errors.Join(netlink.LinkAdd(pair), setUp(outside)); err != nil {
		return err
	}
	return n.Do(func() error {
		link, err := netlink.LinkByName(inside)
		if err != nil {
			return err
		}
		if err := errors.Join(netlink.AddrAdd(link, parsed), netlink.LinkSetUp(link)); err != nil || gateway == "" {
			return err
		}
		return netlink.RouteAdd(&netlink.Route{LinkIndex: link.Attrs().Index, Gw: net.ParseIP(gateway)})
	})
}

// AddBridge makes a bridge with these ports in the caller's namespace, and gives it the address unless that is empty.
func AddBridge(name, address string, ports ...string) error {
	bridge := &netlink.Bridge{LinkAttrs: netlink.NewLinkAttrs()}
	// Without a MAC of its own, a bridge changes it with its ports.
	bridge.Name, bridge.HardwareAddr = name, append(net.HardwareAddr{0x02}, randomBytes(5)...)
	if err := errors.Join(netlink.LinkAdd(bridge), setUp(name)); err != nil {
		return err
	}
	for _, name := range ports {
		port, err := netlink.LinkByName(name)
		if err != nil {
			return err
		}
		if err := netlink.LinkSetMaster(port, bridge); err != nil {
			return err
		}
	}
	if address == "" {
		return nil
	}
	parsed, err := netlink.ParseAddr(address)
	if err != nil {
		return err
	}
	return netlink.AddrAdd(bridge, parsed)
}

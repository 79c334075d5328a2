package datapath

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// A veth is the node's end of a pod's interface.
type veth struct {
	ifindex uint32
	owner   owner
}

// owner is kept in the alias of a veth, so it lasts exactly as long as the veth does. It names the tenant and not the
// VNI, which is another after the Vpc has been restored.
type owner struct {
	Tenant  string       `json:"tenant"`
	PodUID  string       `json:"pod"`
	Address netip.Prefix `json:"address"`
}

func ownerOf(tenant string, pod daemonapi.Pod) owner {
	return owner{Tenant: tenant, PodUID: pod.UID, Address: pod.Address}
}

var vethNames = regexp.MustCompile(`^mz[0-9a-f]{12}$`)

// takeOverVeths gives the veths of earlier daemons today's program, and clears away what their ends left behind.
func (d *Datapath) takeOverVeths() error {
	links, err := dump(netlink.LinkList)
	if err != nil {
		return err
	}
	d.veths = map[string]veth{}
	var leftovers []string
	for _, found := range links {
		attrs := found.Attrs()
		if found.Type() != "veth" || !vethNames.MatchString(attrs.Name) {
			continue
		}
		// The alias is set last, so the ADD of a veth without one has not succeeded.
		var o owner
		if json.Unmarshal([]byte(attrs.Alias), &o) != nil {
			leftovers = append(leftovers, attrs.Name)
			continue
		}
		// The veth vanishes if its sandbox ends meanwhile.
		if err := d.attach(attrs.Name, attrs.Index, d.objects.FromPod); err == nil {
			d.veths[attrs.Name] = veth{uint32(attrs.Index), o} //nolint:gosec // An index is positive.
		} else if !errors.Is(err, unix.ENODEV) && !errors.Is(err, unix.ENOLINK) {
			return fmt.Errorf("attaching to %s: %w", attrs.Name, err)
		}
	}
	pins, err := os.ReadDir(d.linkDir)
	for _, pin := range pins {
		if _, inUse := d.veths[pin.Name()]; !inUse && pin.Name() != uplinkPin && pin.Name() != proberPeer {
			leftovers = append(leftovers, pin.Name())
		}
	}
	for _, name := range leftovers {
		err = errors.Join(err, d.deleteVeth(name))
	}
	return errors.Join(err, d.disconnectMissing())
}

// DeleteInterface removes a pod's interface. It may be gone already, and its sandbox too.
func (d *Datapath) DeleteInterface(attachment daemonapi.Attachment) error {
	return d.deleteVeths(attachment.VethName())
}

// DeleteOtherInterfaces removes the interfaces of all attachments but these.
func (d *Datapath) DeleteOtherInterfaces(valid []daemonapi.Attachment) error {
	d.mutex.Lock()
	others := maps.Clone(d.veths)
	d.mutex.Unlock()
	for _, attachment := range valid {
		delete(others, attachment.VethName())
	}
	return d.deleteVeths(slices.Collect(maps.Keys(others))...)
}

// vethsOf lists the veths of a pod. It has two only between the start of a new sandbox and the DEL of the old.
func (d *Datapath) vethsOf(podUID string) (names []string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for name, veth := range d.veths {
		if veth.owner.PodUID == podUID {
			names = append(names, name)
		}
	}
	return names
}

func (d *Datapath) deleteVeths(names ...string) (err error) {
	for _, name := range names {
		d.vethLocks.LockKey(name)
		err = errors.Join(err, d.deleteVeth(name), d.vethLocks.UnlockKey(name))
	}
	return err
}

// deleteVeth unpins the program last, since a veth without it would let the pod into the node's network.
func (d *Datapath) deleteVeth(name string) error {
	found, err := netlink.LinkByName(name)
	if err == nil {
		err = netlink.LinkDel(found)
	}
	if err != nil && !errors.As(err, &netlink.LinkNotFoundError{}) && !errors.Is(err, unix.ENODEV) {
		return fmt.Errorf("deleting %s: %w", name, err)
	}
	if err := os.Remove(filepath.Join(d.linkDir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	delete(d.veths, name)
	return d.disconnectMissing()
}

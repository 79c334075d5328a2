package datapath

import (
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
	"k8s.io/utils/keymutex"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// overhead is what wrapping adds to a pod's packet: its Ethernet header, Geneve with one option, UDP and IP.
const overhead = 14 + 16 + 8 + 20

// uplinkPin names the pinned link on the uplink. The others have the names of their veths.
const uplinkPin = "uplink"

// Options are the settings of a node.
type Options struct {
	// Address is the node's address in the underlay. The interface that has it is the uplink.
	Address netip.Addr
	// PinDir is a directory in a BPF file system.
	PinDir string
	// PathLifetime is how long a direct path is used after the last packet that came from its far end.
	PathLifetime time.Duration
}

// Datapath is the kernel's part of a node.
type Datapath struct {
	objects             bpfObjects
	host                daemonapi.Host
	uplinkIndex, podMTU int
	proberIndex         int
	linkDir             string
	// vethLocks serializes the work on one veth, which is too slow to do under the mutex.
	vethLocks keymutex.KeyMutex

	mutex      sync.Mutex
	veths      map[string]veth
	pods       table[uint32, bpfPod]
	interfaces table[bpfVpcAddress, uint32]
	bouncers   table[bpfVpcPrefix, bpfNodes]
	dividers   table[uint32, bpfNodes]
	endpoints  table[bpfVpcAddress, uint32]
	tags       table[uint32, bpfTag]
	peers      table[uint32, bpfPeer]
	silent     table[uint32, bool]
	probed     table[uint32, uint32]

	services      table[bpfService, uint32]
	backends      table[bpfBackendSlot, bpfBackend]
	readyBackends table[bpfReadyBackend, bool]
	flows         flowTables
	established   flowTables
}

// Open loads the programs over the pinned maps, and swaps them into the pinned links, so that no packet is lost.
func Open(options Options) (*Datapath, error) {
	uplink, err := findUplink(options.Address)
	if err != nil {
		return nil, err
	}
	d := &Datapath{
		host:        daemonapi.Host{Address: options.Address, MAC: uplink.HardwareAddr.String(), Interface: uplink.Name},
		uplinkIndex: uplink.Index, podMTU: uplink.MTU - overhead, linkDir: filepath.Join(options.PinDir, "links"), vethLocks: keymutex.NewHashed(256),
	}
	if err := checkPinDir(options.PinDir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(d.linkDir, 0o700); err != nil {
		return nil, err
	}
	var proberPeerIndex int
	d.proberIndex, proberPeerIndex, err = ensureProber(d.podMTU)
	if err != nil {
		return nil, fmt.Errorf("%w; the daemon needs root", err)
	}
	if err := d.load(options); err != nil {
		return nil, fmt.Errorf("loading the eBPF programs, which needs Linux 6.6 and root: %w", err)
	}
	maps := d.objects.bpfMaps
	if err := errors.Join(d.pods.open(maps.Pods), d.interfaces.open(maps.Interfaces), d.bouncers.open(maps.Bouncers),
		d.dividers.open(maps.Dividers), d.endpoints.open(maps.Endpoints), d.tags.open(maps.Tags), d.peers.open(maps.Peers), d.silent.open(maps.Silent), d.probed.open(maps.Probed),
		d.services.open(maps.Services), d.backends.open(maps.Backends), d.readyBackends.open(maps.ReadyBackends),
		d.flows.open(maps.Flows), d.established.open(maps.Established)); err != nil {
		return nil, err
	}
	if err := d.attach(uplinkPin, uplink.Index, d.objects.FromUnderlay); err != nil {
		return nil, fmt.Errorf("attaching to %s, which needs Linux 6.6: %w", uplink.Name, err)
	}
	if err := d.attach(proberPeer, proberPeerIndex, d.objects.FromProber); err != nil {
		return nil, fmt.Errorf("attaching to %s: %w", proberPeer, err)
	}
	return d, d.takeOverVeths()
}

func checkPinDir(pinDir string) error {
	var filesystem unix.Statfs_t
	if err := unix.Statfs(filepath.Dir(filepath.Clean(pinDir)), &filesystem); err != nil || uint32(filesystem.Type) != unix.BPF_FS_MAGIC { //nolint:gosec // Its type depends on the architecture.
		return errors.Join(fmt.Errorf("%s is not in a BPF file system; 'mount -t bpf bpf /sys/fs/bpf' mounts one", pinDir), err)
	}
	return nil
}

// Host describes the uplink.
func (d *Datapath) Host() daemonapi.Host {
	return d.host
}

// dump repeats a listing that a change in the kernel has interrupted.
func dump[T any](list func() ([]T, error)) (items []T, err error) {
	for range 100 {
		items, err = list()
		if !errors.Is(err, netlink.ErrDumpInterrupted) {
			break
		}
	}
	return items, err
}

//nolint:gosec // The numbers are small and positive.
func (d *Datapath) load(options Options) error {
	spec, err := loadBpf()
	if err != nil {
		return err
	}
	var variables bpfVariableSpecs
	if err := spec.Assign(&variables); err != nil {
		return err
	}
	if err := errors.Join(variables.NodeAddress.Set(wireAddress(options.Address)), variables.UplinkIfindex.Set(uint32(d.uplinkIndex)),
		variables.PodMtu.Set(uint32(d.podMTU)), variables.PathLifetimeNs.Set(uint64(options.PathLifetime)),
		variables.ProberAddress.Set(wireAddress(api.ProberAddress)), variables.ProberIfindex.Set(uint32(d.proberIndex))); err != nil {
		return err
	}
	d.flows.spec, d.established.spec = spec.Maps["flows"].InnerMap.Copy(), spec.Maps["established"].InnerMap.Copy()
	return spec.LoadAndAssign(&d.objects, &ebpf.CollectionOptions{Maps: ebpf.MapOptions{PinPath: options.PinDir}})
}

// attach makes the program run on all that an interface receives, for as long as the pin exists.
func (d *Datapath) attach(pin string, ifindex int, program *ebpf.Program) error {
	path := filepath.Join(d.linkDir, pin)
	if updated, err := updatePinned(path, ifindex, program); updated || err != nil {
		return err
	}
	attached, err := link.AttachTCX(link.TCXOptions{Interface: ifindex, Program: program, Attach: ebpf.AttachTCXIngress, Anchor: link.Head()})
	if err != nil {
		return err
	}
	return errors.Join(attached.Pin(path), attached.Close())
}

// updatePinned swaps the program of a pinned link. It removes the pin of a link on another interface.
func updatePinned(path string, ifindex int, program *ebpf.Program) (updated bool, err error) {
	pinned, err := link.LoadPinnedLink(path, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, pinned.Close()) }()
	info, err := pinned.Info()
	if err != nil {
		return false, err
	}
	if tcx := info.TCX(); tcx == nil || int(tcx.Ifindex) != ifindex {
		return false, pinned.Unpin()
	}
	return true, pinned.Update(program)
}

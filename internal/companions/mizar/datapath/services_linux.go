package datapath

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/cilium/ebpf"
	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// wirePort is a port as the programs read it from a packet.
func wirePort(port uint16) uint16 {
	return binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, port))
}

// SetServices replaces the Services of a VPC. Its connections are remembered for as long as it has pods on this node.
func (d *Datapath) SetServices(vni daemonapi.VNI, members daemonapi.Members) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	counts, slots, ready := map[bpfService]uint32{}, map[bpfBackendSlot]bpfBackend{}, map[bpfReadyBackend]bool{}
	for _, service := range members.Services {
		key := bpfService{Vni: uint32(vni), Address: wireAddress(service.Address.Addr()), Port: wirePort(service.Address.Port()), Protocol: unix.IPPROTO_TCP}
		if service.Protocol == daemonapi.UDP {
			key.Protocol = unix.IPPROTO_UDP
		}
		counts[key] = 0
		for _, address := range service.Backends {
			backend := bpfBackend{Address: wireAddress(address.Addr()), Port: wirePort(address.Port())}
			slots[bpfBackendSlot{Service: key, Slot: counts[key]}], ready[bpfReadyBackend{Service: key, Backend: backend}] = backend, true
			counts[key]++
		}
	}
	var tableErr error
	switch {
	case len(members.Pods) == 0:
		isIt := func(other uint32) bool { return other == uint32(vni) }
		tableErr = errors.Join(d.flows.remove(isIt), d.established.remove(isIt))
	case len(members.Services) > 0:
		tableErr = errors.Join(d.flows.ensure(uint32(vni)), d.established.ensure(uint32(vni)))
	}
	// In this order, a count never reaches past the slots that are filled.
	if err := errors.Join(tableErr, d.backends.put(slots), d.readyBackends.put(ready)); err != nil {
		return err
	}
	if err := d.services.replace(counts, func(key bpfService, _ uint32) bool { return key.Vni == uint32(vni) }); err != nil {
		return err
	}
	return errors.Join(
		d.backends.replace(slots, func(key bpfBackendSlot, _ bpfBackend) bool { return key.Service.Vni == uint32(vni) }),
		d.readyBackends.replace(ready, func(key bpfReadyBackend, _ bool) bool { return key.Service.Vni == uint32(vni) }),
	)
}

// forgetServices is for the VPCs that have gone. The caller holds the mutex.
func (d *Datapath) forgetServices(gone func(vni uint32) bool) error {
	return errors.Join(
		d.services.replace(nil, func(key bpfService, _ uint32) bool { return gone(key.Vni) }),
		d.backends.replace(nil, func(key bpfBackendSlot, _ bpfBackend) bool { return gone(key.Service.Vni) }),
		d.readyBackends.replace(nil, func(key bpfReadyBackend, _ bool) bool { return gone(key.Service.Vni) }),
		d.flows.remove(gone), d.established.remove(gone),
	)
}

// flowTables gives each VPC a table of its own for its connections, so that no tenant can push another's out.
type flowTables struct {
	kernel *ebpf.Map
	spec   *ebpf.MapSpec
	vnis   sets.Set[uint32]
}

func (f *flowTables) open(kernel *ebpf.Map) error {
	var stored table[uint32, ebpf.MapID]
	err := stored.open(kernel)
	f.kernel, f.vnis = kernel, sets.KeySet(stored.entries)
	return err
}

func (f *flowTables) ensure(vni uint32) error {
	if f.vnis.Has(vni) {
		return nil
	}
	inner, err := ebpf.NewMap(f.spec)
	if err != nil {
		return fmt.Errorf("making a table of connections: %w", err)
	}
	if err := errors.Join(f.kernel.Put(vni, inner), inner.Close()); err != nil {
		return err
	}
	f.vnis.Insert(vni)
	return nil
}

func (f *flowTables) remove(isOne func(vni uint32) bool) error {
	for vni := range f.vnis {
		if !isOne(vni) {
			continue
		}
		if err := f.kernel.Delete(vni); err != nil {
			return err
		}
		f.vnis.Delete(vni)
	}
	return nil
}

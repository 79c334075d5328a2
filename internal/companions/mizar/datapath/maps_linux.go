package datapath

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"

	"github.com/cilium/ebpf"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// A table is a map that only the daemon writes. It keeps a copy of the entries, to write just those that differ.
type table[K, V comparable] struct {
	kernel  *ebpf.Map
	entries map[K]V
}

func (t *table[K, V]) open(kernel *ebpf.Map) error {
	t.kernel, t.entries = kernel, map[K]V{}
	var (
		key   K
		value V
	)
	entries := kernel.Iterate()
	for entries.Next(&key, &value) {
		t.entries[key] = value
	}
	return entries.Err()
}

// replace puts the wanted entries in place of those that old picks. An entry that stays is there throughout.
func (t *table[K, V]) replace(wanted map[K]V, old func(K, V) bool) error {
	for key, value := range t.entries {
		if _, stays := wanted[key]; !stays && old(key, value) {
			if err := t.kernel.Delete(key); err != nil && !errors.Is(err, ebpf.ErrKeyNotExist) {
				return fmt.Errorf("deleting from %s: %w", t.kernel, err)
			}
			delete(t.entries, key)
		}
	}
	return t.put(wanted)
}

// put removes nothing.
func (t *table[K, V]) put(wanted map[K]V) error {
	for key, value := range wanted {
		if current, found := t.entries[key]; !found || current != value {
			if err := t.kernel.Put(key, value); err != nil {
				return fmt.Errorf("writing to %s: %w", t.kernel, err)
			}
			t.entries[key] = value
		}
	}
	return nil
}

// wireAddress is an address as the programs read it from a packet.
func wireAddress(address netip.Addr) uint32 {
	return binary.NativeEndian.Uint32(address.AsSlice())
}

func vpcAddress(vni daemonapi.VNI, address netip.Addr) bpfVpcAddress {
	return bpfVpcAddress{Vni: uint32(vni), Address: wireAddress(address)}
}

func wireNodes(addresses []netip.Addr) (nodes bpfNodes) {
	for _, address := range addresses {
		nodes.Addresses[nodes.Count] = wireAddress(address)
		nodes.Count++
	}
	return nodes
}

// SetVPCs replaces all tags, bouncers and dividers. It forgets the members of any VPC that is not listed, also if another has its VNI now.
func (d *Datapath) SetVPCs(vpcs daemonapi.VPCs) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	bouncers, dividers, tags := map[bpfVpcPrefix]bpfNodes{}, map[uint32]bpfNodes{}, map[uint32]bpfTag{}
	for _, vpc := range vpcs {
		dividers[uint32(vpc.VNI)] = wireNodes(vpc.Dividers)
		if vpc.Tag != 0 {
			tags[uint32(vpc.VNI)] = wireTag(vpc.Tag)
		}
		for _, subnet := range vpc.Subnets {
			bouncers[bpfVpcPrefix{Length: 32 + uint32(subnet.Range.Bits()), First: vpcAddress(vpc.VNI, subnet.Range.Addr())}] = wireNodes(subnet.Bouncers) //nolint:gosec // At most 32.
		}
	}
	gone := func(vni uint32) bool {
		_, listed := dividers[vni]
		before, hadTag := d.tags.entries[vni]
		after, hasTag := tags[vni]
		return !listed || hadTag && hasTag && before != after
	}
	// The pods go before their tag does, so that none sends with another VPC's.
	if err := errors.Join(
		d.pods.replace(nil, func(_ uint32, pod bpfPod) bool { return gone(pod.Vni) }),
		d.interfaces.replace(nil, func(key bpfVpcAddress, _ uint32) bool { return gone(key.Vni) }),
		d.endpoints.replace(nil, func(key bpfVpcAddress, _ uint32) bool { return gone(key.Vni) }),
		d.disconnectProbes(), d.forgetServices(gone),
	); err != nil {
		return err
	}
	return errors.Join(
		d.tags.replace(tags, func(uint32, bpfTag) bool { return true }),
		d.bouncers.replace(bouncers, func(bpfVpcPrefix, bpfNodes) bool { return true }),
		d.dividers.replace(dividers, func(uint32, bpfNodes) bool { return true }),
	)
}

// wireTag has the same bytes in a packet on every architecture.
func wireTag(tag daemonapi.Tag) bpfTag {
	bytes := binary.BigEndian.AppendUint64(nil, uint64(tag))
	return bpfTag{High: binary.NativeEndian.Uint32(bytes), Low: binary.NativeEndian.Uint32(bytes[4:])}
}

// SetEndpoints replaces what this node knows of a VPC as a bouncer.
func (d *Datapath) SetEndpoints(vni daemonapi.VNI, endpoints []daemonapi.Endpoint) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	nodes := make(map[bpfVpcAddress]uint32, len(endpoints))
	for _, endpoint := range endpoints {
		nodes[vpcAddress(vni, endpoint.Address)] = wireAddress(endpoint.Node)
	}
	return d.endpoints.replace(nodes, func(key bpfVpcAddress, _ uint32) bool { return key.Vni == uint32(vni) })
}

// ConnectPods lets exactly these pods of a VPC send and receive, as far as they have a veth. The veths of the others
// stay, so that a pod which was left out by mistake works again once it is listed.
func (d *Datapath) ConnectPods(vpc daemonapi.VPC, listed []daemonapi.Pod) error {
	vni := vpc.VNI
	d.mutex.Lock()
	defer d.mutex.Unlock()
	ifindexes := map[owner]uint32{}
	for _, veth := range d.veths {
		ifindexes[veth.owner] = veth.ifindex
	}
	pods, interfaces, connected := map[uint32]bpfPod{}, map[bpfVpcAddress]uint32{}, map[uint32]daemonapi.Pod{}
	for _, pod := range listed {
		if ifindex, found := ifindexes[ownerOf(vpc.Tenant, pod)]; found {
			interfaces[vpcAddress(vni, pod.Address.Addr())], connected[ifindex] = ifindex, pod
			pods[ifindex] = bpfPod{
				Vni: uint32(vni), Address: wireAddress(pod.Address.Addr()), Gateway: wireAddress(pod.Gateway),
				Netmask: binary.NativeEndian.Uint32(net.CIDRMask(pod.Address.Bits(), 32)),
			}
		}
	}
	return errors.Join(
		d.pods.replace(pods, func(_ uint32, pod bpfPod) bool { return pod.Vni == uint32(vni) }),
		d.interfaces.replace(interfaces, func(key bpfVpcAddress, _ uint32) bool { return key.Vni == uint32(vni) }),
		d.connectProbes(connected),
	)
}

// disconnectMissing takes the pods that have no veth out of the maps. The caller holds the mutex.
func (d *Datapath) disconnectMissing() error {
	exists := map[uint32]bool{}
	for _, veth := range d.veths {
		exists[veth.ifindex] = true
	}
	return errors.Join(
		d.pods.replace(nil, func(ifindex uint32, _ bpfPod) bool { return !exists[ifindex] }),
		d.interfaces.replace(nil, func(_ bpfVpcAddress, ifindex uint32) bool { return !exists[ifindex] }),
		d.disconnectProbes(),
	)
}

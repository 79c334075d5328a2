package datapath

import (
	"context"
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

const (
	genevePort = 6081
	// A bouncer or a divider is passed over once it has missed this many echoes in a row.
	echoEvery, missedEchoes = 500 * time.Millisecond, 3
)

// echo is a Geneve header with the hop HOP_ECHO of bpf/wire.h, and no frame.
var echo = []byte{2, 0, 0x65, 0x58, 0, 0, 0, 0, 0xff, 0x4d, 6, 1, 0, 0, 0, 0}

// SetPeers replaces the nodes from which this one takes packets. It takes its own in any case.
func (d *Datapath) SetPeers(peers daemonapi.Peers) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	wanted := map[uint32]bpfPeer{}
	for _, peer := range peers {
		wanted[wireAddress(peer.Address)] = bpfPeer{Untagged: peer.Untagged}
	}
	// The programs begin to check senders when they find this node among the peers, so it comes last.
	own := wireAddress(d.host.Address)
	self := wanted[own]
	delete(wanted, own)
	if err := d.peers.replace(wanted, func(address uint32, _ bpfPeer) bool { return address != own }); err != nil {
		return err
	}
	return d.peers.put(map[uint32]bpfPeer{own: self})
}

// WatchRelays asks the bouncers and dividers that this node needs for an echo, and has the programs pass over those that
// are silent. The central operator takes many seconds to give a node up, since moving its work is costly.
// The programs answer, so a node whose daemon restarts is not silent.
func (d *Datapath) WatchRelays(ctx context.Context) (err error) {
	socket, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(d.host.Address, 0)))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, socket.Close()) }()
	// What an earlier daemon has found stays until an echo says otherwise.
	missed := map[uint32]int{}
	d.mutex.Lock()
	for address := range d.silent.entries {
		missed[address] = missedEchoes
	}
	d.mutex.Unlock()

	for ctx.Err() == nil {
		relays := d.relaysInUse()
		answered, err := askForEchoes(ctx, socket, relays)
		if err != nil {
			return err
		}
		stillMissed, silent := map[uint32]int{}, map[uint32]bool{}
		for address := range relays.Difference(answered) {
			stillMissed[address] = missed[address] + 1
			if stillMissed[address] == missedEchoes {
				log.FromContext(ctx).Info("A bouncer or a divider does not answer", "node", addressFromWire(address))
			}
			if stillMissed[address] >= missedEchoes {
				silent[address] = true
			}
		}
		missed = stillMissed
		d.mutex.Lock()
		err = d.silent.replace(silent, func(uint32, bool) bool { return true })
		d.mutex.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// askForEchoes takes echoEvery, and returns the nodes that have answered in that time.
func askForEchoes(ctx context.Context, socket *net.UDPConn, relays sets.Set[uint32]) (sets.Set[uint32], error) {
	if err := socket.SetDeadline(time.Now().Add(echoEvery)); err != nil {
		return nil, err
	}
	for address := range relays {
		// An echo that cannot be sent is a missed one.
		if _, err := socket.WriteToUDPAddrPort(echo, netip.AddrPortFrom(addressFromWire(address), genevePort)); err != nil {
			log.FromContext(ctx).V(1).Info("Cannot ask for an echo", "cause", err.Error())
		}
	}
	answered := sets.New[uint32]()
	for buffer := make([]byte, len(echo)); ; {
		_, sender, err := socket.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return answered, nil
		} else if err != nil {
			return nil, err
		}
		answered.Insert(wireAddress(sender.Addr().Unmap()))
	}
}

// relaysInUse are the bouncers and dividers of the VPCs that have a pod or a divider here. A node that sends no tags does not answer echoes either.
func (d *Datapath) relaysInUse() sets.Set[uint32] {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	own, vnis, relays := wireAddress(d.host.Address), sets.New[uint32](), sets.New[uint32]()
	for _, pod := range d.pods.entries {
		vnis.Insert(pod.Vni)
	}
	for vni, dividers := range d.dividers.entries {
		if addresses := dividers.Addresses[:dividers.Count]; vnis.Has(vni) || slices.Contains(addresses, own) {
			vnis.Insert(vni)
			relays.Insert(addresses...)
		}
	}
	for subnet, bouncers := range d.bouncers.entries {
		if vnis.Has(subnet.First.Vni) {
			relays.Insert(bouncers.Addresses[:bouncers.Count]...)
		}
	}
	for address := range relays {
		if peer, known := d.peers.entries[address]; !known || peer.Untagged || address == own {
			relays.Delete(address)
		}
	}
	return relays
}

func addressFromWire(address uint32) netip.Addr {
	return netip.AddrFrom4([4]byte(binary.NativeEndian.AppendUint32(nil, address)))
}

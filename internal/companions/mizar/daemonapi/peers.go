package daemonapi

import (
	"errors"
	"fmt"
	"net/netip"
)

// MaxPeers is the number of nodes in all resource partitions.
const MaxPeers = 1 << 16

// Peers are all nodes there are. A node takes packets from no other sender. Only the central operator may write them.
type Peers []Peer

// A Peer is one node.
type Peer struct {
	Address netip.Addr `json:"address"`
	// Untagged says that the node has yet to be upgraded to Version, so its packets are taken without a tag.
	Untagged bool `json:"untagged,omitempty"`
}

// Digest spares the central operator from sending what a node has already.
func (p Peers) Digest() (string, error) {
	return digest(p)
}

// Validate names the first thing that is wrong.
func (p Peers) Validate() error {
	if p == nil {
		return errors.New("the body must be a list of peers")
	}
	if len(p) >= MaxPeers {
		return fmt.Errorf("a node takes fewer than %d peers, not %d", MaxPeers, len(p))
	}
	for _, peer := range p {
		if !IsNode(peer.Address) {
			return fmt.Errorf("the peer %q needs an IPv4 address", peer.Address)
		}
	}
	return nil
}

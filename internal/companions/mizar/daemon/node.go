// Package daemon runs on each node. It takes the operators' desired state, keeps it across restarts, and puts it
// into the kernel.
package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// Kernel is the data plane, which package datapath implements and describes.
type Kernel interface {
	Host() daemonapi.Host
	SetVPCs(daemonapi.VPCs) error
	SetPeers(daemonapi.Peers) error
	SetServices(daemonapi.VNI, daemonapi.Members) error
	SetEndpoints(daemonapi.VNI, []daemonapi.Endpoint) error
	ConnectPods(daemonapi.VPC, []daemonapi.Pod) error
	CreateInterface(sandbox daemonapi.Sandbox, tenant string, pod daemonapi.Pod) error
	CheckInterface(sandbox daemonapi.Sandbox, tenant string, pod daemonapi.Pod) (daemonapi.Connection, error)
	DeleteInterface(daemonapi.Attachment) error
	DeleteOtherInterfaces(valid []daemonapi.Attachment) error
}

// Node is the desired state of one node.
type Node struct {
	name, daemonID string
	kernel         Kernel
	store          store

	mutex sync.Mutex
	vpcs  daemonapi.VPCs
	// digest is empty until the kernel has the VPCs, and peersDigest until it has the peers.
	digest, peersDigest string
	members             map[daemonapi.VNI]daemonapi.Members
	// changed is closed and replaced after each write.
	changed chan struct{}
}

// NewNode puts the state that an earlier daemon has stored into the kernel, which is empty after a reboot. What is
// not stored stays in the kernel as it is, until the operators send it again.
func NewNode(ctx context.Context, name string, kernel Kernel, stateDir string) (*Node, error) {
	n := &Node{name: name, daemonID: rand.Text(), kernel: kernel, members: map[daemonapi.VNI]daemonapi.Members{}, changed: make(chan struct{})}
	var err error
	n.store, err = openStore(stateDir)
	if err != nil {
		return nil, err
	}
	peers, found, err := load[daemonapi.Peers](n.store, peersFile)
	if err != nil {
		log.FromContext(ctx).Error(err, "Ignoring the stored peers")
	}
	if found {
		if err := n.applyPeers(peers); err != nil {
			return nil, err
		}
	}
	vpcs, found, err := load[daemonapi.VPCs](n.store, vpcsFile)
	if err != nil {
		log.FromContext(ctx).Error(err, "Ignoring the stored state")
	}
	if !found {
		return n, n.store.keepMembersOf(nil)
	}
	if err := n.applyVPCs(vpcs); err != nil {
		return nil, err
	}
	for _, vpc := range vpcs {
		members, found, err := load[daemonapi.Members](n.store, membersFile(vpc.VNI))
		if err != nil {
			log.FromContext(ctx).Error(err, "Ignoring the stored state of a VPC")
		}
		if found {
			if err := n.applyMembers(vpc.VNI, members); err != nil {
				return nil, err
			}
		}
	}
	return n, nil
}

func (n *Node) host() daemonapi.Host {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	host := n.kernel.Host()
	host.DaemonID, host.Version, host.VPCsDigest, host.PeersDigest = n.daemonID, daemonapi.Version, n.digest, n.peersDigest
	return host
}

func (n *Node) listVPCs() daemonapi.VPCs {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.vpcs
}

// write runs a change under the mutex, unless its sender has given up and may have sent a newer one since.
func (n *Node) write(ctx context.Context, change func() error) error {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	close(n.changed)
	n.changed = make(chan struct{})
	return change()
}

func (n *Node) putVPCs(ctx context.Context, vpcs daemonapi.VPCs) error {
	return n.write(ctx, func() error {
		// A VNI that has passed to another VPC starts empty.
		for _, old := range n.vpcs {
			if _, used := n.members[old.VNI]; used && !vpcs.Find(old.VNI).IsSame(old) {
				if err := n.applyMembers(old.VNI, daemonapi.Members{}); err != nil {
					return err
				}
				delete(n.members, old.VNI)
			}
		}
		stays := slices.DeleteFunc(slices.Clone(vpcs), func(vpc daemonapi.VPC) bool { return !n.vpcs.Find(vpc.VNI).IsSame(vpc) })
		if err := n.store.keepMembersOf(stays); err != nil {
			return err
		}
		if err := save(n.store, vpcsFile, vpcs); err != nil {
			return err
		}
		return n.applyVPCs(vpcs)
	})
}

func (n *Node) applyVPCs(vpcs daemonapi.VPCs) (err error) {
	n.vpcs, n.digest = vpcs, ""
	if err := n.kernel.SetVPCs(vpcs); err != nil {
		return err
	}
	n.digest, err = vpcs.Digest()
	return err
}

func (n *Node) putPeers(ctx context.Context, peers daemonapi.Peers) error {
	return n.write(ctx, func() error {
		if err := save(n.store, peersFile, peers); err != nil {
			return err
		}
		return n.applyPeers(peers)
	})
}

func (n *Node) applyPeers(peers daemonapi.Peers) (err error) {
	n.peersDigest = ""
	if err := n.kernel.SetPeers(peers); err != nil {
		return err
	}
	n.peersDigest, err = peers.Digest()
	return err
}

// reached fails until the node knows the VPCs. The caller holds the mutex.
func (n *Node) reached() error {
	if n.vpcs == nil {
		return daemonapi.Refuse(http.StatusServiceUnavailable, "the central operator has not reached the node %s yet", n.name)
	}
	return nil
}

// owns is the one check that keeps a tenant to its own VNI. The caller holds the mutex.
func (n *Node) owns(tenant string, vni daemonapi.VNI) error {
	if err := n.reached(); err != nil {
		return err
	}
	if tenant == "" || n.vpcs.Find(vni).Tenant != tenant {
		return daemonapi.Refuse(http.StatusForbidden, "the central operator has not given the VNI %d to the tenant %q", vni, tenant)
	}
	return nil
}

func (n *Node) listMembers(tenant string, vni daemonapi.VNI) (daemonapi.Members, error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if err := n.owns(tenant, vni); err != nil {
		return daemonapi.Members{}, err
	}
	return n.members[vni], nil
}

func (n *Node) putMembers(ctx context.Context, tenant string, vni daemonapi.VNI, members daemonapi.Members) error {
	return n.write(ctx, func() error {
		if err := n.owns(tenant, vni); err != nil {
			return err
		}
		// Stored first, or a restart would connect a pod again whose address has been given to another.
		if old, found := n.members[vni]; !found || !reflect.DeepEqual(old, members) {
			if err := save(n.store, membersFile(vni), members); err != nil {
				return err
			}
		}
		return n.applyMembers(vni, members)
	})
}

func (n *Node) applyMembers(vni daemonapi.VNI, members daemonapi.Members) error {
	n.members[vni] = members
	if err := errors.Join(n.kernel.ConnectPods(n.vpcs.Find(vni), members.Pods), n.kernel.SetEndpoints(vni, members.Endpoints), n.kernel.SetServices(vni, members)); err != nil {
		return fmt.Errorf("the VNI %d: %w", vni, err)
	}
	return nil
}

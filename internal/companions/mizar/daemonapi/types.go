// Package daemonapi is the API of the node daemon: JSON over HTTP. The operators reach it with mutual TLS, and the
// CNI plugin through a Unix socket. Each write carries a whole desired state, so it can be repeated at will.
package daemonapi

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

// The limits keep one tenant from filling the maps that all share.
const (
	// MaxNodes is the number of a subnet's bouncers, and of a VPC's dividers.
	MaxNodes = 8
	// MaxPods is the number of a VPC's pods on one node.
	MaxPods = 1024
	// MaxEndpoints is the number of a VPC's addresses for which one node is a bouncer.
	MaxEndpoints = 1 << 17
	// MaxVNI is the highest number that Geneve's 24 bits hold.
	MaxVNI = 1<<24 - 1
	// MaxBody is the size of a request.
	MaxBody = 32 << 20
)

// VNI tells one VPC's packets from all others.
type VNI uint32

// Tag tells a VPC's packets from those of another VPC that has had the same VNI. It is 0 only before Version.
type Tag uint64

// Version is that of a daemon which knows tags, peers, Services and probes. An earlier one reports none, and refuses those fields.
const Version = 2

// Host describes a node.
type Host struct {
	Address   netip.Addr `json:"address"`
	MAC       string     `json:"mac"`
	Interface string     `json:"interface"`
	// DaemonID is new after each start of the daemon.
	DaemonID string `json:"daemonID"`
	// VPCsDigest is the Digest of the VPCs that the node's maps hold.
	VPCsDigest string `json:"vpcsDigest"`
	// PeersDigest is the same for the peers.
	PeersDigest string `json:"peersDigest"`
	Version     int32  `json:"version"`
}

// VPCs are all VPCs there are. Only the central operator may write them.
type VPCs []VPC

// VPC binds a VNI to its tenant, and says where its packets go.
type VPC struct {
	VNI      VNI          `json:"vni"`
	Tenant   string       `json:"tenant"`
	Tag      Tag          `json:"tag,omitempty"`
	Dividers []netip.Addr `json:"dividers,omitempty"`
	Subnets  []Subnet     `json:"subnets,omitempty"`
}

// Subnet names the bouncers for a range of addresses.
type Subnet struct {
	Range    netip.Prefix `json:"range"`
	Bouncers []netip.Addr `json:"bouncers,omitempty"`
}

// Find returns the VPC with the VNI, or an empty one.
func (v VPCs) Find(vni VNI) VPC {
	if i := slices.IndexFunc(v, func(vpc VPC) bool { return vpc.VNI == vni }); i >= 0 {
		return v[i]
	}
	return VPC{}
}

// IsSame tells whether two VPCs with one VNI are one and the same. A VPC that gets its first tag stays what it was.
func (v VPC) IsSame(other VPC) bool {
	return v.Tenant == other.Tenant && (v.Tag == other.Tag || v.Tag == 0 || other.Tag == 0)
}

// WithoutTags is for a daemon before Version, whose pods must stay connected until it is upgraded.
func (v VPCs) WithoutTags() VPCs {
	untagged := slices.Clone(v)
	for i := range untagged {
		untagged[i].Tag = 0
	}
	return untagged
}

// Digest spares the central operator from sending what a node has already.
func (v VPCs) Digest() (string, error) {
	return digest(v)
}

func digest[T VPCs | Peers](value T) (string, error) {
	text, err := json.Marshal(value)
	return fmt.Sprintf("%x", sha256.Sum256(text)), err
}

// Validate names the first thing that is wrong.
func (v VPCs) Validate() error {
	if v == nil {
		return errors.New("the body must be a list of VPCs")
	}
	seen := map[VNI]bool{}
	for _, vpc := range v {
		switch {
		case vpc.VNI < 1 || vpc.VNI > MaxVNI:
			return fmt.Errorf("the VNI %d is not between 1 and %d", vpc.VNI, MaxVNI)
		case seen[vpc.VNI]:
			return fmt.Errorf("the VNI %d is listed twice", vpc.VNI)
		case vpc.Tenant == "":
			return fmt.Errorf("the VNI %d has no tenant", vpc.VNI)
		case !validNodes(vpc.Dividers):
			return fmt.Errorf("the dividers of the VNI %d must be at most %d IPv4 addresses", vpc.VNI, MaxNodes)
		}
		seen[vpc.VNI] = true
		for _, subnet := range vpc.Subnets {
			if !subnet.Range.Addr().Is4() || subnet.Range != subnet.Range.Masked() {
				return fmt.Errorf("the subnet %q of the VNI %d is not the start of an IPv4 range", subnet.Range, vpc.VNI)
			}
			if !validNodes(subnet.Bouncers) {
				return fmt.Errorf("the bouncers of %s in the VNI %d must be at most %d IPv4 addresses", subnet.Range, vpc.VNI, MaxNodes)
			}
		}
	}
	return nil
}

func validNodes(nodes []netip.Addr) bool {
	return len(nodes) <= MaxNodes && !slices.ContainsFunc(nodes, func(node netip.Addr) bool { return !IsNode(node) })
}

// IsNode tells whether a node can have the address.
func IsNode(address netip.Addr) bool {
	return address.Is4() && address.IsGlobalUnicast()
}

// Members is all that one node has to know of a VPC's pods. Only the operator of the VPC's tenant may write it.
type Members struct {
	// Pods run on this node, or are about to.
	Pods []Pod `json:"pods,omitempty"`
	// Endpoints are the pods of the subnets for which this node is a bouncer.
	Endpoints []Endpoint `json:"endpoints,omitempty"`
	// Services are all of the VPC's, if this node has pods.
	Services []Service `json:"services,omitempty"`
}

// Pod is what the CNI plugin needs to give a pod its interface.
type Pod struct {
	UID string `json:"uid"`
	// Address has the prefix length of the subnet.
	Address netip.Prefix `json:"address"`
	Gateway netip.Addr   `json:"gateway"`
	// ProbeAddress is where the kubelet reaches the pod. It is not valid for a pod without probes.
	ProbeAddress netip.Addr `json:"probeAddress,omitzero"`
}

// Endpoint says where an address is.
type Endpoint struct {
	Address netip.Addr `json:"address"`
	Node    netip.Addr `json:"node"`
}

// Validate names the first thing that is wrong.
func (m Members) Validate() error {
	if len(m.Pods) > MaxPods || len(m.Endpoints) > MaxEndpoints {
		return fmt.Errorf("a node takes at most %d pods and %d endpoints of one VPC, not %d and %d", MaxPods, MaxEndpoints, len(m.Pods), len(m.Endpoints))
	}
	seen := map[netip.Addr]bool{}
	for _, pod := range m.Pods {
		switch address := pod.Address.Addr(); {
		case pod.UID == "" || len(pod.UID) > 64:
			return fmt.Errorf("the pod at %s needs a UID of at most 64 characters", address)
		case !address.Is4() || !pod.Address.Contains(pod.Gateway) || pod.Gateway == address:
			return fmt.Errorf("the pod %s needs an IPv4 address, and another in the same subnet as its gateway", pod.UID)
		case pod.ProbeAddress.IsValid() && !api.IsProbeAddress(pod.ProbeAddress):
			return fmt.Errorf("the probe address %s of the pod %s is not in %s", pod.ProbeAddress, pod.UID, api.ProbeRange)
		case seen[address]:
			return fmt.Errorf("two pods have the address %s", address)
		default:
			seen[address] = true
		}
	}
	for _, endpoint := range m.Endpoints {
		if !endpoint.Address.Is4() || !IsNode(endpoint.Node) {
			return fmt.Errorf("the endpoint %s on the node %s needs two IPv4 addresses", endpoint.Address, endpoint.Node)
		}
	}
	return validateServices(m.Services)
}

// Attachment is CNI's identity of one interface in one sandbox.
type Attachment struct {
	ContainerID string `json:"containerID"`
	Interface   string `json:"interface"`
}

// Sandbox is the request of CNI's ADD and CHECK.
type Sandbox struct {
	Attachment

	PodUID string `json:"podUID"`
	// Netns is the path of the sandbox's network namespace.
	Netns string `json:"netns"`
}

// Connection is the answer to ADD and CHECK.
type Connection struct {
	Pod           Pod    `json:"pod"`
	MAC           string `json:"mac"`
	MTU           int    `json:"mtu"`
	HostInterface string `json:"hostInterface"`
}

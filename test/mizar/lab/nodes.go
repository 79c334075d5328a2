package lab

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vishvananda/netlink"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Node is a network namespace with a daemon, and a Node in a resource partition.
type Node struct {
	*Namespace

	Name, IP  string
	Partition *ResourcePartition
	Daemon    *Program
	// StateDir, PinDir and Socket are the daemon's.
	StateDir, PinDir, Socket string
	// CNIBin has the plugin, and CNIConf its configuration.
	CNIBin, CNIConf string
}

// Each resource partition has a network of its own, and the lab's own namespace routes between them.
// The addresses are those that RFC 5737 sets aside, and exist only in the isolated namespaces.
var underlays = []string{"192.0.2", "198.51.100"}

func (l *Lab) startNodes(ctx context.Context) error {
	for i, partition := range l.Resources {
		nodes := []*Node{{Name: partition.Name + "-a", Partition: partition}, {Name: partition.Name + "-b", Partition: partition}}
		l.Nodes = append(l.Nodes, nodes...)
		if l.Isolated {
			if err := wire(partition.Name, underlays[i], nodes); err != nil {
				return fmt.Errorf("making the network of %s: %w", partition.Name, err)
			}
		}
	}
	var starting errgroup.Group
	for _, node := range l.Nodes {
		starting.Go(func() error { return node.Register(ctx) })
		if l.Isolated {
			starting.Go(func() error { return l.startDaemon(ctx, node) })
		}
	}
	return starting.Wait()
}

func wire(bridge, network string, nodes []*Node) (err error) {
	var ports []string
	for i, node := range nodes {
		node.IP, ports = fmt.Sprintf("%s.%d", network, 11+i), append(ports, node.Name)
		node.Namespace, err = NewNamespace()
		if err != nil {
			return err
		}
		if err := node.AddVeth(node.Name, "eth0", node.IP+"/24", network+".1"); err != nil {
			return err
		}
	}
	return errors.Join(AddBridge(bridge, network+".1/24", ports...), os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0o600))
}

func (l *Lab) startDaemon(ctx context.Context, n *Node) error {
	dir := filepath.Join(l.Dir, n.Name)
	n.StateDir, n.PinDir, n.Socket = filepath.Join(dir, "state"), filepath.Join(dir, "bpf", "mizar"), filepath.Join(dir, "socket")
	n.CNIBin, n.CNIConf = filepath.Join(dir, "bin"), filepath.Join(dir, "net.d")
	certs, err := l.Authority.Daemon()
	if err := errors.Join(err, mountBPF(filepath.Dir(n.PinDir))); err != nil {
		return err
	}
	install := exec.CommandContext(ctx, filepath.Join(l.Bin, "mizar"), "install-cni", "--bin-dir", n.CNIBin, "--conf-dir", n.CNIConf, "--socket", n.Socket)
	if output, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("installing the CNI plugin: %w\n%s", err, output)
	}
	metrics := n.IP + ":9651"
	n.Daemon = &Program{lab: l, name: n.Name, binary: "mizar", namespace: n.Namespace, metrics: metrics, probe: metrics, args: slices.Concat([]string{
		"daemon", "--node-name", n.Name, "--node-ip", n.IP, "--cert-dir", certs, "--socket", n.Socket,
		"--state-dir", n.StateDir, "--pin-dir", n.PinDir, "--metrics-bind-address", metrics,
	}, l.DaemonArgs)}
	return n.Daemon.Start(ctx)
}

// Register creates the Node, as its kubelet would.
func (n *Node) Register(ctx context.Context) error {
	room := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("64"), corev1.ResourceMemory: resource.MustParse("256Gi"), corev1.ResourcePods: resource.MustParse("250")}
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: n.Name, Labels: map[string]string{corev1.LabelHostname: n.Name}},
		Status:     corev1.NodeStatus{Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	}
	if n.IP != "" {
		node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: n.IP}}
	}
	if err := n.Partition.Create(ctx, node); err != nil {
		return client.IgnoreAlreadyExists(err)
	}
	// The API server has tainted it as not ready, which the node controller would undo.
	node.Spec.Taints = nil
	return n.Partition.Update(ctx, node)
}

// SetCable takes the node off the network, or puts it back. The node itself notices nothing.
func (n *Node) SetCable(connected bool) error {
	port, err := netlink.LinkByName(n.Name)
	if err != nil {
		return err
	}
	if !connected {
		return netlink.LinkSetNoMaster(port)
	}
	bridge, err := netlink.LinkByName(n.Partition.Name)
	if err != nil {
		return err
	}
	return netlink.LinkSetMaster(port, bridge)
}

// ReplaceUplink deletes the node's interface and makes it again, as the restart of a bond or a VLAN does.
func (n *Node) ReplaceUplink() error {
	var mac net.HardwareAddr
	withUplink := func(use func(netlink.Link) error) error {
		return n.Do(func() error {
			uplink, err := netlink.LinkByName("eth0")
			if err != nil {
				return err
			}
			return use(uplink)
		})
	}
	gateway := n.IP[:strings.LastIndex(n.IP, ".")] + ".1"
	return errors.Join(
		withUplink(func(old netlink.Link) error {
			mac = old.Attrs().HardwareAddr
			return netlink.LinkDel(old)
		}),
		n.AddVeth(n.Name, "eth0", n.IP+"/24", gateway),
		withUplink(func(uplink netlink.Link) error { return netlink.LinkSetHardwareAddr(uplink, mac) }),
		n.SetCable(true))
}

// Node returns the node of a name, or nil.
func (l *Lab) Node(name string) *Node {
	if i := slices.IndexFunc(l.Nodes, func(n *Node) bool { return n.Name == name }); i >= 0 {
		return l.Nodes[i]
	}
	return nil
}

// SetFlooded makes the bridge send this node's packets to all its ports, as it does for a MAC that it has forgotten.
func (n *Node) SetFlooded(flooded bool) error {
	port, err := netlink.LinkByName(n.Name)
	if err != nil {
		return err
	}
	// Joining the bridge anew clears what it has learnt.
	return errors.Join(n.SetCable(false), n.SetCable(true), netlink.LinkSetLearning(port, !flooded))
}

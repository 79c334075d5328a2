package lab

import (
	"context"
	"errors"
	"net/url"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// StartForKubelets starts a lab for stock kubelets, which know one API server. That server is both the only resource
// partition and the partition of the only tenant, Red. The two nodes have their network, but no Node, daemon or kubelet.
// Isolate must have succeeded.
func StartForKubelets(ctx context.Context, bin string) (*Lab, error) {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	l := &Lab{Options: Options{Bin: bin, Isolated: true}, Red: &Tenant{}}
	for _, step := range []func(context.Context) error{l.prepare, l.startTwoPartitions, l.wireTwoNodes, l.startCentral, l.Red.create, l.Red.startAggregator, l.Red.startOperator, l.Red.startScheduler} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, l.Stop())
		}
	}
	return l, nil
}

func (l *Lab) startTwoPartitions(ctx context.Context) error {
	var starting errgroup.Group
	starting.Go(func() (err error) {
		l.Mizar, err = l.startPartition("mizar")
		return err
	})
	starting.Go(func() error {
		cluster, err := l.StartResourcePartition(ctx, "red")
		if err == nil {
			l.Resources, l.Red.Partition = []*ResourcePartition{cluster}, cluster.Partition
		}
		return err
	})
	return starting.Wait()
}

func (l *Lab) wireTwoNodes(context.Context) error {
	cluster := l.Resources[0]
	l.Nodes = []*Node{{Name: "node-a", Partition: cluster}, {Name: "node-b", Partition: cluster}}
	return wire(cluster.Name, underlays[0], l.Nodes)
}

// KubeletKubeconfig returns the path of a new file, which leads from inside the node to its partition, with a kubelet's rights.
func (n *Node) KubeletKubeconfig(ctx context.Context) (string, error) {
	partition := n.Partition
	server, err := url.Parse(partition.Config.Host)
	if err != nil {
		return "", err
	}
	// The API server listens on the lab's loopback interface, so a Link on the node's passes the connections on.
	var link *Link
	if err := n.Do(func() (err error) {
		link, err = newLink(server.Host)
		return err
	}); err != nil {
		return "", err
	}
	partition.lab.onStop(link.listener.Close)
	throughLink := rest.CopyConfig(partition.Config)
	throughLink.Host = "https://" + link.listener.Addr().String()
	account, err := partition.NewAccount(ctx, throughLink, "kubelet-"+n.Name, "system:node")
	if err != nil {
		return "", err
	}
	return partition.lab.WriteKubeconfig(account)
}

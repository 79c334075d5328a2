package daemon

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// addTimeout is how long an ADD waits for the operators, which the kubelet may be ahead of.
const addTimeout = 5 * time.Second

type announcedPod struct {
	daemonapi.Pod

	vpc daemonapi.VPC
}

// findPod returns the pod that a tenant's operator has announced. The caller holds the mutex.
func (n *Node) findPod(uid string) (announcedPod, error) {
	var found []announcedPod
	for vni, members := range n.members {
		for _, pod := range members.Pods {
			if pod.UID == uid {
				found = append(found, announcedPod{pod, n.vpcs.Find(vni)})
			}
		}
	}
	switch len(found) {
	case 0:
		return announcedPod{}, daemonapi.Refuse(http.StatusServiceUnavailable,
			"no tenant's operator has given the pod %s an address on the node %s; see the pod's Events, and its Endpoint in the Mizar partition", uid, n.name)
	case 1:
		return found[0], nil
	default:
		// Choosing one could put the pod in another tenant's VPC.
		return announcedPod{}, daemonapi.Refuse(http.StatusServiceUnavailable, "the pod %s has been given %d addresses", uid, len(found))
	}
}

// startablePod also wants the pod's subnet to work. If it fails, the channel says when to ask again.
func (n *Node) startablePod(uid string) (announcedPod, <-chan struct{}, error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	pod, err := n.findPod(uid)
	works := func(subnet daemonapi.Subnet) bool {
		return subnet.Range.Contains(pod.Address.Addr()) && len(subnet.Bouncers) > 0
	}
	if err == nil && !slices.ContainsFunc(pod.vpc.Subnets, works) {
		err = daemonapi.Refuse(http.StatusServiceUnavailable, "the subnet %s has no bouncer; see its Subnet in the Mizar partition", pod.Address.Masked())
	}
	return pod, n.changed, err
}

func (n *Node) awaitPod(ctx context.Context, uid string) (announcedPod, error) {
	ctx, cancel := context.WithTimeout(ctx, addTimeout)
	defer cancel()
	for {
		pod, changed, err := n.startablePod(uid)
		if err == nil {
			return pod, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return pod, err
		}
	}
}

func (n *Node) add(ctx context.Context, sandbox daemonapi.Sandbox) (daemonapi.Connection, error) {
	pod, err := n.awaitPod(ctx, sandbox.PodUID)
	if err != nil {
		return daemonapi.Connection{}, err
	}
	if err := n.kernel.CreateInterface(sandbox, pod.vpc.Tenant, pod.Pod); err != nil {
		return daemonapi.Connection{}, err
	}
	// By the list as it is now, from which the pod may have been withdrawn meanwhile.
	n.mutex.Lock()
	err = n.kernel.ConnectPods(n.vpcs.Find(pod.vpc.VNI), n.members[pod.vpc.VNI].Pods)
	n.mutex.Unlock()
	if err != nil {
		return daemonapi.Connection{}, err
	}
	return n.kernel.CheckInterface(sandbox, pod.vpc.Tenant, pod.Pod)
}

func (n *Node) check(_ context.Context, sandbox daemonapi.Sandbox) (daemonapi.Connection, error) {
	n.mutex.Lock()
	pod, err := n.findPod(sandbox.PodUID)
	n.mutex.Unlock()
	if err != nil {
		return daemonapi.Connection{}, err
	}
	return n.kernel.CheckInterface(sandbox, pod.vpc.Tenant, pod.Pod)
}

package central

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/companions/mizar/aggregator"
	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/kube"
)

// dropletReconciler keeps the Droplet of one Node, and the VPCs in that node's daemon.
type dropletReconciler struct {
	Operator
	kube.Server

	aggregator rest.Interface
	routes     *routesReconciler

	mutex sync.Mutex
	// silentSince is when each daemon that does not answer first failed to. Losing it only delays a new placement.
	silentSince map[string]time.Time
}

// nodeFacts is all that we take from a Node.
type nodeFacts struct {
	spec  api.DropletSpec
	ready bool
	// remark goes in the status of a Droplet that works.
	remark string
}

func factsOf(node *corev1.Node) nodeFacts {
	facts := nodeFacts{spec: api.DropletSpec{Partition: node.Labels[api.LabelPartition], IP: aggregator.InternalIPv4(node)}, ready: aggregator.IsReady(node)}
	if others := node.Annotations[api.AnnotationDuplicateIn]; others != "" {
		facts.remark = "A Node of the same name in " + others + " is ignored."
	}
	return facts
}

func (r *dropletReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	node, nodeErr := kube.Find[corev1.Node](ctx, r.Cache, "", request.Name)
	droplet, err := kube.Find[api.Droplet](ctx, r.Client, api.SystemNamespace, request.Name)
	if err := errors.Join(nodeErr, err); err != nil {
		return reconcile.Result{}, err
	}
	var facts nodeFacts
	switch {
	case node != nil:
		facts = factsOf(node)
	case droplet == nil:
		return reconcile.Result{}, nil
	default:
		if kept, err := r.removeUnlessLeftOut(ctx, droplet); !kept || err != nil {
			return reconcile.Result{}, err
		}
		facts = nodeFacts{droplet.Spec, true, "The aggregator does not serve the partition " + droplet.Spec.Partition + ". If that is gone for good, delete this Droplet."}
	}
	if droplet == nil {
		droplet = &api.Droplet{ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: node.Name}, Spec: facts.spec}
		err = r.Client.Create(ctx, droplet)
	} else {
		err = kube.Edit(ctx, r.Client, droplet, func() { droplet.Spec = facts.spec })
	}
	if err != nil {
		return reconcile.Result{}, err
	}

	current, err := r.routes.current(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	host, daemonErr := r.syncDaemon(ctx, droplet, current)
	silence := r.silence(droplet.Name, daemonErr)
	if status := dropletStatus(droplet.Status, facts, host, daemonErr, silence >= r.DaemonTimeout); status != droplet.Status {
		droplet.Status = status
		if err := kube.PatchStatus(ctx, r.Client, droplet, &droplet.Status); err != nil {
			return reconcile.Result{}, err
		}
	}
	if daemonErr != nil {
		log.FromContext(ctx).Error(daemonErr, "Cannot bring a daemon up to date")
		// The pauses double, up to a third of the timeout.
		pause := min(max(silence, 100*time.Millisecond), r.DaemonTimeout/3)
		return reconcile.Result{RequeueAfter: pause}, nil
	}
	if err := r.markDividers(ctx, current.newDividers[droplet.Name]); err != nil {
		return reconcile.Result{}, err
	}
	// No watch tells us that a daemon has died, or has lost its state.
	period := r.ResyncPeriod
	if current.relays.Has(droplet.Name) {
		period = min(period, r.DaemonTimeout/3)
	}
	return reconcile.Result{RequeueAfter: wait.Jitter(period, 0.1)}, nil
}

// removeUnlessLeftOut is careful, since without the Droplet the tenants' operators give its pods' addresses to others.
func (r *dropletReconciler) removeUnlessLeftOut(ctx context.Context, droplet *api.Droplet) (kept bool, err error) {
	if node, err := kube.Find[corev1.Node](ctx, r.Direct, "", droplet.Name); err != nil || node != nil {
		return false, err
	}
	if kept, err := leftOut(ctx, r.aggregator, droplet.Spec.Partition); kept || err != nil {
		return kept, err
	}
	if err := r.Daemons.PutVPCs(ctx, daemonapi.Node{Name: droplet.Name, IP: droplet.Spec.IP}, daemonapi.VPCs{}); err != nil {
		log.FromContext(ctx).Info("Taking a deleted Node's machine to be off, since its pods cannot be disconnected", "cause", err.Error())
	}
	r.silence(droplet.Name, nil)
	return false, kube.Remove(ctx, r.Client, droplet)
}

func (r *dropletReconciler) syncDaemon(ctx context.Context, droplet *api.Droplet, current *routes) (daemonapi.Host, error) {
	node := daemonapi.Node{Name: droplet.Name, IP: droplet.Spec.IP}
	host, err := r.Daemons.Host(ctx, node)
	if err != nil {
		return host, err
	}
	if host.Version < daemonapi.Version {
		untagged := current.vpcs.WithoutTags()
		if digest, err := untagged.Digest(); err != nil || digest == host.VPCsDigest {
			return host, err
		}
		return host, r.Daemons.PutVPCs(ctx, node, untagged)
	}
	// The peers come first. They say whose packets the node may take without the tags that come next.
	if host.PeersDigest != current.peersDigest {
		if err := r.Daemons.PutPeers(ctx, node, current.peers); err != nil {
			return host, err
		}
	}
	if host.VPCsDigest == current.vpcsDigest {
		return host, nil
	}
	return host, r.Daemons.PutVPCs(ctx, node, current.vpcs)
}

// silence records the outcome of a call, and returns for how long all calls have failed.
func (r *dropletReconciler) silence(name string, err error) time.Duration {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	since, silent := r.silentSince[name]
	switch {
	case err == nil:
		delete(r.silentSince, name)
	case silent:
		return time.Since(since)
	default:
		r.silentSince[name] = time.Now()
	}
	return 0
}

func dropletStatus(status api.DropletStatus, facts nodeFacts, host daemonapi.Host, daemonErr error, timedOut bool) api.DropletStatus {
	var silent string
	if daemonErr == nil {
		status.MAC, status.Interface, status.DaemonID, status.Version = host.MAC, host.Interface, host.DaemonID, host.Version
		if host.Version < daemonapi.Version {
			facts.remark = strings.TrimSpace(facts.remark + " Its daemon is of an earlier release, so its packets have no tags, and its pods no Services or probes.")
		}
	} else {
		silent = strings.TrimSpace(facts.remark + " " + daemonapi.Cause(daemonErr))
	}
	switch {
	case !facts.ready:
		status.Progress = api.Progress{State: api.StateFailed, Message: "The Node is not Ready."}
	case daemonErr == nil:
		status.Progress = api.Progress{State: api.StateProvisioned, Message: facts.remark}
	case status.State == "":
		status.Progress = api.Progress{State: api.StateInit, Message: silent}
	case timedOut:
		status.Progress = api.Progress{State: api.StateFailed, Message: silent}
	}
	return status
}

// markDividers follows a sync. A divider needs nothing but the subnets of its VPC, which the node now has.
func (r *dropletReconciler) markDividers(ctx context.Context, dividers []api.Divider) (err error) {
	for _, divider := range dividers {
		err = errors.Join(err, client.IgnoreNotFound(kube.PatchStatus(ctx, r.Client, divider.DeepCopy(), &api.Progress{State: api.StateProvisioned})))
	}
	return err
}

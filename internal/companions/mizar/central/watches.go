package central

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/kube"
)

// watches turns events into the requests of the controllers.
type watches struct{ cache cache.Cache }

func forVPC[T client.Object](vpcOf func(T) string) func(context.Context, kube.Change[T], kube.Queue) {
	return func(_ context.Context, c kube.Change[T], queue kube.Queue) {
		queue.Add(reconcile.Request{NamespacedName: client.ObjectKey{Namespace: c.Object.GetNamespace(), Name: vpcOf(c.Object)}})
	}
}

// vpcChanged wakes all when one is gone, since another may have been waiting for its VNI.
func (w watches) vpcChanged(ctx context.Context, c kube.Change[*api.Vpc], queue kube.Queue) {
	queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(c.Object)})
	if c.After == nil {
		w.wakeVPCs(ctx, queue)
	}
}

func usabilityChanged(c kube.Change[*api.Droplet]) bool {
	return c.After == nil || c.Before != nil && (c.Before.Status.State != c.After.Status.State || c.Before.Spec != c.After.Spec)
}

func (w watches) replaceOnDropletChange(ctx context.Context, c kube.Change[*api.Droplet], queue kube.Queue) {
	if usabilityChanged(c) {
		w.wakeVPCs(ctx, queue)
	}
}

func (w watches) wakeVPCs(ctx context.Context, queue kube.Queue) {
	var vpcs api.VpcList
	if err := w.cache.List(ctx, &vpcs, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot list the VPCs")
	}
	for i := range vpcs.Items {
		queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&vpcs.Items[i])})
	}
}

func dropletRequest(name string) reconcile.Request {
	return reconcile.Request{NamespacedName: client.ObjectKey{Namespace: api.SystemNamespace, Name: name}}
}

// nodeChanged passes over the kubelets' heartbeats.
func nodeChanged(_ context.Context, c kube.Change[*corev1.Node], queue kube.Queue) {
	if c.Before == nil || c.After == nil || factsOf(c.Before) != factsOf(c.After) {
		queue.Add(dropletRequest(c.Object.Name))
	}
}

func dropletChanged(_ context.Context, c kube.Change[*api.Droplet], queue kube.Queue) {
	queue.Add(dropletRequest(c.Object.Name))
}

func peerChanged(ctx context.Context, c kube.Change[*api.Droplet], queue kube.Queue) {
	if c.Before == nil || usabilityChanged(c) || c.Before.AwaitsUpgrade() != c.After.AwaitsUpgrade() {
		kube.OneRequest(ctx, c, queue)
	}
}

// nodeRemoved is needed for a Node without a Droplet. Every other change of a Node shows in its Droplet.
func nodeRemoved(ctx context.Context, c kube.Change[*corev1.Node], queue kube.Queue) {
	if c.After == nil {
		kube.OneRequest(ctx, c, queue)
	}
}

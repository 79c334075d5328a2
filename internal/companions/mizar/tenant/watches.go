package tenant

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/kube"
)

// watches turns events into the requests of both controllers. That of a node is the key of its Droplet.
type watches struct {
	pods, objects cache.Cache
}

// enqueue puts what was there at the start behind what has changed since, so that a restart holds up no new pod.
func enqueue(queue kube.Queue, key client.ObjectKey, initial bool) {
	if prioritised, ok := queue.(priorityqueue.PriorityQueue[reconcile.Request]); ok && initial {
		prioritised.AddWithOpts(priorityqueue.AddOpts{Priority: new(handler.LowPriority)}, reconcile.Request{NamespacedName: key})
		return
	}
	queue.Add(reconcile.Request{NamespacedName: key})
}

func dropletKey(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: api.SystemNamespace, Name: name}
}

func podChanged(_ context.Context, c kube.Change[*corev1.Pod], queue kube.Queue) {
	if a, b := c.Before, c.After; a == nil || b == nil || a.UID != b.UID || needsAddress(a) != needsAddress(b) ||
		a.Annotations[api.AnnotationVPC] != b.Annotations[api.AnnotationVPC] || a.Annotations[api.AnnotationSubnet] != b.Annotations[api.AnnotationSubnet] {
		enqueue(queue, client.ObjectKeyFromObject(c.Object), c.Initial && c.Object.Status.Phase != corev1.PodPending)
	}
}

// wakePodOfEndpoint also sees each Endpoint at the start, which finds the pods that were deleted while we were down.
func (w watches) wakePodOfEndpoint(ctx context.Context, c kube.Change[*api.Endpoint], queue kube.Queue) {
	if c.Before == nil || c.After == nil || c.After.DeletionTimestamp != nil || c.After.Status.State == api.StateReleasing {
		enqueue(queue, podKey(c.Object), c.Initial)
	}
	if c.After == nil {
		wakeWaitingPods[*api.Endpoint](w)(ctx, c, queue)
		w.wakePods(ctx, queue, client.MatchingFields{byPodIP: c.Object.Spec.IP})
	}
}

// wakePodsOfSubnet includes the running pods when a subnet is accepted, since it may have been restored under them.
func (w watches) wakePodsOfSubnet(ctx context.Context, c kube.Change[*api.Subnet], queue kube.Queue) {
	wakeWaitingPods[*api.Subnet](w)(ctx, c, queue)
	if vniChanged(c) {
		w.wakePods(ctx, queue, client.InNamespace(corev1.NamespaceAll))
	}
}

func vniChanged(c kube.Change[*api.Subnet]) bool {
	return !c.Initial && (c.Before == nil || c.After == nil || c.Before.Status.VNI != c.After.Status.VNI)
}

// wakeWaitingPods is for the events that may give a refused pod its address.
func wakeWaitingPods[T client.Object](w watches) func(context.Context, kube.Change[T], kube.Queue) {
	return func(ctx context.Context, c kube.Change[T], queue kube.Queue) {
		if !c.Initial {
			w.wakePods(ctx, queue, client.MatchingFields{byPhase: string(corev1.PodPending)})
		}
	}
}

func (w watches) wakePods(ctx context.Context, queue kube.Queue, which client.ListOption) {
	var pods corev1.PodList
	if err := w.pods.List(ctx, &pods, which, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot list the pods")
	}
	for i := range pods.Items {
		enqueue(queue, client.ObjectKeyFromObject(&pods.Items[i]), false)
	}
}

// setBack also sees our own writes. A pass that follows one at once may still read Provisioned from the cache, and then writes nothing.
func setBack(before, after api.Progress) bool {
	return before.State == api.StateProvisioned && after.State == api.StateInit
}

func (w watches) wakeNodesOfEndpoint(ctx context.Context, c kube.Change[*api.Endpoint], queue kube.Queue) {
	if c.Before != nil && c.After != nil && setBack(c.Before.Status, c.After.Status) {
		enqueue(queue, dropletKey(c.Object.Spec.Droplet), false)
	}
	if c.Before == nil || c.After == nil || c.Before.UID != c.After.UID || c.Before.Status.State != api.StateReleasing && c.After.Status.State == api.StateReleasing {
		enqueue(queue, dropletKey(c.Object.Spec.Droplet), c.Initial)
		if c.Before != nil {
			enqueue(queue, dropletKey(c.Before.Spec.Droplet), false)
		}
		w.wakeBouncers(ctx, queue, c.Initial, func(bouncer api.BouncerSpec) bool {
			return bouncer.Subnet == c.Object.Spec.Subnet || c.Before != nil && bouncer.Subnet == c.Before.Spec.Subnet
		})
	}
}

func (w watches) wakeBouncers(ctx context.Context, queue kube.Queue, initial bool, choose func(api.BouncerSpec) bool) {
	var bouncers api.BouncerList
	if err := w.objects.List(ctx, &bouncers, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot list the bouncers")
	}
	for _, bouncer := range bouncers.Items {
		if choose(bouncer.Spec) {
			enqueue(queue, dropletKey(bouncer.Spec.Droplet), initial)
		}
	}
}

func (w watches) bouncerChanged(_ context.Context, c kube.Change[*api.Bouncer], queue kube.Queue) {
	if c.Before == nil || c.After == nil || c.Before.UID != c.After.UID || setBack(c.Before.Status, c.After.Status) {
		enqueue(queue, dropletKey(c.Object.Spec.Droplet), false)
	}
}

// dropletChanged includes the nodes on which we have nothing, since one that was cut off may still think otherwise.
func (w watches) dropletChanged(ctx context.Context, c kube.Change[*api.Droplet], queue kube.Queue) {
	enqueue(queue, dropletKey(c.Object.Name), c.Initial)
	if !c.Initial && (c.Before == nil || c.After == nil || c.Before.Spec != c.After.Spec) {
		w.wakeBouncers(ctx, queue, false, func(api.BouncerSpec) bool { return true })
	}
}

// subnetChanged is for a subnet that joins or leaves the VPC while it has pods, as after a restore.
func (w watches) subnetChanged(ctx context.Context, c kube.Change[*api.Subnet], queue kube.Queue) {
	if !vniChanged(c) {
		return
	}
	var endpoints api.EndpointList
	if err := w.objects.List(ctx, &endpoints, client.MatchingFields{bySubnet: c.Object.Name}, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot list the Endpoints of a subnet")
	}
	for i := range endpoints.Items {
		enqueue(queue, dropletKey(endpoints.Items[i].Spec.Droplet), false)
	}
	w.wakeBouncers(ctx, queue, false, func(bouncer api.BouncerSpec) bool { return bouncer.Subnet == c.Object.Name })
}

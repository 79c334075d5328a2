package runtime

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/utils/keymutex"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// progressInterval is how often Gardener's progress may reach a Runtime's status.
const progressInterval = 30 * time.Second

// AddToManager sets up the indexes and the watches.
func (r *Reconciler) AddToManager(ctx context.Context, mgr manager.Manager, workers int) error {
	r.visitor, r.events, r.claims = r.newVisitor(), make(chan *eventsv1.Event, waitingEvents), keymutex.NewHashed(256)
	for _, index := range []runtimeIndex{byID, byShoot, byACL} {
		if err := index.Add(ctx, r.KCP, &kimv1.Runtime{}); err != nil {
			return err
		}
	}
	sources := append(r.Garden.OnSeedChange(r.seedsChanged),
		source.Source(r.visitor),
		kube.OnChange(r.KCP.Cache, &kimv1.Runtime{}, r.runtimeChanged),
		kube.OnChange(r.KCP.Cache, &kimv1.GardenerCluster{}, r.clusterChanged),
		kube.OnChange(r.KCP.Cache, &corev1.Secret{}, r.secretChanged),
		kube.OnChange(r.Garden.Cache, &gardener.Shoot{}, r.shootChanged),
		kube.OnChange(r.Garden.Cache, &corev1.ConfigMap{}, r.loginChanged),
	)
	if r.Builder.ACL {
		sources = append(sources, kube.OnChange(r.KCP.Cache, &corev1.ConfigMap{}, r.aclChanged))
	}
	optional, err := r.watchFeatures(ctx, mgr)
	if err != nil {
		return err
	}
	r.KCP.Prepare(ctx, &kimv1.Runtime{}, &kimv1.GardenerCluster{}, &corev1.Secret{})
	r.Garden.Prepare(ctx, &gardener.Shoot{}, &corev1.ConfigMap{})
	return errors.Join(
		kube.AddController(ctx, mgr, "runtime", kube.ControllerOptions(workers), r, append(sources, optional...)...),
		r.addPendingMarker(ctx, mgr),
		mgr.Add(manager.RunnableFunc(r.recordEvents)),
	)
}

func (r *Reconciler) runtimeChanged(ctx context.Context, c kube.Change[*kimv1.Runtime], queue kube.Queue) {
	before, after, priority := c.Before, c.After, priorityOf(c.Object)
	if before != nil && after != nil {
		relabelled := !maps.Equal(before.Labels, after.Labels)
		if !relabelled && before.UID == after.UID && before.Generation == after.Generation && sameRequests(before, after) &&
			before.Status.ObservedGeneration == after.Status.ObservedGeneration && len(before.Finalizers) <= len(after.Finalizers) {
			return // Our own status, finalizer or annotation.
		}
		if relabelled || !sameRequests(before, after) {
			priority = kube.UnderWay
		}
	}
	kube.Enqueue(queue, c.Object.Name, priority, 0)

	// What a Runtime gives up may be what another waits for.
	if before != nil && (after == nil || before.ID() != after.ID()) {
		r.enqueueWith(ctx, queue, byID, before.ID(), 0)
		r.enqueueWith(ctx, queue, byShoot, before.Spec.Shoot.Name, 0)
	}
}

// sameRequests compares the annotations through which people ask for something.
func sameRequests(a, b *kimv1.Runtime) bool {
	return !slices.ContainsFunc(
		[]string{kimv1.AnnotationForce, kimv1.AnnotationSuspend, kimv1.AnnotationRecreate, kimv1.AnnotationExperimentalAuditPolicy},
		func(annotation string) bool { return a.Switched(annotation) != b.Switched(annotation) })
}

// The handlers below skip what was there at the start, since every Runtime gets a first pass anyway.

func (r *Reconciler) shootChanged(ctx context.Context, c kube.Change[*gardener.Shoot], queue kube.Queue) {
	var delay time.Duration
	if c.Before != nil && c.After != nil {
		from, to := c.Before.Status.LastOperation, c.After.Status.LastOperation
		switch {
		case reflect.DeepEqual(from, to) && sameButOperation(c.Before, c.After):
			return // A change to something that the cache drops, such as a health check.
		case onlyProgress(from, to) && sameButOperation(c.Before, c.After):
			delay = progressInterval
		}
	}
	if !c.Initial {
		r.enqueueWith(ctx, queue, byShoot, c.Object.Name, delay)
	}
}

func sameButOperation(before, after *gardener.Shoot) bool {
	rest := *before
	rest.ResourceVersion, rest.Status.LastOperation = after.ResourceVersion, after.Status.LastOperation
	return reflect.DeepEqual(&rest, after)
}

func onlyProgress(from, to *gardener.LastOperation) bool {
	return from != nil && to != nil && from.Type == to.Type && from.State == to.State &&
		(from.State == gardener.LastOperationStateProcessing || from.State == gardener.LastOperationStatePending && from.Description == to.Description)
}

func (r *Reconciler) loginChanged(ctx context.Context, c kube.Change[*corev1.ConfigMap], queue kube.Queue) {
	if name, ok := strings.CutPrefix(c.Object.Name, shoot.LoginPrefix); ok && !c.Initial {
		r.enqueueWith(ctx, queue, byShoot, name, 0)
	}
}

func (r *Reconciler) clusterChanged(ctx context.Context, c kube.Change[*kimv1.GardenerCluster], queue kube.Queue) {
	// A new one gets its status in a moment.
	if c.Before != nil {
		r.enqueueWith(ctx, queue, byID, c.Object.Name, 0)
	}
}

func (r *Reconciler) secretChanged(ctx context.Context, c kube.Change[*corev1.Secret], queue kube.Queue) {
	if !c.Initial {
		r.enqueueWith(ctx, queue, byID, c.Object.Labels[kimv1.LabelClusterName], 0)
	}
}

func (r *Reconciler) seedsChanged(queue kube.Queue) {
	for name := range r.seedless.Range {
		kube.Enqueue(queue, name.(string), kube.NewCluster, 0) //nolint:forcetypeassert // Only names are stored.
	}
}

// enqueueWith brings a pass for the Runtimes with a value in an index.
func (r *Reconciler) enqueueWith(ctx context.Context, queue kube.Queue, index runtimeIndex, value string, delay time.Duration) {
	runtimes, err := r.runtimesWith(ctx, index, value)
	if err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot find the Runtimes for an event", "index", index.Name, "value", value)
	}
	for _, rt := range runtimes {
		// News of its objects shows that a new Runtime has been started, even while its status does not.
		priority := kube.UnderWay
		if isSettled(rt) {
			priority = kube.Background
		}
		kube.Enqueue(queue, rt.Name, priority, delay)
	}
}

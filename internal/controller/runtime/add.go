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
	"sigs.k8s.io/controller-runtime/pkg/manager"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// progressInterval is how often Gardener's progress may reach a Runtime's status.
const progressInterval = 30 * time.Second

// AddToManager sets up the indexes and the watches.
func (r *Reconciler) AddToManager(ctx context.Context, mgr manager.Manager, workers int) error {
	r.recorder = mgr.GetEventRecorder(kimv1.Manager)
	r.brake, r.copier = &brake{Fleet: r.Fleet, limit: r.MaxDeletions}, &copier{Fleet: r.Fleet}
	if err := errors.Join(r.brake.addToManager(mgr), r.copier.addToManager(mgr)); err != nil {
		return err
	}
	sources := append(r.Garden.OnSeedChange(r.seedsChanged),
		r.copier.passes.Source(kube.Background),
		kube.OnChange(r.KCP.Cache, &corev1.ConfigMap{}, r.brakeChanged),
		kube.OnChange(r.KCP.Cache, &kimv1.Runtime{}, r.runtimeChanged),
		kube.OnChange(r.KCP.Cache, &kimv1.GardenerCluster{}, r.clusterChanged),
		kube.OnChange(r.KCP.Cache, &corev1.Secret{}, r.secretChanged),
		kube.OnChange(r.Garden.Cache, &gardener.Shoot{}, r.shootChanged),
		kube.OnChange(r.Garden.Cache, &corev1.ConfigMap{}, r.loginChanged),
	)
	if err := kube.Index(ctx, r.KCP.Cache, &kimv1.Runtime{}, byLife, lifeOf); err != nil {
		return err
	}
	if r.Builder.ACL {
		if err := kube.Index(ctx, r.KCP.Cache, &kimv1.Runtime{}, byACL, hasACL); err != nil {
			return err
		}
		sources = append(sources, kube.OnChange(r.KCP.Cache, &corev1.ConfigMap{}, r.aclChanged))
	}
	if r.Builder.RegistryCache {
		sources = append(sources, kube.OnChange(r.Garden.Cache, &corev1.Secret{}, cacheSecretChanged))
	}
	if r.Builder.DedicatedAudit {
		sources = append(sources, r.OnAuditLogChange())
	}
	return errors.Join(kube.AddController(mgr, "runtime", kube.ControllerOptions(workers), r, sources...), r.addPendingMarker(mgr))
}

func (r *Reconciler) runtimeChanged(ctx context.Context, c kube.Change[*kimv1.Runtime], queue kube.Queue) {
	r.noteProtection(c)
	before, after, priority := c.Before, c.After, priorityOf(c.Object)
	if before != nil && after != nil {
		relabelled := !maps.Equal(before.Labels, after.Labels)
		if !relabelled && before.UID == after.UID && before.Generation == after.Generation && sameRequests(before, after) &&
			maps.Equal(runtimecopy.Annotations(before), runtimecopy.Annotations(after)) && !wentBack(before, after) &&
			before.Status.ObservedGeneration == after.Status.ObservedGeneration && len(before.Finalizers) <= len(after.Finalizers) &&
			reflect.DeepEqual(before.Status.InCluster, after.Status.InCluster) {
			return // Our own status, finalizer or annotation.
		}
		if relabelled || !sameRequests(before, after) {
			priority = kube.UnderWay
		}
	}
	kube.Enqueue(queue, c.Object.Name, priority, 0)

	// What a Runtime gives up may be what another waits for.
	if before != nil && (after == nil || before.ID() != after.ID() || len(before.Finalizers) > len(after.Finalizers)) {
		r.Enqueue(ctx, queue, fleet.ByID, before.ID(), 0)
		r.Enqueue(ctx, queue, fleet.ByShoot, before.Spec.Shoot.Name, 0)
	}
}

// sameRequests compares the annotations through which people ask for something.
func sameRequests(a, b *kimv1.Runtime) bool {
	return !slices.ContainsFunc(append([]string{
		kimv1.AnnotationProtection, kimv1.AnnotationSuspend, kimv1.AnnotationExperimentalAuditPolicy, kimv1.AnnotationConfirmDeletion, kimv1.AnnotationAccept,
	}, kimv1.Requests...), func(annotation string) bool { return a.Annotations[annotation] != b.Annotations[annotation] })
}

// wentBack notices a restore of etcd that changes nothing but the status.
func wentBack(before, after *kimv1.Runtime) bool {
	return before.Status.Copy != nil && (after.Status.Copy == nil || after.Status.Copy.Serial < before.Status.Copy.Serial)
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
		r.Enqueue(ctx, queue, fleet.ByShoot, c.Object.Name, delay)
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
		r.Enqueue(ctx, queue, fleet.ByShoot, name, 0)
	}
}

func (r *Reconciler) clusterChanged(ctx context.Context, c kube.Change[*kimv1.GardenerCluster], queue kube.Queue) {
	// A new one gets its status in a moment.
	if c.Before != nil {
		r.Enqueue(ctx, queue, fleet.ByID, c.Object.Name, 0)
	}
}

func (r *Reconciler) secretChanged(ctx context.Context, c kube.Change[*corev1.Secret], queue kube.Queue) {
	if !c.Initial {
		r.Enqueue(ctx, queue, fleet.ByID, c.Object.Labels[kimv1.LabelClusterName], 0)
	}
}

func (r *Reconciler) seedsChanged(queue kube.Queue) {
	for name := range r.seedless.Range {
		kube.Enqueue(queue, name.(string), kube.NewCluster, 0) //nolint:forcetypeassert // Only names are stored.
	}
}

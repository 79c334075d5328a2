package rollout

import (
	"context"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// AddToManager sets up the watches. There is one worker, so that a rollout sees all that the others have started.
func (r *Reconciler) AddToManager(mgr manager.Manager) error {
	r.recorder = mgr.GetEventRecorder(kimv1.Manager)
	return kube.AddController(mgr, "rollout", kube.ControllerOptions(1), r,
		kube.OnChange(r.KCP.Cache, &kimv1.RuntimeRollout{}, r.rolloutChanged),
		kube.OnChange(r.KCP.Cache, &kimv1.Runtime{}, func(_ context.Context, _ kube.Change[*kimv1.Runtime], queue kube.Queue) { r.fleetChanged(queue) }),
		kube.OnChange(r.Garden.Cache, &gardener.Shoot{}, r.shootChanged),
	)
}

func (r *Reconciler) rolloutChanged(_ context.Context, c kube.Change[*kimv1.RuntimeRollout], queue kube.Queue) {
	if c.Before == nil || c.After == nil || c.Before.UID != c.After.UID || c.Before.Generation != c.After.Generation {
		kube.Enqueue(queue, c.Object.Name, kube.UnderWay, 0)
		r.fleetChanged(queue)
	} else if c.Before.Status.Stage != c.After.Status.Stage {
		r.fleetChanged(queue) // The end of a soak frees Runtimes for other rollouts.
	}
}

func (r *Reconciler) shootChanged(_ context.Context, c kube.Change[*gardener.Shoot], queue kube.Queue) {
	sameHealth := func(a, b gardener.Condition) bool { return a.Type == b.Type && a.Status == b.Status }
	if c.Before != nil && c.After != nil && (c.Before.Generation != c.After.Generation || !slices.EqualFunc(c.Before.Status.Conditions, c.After.Status.Conditions, sameHealth)) {
		r.fleetChanged(queue)
	}
}

// fleetChanged gathers events for a while, since each reconcile reads the whole fleet: for a second with 1,000 Runtimes.
func (r *Reconciler) fleetChanged(queue kube.Queue) {
	delay := max(100*time.Millisecond, time.Duration(r.fleetSize.Load())*time.Millisecond)
	for name := range r.previews.Range {
		kube.Enqueue(queue, name.(string), kube.Background, delay) //nolint:forcetypeassert // Only names are stored.
	}
}

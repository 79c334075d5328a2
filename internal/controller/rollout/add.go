package rollout

import (
	"context"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// byRollout finds the Shoots that have a record under a rollout's name.
const byRollout = "rollout"

func rolloutsOf(object client.Object) (names []string) {
	for key := range object.GetAnnotations() {
		if name, ok := strings.CutPrefix(key, kimv1.AnnotationRolloutPrefix); ok {
			names = append(names, name)
		}
	}
	return names
}

// Controller sets up the watches. There is one worker, so that a rollout sees all that the others have started.
func (r *Reconciler) Controller(ctx context.Context) (kube.Controller, error) {
	return kube.Controller{Name: "rollout", Options: kube.ControllerOptions(1), Reconciler: r, Sources: []source.Source{
		kube.OnChange(r.KCP.Cache, &kimv1.RuntimeRollout{}, r.rolloutChanged),
		kube.OnChange(r.KCP.Cache, &kimv1.Runtime{}, func(_ context.Context, _ kube.Change[*kimv1.Runtime], queue kube.Queue) { r.fleetChanged(queue) }),
		kube.OnChange(r.KCP.Cache, &kimv1.RolloutCalendar{}, func(_ context.Context, _ kube.Change[*kimv1.RolloutCalendar], queue kube.Queue) {
			r.fleetChanged(queue)
		}),
		kube.OnChange(r.Garden.Cache, &gardener.Shoot{}, r.shootChanged),
	}}, r.Garden.Cache.IndexField(ctx, &gardener.Shoot{}, byRollout, rolloutsOf)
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
	if c.Before == nil {
		return
	}
	if c.After == nil || c.Before.Generation != c.After.Generation || shoot.Succeeded(c.Before) != shoot.Succeeded(c.After) ||
		!slices.EqualFunc(c.Before.Status.Conditions, c.After.Status.Conditions, sameHealth) {
		r.fleetChanged(queue)
	}
}

// fleetChanged gathers events for a while, since each reconcile reads the whole fleet: for a second with 1,000 Runtimes.
func (r *Reconciler) fleetChanged(queue kube.Queue) {
	delay := max(100*time.Millisecond, time.Duration(r.fleetSize.Load())*time.Millisecond)
	for _, name := range r.memories.Names() {
		kube.Enqueue(queue, name, kube.Background, delay)
	}
}

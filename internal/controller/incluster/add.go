package incluster

import (
	"cmp"
	"context"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

const (
	// A cluster that hangs holds a worker until its deadline, and an idle worker costs next to nothing.
	workers = 1000
	// backgroundSyncs bounds the resyncs and late retries under way.
	backgroundSyncs = 32
)

// Controller is that for the content which every cluster has. The bootstrapper adds the caches of its inputs to the manager.
func (c Content) Controller(ctx context.Context, mgr manager.Manager, period time.Duration) (_ kube.Controller, err error) {
	c.Facts = c.Facts.From(c.Garden.Cached()) // Taking access away must not wait for a write to the Shoot.
	var sources []source.Source
	if c.Bootstrapper != nil {
		sources, err = c.Bootstrapper.watch(ctx, mgr, c.KCP)
		if err != nil {
			return kube.Controller{}, err
		}
	}
	if c.Builder.DedicatedAudit {
		sources = append(sources, c.OnAuditLogChange())
	}
	r := &Reconciler{Fleet: c.Fleet, Tasks: c.Tasks, Period: period}
	return r.Controller("incluster", workers, sources...), nil
}

// Controller has the watches that all tasks need, and the given ones. It waits
// for none but KCP's Runtimes and Secrets, so that nothing else can hold up a revocation.
func (r *Reconciler) Controller(name string, workers int, more ...source.Source) kube.Controller {
	r.started = r.Clock.Now()
	r.background = make(kube.Slots, backgroundSyncs)
	sources := []source.Source{
		kube.OnChange(r.KCP.Cache, &kimv1.Runtime{}, r.runtimeChanged),
		kube.OnChange(r.KCP.Cache, &corev1.Secret{}, r.secretChanged),
		source.Func(r.watchShoots),
	}
	for _, s := range more {
		sources = append(sources, source.Func(s.Start))
	}
	return kube.Controller{Name: name, Options: kube.ControllerOptions(workers), Reconciler: r, Sources: sources}
}

// RequestSync has all tasks run at a Runtime's next reconcile.
func (r *Reconciler) RequestSync(name string) {
	r.timers.update(name, (*timer).requestSync)
}

func (r *Reconciler) runtimeChanged(_ context.Context, c kube.Change[*kimv1.Runtime], queue kube.Queue) {
	if before, after := c.Before, c.After; before != nil && after != nil {
		resumed := before.Suspended() && !after.Suspended()
		asked := func(request string) bool { return !before.Requested(request) && after.Requested(request) }
		wentBack := after.Generation < before.Generation
		if resumed || asked(kimv1.AnnotationForce) || asked(kimv1.AnnotationReconcile) || wentBack {
			r.RequestSync(after.Name)
		}
	}
	kube.Enqueue(queue, c.Object.Name, fleet.PriorityOf(c.Object), 0)
}

// secretChanged ends the back-off of a cluster that has a new kubeconfig.
func (r *Reconciler) secretChanged(ctx context.Context, c kube.Change[*corev1.Secret], queue kube.Queue) {
	if c.Initial || c.After == nil {
		return
	}
	r.ForEach(ctx, facts.ByID, c.After.Labels[kimv1.LabelClusterName], func(rt *kimv1.Runtime) {
		r.timers.update(rt.Name, func(t *timer) { t.retryAt = time.Time{} })
		kube.Enqueue(queue, rt.Name, fleet.PriorityOf(rt), 0)
	})
}

// watchShoots begins when the garden's caches are filled, so that its first events end the wait for them.
func (r *Reconciler) watchShoots(ctx context.Context, queue kube.Queue) error {
	shoots := kube.OnChange(r.Garden.Cache, &gardener.Shoot{}, func(ctx context.Context, c kube.Change[*gardener.Shoot], queue kube.Queue) {
		if c.Before != nil && c.After != nil && shoot.Built(c.Before) == shoot.Built(c.After) && shoot.SameButProgress(c.Before, c.After) {
			return
		}
		r.ForEach(ctx, facts.ByShoot, c.Object.Name, func(rt *kimv1.Runtime) {
			// A Shoot that is ahead of its Runtime shows that KCP has gone back to a snapshot, and the records with it.
			if live := cmp.Or(c.Before, c.Object); shoot.AppliedGeneration(live) > rt.Generation && shoot.WrittenFor(live, rt) {
				r.RequestSync(rt.Name)
			}
			kube.Enqueue(queue, rt.Name, fleet.PriorityOf(rt), 0)
		})
	})
	go func() {
		if r.Garden.Cache.WaitForCacheSync(ctx) {
			utilruntime.Must(shoots.Start(ctx, queue)) // It fails only for a missing argument.
		}
	}()
	return nil
}

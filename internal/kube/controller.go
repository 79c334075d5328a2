package kube

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// ControllerOptions are those of all our controllers.
func ControllerOptions(workers int) controller.Options {
	return controller.Options{
		MaxConcurrentReconciles: workers,
		RateLimiter:             &jittered{workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, time.Minute)},
		NewQueue:                newPacedQueue,
		// A standby replica fills its caches and queues, to take over at once.
		EnableWarmup: new(true),
		// Waiting for an unreachable garden beats a crash loop: Runtimes are still marked Pending meanwhile.
		CacheSyncTimeout: 365 * 24 * time.Hour,
	}
}

type jittered struct {
	workqueue.TypedRateLimiter[reconcile.Request]
}

func (j *jittered) When(request reconcile.Request) time.Duration {
	return wait.Jitter(j.TypedRateLimiter.When(request), 0.25)
}

// A Controller is a reconciler with the sources of its requests.
type Controller struct {
	Name       string
	Options    controller.Options
	Reconciler reconcile.Reconciler
	Sources    []source.Source
}

// AddController adds a controller with its sources.
func AddController(mgr manager.Manager, name string, options controller.Options, r reconcile.Reconciler, sources ...source.Source) error {
	b := builder.ControllerManagedBy(mgr).Named(name).WithOptions(options)
	for _, s := range sources {
		b = b.WatchesRawSource(s)
	}
	return b.Complete(r)
}

// Index adds a field index with one value for each object. An empty value leaves the object out.
func Index[T client.Object](ctx context.Context, indexer client.FieldIndexer, kind T, name string, value func(T) string) error {
	return indexer.IndexField(ctx, kind, name, func(object client.Object) []string {
		if typed, ok := object.(T); ok && value(typed) != "" {
			return []string{value(typed)}
		}
		return nil
	})
}

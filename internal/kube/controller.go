package kube

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// ControllerOptions are those of all our controllers.
func ControllerOptions(workers int) controller.Options {
	return controller.Options{
		MaxConcurrentReconciles: workers,
		RateLimiter:             &jittered{workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, time.Minute)},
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

// AddController adds a controller whose queue fills along with the caches. The manager would start the
// watches' handlers only afterwards, and a new Runtime would wait while they go through the whole fleet.
func AddController(ctx context.Context, mgr manager.Manager, name string, options controller.Options, r reconcile.Reconciler, sources ...source.Source) error {
	queue := priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) {
		o.Log, o.RateLimiter = mgr.GetLogger().WithValues("controller", name), options.RateLimiter
	})
	options.NewQueue = func(string, workqueue.TypedRateLimiter[reconcile.Request]) Queue { return queue }
	b := builder.ControllerManagedBy(mgr).Named(name).WithOptions(options)
	for _, s := range sources {
		if watch, ok := s.(source.SyncingSource); ok {
			if err := watch.Start(ctx, queue); err != nil {
				return err
			}
			s = started{SyncingSource: watch, stopped: ctx.Done()}
		}
		b = b.WatchesRawSource(s)
	}
	return b.Complete(r)
}

// started leaves the controller only the wait for a source's first events.
type started struct {
	source.SyncingSource

	stopped <-chan struct{}
}

func (started) Start(context.Context, Queue) error {
	return nil
}

// WaitForSync does not take a shutdown for a failure. The source learns of it before the controller does.
func (s started) WaitForSync(ctx context.Context) error {
	err := s.SyncingSource.WaitForSync(ctx)
	select {
	case <-s.stopped:
		<-ctx.Done()
		return nil
	default:
		return err
	}
}

func (s started) String() string {
	return fmt.Sprint(s.SyncingSource)
}

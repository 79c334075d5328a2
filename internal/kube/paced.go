package kube

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// turnLength is far more than a reconcile computes for. One that takes longer waits for a server.
const turnLength = 20 * time.Millisecond

// pacedQueue starts background reconciles one after another. After a restart, all workers would otherwise compute
// at once. Go knows no priorities, so each step of a new cluster would wait for all of them, and take seconds in all.
type pacedQueue struct {
	priorityqueue.PriorityQueue[reconcile.Request]

	// taking keeps all but one of the waiting requests in the queue, where their priority can still rise.
	taking sync.Mutex
	latest atomic.Pointer[turn]
}

// A turn is over when its reconcile is, or after turnLength.
type turn struct {
	request reconcile.Request
	over    <-chan struct{}
	end     context.CancelFunc
}

func newPacedQueue(controller string, limiter workqueue.TypedRateLimiter[reconcile.Request]) Queue {
	return &pacedQueue{PriorityQueue: priorityqueue.New(controller, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = limiter })}
}

// GetWithPriority is how a controller's workers take their requests.
func (q *pacedQueue) GetWithPriority() (request reconcile.Request, priority int, shutdown bool) {
	q.taking.Lock()
	defer q.taking.Unlock()
	request, priority, shutdown = q.PriorityQueue.GetWithPriority()
	if shutdown || Priority(priority) > Background {
		return request, priority, shutdown
	}
	if earlier := q.latest.Load(); earlier != nil {
		<-earlier.over
	}
	ctx, end := context.WithTimeout(context.Background(), turnLength)
	q.latest.Store(&turn{request: request, over: ctx.Done(), end: end})
	return request, priority, false
}

func (q *pacedQueue) Done(request reconcile.Request) {
	if latest := q.latest.Load(); latest != nil && latest.request == request {
		latest.end()
	}
	q.PriorityQueue.Done(request)
}

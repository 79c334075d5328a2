package kube

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Priority orders work, in the controllers' queues and in the garden's rate limiter.
type Priority int

// Customers come first. Among them, work under way goes before clusters that are not started yet.
const (
	Background Priority = handler.LowPriority
	NewCluster Priority = 0
	UnderWay   Priority = 10
)

// After is the result of a reconcile that wants to run again.
func (p Priority) After(delay time.Duration) reconcile.Result {
	return reconcile.Result{RequeueAfter: max(delay, time.Millisecond), Priority: new(int(p))}
}

// Queue is a controller's queue.
type Queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Request names an object in KCP.
func Request(name string) reconcile.Request {
	return reconcile.Request{NamespacedName: client.ObjectKey{Namespace: kimv1.Namespace, Name: name}}
}

// Enqueue asks for a reconcile of an object in KCP. Of two requests, the higher priority and the shorter delay win.
func Enqueue(queue Queue, name string, priority Priority, delay time.Duration) {
	enqueue(queue, Request(name), priority, delay)
}

func enqueue(queue Queue, request reconcile.Request, priority Priority, delay time.Duration) {
	if prioritised, ok := queue.(priorityqueue.PriorityQueue[reconcile.Request]); ok {
		prioritised.AddWithOpts(priorityqueue.AddOpts{Priority: new(int(priority)), After: delay}, request)
		return
	}
	queue.AddAfter(request, delay)
}

// Change is an event of a watch. Before is nil for a new object, and After for one that is gone.
type Change[T client.Object] struct {
	Before, After T
	// Object is After, or else Before.
	Object T
	// Initial marks the objects that were there when the watch began.
	Initial bool
}

// OnChange returns a source that calls one function for all events of a kind.
func OnChange[T client.Object](watched cache.Cache, kind T, handle func(context.Context, Change[T], Queue)) source.Source {
	return source.Kind(watched, kind, handler.TypedFuncs[T, reconcile.Request]{
		CreateFunc: func(ctx context.Context, e event.TypedCreateEvent[T], queue Queue) {
			handle(ctx, Change[T]{After: e.Object, Object: e.Object, Initial: e.IsInInitialList}, queue)
		},
		UpdateFunc: func(ctx context.Context, e event.TypedUpdateEvent[T], queue Queue) {
			handle(ctx, Change[T]{Before: e.ObjectOld, After: e.ObjectNew, Object: e.ObjectNew}, queue)
		},
		DeleteFunc: func(ctx context.Context, e event.TypedDeleteEvent[T], queue Queue) {
			handle(ctx, Change[T]{Before: e.Object, Object: e.Object}, queue)
		},
	})
}

// OneRequest handles the changes for a controller that works one thing out from all objects together.
func OneRequest[T client.Object](_ context.Context, _ Change[T], queue Queue) {
	queue.Add(reconcile.Request{})
}

const firstRetry = 100 * time.Millisecond

// Backoff is the pause after so many failures in a row: it doubles up to the limit, and is jittered.
func Backoff(failures int, limit time.Duration) time.Duration {
	return wait.Jitter(min(firstRetry<<min(failures-1, 20), limit), 0.25)
}

// Slots bound how many reconciles of one sort run at once.
type Slots chan struct{}

// Try takes a slot if one is free. If not, the caller should requeue, and leave its worker to others.
func (s Slots) Try() (release func(), ok bool) {
	select {
	case s <- struct{}{}:
		return func() { <-s }, true
	default:
		return nil, false
	}
}

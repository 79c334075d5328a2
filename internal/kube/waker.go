package kube

import (
	"context"
	"sync/atomic"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// A Waker is a source through which one controller adds requests to the queue of another.
type Waker struct{ queue atomic.Pointer[Queue] }

// Start implements source.Source.
func (w *Waker) Start(_ context.Context, queue Queue) error {
	w.queue.Store(&queue)
	return nil
}

// Wake does nothing before the controller has started, since that then reconciles everything anyway.
func (w *Waker) Wake(key client.ObjectKey) {
	if queue := w.queue.Load(); queue != nil {
		(*queue).Add(reconcile.Request{NamespacedName: key})
	}
}

// OneRequest handles the changes for a controller that works one thing out from all objects together.
func OneRequest[T client.Object](_ context.Context, _ Change[T], queue Queue) {
	queue.Add(reconcile.Request{})
}

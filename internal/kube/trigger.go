package kube

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// A Trigger asks a controller for a reconcile that no watch would bring.
type Trigger chan event.TypedGenericEvent[string]

// NewTrigger returns one for a single controller.
func NewTrigger() Trigger {
	return make(Trigger)
}

// Source is for that controller.
func (t Trigger) Source(priority Priority) source.Source {
	return source.Channel((<-chan event.TypedGenericEvent[string])(t), handler.TypedFuncs[string, reconcile.Request]{
		GenericFunc: func(_ context.Context, e event.TypedGenericEvent[string], queue Queue) {
			Enqueue(queue, e.Object, priority, 0)
		},
	})
}

// Pull enqueues the object of this name in KCP.
func (t Trigger) Pull(ctx context.Context, name string) {
	select {
	case t <- event.TypedGenericEvent[string]{Object: name}:
	case <-ctx.Done():
	}
}

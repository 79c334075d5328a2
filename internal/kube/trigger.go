package kube

import (
	"context"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// A Trigger is the source of the reconciles that no watch would bring. It serves one controller.
type Trigger struct {
	mu    sync.Mutex
	queue Queue
	// early holds what was asked for before the controller started.
	early map[reconcile.Request]Priority
}

// Start implements source.Source.
func (t *Trigger) Start(_ context.Context, queue Queue) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for request, priority := range t.early {
		enqueue(queue, request, priority, 0)
	}
	t.queue, t.early = queue, nil
	return nil
}

// Pull enqueues the object of this name in KCP.
func (t *Trigger) Pull(name string, priority Priority) {
	t.add(Request(name), priority)
}

// Add enqueues an object of any namespace, with the priority that a queue's own Add gives.
func (t *Trigger) Add(request reconcile.Request) {
	t.add(request, 0)
}

func (t *Trigger) add(request reconcile.Request, priority Priority) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.queue != nil:
		enqueue(t.queue, request, priority, 0)
	case t.early == nil:
		t.early = map[reconcile.Request]Priority{request: priority}
	default:
		t.early[request] = priority
	}
}

// String keeps the controller's log from printing the fields.
func (t *Trigger) String() string {
	return "trigger"
}

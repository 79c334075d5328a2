package kube

import (
	"context"
	"sync"
)

// A Trigger is the source of the reconciles that no watch would bring. It serves one controller.
type Trigger struct {
	mu    sync.Mutex
	queue Queue
	// early holds what was asked for before the controller started.
	early map[string]Priority
}

// Start implements source.Source.
func (t *Trigger) Start(_ context.Context, queue Queue) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for name, priority := range t.early {
		Enqueue(queue, name, priority, 0)
	}
	t.queue, t.early = queue, nil
	return nil
}

// Pull enqueues the object of this name in KCP.
func (t *Trigger) Pull(name string, priority Priority) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.queue != nil:
		Enqueue(t.queue, name, priority, 0)
	case t.early == nil:
		t.early = map[string]Priority{name: priority}
	default:
		t.early[name] = priority
	}
}

// String keeps the controller's log from printing the fields.
func (t *Trigger) String() string {
	return "trigger"
}

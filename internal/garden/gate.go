package garden

import (
	"context"
	"slices"
	"sync"

	"github.com/kyma-project/kim/internal/kube"
)

// A gate is a semaphore that serves its waiters by priority, and in order of arrival within one.
type gate struct {
	mu      sync.Mutex
	free    int
	waiters []*waiter
}

type waiter struct {
	priority kube.Priority
	admitted chan struct{}
}

func newGate(places int) *gate {
	return &gate{free: places}
}

func (g *gate) enter(ctx context.Context, priority kube.Priority) error {
	g.mu.Lock()
	if g.free > 0 {
		g.free--
		g.mu.Unlock()
		return nil
	}
	me := &waiter{priority: priority, admitted: make(chan struct{})}
	place := slices.IndexFunc(g.waiters, func(other *waiter) bool { return other.priority < priority })
	if place < 0 {
		place = len(g.waiters)
	}
	g.waiters = slices.Insert(g.waiters, place, me)
	g.mu.Unlock()

	select {
	case <-me.admitted:
		return nil
	case <-ctx.Done():
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if place := slices.Index(g.waiters, me); place >= 0 {
		g.waiters = slices.Delete(g.waiters, place, place+1)
	} else {
		g.passOn() // We were admitted just as we gave up.
	}
	return ctx.Err()
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.passOn()
}

func (g *gate) passOn() {
	if len(g.waiters) == 0 {
		g.free++
		return
	}
	close(g.waiters[0].admitted)
	g.waiters = slices.Delete(g.waiters, 0, 1)
}

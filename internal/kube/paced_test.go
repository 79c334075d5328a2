package kube

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func TestBackgroundReconcilesTakeTurns(t *testing.T) {
	for _, c := range []struct {
		name        string
		second      Priority
		firstIsDone bool
		wait        time.Duration
	}{
		{name: "background work starts when the reconcile before it is done", second: Background, firstIsDone: true},
		{name: "a reconcile that hangs keeps its turn only for a moment", second: Background, wait: 20 * time.Millisecond},
		{name: "a new cluster needs no turn", second: NewCluster},
		{name: "work under way needs no turn", second: UnderWay},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, options := NewWithT(t), ControllerOptions(2)
				queue := options.NewQueue("", options.RateLimiter).(priorityqueue.PriorityQueue[reconcile.Request])
				defer queue.ShutDown()
				Enqueue(queue, "first", Background, 0)
				first, _, _ := queue.GetWithPriority()
				Enqueue(queue, "second", c.second, 0)
				if c.firstIsDone {
					queue.Done(first)
				}

				began := time.Now()
				second, _, _ := queue.GetWithPriority()

				g.Expect(second).To(Equal(Request("second")))
				g.Expect(time.Since(began)).To(Equal(c.wait))
			})
		})
	}
}

package e2e_test

import (
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// history holds every version of every Runtime that the running spec has seen.
var history struct {
	sync.Mutex
	versions []*kimv1.Runtime
	// latest has the resource version of each Runtime that exists, as far as the watch has come.
	latest map[types.UID]string
}

// stopRecording returns when the latest watch has made its last entry.
var stopRecording = func() {}

// recordHistory takes the place of an earlier call. It also holds each status to the rules of kstatus when the spec ends.
func recordHistory() {
	stopRecording()
	watcher, err := world.KCP.Watch(ctx, &kimv1.RuntimeList{})
	Expect(err).NotTo(HaveOccurred())
	history.Lock()
	history.versions, history.latest = nil, map[types.UID]string{}
	history.Unlock()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for event := range watcher.ResultChan() {
			history.Lock()
			if rt, ok := event.Object.(*kimv1.Runtime); ok && event.Type == watch.Deleted {
				delete(history.latest, rt.UID)
			} else if ok {
				history.versions, history.latest[rt.UID] = append(history.versions, rt), rt.ResourceVersion
			}
			history.Unlock()
		}
	}()
	stopRecording = func() {
		watcher.Stop()
		<-ended
	}
	DeferCleanup(func() {
		stopRecording()
		for _, rt := range history.versions {
			if status := rt.Status; status.ObservedGeneration != 0 {
				is := func(condition string) bool { return meta.IsStatusConditionTrue(status.Conditions, condition) }
				Expect([]bool{is(kimv1.ConditionReady), is(kimv1.ConditionStalled), is(kimv1.ConditionReconciling)}).To(Equal([]bool{
					status.State == kimv1.StateReady, status.State == kimv1.StateFailed, status.State == kimv1.StatePending || status.State == kimv1.StateTerminating,
				}), "kstatus of %+v", status)
			}
		}
	})
}

// awaitHistory waits until the watch has caught up with what a read shows.
func awaitHistory() {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		var runtimes kimv1.RuntimeList
		g.Expect(world.KCP.List(ctx, &runtimes)).To(Succeed())
		stored := map[types.UID]string{}
		for _, rt := range runtimes.Items {
			stored[rt.UID] = rt.ResourceVersion
		}
		history.Lock()
		defer history.Unlock()
		g.Expect(history.latest).To(Equal(stored))
	}).Should(Succeed())
}

func forgetHistory() {
	GinkgoHelper()
	awaitHistory()
	history.Lock()
	defer history.Unlock()
	history.versions = nil
}

// statesOf lists the states that this operator has given a Runtime, without repeats.
func statesOf(rt *kimv1.Runtime) []kimv1.State {
	GinkgoHelper()
	awaitHistory()
	history.Lock()
	defer history.Unlock()
	var states []kimv1.State
	for _, seen := range history.versions {
		if seen.Name == rt.Name && seen.Status.ObservedGeneration != 0 {
			states = append(states, seen.Status.State)
		}
	}
	return slices.Compact(states)
}

package weeder

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// sliceOf has an endpoint for each letter: r is ready, u unready and t terminating.
func sliceOf(letters string) *discoveryv1.EndpointSlice {
	slice := &discoveryv1.EndpointSlice{}
	for _, letter := range letters {
		slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{Conditions: discoveryv1.EndpointConditions{Ready: new(letter == 'r'), Terminating: new(letter == 't')}})
	}
	return slice
}

func TestAWindowOpensWhenTheFirstOrTheLastEndpointBecomesReady(t *testing.T) {
	// Each word is a state of the slice that its first letter names. The weeder starts with the first.
	for states, want := range map[string]int{
		"a:uu a:ru":              1,
		"a: a:r":                 1,
		"a:ru a:rr":              1,
		"a:rrr a:ruu a:rrr":      1,
		"a:rtu a:rtr":            1,
		"a:r b:u b:r":            1,
		"a:ru a:rr a:ru":         1,
		"a:ru a:ruu a:rur a:rtr": 1,
		"a:rrr a:ruu a:rru a:rr": 1,
		"a:ru a:rr a:uu":         0,
		"a:rrr a:ruu a:rru":      0,
		"a:ru b:u b:r":           0,
		"a:rr a:rt a:r":          0,
		"a:ru a:rt a:r":          0,
		"a:r a:r a:rr b:r a:":    0,
	} {
		t.Run(states, func(t *testing.T) {
			w := fiveMinutes()
			for i, state := range strings.Fields(states) {
				name, count := state[:1], countEndpoints(sliceOf(state[2:]))
				if i == 0 {
					w.observeAtStart(etcd, name, count, time.Time{}, at(0))
				} else {
					w.observe(etcd, name, count, at(i))
				}
			}
			NewWithT(t).Expect(w.count("etcd", at(10))).To(Equal(want))
		})
	}
}

func TestAStartContinuesOnlyTheWindowOfAProvenRecovery(t *testing.T) {
	type slice = discoveryv1.EndpointSlice
	changedAt := func(s *slice, second int) {
		s.Annotations = map[string]string{corev1.EndpointsLastChangeTriggerTime: at(second).Format(time.RFC3339)}
	}
	readyAt := func(p *corev1.Pod, second int) {
		p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(at(second))}}
	}
	for name, c := range map[string]struct {
		edit func(*slice, *corev1.Pod)
		left time.Duration
	}{
		"an old pod became ready a minute ago": {func(*slice, *corev1.Pod) {}, 4 * time.Minute},
		"the slice changed again since":        {func(s *slice, _ *corev1.Pod) { changedAt(s, -1) }, 4 * time.Minute},
		"the pod is new":                       {func(_ *slice, p *corev1.Pod) { p.Status.StartTime.Time = at(-120) }, 0},
		"the pod has no start time":            {func(_ *slice, p *corev1.Pod) { p.Status.StartTime = nil }, 0},
		"the pod has long been ready":          {func(_ *slice, p *corev1.Pod) { readyAt(p, -300) }, 0},
		"the pod is unready again":             {func(_ *slice, p *corev1.Pod) { p.Status.Conditions[0].Status = corev1.ConditionFalse }, 0},
		"the pod is no endpoint":               {func(_ *slice, p *corev1.Pod) { p.UID = "other" }, 0},
		"the slice has long been unchanged":    {func(s *slice, _ *corev1.Pod) { changedAt(s, -300) }, 0},
		"the slice has no time":                {func(s *slice, _ *corev1.Pod) { s.Annotations = nil }, 0},
		"another endpoint is unready":          {func(s *slice, _ *corev1.Pod) { s.Endpoints[1].Conditions.Ready = new(false) }, 0},
		"the node's clock is ahead":            {func(s *slice, p *corev1.Pod) { changedAt(s, 60); readyAt(p, 60) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			g, w, s := NewWithT(t), fiveMinutes(), sliceOf("rr")
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: "etcd-0"}, Status: corev1.PodStatus{StartTime: &metav1.Time{Time: at(-3600)}}}
			s.Endpoints[0].TargetRef = &corev1.ObjectReference{UID: pod.UID}
			changedAt(s, -60)
			readyAt(pod, -60)
			c.edit(s, pod)
			w.observeAtStart(etcd, "a", countEndpoints(s), pastRecovery(s, []corev1.Pod{*cached(g, pod)}), at(0))
			g.Expect(w.sweep("plane", at(0))).To(Equal(c.left))
		})
	}
}

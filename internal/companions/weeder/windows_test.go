package weeder

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

var (
	etcd = types.NamespacedName{Namespace: "plane", Name: "etcd"}
	dns  = types.NamespacedName{Namespace: "plane", Name: "dns"}
	// api is the Service of the crashing pods themselves.
	api = types.NamespacedName{Namespace: "plane", Name: "api"}

	up, down = endpoints{ready: 1}, endpoints{unready: 1}
)

func at(second int) time.Time { return time.Unix(1e9+int64(second), 0) }

func fiveMinutes() *windows {
	selectors := []labels.Selector{labels.SelectorFromSet(labels.Set{"role": "api"})}
	return newWindows(Config{WatchDuration: 5 * time.Minute, Dependants: map[string][]labels.Selector{"etcd": selectors, "dns": selectors}}, 30*time.Second)
}

func crashing(uid int) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "plane", UID: types.UID(fmt.Sprint(uid)), Labels: labels.Set{"role": "api"}, OwnerReferences: []metav1.OwnerReference{{UID: "api", Controller: new(true)}}},
		Spec:       corev1.PodSpec{RestartPolicy: corev1.RestartPolicyAlways},
		Status:     corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}}}},
	}
}

func TestAPodThatAlwaysCrashesIsDeletedEverMoreRarely(t *testing.T) {
	type change struct {
		service types.NamespacedName
		count   endpoints
	}
	for name, c := range map[string]struct {
		changes map[int][]change
		want    []int
	}{
		"one window":       {map[int][]change{0: {{etcd, up}}}, []int{0, 30, 90, 210}},
		"two Services":     {map[int][]change{0: {{etcd, up}, {dns, up}}}, []int{0, 30, 90, 210}},
		"ready once more":  {map[int][]change{0: {{etcd, up}}, 200: {{etcd, up}}}, []int{0, 30, 90, 210}},
		"unready again":    {map[int][]change{0: {{etcd, up}}, 60: {{etcd, down}}}, []int{0, 30}},
		"a second outage":  {map[int][]change{0: {{etcd, up}}, 100: {{etcd, down}, {etcd, up}}}, []int{0, 30, 90, 120, 150, 210, 330}},
		"a late outage":    {map[int][]change{0: {{etcd, up}}, 150: {{etcd, down}, {etcd, up}}}, []int{0, 30, 90, 150, 180, 240, 360}},
		"its own Service":  {map[int][]change{0: {{etcd, up}}, 3: {{api, up}}, 5: {{api, down}}, 33: {{api, up}}}, []int{0, 30, 90, 210}},
		"a flapping one":   {map[int][]change{0: {{etcd, up}}, 5: {{etcd, down}}, 10: {{etcd, up}}, 15: {{etcd, down}}, 20: {{etcd, up}}, 40: {{etcd, down}}}, []int{0, 30}},
		"never made ready": {map[int][]change{0: {{etcd, down}}}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := fiveMinutes()
			var deletions []int
			for second := range 1000 {
				for _, change := range c.changes[second] {
					w.observe(change.service, "slice", change.count, at(second))
				}
				w.sweep("plane", at(second))
				if service, _ := w.judge(crashing(len(deletions)), nil, at(second)); service != "" {
					deletions = append(deletions, second)
				}
			}
			NewWithT(t).Expect(deletions).To(Equal(c.want))
		})
	}
}

func TestAReplicaThatCrashesLaterIsNoReplacement(t *testing.T) {
	g, w := NewWithT(t), fiveMinutes()
	w.observe(etcd, "slice", up, at(0))
	replicas := []corev1.Pod{*crashing(1), *crashing(2)}
	replicas[1].Status = corev1.PodStatus{}
	g.Expect(w.judge(&replicas[0], replicas, at(0))).To(Equal("etcd"))
	g.Expect(w.judge(crashing(2), replicas, at(5))).To(Equal("etcd"))
	service, spared := w.judge(crashing(3), replicas, at(10))
	g.Expect(spared, service).To(Equal(20 * time.Second))
}

func TestNothingIsKeptOfAWindowThatHasEnded(t *testing.T) {
	g, w := NewWithT(t), fiveMinutes()
	w.observe(etcd, "a", up, at(0))
	g.Expect(w.judge(crashing(1), nil, at(0))).To(Equal("etcd"))
	w.observe(etcd, "b", up, at(10))
	w.observe(dns, "a", up, at(60))
	g.Expect(w.observe(etcd, "a", endpoints{}, at(70))).To(BeFalse(), "another slice is still ready")

	g.Expect(w.sweep("plane", at(100))).To(Equal(200 * time.Second))
	g.Expect(w.sweep("plane", at(300))).To(Equal(time.Minute))
	g.Expect(w.sweep("plane", at(360))).To(BeZero())
	g.Expect(w.open).To(BeEmpty())

	w.observe(etcd, "b", down, at(390))
	w.observe(etcd, "b", endpoints{}, at(400))
	w.observe(dns, "a", endpoints{}, at(400))
	g.Expect(w.services).To(BeEmpty())
}

package weeder

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func cached(g Gomega, pod *corev1.Pod) *corev1.Pod {
	slim, err := slimPod(pod)
	g.Expect(err).NotTo(HaveOccurred())
	return slim.(*corev1.Pod)
}

func TestOnlyAPodThatIsReplacedWithoutLossIsDeleted(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*corev1.Pod)
		want bool
	}{
		"a ReplicaSet's":            {func(p *corev1.Pod) { p.OwnerReferences[0].Kind = "ReplicaSet" }, true},
		"a Job's":                   {func(p *corev1.Pod) { p.OwnerReferences[0].Kind = "Job" }, false},
		"a Job is the second owner": {func(p *corev1.Pod) { p.OwnerReferences = append(p.OwnerReferences, metav1.OwnerReference{Kind: "Job"}) }, false},
		"a static pod's mirror":     {func(p *corev1.Pod) { p.OwnerReferences[0].Kind = "Node" }, false},
		"no owner is a controller":  {func(p *corev1.Pod) { p.OwnerReferences[0].Controller = nil }, false},
		"restarted on failure":      {func(p *corev1.Pod) { p.Spec.RestartPolicy = corev1.RestartPolicyOnFailure }, false},
		"never restarted":           {func(p *corev1.Pod) { p.Spec.RestartPolicy = corev1.RestartPolicyNever }, false},
	} {
		t.Run(name, func(t *testing.T) {
			g, pod := NewWithT(t), crashing(1)
			c.edit(pod)
			g.Expect(weed(cached(g, pod))).To(Equal(c.want))
		})
	}
}

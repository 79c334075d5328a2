package garden

import (
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Passes encode their Shoots side by side to compare them, so that must not write to what Shoots share.
func TestEncodingACachedShootChangesNothing(t *testing.T) {
	g := NewWithT(t)
	cached := func() *gardener.Shoot {
		live := &gardener.Shoot{Status: gardener.ShootStatus{LastOperation: &gardener.LastOperation{State: gardener.LastOperationStateSucceeded}}}
		live.Spec.Provider.Workers = []gardener.Worker{{Kubernetes: &gardener.WorkerKubernetes{
			Kubelet: &gardener.KubeletConfig{KubeReserved: &gardener.KubeletConfigReserved{Memory: new(resource.MustParse("512Mi"))}},
		}}}
		g.Expect(slim(live)).To(BeIdenticalTo(live))
		return live
	}
	one, other := cached(), cached()
	g.Expect(&one.Spec.Provider.Workers[0]).To(BeIdenticalTo(&other.Spec.Provider.Workers[0]))

	before := other.DeepCopy()
	g.Expect(one.Spec.Marshal()).NotTo(BeEmpty())
	g.Expect(other).To(Equal(before))
}

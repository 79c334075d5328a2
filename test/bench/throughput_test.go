package bench_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// BenchmarkBudget is bound by the default of 5 requests a second.
func BenchmarkBudget(b *testing.B) {
	r := newRig(b, 2*time.Second)
	operator := r.startOperator()
	settled, separate := r.provision(5), r.provisionWithOwnCluster("stays", "first", "second", "third", "fourth", "fifth")
	r.awaitQuiet()

	r.Traffic.Reset()
	cpuBefore, _ := r.usage(operator.Process)
	began, count := time.Now(), size("BUDGET", 200)
	took := r.lastOf(r.create(count), "Ready 1").Sub(began)
	r.awaitQuiet()
	r.reportTime(fmt.Sprintf("%d Runtimes at once at 5 requests/s, until all are Ready", count), took.Seconds(), 0.65*float64(count))
	r.enforce("  garden requests per provisioning", float64(len(r.Traffic.Requests(toGarden)))/float64(count), "", 3)
	r.enforce("  KCP writes per provisioning, with Events and Gardener's progress", float64(len(r.Traffic.Requests(kcpWrite)))/float64(count), "", 13)
	cpu, _ := r.usage(operator.Process)
	r.report("  CPU per provisioning", (cpu-cpuBefore).Seconds()*1000/float64(count), "ms")

	waiting := r.create(5 * count)
	var pending, ready time.Duration
	for _, rt := range settled {
		began = time.Now()
		r.Expect(r.changeAdministrator(b.Context(), rt)).To(Succeed())
		pending, ready = max(pending, r.when(rt, "Pending 2").Sub(began)), max(ready, r.when(rt, "Ready 2").Sub(began))
	}
	r.reportTime(fmt.Sprintf("From an update to Pending while %d provisionings wait, worst of 5", 5*count), pending.Seconds(), 4)
	r.report("  and to Ready", ready.Seconds(), "s")

	var revoked time.Duration
	for range 5 {
		revoked = max(revoked, r.revokeLastAdministrator(separate))
	}
	r.reportTime("From an edit to revoked access while they wait, worst of 5", revoked.Seconds(), 1)
	left := r.countWithout(waiting, "Ready 1")
	r.report("  provisionings that still waited afterwards", float64(left), "")
	r.Expect(left).To(BeNumerically(">", 0), "the garden's budget was free before the last edit; raise BUDGET")
}

// provisionWithOwnCluster is for looking inside a cluster. In the shared one, each Runtime removes the others' bindings.
func (r *rig) provisionWithOwnCluster(administrators ...string) *kimv1.Runtime {
	rt := r.newRuntime("aws")
	rt.Spec.Security.Administrators = administrators
	r.Gardenlet.Play(rt.Name, landscape.Script{})
	r.Expect(r.KCP.Create(r.b.Context(), rt)).To(Succeed())
	r.when(rt, "Ready 1")
	return rt
}

// revokeLastAdministrator removes the last name from the Runtime's list, and says how long that user kept a binding.
func (r *rig) revokeLastAdministrator(rt *kimv1.Runtime) time.Duration {
	ctx, before := r.b.Context(), rt.DeepCopy()
	last := len(rt.Spec.Security.Administrators) - 1
	removed := rt.Spec.Security.Administrators[last]
	isBound := func() (bool, error) {
		var bindings rbacv1.ClusterRoleBindingList
		err := r.Clusters.Of(rt.Name).List(ctx, &bindings, client.HasLabels{"reconciler.kyma-project.io/managed-by"})
		return slices.ContainsFunc(bindings.Items, func(binding rbacv1.ClusterRoleBinding) bool {
			return slices.ContainsFunc(binding.Subjects, func(subject rbacv1.Subject) bool { return subject.Name == removed })
		}), err
	}
	r.Expect(isBound()).To(BeTrue(), removed+" has no binding to begin with")

	rt.Spec.Security.Administrators = rt.Spec.Security.Administrators[:last]
	began := time.Now()
	r.Expect(r.KCP.Patch(ctx, rt, client.MergeFrom(before))).To(Succeed())
	r.Eventually(isBound).WithPolling(10 * time.Millisecond).Should(BeFalse())
	return time.Since(began)
}

// BenchmarkBurst is bound by the garden's admission. It then deletes the fleet, to see what the peak leaves behind.
func BenchmarkBurst(b *testing.B) {
	r := newRig(b, 2*time.Second)
	operator, levels := r.startWithLevels()
	r.remove(r.provision(5))
	r.awaitQuiet()
	before := levels()

	r.Traffic.Reset()
	cpuBefore, _ := r.usage(operator.Process)
	began, count := time.Now(), size("BURST", 1000)
	fleet := r.store(r.varied(count))
	r.reportTime(fmt.Sprintf("%d Runtimes at once at 500 requests/s, until all are Ready", count), r.lastOf(fleet, "Ready 1").Sub(began).Seconds(), 0.3*float64(count))
	cpu, peak := r.usage(operator.Process)
	r.enforce("  garden requests per provisioning", float64(len(r.Traffic.Requests(toGarden)))/float64(count), "", 3)
	r.report("  CPU per provisioning", (cpu-cpuBefore).Seconds()*1000/float64(count), "ms")
	r.enforce("  peak memory", peak, "MiB", memoryLimit(count))

	r.remove(fleet)
	r.reportLevels("after deleting them all", before, levels())
}

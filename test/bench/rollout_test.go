package bench_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// BenchmarkRollout upgrades a fleet at the default of 5 requests a second, while customers order new clusters.
func BenchmarkRollout(b *testing.B) {
	const requestsPerSecond, newcomers = 5, 5
	r, count := newRig(b, 2*time.Second), size("ROLLOUT", 1000)
	builder := r.startOperator(unlimited...)
	fleet := r.provision(count)
	r.awaitQuiet()
	builder.Kill()
	operator := r.startOperator()
	r.Eventually(func() float64 {
		return r.metric(operator, `controller_runtime_reconcile_total{controller="runtime",result="(?:success|requeue_after)"}`)
	}).WithPolling(time.Second).Should(BeNumerically(">=", count))

	r.Traffic.Reset()
	rollout := &kimv1.RuntimeRollout{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "bench"}, Spec: kimv1.RuntimeRolloutSpec{
		Change: kimv1.RolloutChange{KubernetesVersion: "1.34.5"}, MaintenanceWindows: kimv1.WindowsIgnore,
		Stages: []kimv1.RolloutStage{{Name: "all", MaxConcurrent: 100}},
	}}
	began := time.Now()
	r.Expect(r.KCP.Create(b.Context(), rollout)).To(Succeed())
	var slowest time.Duration
	for i := 1; i <= newcomers; i++ {
		r.when(fleet[i*count/(newcomers+2)], "Ready 2")
		ordered := time.Now()
		slowest = max(slowest, r.when(r.create(1)[0], "shoot").Sub(ordered))
	}
	r.Eventually(func() (bool, error) {
		err := r.KCP.Get(b.Context(), client.ObjectKeyFromObject(rollout), rollout)
		return rollout.Finished() || rollout.Status.Phase == kimv1.PhaseHalted, err
	}).WithPolling(200 * time.Millisecond).Should(BeTrue())
	took := time.Since(began)
	r.Expect(rollout.Summary().Message).To(Equal(fmt.Sprintf("%d updated, 0 failed, 0 skipped; %d still lack the change", count, newcomers)))

	most := func(counts func(landscape.Request) bool) (most float64) {
		byShoot := map[string]float64{}
		for _, request := range r.Traffic.Requests(toGarden, counts) {
			byShoot[request.Name]++
		}
		for _, rt := range fleet {
			most = max(most, byShoot[rt.Name])
		}
		return most
	}
	// Each Shoot takes two requests from the budget: a dry run and a write.
	r.reportTime(fmt.Sprintf("A rollout over %d Runtimes at %d requests/s", count, requestsPerSecond), took.Seconds(), 1.2*2*float64(count)/requestsPerSecond)
	r.enforce("  most writes to one Shoot", most(landscape.Request.Write), "", 1)
	r.enforce("  most dry runs for one Shoot", most(func(request landscape.Request) bool { return request.DryRun }), "", 1)
	r.report("  KCP writes per Runtime", float64(len(r.Traffic.Requests(kcpWrite)))/float64(count), "")
	r.reportTime(fmt.Sprintf("  from a new Runtime to its Shoot meanwhile, worst of %d", newcomers), slowest.Seconds(), 2)
	_, peak := r.usage(operator.Process)
	r.enforce("  peak memory", peak, "MiB", memoryLimit(count))
}

// BenchmarkPreview previews rollouts over a large fleet, and lets one begin.
func BenchmarkPreview(b *testing.B) {
	r, count := newRig(b, 2*time.Second), size("N", 10000)
	r.MemoryFactor = max(1, float64(count)/10000)
	r.load(count, "")
	r.judged(r.startOperator(), r.serial)
	r.report("Runtimes", float64(r.serial), "")

	// Without a terminal, the command ends at its question.
	took, peak := r.runKimctl(HaveOccurred(), "Expected end", "rollout", "--all", "--image-version=1877.10.0")
	r.reportTime(fmt.Sprintf("The preview of a new image for %d Runtimes", count), took.Seconds(), 15)
	r.report("  peak memory", peak, "MiB")
	took, _ = r.runKimctl(Succeed(), "Nothing to roll out", "rollout", "--all")
	r.reportTime("The preview of their pending differences", took.Seconds(), 15)

	const atOnce = 100
	rollout := &kimv1.RuntimeRollout{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "bench"}, Spec: kimv1.RuntimeRolloutSpec{
		Change: kimv1.RolloutChange{ImageVersion: "1877.10.0"}, MaintenanceWindows: kimv1.WindowsIgnore, Stages: []kimv1.RolloutStage{{Name: "all", MaxConcurrent: atOnce}},
	}}
	r.Expect(r.KCP.Create(r.b.Context(), rollout)).To(Succeed())
	largest := 0
	r.Eventually(func() (int64, error) {
		getErr := r.KCP.Get(r.b.Context(), client.ObjectKeyFromObject(rollout), rollout)
		text, err := json.Marshal(rollout.Status)
		largest = max(largest, len(text))
		return rollout.Status.Started, errors.Join(getErr, err)
	}).WithPolling(200 * time.Millisecond).Should(BeNumerically(">=", atOnce))
	r.enforce(fmt.Sprintf("The status of that rollout with %d at once, at its largest", atOnce), float64(largest)/(1<<10), "KiB", 64)
}

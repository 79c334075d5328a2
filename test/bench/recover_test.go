package bench_test

import (
	"fmt"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// BenchmarkRecover builds an empty KCP again from the garden, at the default budget.
func BenchmarkRecover(b *testing.B) {
	r, count := newRig(b, 0), size("N", 1000)
	// They share one cluster, so with administrators of their own they would replace each other's bindings anyway.
	originals := r.varied(min(count/2, models))
	r.loadCopies(originals, count-len(originals), "")
	before := r.shootGenerations()
	r.Expect(before).To(HaveLen(count))
	r.loseKCP()

	r.Traffic.Reset()
	operator := r.startOperator()
	r.Expect(r.PublishOperator(b.Context())).To(Succeed())
	began := time.Now()
	output, err := r.kimctl("recover", "--all", "--yes", "--timeout=1h").CombinedOutput()
	r.Expect(err).NotTo(HaveOccurred(), "%s", output)
	r.report(fmt.Sprintf("%d Runtimes recovered into an empty KCP, until all are Ready", count), time.Since(began).Seconds(), "s")

	var fleet kimv1.RuntimeList
	r.Expect(r.KCP.List(b.Context(), &fleet)).To(Succeed())
	r.Expect(fleet.Items).To(And(HaveLen(count), HaveEach(HaveField("Status.State", kimv1.StateReady))))
	r.awaitQuiet()
	var operations float64
	for name, generation := range r.shootGenerations() {
		operations += float64(generation - before[name])
	}
	r.enforce("  operations in Gardener", operations, "", 0)
	r.enforce("  writes to bindings", float64(len(r.Traffic.Requests(func(request landscape.Request) bool {
		return request.Resource == "clusterrolebindings" && request.Write()
	}))), "", 0)
	r.report("  garden requests per Runtime", float64(len(r.Traffic.Requests(toGarden)))/float64(count), "")
	_, peak := r.usage(operator.Process)
	r.enforce("  peak memory", peak, "MiB", memoryLimit(count))
}

func (r *rig) shootGenerations() map[string]int64 {
	var shoots gardener.ShootList
	r.Expect(r.Garden.List(r.b.Context(), &shoots)).To(Succeed())
	generations := map[string]int64{}
	for _, live := range shoots.Items {
		generations[live.Name] = live.Generation
	}
	return generations
}

// loseKCP removes all that KCP has stored for the fleet.
func (r *rig) loseKCP() {
	kcp := r.open(r.KCP)
	for _, entries := range kcp.entries {
		for _, stored := range entries {
			r.Expect(kcp.etcd.Delete(r.b.Context(), stored.key)).Error().NotTo(HaveOccurred())
		}
	}
	r.Eventually(func() ([]kimv1.Runtime, error) {
		var fleet kimv1.RuntimeList
		err := r.KCP.List(r.b.Context(), &fleet)
		return fleet.Items, err
	}).Should(BeEmpty())
}

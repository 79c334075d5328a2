package bench_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// BenchmarkBudget is bound by the default of 5 requests a second.
func BenchmarkBudget(b *testing.B) {
	r := newRig(b, 2*time.Second)
	operator := r.startOperator()
	settled := r.provision(5)

	r.Traffic.Reset()
	cpuBefore, _ := r.usage(operator)
	began, count := time.Now(), size("BUDGET", 200)
	took := r.lastOf(r.create(count), "Ready 1").Sub(began)
	r.report(fmt.Sprintf("%d Runtimes at once at 5 requests/s, until all are Ready", count), took.Seconds(), "s", 0.65*float64(count))
	r.report("  garden requests per provisioning", float64(len(r.Traffic.Requests(toGarden)))/float64(count), "", 3)
	r.report("  KCP writes per provisioning, with Events and Gardener's progress", float64(len(r.Traffic.Requests(kcpWrite)))/float64(count), "", noTarget)
	cpu, _ := r.usage(operator)
	r.report("  CPU per provisioning", (cpu-cpuBefore).Seconds()*1000/float64(count), "ms", 25)

	r.create(5 * count)
	var pending, ready time.Duration
	for _, rt := range settled {
		began = time.Now()
		r.Expect(r.changeAdministrator(b.Context(), rt)).To(Succeed())
		pending, ready = max(pending, r.when(rt, "Pending 2").Sub(began)), max(ready, r.when(rt, "Ready 2").Sub(began))
	}
	r.report(fmt.Sprintf("From an update to Pending while %d provisionings wait, worst of 5", 5*count), pending.Seconds(), "s", 4)
	r.report("  and to Ready", ready.Seconds(), "s", noTarget)
}

// BenchmarkBurst is bound by the garden's admission. It then deletes the fleet, to see what the peak leaves behind.
func BenchmarkBurst(b *testing.B) {
	r := newRig(b, 2*time.Second)
	operator, levels := r.startWithLevels()
	r.remove(r.provision(5))
	before := levels()

	r.Traffic.Reset()
	cpuBefore, _ := r.usage(operator)
	began, count := time.Now(), size("BURST", 1000)
	fleet := r.create(count)
	r.report(fmt.Sprintf("%d Runtimes at once at 500 requests/s, until all are Ready", count), r.lastOf(fleet, "Ready 1").Sub(began).Seconds(), "s", 0.3*float64(count))
	cpu, peak := r.usage(operator)
	r.report("  garden requests per provisioning", float64(len(r.Traffic.Requests(toGarden)))/float64(count), "", 3)
	r.report("  CPU per provisioning", (cpu-cpuBefore).Seconds()*1000/float64(count), "ms", 25)
	r.report("  peak memory", peak, "MiB", 128)

	r.remove(fleet)
	r.reportLevels("after deleting them all", before, levels())
}

package bench_test

import (
	"fmt"
	"math"
	"net"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// BenchmarkFleet restarts the operator over a settled fleet.
func BenchmarkFleet(b *testing.B) {
	r, count := newRig(b, 2*time.Second), size("N", 10000)
	r.MemoryFactor = max(1, float64(count)/10000) // The Deployment is sized for 10,000.
	fleet := r.load(count, "")
	all := r.serial // With the models.

	// Without the resync, whose share of the CPU and of the requests would blur the other figures.
	flags := append([]string{"--cluster-resync-period=80000h"}, unlimited...)
	r.Traffic.Reset()
	began := time.Now()
	operator := r.startOperator(flags...)
	r.report(fmt.Sprintf("Restart over %d Runtimes, until the caches are synced", count), time.Since(began).Seconds(), "s")
	r.reportTime("  until every controller has judged every Runtime", r.judged(operator, all).Sub(began).Seconds(), 30)
	r.awaitQuiet()
	r.enforce("  writes, and requests about any of the fleet", float64(len(r.Traffic.Requests(perRuntime))), "", 0)

	// A restart of its own, since a new Runtime's Events and requests to its cluster cannot be told from the fleet's.
	operator.Kill()
	operator = r.startOperator(flags...)
	synced := time.Now()
	newcomer := r.create(1)[0]
	r.reportTime("  from synced caches until a new Runtime's Shoot exists", r.when(newcomer, "shoot").Sub(synced).Seconds(), 1)
	r.when(newcomer, "Ready 1")
	r.judged(operator, all)

	var slowest time.Duration
	for range 5 {
		began = time.Now()
		r.Expect(operator.Metrics(b.Context())).To(ContainSubstring(nameOf(count)))
		slowest = max(slowest, time.Since(began))
	}
	r.reportTime("A scrape, slowest of 5", slowest.Seconds(), 0.5)

	r.measureKimctl("get", nameOf(count), 5)
	r.measureKimctl("status", fmt.Sprint(all+1, " Runtimes"), 3)
	r.measureKimctl("history", "Administrators", 10)

	const more = 300 // Enough for more than one garbage collection.
	before, _ := r.usage(operator.Process)
	r.lastOf(r.store(r.varied(more)), "Ready 1")
	after, peak := r.usage(operator.Process)
	r.report(fmt.Sprintf("CPU per provisioning, over %d more", more), (after-before).Seconds()*1000/more, "ms")
	r.enforce("Peak memory, with start-up and scrapes", peak, "MiB", memoryLimit(count))

	operator.Kill()
	operator = r.startOperator()
	customer := r.provision(1)[0] // Brings the discovery requests forward.
	r.judged(operator, all)
	r.awaitQuiet()
	r.Traffic.Reset()
	window := time.Duration(size("SETTLED_SECONDS", 30)) * time.Second
	r.Consistently(operator.Exited(), window).ShouldNot(BeClosed())
	resyncs := len(r.Traffic.Requests(func(request landscape.Request) bool {
		return request.Resource == "secrets" && !request.Write() && !request.Watch
	}))
	others := len(r.Traffic.Requests(func(request landscape.Request) bool { return request.Target != landscape.Customer && !request.Watch })) - resyncs
	r.report(fmt.Sprintf("Clusters resynced in %s of a settled fleet (an even share: %.0f)", window, float64(count)*window.Hours()), float64(resyncs), "")
	r.enforce("  other requests to KCP and the garden", float64(others), "", 0)
	r.measureStream(operator, fleet, customer)

	operator.Kill()
	r.measurePolicy(fleet[0])
}

// perRuntime matches what a restart has no need to send: a write, a read of a Runtime's object, or any request to a cluster.
func perRuntime(request landscape.Request) bool {
	return request.Write() || benchName.MatchString(request.Name) || request.Target == landscape.Customer
}

// judged says when the operator came to rest after each controller has been over each Runtime. It scrapes only then, since a
// scrape takes a core for a while. The operator rests when it uses under a third of a core.
func (r *rig) judged(operator *landscape.Operator, count int) (moment time.Time) {
	const interval = 300 * time.Millisecond
	var before time.Duration
	r.Eventually(func() float64 {
		cpu, _ := r.usage(operator.Process)
		resting := cpu-before < interval/3
		before, moment = cpu, time.Now()
		if !resting {
			return 0
		}
		text, fewest := r.scrape(operator), math.Inf(1)
		for _, controller := range []string{"runtime", "differences", "kubeconfig", "incluster"} {
			fewest = min(fewest, r.sum(text, `controller_runtime_reconcile_total{controller="`+controller+`",result="(?:success|requeue_after)"}`))
		}
		return fewest
	}).WithPolling(interval).Should(BeNumerically(">=", count))
	return moment
}

// BenchmarkIsolation changes Runtimes whose clusters accept a connection and never answer.
func BenchmarkIsolation(b *testing.B) {
	r, count := newRig(b, 0), size("HANGING", 500)
	tarpit, err := net.Listen("tcp", "127.0.0.1:0")
	r.Expect(err).NotTo(HaveOccurred())
	b.Cleanup(func() { _ = tarpit.Close() })
	sick := r.load(count, tarpit.Addr().String())

	operator := r.startOperator(unlimited...)
	healthy := r.provision(1)[0]
	latency := func(samples int) float64 {
		var took []time.Duration
		// Spread out, so that the samples cover the sick clusters' timeouts and retries.
		for tick := time.Tick(500 * time.Millisecond); len(took) < samples; <-tick {
			began := time.Now()
			r.Expect(r.changeAdministrator(b.Context(), healthy)).To(Succeed())
			took = append(took, r.when(healthy, fmt.Sprint("Ready ", healthy.Generation)).Sub(began))
		}
		return median(took)
	}
	usual := latency(11)
	r.forEach(sick, r.changeAdministrator)
	r.lastOf(sick, "Pending 2")
	r.Eventually(r.metric).WithArguments(operator, `infrastructure_manager_im_runtime_state{message="`+kimv1.ReasonClusterErr+`".*}`).
		WithPolling(time.Second).Should(BeEquivalentTo(count))
	r.report("From a change of administrators to Ready, median", usual, "s")
	r.reportTime(fmt.Sprintf("  the same while %d clusters hang on connect", count), latency(41), 2*usual)
}

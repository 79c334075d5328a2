package bench_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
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

// BenchmarkBurst is bound by the garden's admission. It then deletes the fleet, to look for leaks.
func BenchmarkBurst(b *testing.B) {
	r := newRig(b, 2*time.Second)
	profiler := r.profilerAddress()
	operator := r.startOperator(append([]string{profilerFlag + "=" + profiler}, unlimited...)...)
	remove := func(fleet []*kimv1.Runtime) {
		r.forEach(fleet, func(ctx context.Context, rt *kimv1.Runtime) error { return r.KCP.Delete(ctx, rt) })
		r.lastOf(fleet, "gone")
	}
	remove(r.provision(5))
	before := r.levels(operator, profiler)

	r.Traffic.Reset()
	cpuBefore, _ := r.usage(operator)
	began, count := time.Now(), size("BURST", 1000)
	fleet := r.create(count)
	r.report(fmt.Sprintf("%d Runtimes at once at 500 requests/s, until all are Ready", count), r.lastOf(fleet, "Ready 1").Sub(began).Seconds(), "s", 0.3*float64(count))
	cpu, peak := r.usage(operator)
	r.report("  garden requests per provisioning", float64(len(r.Traffic.Requests(toGarden)))/float64(count), "", 3)
	r.report("  CPU per provisioning", (cpu-cpuBefore).Seconds()*1000/float64(count), "ms", 25)
	r.report("  peak memory", peak, "MiB", 128)

	remove(fleet)
	for i, level := range r.levels(operator, profiler) {
		r.report(fmt.Sprintf("  %s after deleting them all (before: %.3g)", levelNames[i], before[i]), level, "", noTarget)
	}
}

const profilerFlag = "--pprof-bind-address"

// profilerAddress is the one in MANAGER_ARGS, which has the last word, or else a free one.
func (r *rig) profilerAddress() string {
	if given := regexp.MustCompile(profilerFlag + `[= ](\S+)`).FindStringSubmatch(os.Getenv("MANAGER_ARGS")); given != nil {
		return given[1]
	}
	address, err := landscape.FreeAddress()
	r.Expect(err).NotTo(HaveOccurred())
	return address
}

var levelNames = []string{"goroutines", "open files and connections", "MiB of live heap"}

func (r *rig) levels(operator *landscape.Operator, profiler string) []float64 {
	// Twice, since pools keep their content for one collection. A scrape would count its own garbage.
	var profile []byte
	for range 2 {
		response, err := http.Get("http://" + profiler + "/debug/pprof/heap?gc=1&debug=1")
		r.Expect(err).NotTo(HaveOccurred())
		profile, err = io.ReadAll(response.Body)
		r.Expect(errors.Join(err, response.Body.Close())).To(Succeed())
	}
	var live float64
	_, figure, _ := strings.Cut(string(profile), "# HeapAlloc =")
	r.Expect(fmt.Sscan(figure, &live)).Error().NotTo(HaveOccurred())
	return []float64{r.metric(operator, "go_goroutines"), r.metric(operator, "process_open_fds"), live / (1 << 20)}
}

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

// BenchmarkCycles creates and deletes Runtimes in batches. A leak would show as a level that goes on rising.
func BenchmarkCycles(b *testing.B) {
	const batch = 50
	r, count := newRig(b, time.Second), size("CYCLES", 1000)
	_, levels := r.startWithLevels()
	r.remove(r.provision(batch))
	before := levels()
	for done := batch; done <= count; done += batch {
		r.remove(r.provision(batch))
		if done%(5*batch) == 0 {
			r.reportLevels(fmt.Sprintf("after %d cycles", done), before, levels())
		}
	}
}

func (r *rig) remove(fleet []*kimv1.Runtime) {
	r.forEach(fleet, func(ctx context.Context, rt *kimv1.Runtime) error { return r.KCP.Delete(ctx, rt) })
	r.lastOf(fleet, "gone")
}

// startWithLevels starts an operator without a budget, and returns a function that measures what it holds.
func (r *rig) startWithLevels() (*landscape.Operator, func() []float64) {
	profiler := r.profilerAddress()
	operator := r.startOperator(append([]string{profilerFlag + "=" + profiler}, unlimited...)...)
	return operator, func() []float64 { return r.levels(operator, profiler) }
}

func (r *rig) reportLevels(when string, before, after []float64) {
	for i, name := range []string{"goroutines", "open files and connections", "MiB of live heap"} {
		r.report(fmt.Sprintf("  %s %s (before: %.3g)", name, when, before[i]), after[i], "")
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

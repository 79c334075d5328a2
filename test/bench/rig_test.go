// Package bench_test measures the manager binary on a real landscape; 'make bench' runs it.
// docs/performance.md has the method and the figures.
package bench_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"github.com/prometheus/procfs"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// unlimited takes the garden's budget out of a measurement.
var unlimited = []string{"--gardener-ratelimiter-qps=500", "--gardener-ratelimiter-burst=500"}

// A rig is a landscape that notes when things happen.
type rig struct {
	*WithT
	*landscape.Landscape

	b      *testing.B
	serial int
	// seeds holds the name of the Seed in each region.
	seeds map[string]string
	// streamed has the Shoots whose status a stream writes, in the gardenlet's place.
	streamed kube.ByName[struct{}]

	mu sync.Mutex
	// moments holds when something was first seen, by "<name> <event>".
	moments map[string]time.Time
}

// newRig gives all Shoots one API server as their cluster, and itself binds each to the Seed in its region.
func newRig(b *testing.B, gardenletTakes time.Duration) *rig {
	log.SetLogger(logr.Discard())
	r := &rig{WithT: NewWithT(b), b: b, seeds: map[string]string{}, moments: map[string]time.Time{}}
	r.SetDefaultEventuallyTimeout(10 * time.Minute)
	r.SetDefaultEventuallyPollingInterval(5 * time.Millisecond)
	var err error
	r.Landscape, err = landscape.Start(b.Context(), landscape.Options{
		Bin: landscape.RepositoryBin(), Intercept: true, Console: true, GardenArgs: []string{"--reuse-keys", "--no-scheduler"},
		Script: func(_ context.Context, live *gardener.Shoot) landscape.Script {
			_, streamed := r.streamed.Load(live.Name)
			return landscape.Script{Delay: gardenletTakes, SharedCluster: true, Ignore: streamed}
		},
	})
	r.Expect(err).NotTo(HaveOccurred())
	b.Cleanup(func() { _ = r.Stop() })
	var seeds gardener.SeedList
	r.Expect(r.Garden.List(b.Context(), &seeds)).To(Succeed())
	for _, seed := range seeds.Items {
		r.seeds[seed.Spec.Provider.Region] = seed.Name
	}

	watch(r, r.KCP, &kimv1.Runtime{}, "gone", func(rt *kimv1.Runtime) {
		if rt.Status.ObservedGeneration == rt.Generation {
			r.note(fmt.Sprint(rt.Name, " ", rt.Status.State, " ", rt.Generation))
		}
	})
	watch(r, r.Garden, &gardener.Shoot{}, "shoot gone", func(live *gardener.Shoot) {
		if r.note(live.Name+" shoot") && live.Spec.SeedName == nil {
			go r.bind(live.Name, r.seeds[live.Spec.Region])
		}
		if shoot.Succeeded(live) {
			r.note(live.Name + " built")
		}
	})
	return r
}

func watch[T client.Object](r *rig, server *landscape.Server, kind T, gone string, seen func(T)) {
	watched, err := cache.New(server.Config, cache.Options{Scheme: landscape.Scheme})
	r.Expect(err).NotTo(HaveOccurred())
	informer, err := watched.GetInformer(r.b.Context(), kind)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { seen(object.(T)) },
		UpdateFunc: func(_, object any) { seen(object.(T)) },
		DeleteFunc: func(object any) {
			name, _ := toolscache.DeletionHandlingObjectToName(object)
			r.note(name.Name + " " + gone)
		},
	})).Error().NotTo(HaveOccurred())
	go func() { _ = watched.Start(r.b.Context()) }()
}

func (r *rig) bind(name, seed string) {
	patch := client.RawPatch("application/merge-patch+json", fmt.Appendf(nil, `{"spec":{"seedName":%q}}`, seed))
	for ctx := r.b.Context(); ctx.Err() == nil; {
		live := &gardener.Shoot{}
		live.Namespace, live.Name = landscape.ProjectNamespace, name
		if client.IgnoreNotFound(r.Garden.SubResource("binding").Patch(ctx, live, patch)) == nil {
			return
		}
	}
}

func (r *rig) note(event string) (first bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	first = r.moments[event].IsZero()
	if first {
		r.moments[event] = time.Now()
	}
	return first
}

// when waits for an event of a Runtime, such as "Ready 1" or "built", and says when it was.
func (r *rig) when(rt *kimv1.Runtime, event string) (moment time.Time) {
	r.Eventually(func() time.Time {
		r.mu.Lock()
		defer r.mu.Unlock()
		moment = r.moments[rt.Name+" "+event]
		return moment
	}).WithPolling(50*time.Millisecond).ShouldNot(BeZero(), rt.Name+" "+event) // Rarely, to leave the cores to the servers.
	return moment
}

// lastOf says when the last of the Runtimes had the event.
func (r *rig) lastOf(fleet []*kimv1.Runtime, event string) (last time.Time) {
	for _, rt := range fleet {
		if moment := r.when(rt, event); moment.After(last) {
			last = moment
		}
	}
	return last
}

// countWithout says how many of the Runtimes have not had the event yet.
func (r *rig) countWithout(fleet []*kimv1.Runtime, event string) (count int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, rt := range fleet {
		if r.moments[rt.Name+" "+event].IsZero() {
			count++
		}
	}
	return count
}

// awaitQuiet waits for the writes that follow Ready, such as Events, so that they count for the right provisioning.
func (r *rig) awaitQuiet() {
	r.Eventually(func() bool {
		writes := r.Traffic.Requests(kcpWrite)
		return len(writes) == 0 || time.Since(writes[len(writes)-1].At) > time.Second
	}).WithPolling(200*time.Millisecond).Should(BeTrue(), "the operator does not stop writing to KCP")
}

func (r *rig) startOperator(args ...string) *landscape.Operator {
	operator, err := r.StartOperator(r.b.Context(), slices.Concat(landscape.Unguarded, args, strings.Fields(os.Getenv("MANAGER_ARGS")))...)
	r.Expect(err).NotTo(HaveOccurred())
	r.b.Cleanup(operator.Kill)
	return operator
}

func (r *rig) scrape(operator *landscape.Operator) string {
	text, err := operator.Metrics(r.b.Context())
	r.Expect(err).NotTo(HaveOccurred())
	return text
}

// metric sums the series that a pattern matches.
func (r *rig) metric(operator *landscape.Operator, series string) float64 {
	return r.sum(r.scrape(operator), series)
}

func (r *rig) sum(metrics, series string) (sum float64) {
	for _, match := range regexp.MustCompile(`\n`+series+` (\S+)`).FindAllStringSubmatch(metrics, -1) {
		value, err := strconv.ParseFloat(match[1], 64)
		r.Expect(err).NotTo(HaveOccurred())
		sum += value
	}
	return sum
}

// usage reads the CPU time and the peak memory in MiB without a scrape, which would add to both. It needs Linux.
func (r *rig) usage(program *landscape.Process) (cpu time.Duration, peakMiB float64) {
	process, err := procfs.NewProc(program.PID())
	r.Expect(err).NotTo(HaveOccurred())
	stat, err := process.Stat()
	r.Expect(err).NotTo(HaveOccurred())
	status, err := process.NewStatus()
	r.Expect(err).NotTo(HaveOccurred())
	return time.Duration(stat.CPUTime() * float64(time.Second)), float64(status.VmHWM) / (1 << 20)
}

// size lets an environment variable scale a scenario.
func size(variable string, usual int) int {
	if n, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return n
	}
	return usual
}

func toGarden(r landscape.Request) bool {
	return r.Target == landscape.Garden && !r.Watch
}

func kcpWrite(r landscape.Request) bool {
	return r.Target == landscape.KCP && r.Write() && r.Resource != "leases"
}

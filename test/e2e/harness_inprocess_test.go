package e2e_test

import (
	"cmp"
	"context"
	"flag"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/operator"
	"github.com/kyma-project/kim/test/landscape"
)

// inProcess is the operator of most specs. It has the manager's wiring, watches and rights, but it runs in the
// test's process. So a spec can call Reconcile itself, and move the clock.
type inProcess struct {
	*operator.Operator

	ctx         context.Context
	cancel      context.CancelFunc
	exited      chan struct{}
	output      *gbytes.Buffer
	registry    *prometheus.Registry
	controllers []*sharedController
}

// local is the operator that runs in this process, or nil.
var local atomic.Pointer[inProcess]

// testClock runs with the wall clock, as the API servers do, but a spec can put it ahead.
type testClock struct{ ahead atomic.Int64 }

var operatorClock testClock

func (c *testClock) Now() time.Time                  { return time.Now().Add(time.Duration(c.ahead.Load())) }
func (c *testClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }

// advanceClock lets time pass for the operator, until the spec ends. Each reconcile that has asked to be repeated by then is.
func advanceClock(by time.Duration) {
	GinkgoHelper()
	o := local.Load()
	o.awaitCaches()
	setClockAhead(by)
	o.reconcileIf(func(due time.Time) bool { return !due.IsZero() && !due.After(operatorClock.Now()) })
}

func setClockAhead(by time.Duration) {
	operatorClock.ahead.Add(int64(by))
	DeferCleanup(resetClock)
}

func resetClock() {
	operatorClock.ahead.Store(0)
}

// startAlone runs the caches, and no controller. The function that it returns is one reconcile of the named controller.
func startAlone(controller string) func(name string) (reconcile.Result, error) {
	GinkgoHelper()
	o := newInProcess(brisk)
	o.Controllers = nil
	o.start()
	world.Traffic.Reset()
	return func(name string) (reconcile.Result, error) {
		GinkgoHelper()
		o.awaitCaches()
		return o.controller(controller).call(o.ctx, name, always)
	}
}

func newInProcess(args []string) *inProcess {
	GinkgoHelper()
	set := flag.NewFlagSet("manager", flag.ContinueOnError)
	flags := operator.DeclareFlags(set)
	Expect(set.Parse(append([]string{
		"--gardener-kubeconfig-path", world.OperatorKubeconfig(landscape.Garden), "--converter-config-filepath", world.Path("config/config.yaml"),
		"--metrics-bind-address=0", "--health-probe-bind-address=0",
	}, args...))).To(Succeed())

	o := &inProcess{exited: make(chan struct{}), output: gbytes.NewBuffer(), registry: prometheus.NewRegistry()}
	logger := zap.New(zap.WriteTo(o.output))
	o.ctx, o.cancel = context.WithCancel(log.IntoContext(ctx, logger))
	DeferCleanup(o.cancel)
	var err error
	o.Operator, err = operator.New(o.ctx, flags, operator.Environment{Version: "test", KCP: operatorsKCP, Clock: &operatorClock, Logger: logger, Metrics: o.registry})
	Expect(err).NotTo(HaveOccurred())
	for i := range o.Controllers {
		c := &o.Controllers[i]
		shared := &sharedController{name: c.Name, reconciler: c.Reconciler, objects: map[string]*reconciled{}}
		c.Reconciler, c.Sources, c.Options.SkipNameValidation = shared, append(c.Sources, &shared.again), new(true)
		o.controllers = append(o.controllers, shared)
	}
	return o
}

func (o *inProcess) start() *inProcess {
	GinkgoHelper()
	Expect(local.Swap(o)).To(BeNil(), "only one operator runs in this process at a time")
	go func() {
		defer close(o.exited)
		defer local.Store(nil)
		if err := o.Run(o.ctx); err != nil {
			log.FromContext(o.ctx).Error(err, "Stopping")
		}
	}()
	checkLogAtEnd(o)
	Expect(o.KCP.Cache.WaitForCacheSync(o.ctx) && o.Garden.Cache.WaitForCacheSync(o.ctx)).To(BeTrue(), o.Log)
	return o
}

func operatorsKCP() (*rest.Config, error) {
	config, err := clientcmd.BuildConfigFromFlags("", world.OperatorKubeconfig(landscape.KCP))
	if err != nil {
		return nil, err
	}
	config.QPS = -1 // As controller-runtime's own loader sets it.
	return config, nil
}

// Kill cancels every request that is under way, and all that the operator knows is lost.
func (o *inProcess) Kill() {
	o.cancel()
	<-o.exited
}

func (o *inProcess) Exited() <-chan struct{} { return o.exited }
func (o *inProcess) Log() string             { return string(o.output.Contents()) }

// Metrics has those of the fleet. The counters belong to the process, so their specs run the binary.
func (o *inProcess) Metrics(context.Context) (string, error) {
	families, err := o.registry.Gather()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, family := range families {
		if _, err := expfmt.MetricFamilyToText(&text, family); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

// A sharedController lets a spec call Reconcile beside the controller's workers, but never for the same object at once.
type sharedController struct {
	name       string
	reconciler reconcile.Reconciler
	// calls counts those of the workers.
	calls atomic.Int64
	// again passes on to the workers what a spec's reconcile has left to the next.
	again kube.Trigger

	mu      sync.Mutex
	objects map[string]*reconciled
}

type reconciled struct {
	sync.Mutex
	// due is when the last reconcile has asked for the next, if it has.
	due time.Time
}

func (c *sharedController) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	c.calls.Add(1)
	return c.call(ctx, request.Name, always)
}

func always(time.Time) bool { return true }

func (c *sharedController) call(ctx context.Context, name string, wanted func(due time.Time) bool) (reconcile.Result, error) {
	c.mu.Lock()
	object := cmp.Or(c.objects[name], &reconciled{})
	c.objects[name] = object
	c.mu.Unlock()

	object.Lock()
	defer object.Unlock()
	if !wanted(object.due) {
		return reconcile.Result{}, nil
	}
	result, err := c.reconciler.Reconcile(ctx, kube.Request(name))
	object.due = time.Time{}
	if result.RequeueAfter > 0 {
		object.due = operatorClock.Now().Add(result.RequeueAfter)
	}
	return result, err
}

func (c *sharedController) names() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.objects))
}

// reconcileAgain waits for the caches, and then has every controller reconcile every object that it knows.
func reconcileAgain() {
	GinkgoHelper()
	o := local.Load()
	Expect(o).NotTo(BeNil(), "no operator runs in this process")
	o.awaitCaches()
	o.reconcileIf(always)
}

func (o *inProcess) reconcileIf(wanted func(due time.Time) bool) {
	for _, c := range o.controllers {
		for _, name := range c.names() {
			// Many specs make requests fail. They judge by what is stored.
			result, err := c.call(o.ctx, name, wanted)
			if err != nil {
				GinkgoWriter.Printf("Reconciling %s %s: %v\n", c.name, name, err)
			}
			if result.RequeueAfter > 0 && result.RequeueAfter < time.Second {
				c.again.Pull(name, kube.UnderWay)
			}
		}
	}
}

// wakeUps counts, for each controller, the reconciles that its watches and timers have brought.
func wakeUps() map[string]int64 {
	counts := map[string]int64{}
	for _, c := range local.Load().controllers {
		counts[c.name] = c.calls.Load()
	}
	return counts
}

// awaitCaches returns when they show what the servers have, and the Runtime controller has met every Runtime.
func (o *inProcess) awaitCaches() {
	GinkgoHelper()
	managed := client.MatchingLabels{kimv1.LabelManagedBy: kimv1.Manager}
	inKCP, inProject := client.InNamespace(kimv1.Namespace), client.InNamespace(landscape.ProjectNamespace)
	Eventually(func(g Gomega) {
		same := func(server, cache client.Reader, list client.ObjectList, options ...client.ListOption) map[string]string {
			stored := versionsIn(g, server, list, options)
			g.Expect(maps.Equal(versionsIn(g, cache, list, options), stored)).To(BeTrue(), "the cache of %T lags", list)
			return stored
		}
		same(world.Garden, o.Garden.Cache, &gardener.ShootList{}, inProject)
		same(world.KCP, o.KCP.Cache, &kimv1.GardenerClusterList{}, inKCP)
		same(world.KCP, o.KCP.Cache, &kimv1.RuntimeRolloutList{}, inKCP)
		same(world.KCP, o.KCP.Cache, &kimv1.RolloutCalendarList{}, inKCP)
		same(world.KCP, o.KCP.Cache, &corev1.SecretList{}, inKCP, managed)
		same(world.KCP, o.KCP.Cache, &corev1.ConfigMapList{}, inKCP)
		for name := range same(world.KCP, o.KCP.Cache, &kimv1.RuntimeList{}, inKCP) {
			g.Expect(o.Controllers == nil || slices.Contains(o.controller("runtime").names(), name)).To(BeTrue(), "no pass has met %s", name)
		}
	}).WithPolling(5 * time.Millisecond).Should(Succeed())
}

func (o *inProcess) controller(name string) *sharedController {
	for _, c := range o.controllers {
		if c.name == name {
			return c
		}
	}
	Fail("there is no controller " + name)
	return nil
}

func versionsIn(g Gomega, reader client.Reader, kind client.ObjectList, options []client.ListOption) map[string]string {
	list, versions := kind.DeepCopyObject().(client.ObjectList), map[string]string{}
	g.Expect(reader.List(ctx, list, options...)).To(Succeed())
	g.Expect(meta.EachListItem(list, func(item runtime.Object) error {
		object := item.(client.Object)
		versions[object.GetName()] = object.GetResourceVersion()
		return nil
	})).To(Succeed())
	return versions
}

package e2e_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// brisk spares the specs the production pauses. A spec's own flags come later, and win.
var brisk = append([]string{"--gardener-ratelimiter-qps=500", "--gardener-ratelimiter-burst=500", "--gardener-request-timeout=20s", "--shoot-retry-delay=10ms"}, landscape.Unguarded...)

// An instance is the operator, in this process or as the manager binary.
type instance interface {
	Kill()
	Exited() <-chan struct{}
	Log() string
	Metrics(context.Context) (string, error)
}

// startOperator runs the operator in this process until the spec ends.
func startOperator(args ...string) instance {
	GinkgoHelper()
	return newInProcess(slices.Concat(brisk, args)).start()
}

// startManager runs the binary, for a spec about crashes, signals, leader election, probes or the process's own metrics.
func startManager(args ...string) *landscape.Operator {
	GinkgoHelper()
	return awaitOperator(launchManager(args...))
}

// startWithDefaults is startManager without the specs' usual flags. It ends the lease of a manager that was killed, as time would.
func startWithDefaults(args ...string) *landscape.Operator {
	GinkgoHelper()
	return awaitOperator(launchWithDefaults(args...))
}

func awaitOperator(operator *landscape.Operator) *landscape.Operator {
	GinkgoHelper()
	Eventually(func() bool {
		Expect(operator.Exited()).NotTo(BeClosed())
		return operator.Ready(ctx)
	}).Should(BeTrue())
	return operator
}

// launchManager does not wait for the manager to be ready.
func launchManager(args ...string) *landscape.Operator {
	GinkgoHelper()
	return launchWith(slices.Concat(brisk, args))
}

func launchWithDefaults(args ...string) *landscape.Operator {
	GinkgoHelper()
	Expect(world.KCP.DeleteAllOf(ctx, &coordinationv1.Lease{}, client.InNamespace(kimv1.Namespace))).To(Succeed())
	return launchWith(args)
}

func launchWith(args []string) *landscape.Operator {
	GinkgoHelper()
	operator, err := world.LaunchOperator(args...)
	Expect(err).NotTo(HaveOccurred())
	checkLogAtEnd(operator)
	return operator
}

// checkLogAtEnd also ends the operator.
func checkLogAtEnd(operator instance) {
	DeferCleanup(func() {
		operator.Kill()
		output := operator.Log()
		if CurrentSpecReport().Failed() {
			GinkgoWriter.Printf("The end of the manager's log:\n%s\n", output[max(0, len(output)-6000):])
		}
		for _, forbidden := range []string{"DATA RACE", "panic", "client-key-data", "PRIVATE KEY", "LS0tLS1CRUdJTi"} {
			at := strings.Index(output, forbidden)
			Expect(at).To(Equal(-1), func() string { return "the manager's log has " + output[at:min(len(output), at+5000)] })
		}
	})
}

// configWith returns the flag for a copy of the sample configuration, with pairs of old and new text replaced.
func configWith(replacements ...string) string {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	Expect(os.CopyFS(dir, os.DirFS(world.Path("config")))).To(Succeed())
	path := filepath.Join(dir, "config.yaml")
	text, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	for i := 0; i < len(replacements); i += 2 {
		Expect(string(text)).To(ContainSubstring(replacements[i]))
	}
	Expect(os.WriteFile(path, []byte(strings.NewReplacer(replacements...).Replace(string(text))), 0o600)).To(Succeed())
	return "--converter-config-filepath=" + path
}

func metricsOf(operator instance) func() (string, error) {
	return func() (string, error) { return operator.Metrics(ctx) }
}

// haveJudged matches the metrics once a controller has finished a reconcile.
func haveJudged(controller string) OmegaMatcher {
	return MatchRegexp(`controller_runtime_reconcile_total{controller="%s",result="(success|requeue_after)"} [1-9]`, controller)
}

// Filters for requests.

func isWrite(r landscape.Request) bool {
	return r.Write() && r.Resource != "events" && r.Resource != "leases"
}

func isDryRun(r landscape.Request) bool {
	return r.DryRun
}

func notWatch(r landscape.Request) bool {
	return !r.Watch
}

func to(target landscape.Target) func(landscape.Request) bool {
	return func(r landscape.Request) bool { return r.Target == target }
}

func of(resource string) func(landscape.Request) bool {
	return func(r landscape.Request) bool { return r.Resource == resource }
}

// requests lists what the operator has sent since the traffic was last reset, as "garden POST shoots".
func requests(filters ...func(landscape.Request) bool) []string {
	var lines []string
	for _, r := range world.Traffic.Requests(filters...) {
		r.Name = ""
		lines = append(lines, r.String())
	}
	return lines
}

// inject does the same to every request that matches all filters.
func inject(fault landscape.Fault, filters ...func(landscape.Request) bool) {
	world.Traffic.Inject(func(r landscape.Request) landscape.Fault {
		for _, matches := range filters {
			if !matches(r) {
				return landscape.Fault{}
			}
		}
		return fault
	})
}

// awaitQuiet reconciles again until that makes no write.
func awaitQuiet() {
	GinkgoHelper()
	if local.Load() == nil {
		awaitSilence(200 * time.Millisecond)
		return
	}
	Eventually(writesOfAnotherRound).WithPolling(time.Millisecond).Should(BeEmpty())
}

// expectQuiet waits for the operator's last writes, and then expects no more.
func expectQuiet() {
	GinkgoHelper()
	if local.Load() == nil {
		// The garden's copy and the status that notes it come from other queues, and so a little after the rest.
		awaitSilence(700 * time.Millisecond)
		before := len(requests(isWrite))
		Consistently(func() []string { return requests(isWrite)[before:] }, "300ms").Should(BeEmpty())
		return
	}
	// A controller may hand work to one that has had its turn in this round, so only a second round without a write proves it.
	Eventually(writesOfAnotherRound).WithPolling(time.Millisecond).MustPassRepeatedly(2).Should(BeEmpty())
}

// expectToStay looks after each of several rounds of reconciles, since one controller may hand work to another.
func expectToStay[T any](look func() T, matcher OmegaMatcher) {
	GinkgoHelper()
	for range 3 {
		reconcileAgain()
		Expect(look()).To(matcher)
	}
}

func writesOfAnotherRound() []string {
	GinkgoHelper()
	before := len(requests(isWrite))
	reconcileAgain()
	return requests(isWrite)[before:]
}

// awaitSilence is for the binary, of which only the requests can be seen.
func awaitSilence(moment time.Duration) {
	GinkgoHelper()
	count := func() int { return len(world.Traffic.Requests(isWrite)) }
	Eventually(func(g Gomega) { g.Consistently(count, moment).Should(Equal(count())) }, "10s").Should(Succeed())
}

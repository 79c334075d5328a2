package e2e_test

import (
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

// startOperator runs the manager until the spec ends.
func startOperator(args ...string) *landscape.Operator {
	GinkgoHelper()
	return awaitOperator(launchOperator(args...))
}

// startWithDefaults is startOperator without the specs' usual flags. It ends the lease of a manager that was killed, as time would.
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

// launchOperator does not wait for the manager to be ready.
func launchOperator(args ...string) *landscape.Operator {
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
	return operator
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

func metricsOf(operator *landscape.Operator) func() (string, error) {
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

// awaitQuiet waits until the operator has made no write for a moment.
func awaitQuiet() {
	GinkgoHelper()
	awaitQuietFor(200 * time.Millisecond)
}

func awaitQuietFor(moment time.Duration) {
	GinkgoHelper()
	count := func() int { return len(world.Traffic.Requests(isWrite)) }
	Eventually(func(g Gomega) { g.Consistently(count, moment).Should(Equal(count())) }, "10s").Should(Succeed())
}

// expectQuiet waits for the operator's last writes, and then expects no more. The garden's copy and the
// status that notes it come from other queues, and so a little after the rest.
func expectQuiet() {
	GinkgoHelper()
	awaitQuietFor(700 * time.Millisecond)
	before := len(requests(isWrite))
	Consistently(func() []string { return requests(isWrite)[before:] }, "300ms").Should(BeEmpty())
}

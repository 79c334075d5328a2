package kimctl

import (
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/view"
)

var now = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

// runtimeIn has been in its state for some minutes, because of the step's condition.
func runtimeIn(name string, state kimv1.State, minutes time.Duration, step, reason, message string) *kimv1.Runtime {
	rt := &kimv1.Runtime{}
	Expect(yaml.Unmarshal([]byte(sampleText("aws")), rt)).To(Succeed())
	rt.Name, rt.Labels[kimv1.LabelRuntimeID], rt.Status.State = name, name, state
	rt.Status.ProvisioningCompleted = state == kimv1.StateReady
	for _, condition := range []string{kimv1.ConditionReady, step} {
		rt.Status.Conditions = append(rt.Status.Conditions, metav1.Condition{
			Type: condition, Status: metav1.ConditionFalse, Reason: reason, Message: message, LastTransitionTime: metav1.NewTime(now.Add(-minutes * time.Minute)),
		})
	}
	return rt
}

func printed(report any, printText func(*term.Screen, bool), f term.Format) string {
	var out strings.Builder
	Expect((&app{out: term.NewScreen(&out), format: f}).print(report, printText)).To(Succeed())
	return out.String()
}

func described(rt *kimv1.Runtime, program string, f term.Format) string {
	report := (&app{name: program}).spellDescription(view.DescriptionOf(view.RuntimeFacts{Runtime: rt, Now: now}))
	return printed(report, report.print, f)
}

var _ = Describe("Reports", func() {
	It("describe a failed operation, a feature's step and a blocked deletion", func() {
		failed := runtimeIn("one", kimv1.StateFailed, 42, kimv1.ConditionProvisioned, kimv1.ReasonGardenerErr, "Gardener gave up")
		failed.Status.ShootLastOperation = &gardener.LastOperation{Type: "Create", State: "Failed", Progress: 61, LastUpdateTime: metav1.NewTime(now.Add(-time.Hour))}
		failed.Status.ShootLastErrors = []gardener.LastError{{Description: "no quota\nfor m6i.large", Codes: []gardener.ErrorCode{gardener.ErrorInfraQuotaExceeded}}}
		feature := runtimeIn("two", kimv1.StatePending, 3, "Feature", "Installing", "Waiting for a Deployment")
		deleting := runtimeIn("three", kimv1.StateTerminating, 0, kimv1.ConditionDeprovisioned, kimv1.ReasonGardenerErr, "The deletion is blocked")
		deleting.DeletionTimestamp = new(metav1.NewTime(now.Add(-5 * time.Hour)))
		var all string
		for _, rt := range []*kimv1.Runtime{failed, feature, deleting} {
			all += described(rt, "kubectl kim", "") + "\n"
		}
		expectGolden("describe.txt", all)
	})

	It("put the longest stuck first, and find kubeconfigs near expiry and Shoots without a Runtime", func() {
		runtimes := []kimv1.Runtime{
			*runtimeIn("recent", kimv1.StatePending, 2, kimv1.ConditionProvisioned, kimv1.ReasonShootCreating, "Gardener is creating the cluster"),
			*runtimeIn("stuck", kimv1.StateFailed, 600, kimv1.ConditionProvisioned, kimv1.ReasonSeedNotFound, strings.Repeat("long ", 20)),
		}
		kubeconfigs := map[string]kubeconfig.Stored{}
		for name, left := range map[string]time.Duration{"fresh": 5 * time.Hour, "near": 2 * time.Hour, "expired": -time.Hour, "missing": 0} {
			runtimes = append(runtimes, *runtimeIn(name, kimv1.StateReady, 1, kimv1.ConditionShootInSync, kimv1.ReasonDiffers, ""))
			if left != 0 {
				kubeconfigs["kubeconfig-"+name] = kubeconfig.Stored{Issued: now.Add(left - 24*time.Hour), Expires: now.Add(left)}
			}
		}
		shootOf := func(id string) *gardener.Shoot {
			return &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(now.Add(-72 * time.Hour)), Annotations: map[string]string{kimv1.AnnotationShootRuntimeID: id}}}
		}
		runtimes[0].Status.Shoot = &kimv1.ShootStatus{Health: kimv1.HealthUnknown, CloudProfile: "aws", KubernetesVersion: "1.30.0"}
		for i, note := range map[int]string{0: `{"by":"ada","time":"2026-02-28T12:00:00Z","reason":"INC-1","until":"2026-03-01T10:00:00Z"}`, 1: "typed by hand"} {
			runtimes[i].Annotations = map[string]string{kimv1.AnnotationSuspend: "true", kimv1.AnnotationSuspensionNote: note, kimv1.AnnotationProtection: "true"}
		}
		runtimes[0].Status.Shoot.Seed = "frankfurt"
		waiting := kimv1.RuntimeRollout{ObjectMeta: metav1.ObjectMeta{Name: "image"}}
		waiting.Status.Conditions = []metav1.Condition{{Type: kimv1.ConditionReady, Reason: kimv1.ReasonApproval}}
		halted := kimv1.RuntimeRollout{ObjectMeta: metav1.ObjectMeta{Name: "upgrade"}, Status: kimv1.RuntimeRolloutStatus{Phase: kimv1.PhaseHalted}}
		report := (&app{name: "kimctl"}).spellOverview(view.OverviewOf(view.FleetFacts{
			Runtimes: runtimes, Kubeconfigs: kubeconfigs, Shoots: map[string]*gardener.Shoot{"d-aws": shootOf("recent"), "left": shootOf("gone")},
			Rollouts: []kimv1.RuntimeRollout{halted, waiting, {}}, Now: now,
			Inventory: inventory.Inventory{Seeds: []inventory.Seed{{Name: "frankfurt"}, {Name: "unused"}}, Offers: map[string]map[string][]inventory.Offer{"aws": {}}},
		}))
		expectGolden("status.txt", printed(report, report.print, ""))
	})

	It("spell every action as a command that exists", func() {
		root := (&app{name: "kimctl"}).root("")
		for kind := range commands {
			words := strings.Fields((&app{name: "kimctl"}).commandFor(kind.On("one")))[1:]
			command, rest, err := root.Find(words)
			Expect(command, err).NotTo(BeIdenticalTo(root), "%v", words)
			Expect(command.ParseFlags(rest)).To(Succeed(), "%v", words)
			Expect(command.ValidateArgs(command.Flags().Args())).To(Succeed(), "%v", words)
		}
	})

	It("show only the lines of a text that change", func() {
		var out strings.Builder
		printValues(term.NewScreen(&out), "a\nb\nc\na\n", "a\nx\nc\na\nb\n")
		Expect(out.String()).To(Equal("  - b\n  + x\n  + b\n"))
	})

	DescribeTable("let no text steer the terminal, and lose none of it", func(f term.Format) {
		const text = "a\x1b]0;title\a\u009b2J\u202e\r%s 日本語"
		output := described(runtimeIn("one", kimv1.StateFailed, 1, kimv1.ConditionProvisioned, "Odd", text), "kimctl", f)
		Expect(output).NotTo(MatchRegexp(`[\x00-\x09\x0b-\x1f\x7f-\x{9f}\x{202e}]`))
		Expect(output).To(ContainSubstring("%s 日本語"))
		if f != term.Wide {
			var parsed struct{ Message string }
			Expect(yaml.Unmarshal([]byte(output), &parsed)).To(Succeed())
			Expect(parsed.Message).To(Equal(text))
		}
	}, Entry(nil, term.Wide), Entry(nil, term.JSON), Entry(nil, term.YAML))

})

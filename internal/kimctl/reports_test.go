package kimctl

import (
	"encoding/json"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/shoot"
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

func printed(r report, f format) string {
	var out strings.Builder
	Expect((&app{out: newScreen(&out), format: f}).print(r)).To(Succeed())
	return out.String()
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
			all += printed(describe(facts{runtime: rt, now: now}, "kubectl kim"), "") + "\n"
		}
		expectGolden("describe.txt", all)
	})

	It("put the longest stuck first, and find kubeconfigs near expiry and Shoots without a Runtime", func() {
		runtimes := []kimv1.Runtime{
			*runtimeIn("recent", kimv1.StatePending, 2, kimv1.ConditionProvisioned, kimv1.ReasonShootCreating, "Gardener is creating the cluster"),
			*runtimeIn("stuck", kimv1.StateFailed, 600, kimv1.ConditionProvisioned, kimv1.ReasonSeedNotFound, strings.Repeat("long ", 20)),
		}
		var secrets []corev1.Secret
		for name, left := range map[string]time.Duration{"fresh": 5 * time.Hour, "near": 2 * time.Hour, "expired": -time.Hour, "missing": 0} {
			runtimes = append(runtimes, *runtimeIn(name, kimv1.StateReady, 1, kimv1.ConditionShootInSync, kimv1.ReasonDiffers, ""))
			summary, err := json.Marshal(kubeconfig.Stored{Issued: now.Add(left - 24*time.Hour), Expires: now.Add(left)})
			Expect(err).NotTo(HaveOccurred())
			if left != 0 {
				secrets = append(secrets, corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "kubeconfig-" + name}, StringData: map[string]string{"config": string(summary)}})
			}
		}
		shootOf := func(id string) *gardener.Shoot {
			return &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(now.Add(-72 * time.Hour)), Annotations: map[string]string{kimv1.AnnotationShootRuntimeID: id}}}
		}
		o := summarise(runtimes, now)
		runtimes[0].Status.Shoot = &kimv1.ShootStatus{Health: kimv1.HealthUnknown, CloudProfile: "aws", KubernetesVersion: "1.30.0"}
		halted := kimv1.RuntimeRollout{ObjectMeta: metav1.ObjectMeta{Name: "upgrade"}, Status: kimv1.RuntimeRolloutStatus{Phase: kimv1.PhaseHalted}}
		o.findConcerns(runtimes, []kimv1.RuntimeRollout{halted, {}}, inventory.Inventory{Offers: map[string]map[string][]inventory.Offer{"aws": {}}}, "kimctl")
		o.findExpiring(runtimes, secrets)
		o.findOrphans(runtimes, map[string]*gardener.Shoot{"d-aws": shootOf("recent"), "left": shootOf("gone")})
		expectGolden("status.txt", printed(o, ""))
	})

	DescribeTable("let no text steer the terminal, and lose none of it", func(f format) {
		const text = "a\x1b]0;title\a\u009b2J\u202e\r%s 日本語"
		output := printed(describe(facts{runtime: runtimeIn("one", kimv1.StateFailed, 1, kimv1.ConditionProvisioned, "Odd", text), now: now}, "kimctl"), f)
		Expect(output).NotTo(MatchRegexp(`[\x00-\x09\x0b-\x1f\x7f-\x{9f}\x{202e}]`))
		Expect(output).To(ContainSubstring("%s 日本語"))
		if f != formatWide {
			var parsed struct{ Message string }
			Expect(yaml.Unmarshal([]byte(output), &parsed)).To(Succeed())
			Expect(parsed.Message).To(Equal(text))
		}
	}, Entry(nil, formatWide), Entry(nil, formatJSON), Entry(nil, formatYAML))

	It("keep text as text in a spreadsheet", func() {
		for _, text := range []string{"=1+1", "+1", "-1", "@SUM(A1)", " =1", "007", "1e23456", "1.10", "12-3", "2026-01-02", "mar1", "1-Mar", "March-1", "1.2.25", "TRUE", "'quoted"} {
			Expect(asText(text)).To(Equal("'" + text))
		}
		for _, text := range []string{"", "1.34.3", "c-1e23456", "eu-central-1", "12345678-1234-1234-1234-123456789012"} {
			Expect(asText(text)).To(Equal(text))
		}
		Expect(asText("\t=1\r")).To(Equal(`\t=1\r`))
	})

	It("keep columns straight in colour", func() {
		var out strings.Builder
		(&screen{w: &out, colour: true}).table("STATE NAME", [][]any{{red.of("Bad"), "one"}})
		Expect(out.String()).To(Equal("STATE   NAME\n\x1b[31mBad\x1b[0m     one\n"))
	})

	DescribeTable("mark the changes that roll nodes", func(path, from, to string, rolls bool) {
		Expect(rollsNodes(shoot.Change{Path: path, From: from, To: to})).To(Equal(rolls))
	},
		Entry(nil, "spec.kubernetes.version", `"1.34.3"`, `"1.34.5"`, false),
		Entry(nil, "spec.kubernetes.version", `"1.34.3"`, `"1.35.2"`, true),
		Entry(nil, "spec.kubernetes.kubelet.featureGates", ``, `{"A":true}`, false),
		Entry(nil, "spec.provider.workers[a].maximum", `3`, `4`, false),
		Entry(nil, "spec.provider.workers[a].machine.type", `"s"`, `"l"`, true),
		Entry(nil, "spec.provider.workers[a].machineControllerManager.maxEvictRetries", `2`, `3`, false),
		Entry(nil, "spec.provider.workers[a].providerConfig.instanceMetadataOptions", ``, `{}`, true),
		Entry(nil, "spec.provider.workers[a].kubernetes", ``, `{"kubelet":{"maxPods":9}}`, false),
		Entry(nil, "spec.provider.workers[a].kubernetes", ``, `{"kubelet":{"kubeReserved":{"cpu":"1"}}}`, true),
		Entry(nil, "spec.provider.workers[a]", ``, `{"name":"a"}`, false),
		Entry(nil, "spec.provider.workers[a]", `{"name":"a"}`, ``, false),
	)
})

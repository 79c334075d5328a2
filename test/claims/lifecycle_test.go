package claims_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// noRateLimit lets the record of a finished run go at once.
const noRateLimit = "--claim-period=1ns"

var _ = Describe("A run", func() {
	var t tenant
	BeforeEach(func() { t = newTenant() })

	It("gets a claim for each key, and each kubeconfig once its cluster runs", func() {
		controller := start()
		run := t.run("run", keys{"one": small, "two": "spec: {clusterPoolName: large, lifetime: 2h}"})
		made := awaitClaims(2)
		Expect(made[0].GetName()).To(MatchRegexp(`^run-one-[0-9a-f]{16}$`))
		Expect(made[0].Object["spec"]).To(Equal(fields{"clusterPoolName": "small", "lifetime": "1h0m0s"}))
		Expect(made[1].Object["spec"]).To(Equal(fields{"clusterPoolName": "large", "lifetime": "2h0m0s"}))
		Eventually(conditionOf(run)).Should(say("Unknown", "Waiting", "two: waiting for a cluster of pool large"))

		fulfil(made[0])
		assign(made[1], time.Now(), "False")
		Eventually(conditionOf(run)).Should(say("Unknown", "Waiting", "two: waiting for the cluster to run; one: the kubeconfig is in Secret run-one"))
		Expect(t.secrets()).To(Equal(keys{"run-one": "kubeconfig of " + made[0].GetName()}))
		Eventually(controller.Metric(`cluster_claims{pool="small",state="usable"}`)).Should(BeEquivalentTo(1))
		Eventually(controller.Metric(`cluster_claims{pool="large",state="waiting"}`)).Should(BeEquivalentTo(1))

		setRunning(made[1], time.Now(), "True")
		Eventually(conditionOf(run)).Should(say("True", "Ready", "Secret run-two"))
		Expect(t.secrets()).To(HaveKeyWithValue("run-two", "kubeconfig of "+made[1].GetName()))
		secret := list("v1", "Secret", string(t))[0]
		Expect(secret.Object["data"]).To(HaveLen(1))
		Expect(secret.GetOwnerReferences()).To(ConsistOf(HaveField("UID", run.GetUID())))
		Expect(made[0].GetOwnerReferences()).To(ConsistOf(HaveField("UID", records()[0].GetUID())))
		Eventually(t.events).Should(ContainElement(HavePrefix("Normal Ready")))

		By("writing nothing once all is said")
		Consistently(func() string {
			conditions(run)
			return run.GetResourceVersion()
		}).Should(Equal(run.GetResourceVersion()))
		controller.Stop()
		Expect(controller.Log()).NotTo(ContainSubstring("kubeconfig of"))
	})

	It("waits for clusterMetadata, and gets a deleted Secret back", func() {
		controller := start()
		run := t.run("run", keys{"a": small})
		claim := awaitClaims(1)[0]
		controller.Stop()
		cluster := fulfil(claim)
		patch(cluster, `{"spec":{"clusterMetadata":null}}`)
		start()
		Eventually(conditionOf(run)).Should(say("Unknown", "Waiting", "waiting for the cluster's kubeconfig"))
		patch(cluster, `{"spec":{"clusterMetadata":{"adminKubeconfigSecretRef":{"name":"admin"},"clusterID":"id","infraID":"id"}}}`)
		Eventually(t.secrets).Should(HaveKey("run-a"))
		Expect(host.Delete(ctx, list("v1", "Secret", string(t))[0])).To(Succeed())
		Eventually(t.secrets).Should(HaveKey("run-a"))
	})

	It("gets nothing while it is pending, finished or not annotated", func() {
		setConditions(t.run("finished", keys{"a": small}), `{"type":"Succeeded","status":"True"}`)
		pending := t.runOf("pending", "finished", fields{"status": "PipelineRunPending"})
		plain := create(tektonAPI, "PipelineRun", string(t), "plain", fields{"spec": fields{"timeouts": fields{"pipeline": "soon"}}})
		start()
		Consistently(claims).Should(BeEmpty())
		Expect(conditions(plain)).To(BeEmpty())

		patch(pending, `{"spec":{"status":null,"timeouts":{"pipeline":"3h"}}}`)
		Expect(awaitClaims(1)[0].Object["spec"]).To(HaveKeyWithValue("lifetime", "3h0m0s"))

		By("noticing the Pipeline's annotation, which leaves the generation alone")
		setConditions(plain, running)
		patch(plain, `{"metadata":{"annotations":{%q:"finished"}}}`, annotation)
		Expect(plain.GetGeneration()).To(BeEquivalentTo(1))
		awaitClaims(2)
	})

	for _, down := range []bool{false, true} {
		DescribeTable(fmt.Sprintf("loses its claim and Secret (controller down: %t) when", down), func(end func(run, claim object), reason string) {
			controller := start(noRateLimit)
			run, claim := t.served()
			if down {
				controller.Kill()
			}
			end(run, claim)
			if down {
				start(noRateLimit)
			}
			Eventually(claims).Should(BeEmpty())
			Eventually(t.secrets).Should(BeEmpty())
			if reason != "" {
				Eventually(conditionOf(run)).Should(HaveKeyWithValue("reason", reason))
			}
			if reason == "Expired" {
				Consistently(claims).Should(BeEmpty())
			} else {
				Eventually(records).Should(BeEmpty())
			}
		},
			Entry("it succeeds", func(run, _ object) {
				succeed := `[{"op":"replace","path":"/status/conditions/0","value":{"type":"Succeeded","status":"True"}}]`
				Expect(host.Status().Patch(ctx, run, client.RawPatch(types.JSONPatchType, []byte(succeed)))).To(Succeed())
			}, "Released"),
			Entry("it fails", func(run, _ object) { setConditions(run, `{"type":"Succeeded","status":"False","reason":"Running"}`) }, ""),
			Entry("it is deleted", func(run, _ object) { Expect(host.Delete(ctx, run)).To(Succeed()) }, ""),
			Entry("it is deleted and held by a finalizer", func(run, _ object) {
				patch(run, `{"metadata":{"finalizers":["example.com/hold"]}}`)
				Expect(host.Delete(ctx, run)).To(Succeed())
			}, "Released"),
			Entry("Hive ends the claim", func(_, claim object) { Expect(host.Delete(ctx, claim)).To(Succeed()) }, "Expired"),
			Entry("the lifetime is over and Hive does nothing", func(_, claim object) { setRunning(claim, time.Now().Add(-2*time.Hour), "True") }, "Expired"),
		)
	}

	It("loses them at the end of the lifetime without any event", func() {
		start()
		run := t.run("run", keys{"a": small + "  lifetime: 2s"})
		fulfil(awaitClaims(1)[0])
		expectProblem(run, "Expired", "lifetime of 2s")
		Expect(claims()).To(BeEmpty())
		Expect(t.secrets()).To(BeEmpty())
	})

	It("keeps a delivered claim after the waiting time, whatever happens to the Secrets", func() {
		controller := start()
		run, claim := t.served()
		controller.Stop()
		Expect(host.Update(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: string(t), Name: "run-a"}})).To(Succeed())
		controller = start("--max-wait=1ns")
		expectProblem(run, "NameTaken", "Secret run-a")

		By("losing Hive's own Secret for a while")
		cluster := claim.Object["spec"].(fields)["namespace"].(string)
		Expect(host.Delete(ctx, list("v1", "Secret", cluster)[0])).To(Succeed())
		Expect(host.Delete(ctx, list("v1", "Secret", string(t))[0])).To(Succeed())
		setConditions(run, running)
		Eventually(conditionOf(run)).Should(say("Unknown", "Waiting", "waiting for the cluster's kubeconfig"))
		create("v1", "Secret", cluster, "admin", fields{"stringData": keys{"kubeconfig": "renewed"}})
		setConditions(run, running)
		Eventually(t.secrets).Should(Equal(keys{"run-a": "renewed"}))
		Expect(claims()).To(ConsistOf(HaveField("GetUID()", claim.GetUID())))

		By("starting the waiting time again when Hive takes the cluster back")
		patch(claim, `{"spec":{"namespace":null}}`)
		expectProblem(run, "TimedOut", "no cluster of pool small")
		Expect(records()[0].Object["data"]).To(HaveKeyWithValue("claims", ContainSubstring(`"takenBack":`)))
		controller.Stop()
	})

	It("keeps its Secret while Hive's is missing, but not if the claim has got another cluster meanwhile", func() {
		controller := start()
		run, claim := t.served()
		delivered := t.secrets()
		Expect(host.Get(ctx, client.ObjectKeyFromObject(claim), claim)).To(Succeed())
		Expect(host.Delete(ctx, list("v1", "Secret", claim.Object["spec"].(fields)["namespace"].(string))[0])).To(Succeed())
		setConditions(run, running)
		Eventually(conditionOf(run)).Should(say("True", "Ready", "Secret run-a"))
		Expect(t.secrets()).To(Equal(delivered))

		controller.Stop()
		Expect(host.Delete(ctx, list("v1", "Secret", fulfil(claim).GetNamespace())[0])).To(Succeed())
		start()
		Eventually(conditionOf(run)).Should(say("Unknown", "Waiting", "waiting for the cluster's kubeconfig"))
		Expect(t.secrets()).To(BeEmpty())
	})

	It("loses its Secret as soon as Hive begins to destroy the cluster", func() {
		start()
		run, claim := t.served()
		patch(claim, `{"metadata":{"finalizers":["hive.openshift.io/claim"]}}`)
		Expect(host.Delete(ctx, claim)).To(Succeed())
		expectProblem(run, "Expired", "a: the claim")
		Expect(t.secrets()).To(BeEmpty())
	})

	It("keeps its cluster for the finally tasks when it is cancelled, and while the cluster restarts", func() {
		start()
		run, claim := t.served()
		patch(run, `{"spec":{"status":"CancelledRunFinally"}}`)
		setRunning(claim, time.Now(), "False")
		setConditions(run, `{"type":"Succeeded","status":"Unknown","reason":"Cancelled"}`)
		Eventually(conditionOf(run)).Should(say("True", "Ready", "run-a"))
		Expect(t.secrets()).To(HaveKey("run-a"))
		Expect(claims()).To(HaveLen(1))
	})

	It("gets the condition back when Tekton drops it, and keeps all that Tekton wrote", func() {
		start()
		run, _ := t.served()
		Expect(host.Status().Patch(ctx, run, merge(`{"status":{"startTime":"2030-01-01T00:00:00Z"}}`))).To(Succeed())
		tektons := fields{"type": "Succeeded", "status": "Unknown", "reason": "Running", "lastTransitionTime": "2030-01-01T00:00:00Z"}
		for _, message := range []string{"1 task", "2 tasks", "3 tasks", "4 tasks", "5 tasks", "6 tasks"} {
			setConditions(run, `{"type":"Succeeded","status":"Unknown","reason":"Running","lastTransitionTime":"2030-01-01T00:00:00Z","message":%q}`, message)
			tektons["message"] = message
		}
		Eventually(conditionOf(run)).Should(And(say("True", "Ready", "run-a"), HaveKeyWithValue("severity", "Info")))
		Expect(conditions(run)).To(ContainElement(tektons))
		Expect(run.Object["status"]).To(HaveKey("startTime"))
	})

	It("inherits nothing from an earlier run of its name", func() {
		controller := start()
		run, old := t.served()
		controller.Kill()
		Expect(host.Delete(ctx, run)).To(Succeed())
		run = t.runOf("run", "run", fields{})
		start()
		Eventually(conditionOf(run)).Should(HaveKeyWithValue("reason", "Waiting"))
		Expect(claims()).To(ConsistOf(Not(HaveField("GetName()", old.GetName()))))
		Expect(t.secrets()).To(BeEmpty())
	})

	It("is served by the standby when the leader stops", func() {
		leader := start("--leader-elect")
		run := t.run("run", keys{"a": small})
		claim := awaitClaims(1)[0]
		standby := start("--leader-elect")
		Eventually(standby.Metric(`leader_election_master_status{name="cluster-claims.kyma-project.io"}`)).Should(BeZero())
		leader.Stop()
		fulfil(claim)
		Eventually(conditionOf(run)).Should(HaveKeyWithValue("reason", "Ready"))
		Expect(claims()).To(ConsistOf(HaveField("GetUID()", claim.GetUID())))
	})
})

var _ = It("The controller stops when it is asked to, even if it may not fill its cache", func() {
	controller := launch("--pool-namespace=mistyped")
	controller.AwaitMissingRight()
	controller.Stop()
})

var _ = DescribeTable("The controller refuses to start", func(arg, cause string) {
	controller := launch(arg)
	Expect(controller.ExitCode()).To(Equal(1))
	Expect(controller.Log()).To(ContainSubstring(cause))
},
	Entry(nil, "--pool-namespace=", "--pool-namespace is required"),
	Entry(nil, "--pool-namespace=Pools", "not the name of a namespace"),
	Entry(nil, "--max-claims-per-run=0", "--max-claims-per-run must be at least 1"),
	Entry(nil, "--max-claims-per-namespace=2", "must be at least --max-claims-per-run, which is 5"),
	Entry(nil, "--max-claims-per-period=2", "--max-claims-per-period must be at least --max-claims-per-run"),
	Entry(nil, "--max-pool-percent=101", "must be from 0 to 100"),
	Entry(nil, "--max-wait=0s", "must be positive"),
)

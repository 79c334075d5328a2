package claims_test

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var _ = Describe("A tenant", func() {
	var t tenant
	BeforeEach(func() { t = newTenant() })

	DescribeTable("is refused, and nothing is created", func(key, claim, reason, cause string) {
		controller := start()
		run := t.run("run", keys{"fine": small, key: claim})
		expectProblem(run, reason, cause)
		Expect(claims()).To(BeEmpty())
		Expect(records()).To(BeEmpty())
		Expect(controller.Metric(`cluster_claims_problems_total{reason="` + reason + `"}`)()).To(BeEquivalentTo(1))
	},
		Entry("for subjects", "a", small+"  subjects: [{kind: Group, name: tenants}]", "InvalidClaim", "key a: forbidden field spec.subjects"),
		Entry("for a cluster's namespace", "a", small+"  namespace: theirs", "InvalidClaim", "key a: forbidden field spec.namespace"),
		Entry("for an unknown pool", "a", "spec: {clusterPoolName: huge}", "UnknownPool", "a: there is no ClusterPool huge"),
		Entry("for a key with capitals", "Main", small, "InvalidClaim", `"run-Main" cannot name a Secret`),
		Entry("for a key that is too long", strings.Repeat("k", 250), small, "InvalidClaim", "254 characters, and the limit is 253"),
		Entry("for more text than an Event holds", "a", "spec: {clusterPoolName: "+strings.Repeat("ü%s", 2000)+"}", "InvalidClaim", `is "ü%sü%s`),
	)

	It("is served once what was missing or wrong is put right", func() {
		start()
		run := t.runOf("run", "not/a name", fields{})
		expectProblem(run, "ConfigMapNotFound", `is "not/a name"`)
		patch(run, `{"metadata":{"annotations":{%q:"late"}}}`, annotation)
		expectProblem(run, "ConfigMapNotFound", "no ConfigMap late")
		create("v1", "ConfigMap", string(t), "late", fields{})
		expectProblem(run, "InvalidClaim", "holds no claim")
		t.setClaims("late", keys{"a": "spec: {clusterPoolName: late}"})
		expectProblem(run, "UnknownPool", "no ClusterPool late")
		createPool("late", nil)
		awaitClaims(1)
	})

	It("gets a claim of its own under any name", func() {
		start()
		other, long := newTenant(), strings.Repeat("n", 45)+"."+strings.Repeat("n", 100)
		t.run(long, keys{"a": small})
		other.run(long, keys{"a": small})
		kubeconfigs := map[string]string{}
		for _, claim := range awaitClaims(2) {
			Expect(claim.GetName()).To(HaveLen(63))
			fulfil(claim)
			kubeconfigs[claim.GetLabels()["provision.konflux.dev/run-namespace"]] = "kubeconfig of " + claim.GetName()
		}
		Eventually(t.secrets).Should(Equal(keys{long + "-a": kubeconfigs[string(t)]}))
		Eventually(other.secrets).Should(Equal(keys{long + "-a": kubeconfigs[string(other)]}))
	})

	It("cannot give two runs one Secret", func() {
		start()
		first := t.run("a-b", keys{"c": small})
		claim := awaitClaims(1)[0]
		second := t.run("a", keys{"b-c": small})
		expectProblem(second, "NameTaken", "Secret a-b-c")
		fulfil(claim)
		Eventually(t.secrets).Should(Equal(keys{"a-b-c": "kubeconfig of " + claim.GetName()}))
		Expect(claims()).To(HaveLen(1))

		Expect(host.Delete(ctx, first)).To(Succeed())
		Eventually(conditionOf(second)).Should(HaveKeyWithValue("reason", "Waiting"))
		Expect(t.secrets()).To(BeEmpty())
	})

	It("keeps a Secret of its own that has the name, whether it came before the claim or after", func() {
		start(noRateLimit)
		create("v1", "Secret", string(t), "early-a", fields{"stringData": keys{"kubeconfig": "mine"}})
		expectProblem(t.run("early", keys{"a": small}), "NameTaken", "Secret early-a")
		Expect(claims()).To(BeEmpty())

		run := t.run("late", keys{"a": small})
		claim := awaitClaims(1)[0]
		create("v1", "Secret", string(t), "late-a", fields{"stringData": keys{"kubeconfig": "mine"}})
		fulfil(claim)
		expectProblem(run, "NameTaken", "Secret late-a")
		Expect(host.Delete(ctx, run)).To(Succeed())
		Eventually(records).Should(BeEmpty())
		Expect(t.secrets()).To(Equal(keys{"early-a": "mine", "late-a": "mine"}))
	})

	It("neither uses nor deletes a claim of that name that somebody else made", func() {
		controller := start()
		run, claim := t.served()
		controller.Kill()
		Expect(host.Delete(ctx, claim)).To(Succeed())
		foreign := create(hiveAPI, "ClusterClaim", pools, claim.GetName(), fields{"spec": fields{"clusterPoolName": "small"}})
		fulfil(foreign)
		start()
		expectProblem(run, "NameTaken", "ClusterClaim "+claim.GetName())
		Expect(t.secrets()).To(BeEmpty())
		Expect(claims()).To(ConsistOf(HaveField("GetUID()", foreign.GetUID())))
	})

	DescribeTable("gets no kubeconfig of a cluster whose clusterPoolRef has another", func(field string) {
		start()
		run := t.run("run", keys{"a": small})
		claim := awaitClaims(1)[0]
		patch(assign(claim, time.Now(), "False"), `{"spec":{"clusterPoolRef":{%q:"other"}}}`, field)
		expectProblem(run, "ClusterMismatch", "clusterPoolRef")
		setRunning(claim, time.Now(), "True")
		Consistently(t.secrets).Should(BeEmpty())
	}, Entry(nil, "namespace"), Entry(nil, "poolName"), Entry(nil, "claimName"))

	It("loses the kubeconfig when Hive takes the cluster back, and gets that of the next", func() {
		start()
		_, claim := t.served()
		patch(claim, `{"spec":{"namespace":null}}`)
		Eventually(t.secrets).Should(BeEmpty())
		fulfil(claim)
		Eventually(t.secrets).Should(HaveKey("run-a"))
	})

	It("gets no more by editing the ConfigMap or the run, not even after a restart", func() {
		controller := start()
		run, claim := t.served()
		t.setClaims("run", keys{"a": small + "  lifetime: 5h", "b": small})
		Consistently(claims).Should(ConsistOf(HaveField("GetUID()", claim.GetUID())))
		Expect(host.Delete(ctx, claim)).To(Succeed())
		expectProblem(run, "Expired", "lifetime of 1h0m0s")

		controller.Kill()
		create("v1", "ConfigMap", string(t), "other", fields{"data": keys{"c": small}})
		patch(run, `{"metadata":{"annotations":{%q:"other"}}}`, annotation)
		setConditions(run, running)
		start()
		Eventually(conditionOf(run)).Should(HaveKeyWithValue("reason", "Expired"))
		Expect(claims()).To(BeEmpty())
	})

	It("cannot keep a cluster by removing the annotation", func() {
		start()
		run, _ := t.served()
		patch(run, `{"metadata":{"annotations":null}}`)
		setConditions(run, `{"type":"Succeeded","status":"True"}`)
		Eventually(claims).Should(BeEmpty())
		Eventually(t.secrets).Should(BeEmpty())
	})

	forbidSecrets := func() *corev1.ResourceQuota {
		quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: string(t), Name: "none"}}
		quota.Spec.Hard = corev1.ResourceList{corev1.ResourceSecrets: {}}
		Expect(host.Create(ctx, quota)).To(Succeed())
		quota.Status = corev1.ResourceQuotaStatus{Hard: quota.Spec.Hard, Used: quota.Spec.Hard}
		Expect(host.Status().Update(ctx, quota)).To(Succeed())
		return quota
	}

	It("is told when its namespace rejects the Secret, and is served when that ends", func() {
		start()
		quota := forbidSecrets()
		run := t.run("run", keys{"a": small})
		fulfil(awaitClaims(1)[0])
		expectProblem(run, "Retrying", "exceeded quota")
		Expect(host.Delete(ctx, quota)).To(Succeed())
		Eventually(conditionOf(run)).Should(HaveKeyWithValue("reason", "Ready"))
	})

	Context("cannot starve the pools", func() {
		It("with one run", func() {
			start("--max-claims-per-run=2")
			expectProblem(t.run("run", keys{"a": small, "b": small, "c": small}), "LimitExceeded", "holds 3 claims, and the limit for one run is 2")
			Expect(claims()).To(BeEmpty())
		})

		It("with many runs at once", func() {
			byReason := func() map[any][]object {
				found := map[any][]object{}
				for _, run := range list(tektonAPI, "PipelineRun", string(t)) {
					reason := conditionOf(run)()["reason"]
					found[reason] = append(found[reason], run)
				}
				return found
			}
			for i := range 8 {
				t.run(fmt.Sprint("run", i), keys{"a": small, "b": small})
			}
			start("--max-claims-per-run=2", "--max-claims-per-namespace=5", "--max-claims-per-period=100")
			Eventually(byReason).Should(And(HaveKeyWithValue("Waiting", HaveLen(2)), HaveKeyWithValue("LimitExceeded", HaveLen(6))))
			Expect(claims()).To(HaveLen(4))

			By("leaving other tenants their share")
			newTenant().run("run", keys{"a": small, "b": small})
			awaitClaims(6)

			By("serving the next run when one ends")
			Expect(host.Delete(ctx, byReason()["Waiting"][0])).To(Succeed())
			Eventually(byReason).Should(And(HaveKeyWithValue("Waiting", HaveLen(2)), HaveKeyWithValue("LimitExceeded", HaveLen(5))))
			Expect(claims()).To(HaveLen(6))
		})

		It("with a long lifetime", func() {
			start("--max-lifetime=90m")
			run := t.run("run", keys{"a": small + "  lifetime: 1000h"})
			Expect(awaitClaims(1)[0].Object["spec"]).To(HaveKeyWithValue("lifetime", "1h30m0s"))
			Eventually(conditionOf(run)).Should(say("Unknown", "Waiting", "cut to the limit of 1h30m0s"))
		})

		DescribeTable("by refusing the Secret", func(refuse func(), reason, cause string) {
			controller := start()
			run := t.run("run", keys{"a": small})
			claim := awaitClaims(1)[0]
			refuse()
			fulfil(claim)
			expectProblem(run, reason, cause)
			controller.Stop()

			start("--max-wait=1ns")
			expectProblem(run, "TimedOut", cause)
			Expect(claims()).To(BeEmpty())
		},
			Entry("with a quota", func() { forbidSecrets() }, "Retrying", "exceeded quota"),
			Entry("with a Secret of that name", func() { create("v1", "Secret", string(t), "run-a", fields{}) }, "NameTaken", "the name of Secret run-a is taken"),
		)

		It("by waiting for ever", func() {
			controller := start()
			run := t.run("run", keys{"asleep": small, "served": small, "unassigned": small})
			made := awaitClaims(3)
			assign(made[0], time.Now(), "False")
			fulfil(made[1])
			setConditions(made[2], noClusters)
			controller.Stop()

			start("--max-wait=2s")
			expectProblem(run, "TimedOut", "unassigned: no cluster of pool small could be delivered within the limit of 2s (Hive says NoClusters: No clusters in pool are ready to be claimed)")
			Eventually(claims).Should(ConsistOf(HaveField("GetUID()", made[1].GetUID())))
			Consistently(claims).Should(HaveLen(1))
			Expect(t.secrets()).To(HaveKey("run-served"))
		})
	})
})

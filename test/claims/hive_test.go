package claims_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const noClusters = `{"type":"Pending","status":"True","reason":"NoClusters","message":"No clusters in pool are ready to be claimed"}`

var _ = It("A run that waits is told Hive's reason, and when its pool is deleted", func() {
	pool := createPool("passing", nil)
	start()
	run := newTenant().run("run", keys{"a": "spec: {clusterPoolName: passing}"})
	claim := awaitClaims(1)[0]
	setConditions(claim, noClusters)
	waiting := say("Unknown", "Waiting", "a: waiting for a cluster of pool passing (Hive says NoClusters: No clusters in pool are ready to be claimed)")
	Eventually(conditionOf(run)).Should(waiting)

	patch(pool, `{"metadata":{"finalizers":["hive.openshift.io/clusters"]}}`)
	Expect(host.Delete(ctx, pool)).To(Succeed())
	expectProblem(run, "UnknownPool", "a: ClusterPool passing was deleted while the claim waited")
	patch(pool, `{"metadata":{"finalizers":null}}`)
	pool = createPool("passing", nil)
	Eventually(conditionOf(run)).Should(waiting)
	Expect(host.Delete(ctx, pool)).To(Succeed())
	Eventually(conditionOf(run)).Should(HaveKeyWithValue("reason", "UnknownPool"))

	By("needing no pool once it has a cluster")
	assign(claim, time.Now(), "False")
	setConditions(claim, `{"type":"Pending","status":"False","reason":"ClusterClaimed"},{"type":"ClusterRunning","status":"False","reason":"Resuming"}`)
	Eventually(conditionOf(run)).Should(say("Unknown", "Waiting", "a: waiting for the cluster to run (Hive says Resuming)"))
})

var _ = Describe("A cluster that Hive deletes", func() {
	var (
		t                   tenant
		run, claim, cluster object
	)
	BeforeEach(func() {
		start()
		t = newTenant()
		run = t.run("run", keys{"a": small})
		claim = awaitClaims(1)[0]
		cluster = fulfil(claim)
		Eventually(conditionOf(run)).Should(HaveKeyWithValue("reason", "Ready"))
	})

	DescribeTable("ends the claim and takes the Secret", func(reason string) {
		setConditions(claim, `{"type":"Pending","status":"False"},{"type":"ClusterRunning","status":"False","reason":%q}`, reason)
		expectProblem(run, "ClusterDeleted", "a: Hive has deleted the cluster")
		Expect(t.secrets()).To(BeEmpty())
		Consistently(claims).Should(BeEmpty())
	}, Entry(nil, "ClusterDeleting"), Entry(nil, "ClusterDeleted"))

	DescribeTable("takes the Secret before the claim says so", func(finalizers string) {
		patch(cluster, `{"metadata":{"finalizers":%s}}`, finalizers)
		Expect(host.Delete(ctx, cluster)).To(Succeed())
		expectProblem(run, "ClusterDeleted", "a: Hive has deleted the cluster")
		Expect(t.secrets()).To(BeEmpty())
	}, Entry("while it is deprovisioned", `["hive.openshift.io/deprovision"]`), Entry("when it is gone", "null"))
})

var _ = Describe("A lifetime", func() {
	var t tenant
	BeforeEach(func() { t = newTenant() })

	It("defaults to the pool's, and is cut to the pool's maximum", func() {
		createPool("bounded", fields{"default": "2h", "maximum": "3h"})
		start()
		run := t.run("run", keys{"a": "spec: {clusterPoolName: bounded}", "b": "spec: {clusterPoolName: bounded, lifetime: 5h}"})
		made := awaitClaims(2)
		Expect(made[0].Object["spec"]).To(HaveKeyWithValue("lifetime", "2h0m0s"))
		Expect(made[1].Object["spec"]).To(HaveKeyWithValue("lifetime", "3h0m0s"))
		Eventually(conditionOf(run)).Should(And(say("Unknown", "Waiting", "cut to the limit of 3h0m0s"), HaveKeyWithValue("severity", "Info")))
	})

	It("is a warning if it is shorter than the run's timeout, and the run is served", func() {
		const warning = "a: the lifetime of 30m0s is shorter than the run's timeout of 1h0m0s"
		controller := start()
		run := t.run("run", keys{"a": small + "  lifetime: 30m"})
		Eventually(conditionOf(run)).Should(say("Unknown", "Waiting", warning))
		fulfil(awaitClaims(1)[0])
		Eventually(conditionOf(run)).Should(And(say("True", "Ready", warning), HaveKeyWithValue("severity", "Warning")))
		Eventually(t.events).Should(ContainElements("Warning LifetimeTooShort: "+warning, HavePrefix("Normal Ready")))
		Expect(controller.Metric(`cluster_claims_problems_total{reason="LifetimeTooShort"}`)()).To(BeEquivalentTo(1))
	})

	It("is the one that Hive reports, once that is shorter", func() {
		start()
		run, claim := t.served()
		Expect(host.Status().Patch(ctx, claim, merge(`{"status":{"lifetime":"20m"}}`))).To(Succeed())
		Eventually(conditionOf(run)).Should(say("True", "Ready", "the lifetime of 20m0s is shorter"))
		setRunning(claim, time.Now().Add(-21*time.Minute), "True")
		expectProblem(run, "Expired", "lifetime of 20m0s")
		Expect(t.secrets()).To(BeEmpty())
		Expect(claims()).To(BeEmpty())
	})
})

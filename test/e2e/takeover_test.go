package e2e_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	gomegatypes "github.com/onsi/gomega/types"
	coordinationv1 "k8s.io/api/coordination/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// newerDefaults is a configuration under which every Shoot would get new nodes and a new login.
func newerDefaults() string {
	return configWith(`defaultVersion: "1877.8.0"`, `defaultVersion: "1877.10.0"`, "clientID: kyma-sre", "clientID: kyma-sre-2")
}

// beSynced matches a Runtime whose cluster this operator has checked.
func beSynced() gomegatypes.GomegaMatcher {
	return statusMatcher("have its cluster checked", func(rt *kimv1.Runtime) bool {
		return !slices.ContainsFunc([]kimv1.Task{kimv1.TaskInfo, kimv1.TaskAdministrators}, func(task kimv1.Task) bool {
			record := rt.Status.InCluster[task]
			return record.ShootUID == "" || record.LastError != nil
		}) && rt.IsTrue(kimv1.ConditionConfigured)
	})
}

// inherit makes a Runtime and its Shoot look as the old operator would have left them, in this state.
func inherit(rt *kimv1.Runtime, state kimv1.State) {
	GinkgoHelper()
	editShoot(rt, func(live *gardener.Shoot) {
		delete(live.Annotations, kimv1.AnnotationShootApplied)
		delete(live.Annotations, kimv1.AnnotationShootCopy)
	})
	update(rt, unannotate(kimv1.AnnotationProvisioned))
	rt.Status = kimv1.RuntimeStatus{State: state, ProvisioningCompleted: rt.Status.ProvisioningCompleted, ShootLastOperation: shootOf(rt).Status.LastOperation}
	Expect(world.KCP.Status().Update(ctx, rt)).To(Succeed())
	forgetHistory()
	world.Traffic.Reset()
}

// fromEarlier provisions a Runtime with an operator that is gone afterwards.
func fromEarlier(edits ...edit) *kimv1.Runtime {
	GinkgoHelper()
	operator := startOperator()
	defer operator.Kill()
	return provision(sample("aws"), edits...)
}

var _ = Describe("Taking over", func() {
	It("reports how a Shoot differs from today's configuration, and applies it only when forced", func() {
		rt := fromEarlier()
		inherit(rt, kimv1.StateReady)
		before, kubeconfig := shootOf(rt), kubeconfigOf(rt)
		startOperator(newerDefaults())
		Eventually(current(rt)).Should(And(beReady(), beSynced(), haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers,
			"spec.provider.workers[cpu-worker-0].machine.image.version", "configMap[structured-auth-config-")))
		Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StateReady}))
		expectOnlyCopy(rt, before)
		Expect(requests(to(landscape.Garden), notWatch)).To(ConsistOf("garden PATCH shoots"))
		Expect(kubeconfigOf(rt)).To(Equal(kubeconfig))

		By("changing administrators")
		update(rt, administrators("next@example.org"))
		Eventually(current(rt)).Should(beReady())
		expectOnlyCopy(rt, before)
		Expect(shootOf(rt).Annotations).To(HaveKeyWithValue(kimv1.AnnotationShootGeneration, "2"))

		By("scaling the very pool that differs")
		update(rt, maximum(30))
		Eventually(current(rt)).Should(beReady())
		Expect(shoot.Paths(shoot.Diff(before, shootOf(rt)))).To(HaveEach(Or(HavePrefix("metadata."), Equal("spec.provider.workers[cpu-worker-0].maximum"))))
		Expect(loginOf(rt)).NotTo(ContainSubstring("kyma-sre-2"))

		By("forcing")
		update(rt, annotate(kimv1.AnnotationForce, "true"))
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, true, ""), HaveField("Annotations", Not(HaveKey(kimv1.AnnotationForce)))))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Machine.Image.Version).To(HaveValue(Equal("1877.10.0")))
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(ContainSubstring("kyma-sre-2"))
	})

	It("costs nothing at a restart", func() {
		earlier := startManager()
		rt := provision(sample("aws"))
		earlier.Kill()
		world.Traffic.Reset()
		operator := startManager()
		Eventually(metricsOf(operator)).Should(And(haveJudged("runtime"), haveJudged("kubeconfig")))
		Consistently(requests).WithArguments(notWatch, func(r landscape.Request) bool { return r.Resource != "" }).Should(BeEmpty())
		Expect(requests(of("shoots"))).To(HaveLen(2), "one page, and the watch")
		Expect(current(rt)()).To(beReady())
	})

	It("passes from one replica to another, which is ready beforehand and writes nothing twice", func() {
		leader := startManager("--leader-elect")
		rt := sample("aws")
		play(rt, landscape.Script{Hold: true})
		Eventually(current(create(rt))).Should(be(kimv1.StatePending, kimv1.ReasonShootCreating))
		standby := startManager("--leader-elect")
		Expect(metricsOf(standby)()).To(And(ContainSubstring(`leader_election_master_status{name="f1c68560.kyma-project.io"} 0`), ContainSubstring(rt.Name)))

		holder := func() *string {
			return find[coordinationv1.Lease](world.KCP, kimv1.Namespace, "f1c68560.kyma-project.io").Spec.HolderIdentity
		}
		first := holder()
		Expect(leader.Stop()).To(Succeed())
		Expect(holder()).NotTo(Equal(first), "the lease is released, not left to expire")
		play(rt, landscape.Script{})
		Eventually(current(rt)).Should(beReady())
		Expect(requests(to(landscape.Garden), notWatch)).To(HaveLen(3))
		Expect(standby.Stop()).To(Succeed())
	})

	It("ends without a complaint when it is stopped before its caches are filled", func() {
		inject(landscape.Fault{Status: http.StatusServiceUnavailable}, to(landscape.Garden))
		operator := launchManager()
		Eventually(current(create(sample("aws")))).Should(be(kimv1.StatePending, kimv1.ReasonNewGeneration))
		Expect(operator.Stop()).To(Succeed())
		Expect(operator.Log()).NotTo(Or(ContainSubstring("Could not wait for Cache"), ContainSubstring("after stop sequence")))
	})

	It("finishes a creation", func() {
		operator, rt := startOperator(), sample("aws")
		play(rt, landscape.Script{Hold: true})
		Eventually(current(create(rt))).Should(HaveField("Status.ShootLastOperation", Not(BeNil())))
		operator.Kill()
		inherit(rt, kimv1.StatePending)
		generation := shootOf(rt).Generation
		startOperator(newerDefaults())
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonShootCreating))
		play(rt, landscape.Script{})
		Eventually(current(rt)).Should(beReady())
		Expect(shootOf(rt).Generation).To(Equal(generation))
	})

	It("finishes an update that was not sent yet, without the new defaults", func() {
		rt := fromEarlier(pools(pool("old", "eu-central-1a")))
		update(rt, maximum(30), pools(pool("new", "eu-central-1d")), mainLogin(oidc("customer")))
		inherit(rt, kimv1.StateReady)
		startOperator(newerDefaults())
		Eventually(current(rt)).Should(beReady())
		Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StatePending, kimv1.StateReady}))
		workers := shootOf(rt).Spec.Provider.Workers
		Expect(workers).To(HaveExactElements(HaveField("Maximum", int32(30)), HaveField("Name", "new")))
		Expect(workers[0].Machine.Image.Version).To(HaveValue(Equal("1877.8.0")))
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(ContainSubstring("customer"))
	})

	It("waits for an update that was sent", func() {
		rt := fromEarlier()
		play(rt, landscape.Script{Hold: true})
		update(rt, maximum(30))
		editShoot(rt, func(live *gardener.Shoot) {
			live.Spec.Provider.Workers[0].Maximum, live.Annotations[kimv1.AnnotationShootGeneration] = 30, strconv.FormatInt(rt.Generation, 10)
		})
		inherit(rt, kimv1.StatePending)
		before := shootOf(rt)
		startOperator()
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonShootUpdating))
		play(rt, landscape.Script{})
		Eventually(current(rt)).Should(beReady())
		expectOnlyCopy(rt, before)
	})

	It("finishes a deletion, also of a Shoot with the older ID annotation", func() {
		rt := fromEarlier()
		editShoot(rt, func(live *gardener.Shoot) {
			live.Annotations[kimv1.AnnotationShootLegacyRuntimeID] = rt.Name
			delete(live.Annotations, kimv1.AnnotationShootRuntimeID)
		})
		inherit(rt, kimv1.StateTerminating)
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		startOperator()
		expectGone(rt)
	})

	DescribeTable("does not restart a Shoot that failed long ago", func(state kimv1.State, reason string) {
		rt := fromEarlier()
		failMaintenance(rt)
		inherit(rt, state)
		generation := shootOf(rt).Generation
		startOperator()
		Eventually(current(rt)).Should(And(be(state, reason), haveCondition(kimv1.ConditionShootHealthy, false, "", "ERR_INFRA_QUOTA_EXCEEDED")))
		update(rt, administrators("next@example.org"))
		Eventually(current(rt)).Should(beReady())
		awaitCopy(rt)
		expectQuiet()
		Expect(shootOf(rt).Generation).To(Equal(generation))
	}, Entry(nil, kimv1.StateFailed, kimv1.ReasonGardenerErr), Entry(nil, kimv1.StateReady, kimv1.ReasonReady))

	It("lets a Runtime that breaks our rules change administrators and be deleted", func() {
		rt := fromEarlier(logins("customer"))
		withoutRules(func() {
			update(rt, administrators("", "admin@example.org"), logins("customer", ""), networks("10.250.0.0/16", "10.96.0.0/12", "10.104.0.0/13"), maximum(1))
		})
		editShoot(rt, func(live *gardener.Shoot) { live.Annotations[kimv1.AnnotationShootGeneration] = "2" })
		inherit(rt, kimv1.StateReady)
		startOperator()
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionSpecHonoured, false, kimv1.ReasonIncompleteOIDC, "additionalOidcConfig[1]")))
		update(rt, administrators("", "next@example.org"))
		Eventually(current(rt)).Should(beReady())
		Expect(administratorsOf(rt)).To(Equal([]string{"next@example.org"}))
		Expect(loginsOf(rt)).To(Equal([]string{"customer"}))
		deprovision(rt)
	})

	It("can be rehearsed with --dry-run, which takes no lease and writes nothing", func() {
		changed := fromEarlier()
		update(changed, maximum(30), administrators("next@example.org"))
		inherit(changed, kimv1.StateReady)
		forceRotation(changed)
		create(sample("gcp"))
		operator := startManager("--dry-run", "--leader-elect")
		counted := func(server, verb, kind string) gomegatypes.GomegaMatcher {
			return ContainSubstring(`dry_run_writes_total{kind=%q,server=%q,verb=%q}`, kind, server, verb)
		}
		Eventually(metricsOf(operator)).Should(And(counted("garden", "patch", "Shoot"), counted("garden", "create", "Shoot"),
			counted("garden", "create", "Shoot/adminkubeconfig"), counted("kcp", "patch", "Runtime/status"),
			counted("cluster", "create", "ClusterRoleBinding"), counted("cluster", "delete", "ClusterRoleBinding")))
		Expect(operator.Log()).To(ContainSubstring("spec.provider.workers[cpu-worker-0].maximum"))

		Consistently(requests).WithArguments(landscape.Request.Write).Should(BeEmpty())
		Expect(requests(of("leases"))).To(BeEmpty())
		Eventually(func(g Gomega) { g.Consistently(operator.Log).Should(Equal(operator.Log())) }, "10s").Should(Succeed(), "it comes to rest")
	})
})

var _ = Describe("After KCP is restored from a backup", func() {
	It("a current spec changes no Shoot's spec", func() {
		rt := restore(current(fromEarlier())())
		before := shootOf(rt)
		startOperator()
		Eventually(current(rt)).Should(And(beReady(), beSynced(), haveCondition(kimv1.ConditionShootInSync, true, "")))
		expectOnlyCopy(rt, before)
		Expect(requests(to(landscape.Garden), notWatch)).To(ConsistOf("garden PATCH shoots"))
	})

	DescribeTable("a cluster that has gone since is not built again", func(forget func(*kimv1.Runtime)) {
		backup := current(fromEarlier())()
		removeShoot(backup.Name)
		Eventually(shootOf).WithArguments(backup).Should(BeNil())
		forget(backup)
		rt := restore(backup)
		startOperator()
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonShootLost))
		Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())
	},
		Entry("when only the Runtime is restored", func(rt *kimv1.Runtime) { Expect(world.KCP.Delete(ctx, gardenerClusterOf(rt))).To(Succeed()) }),
		Entry("when the backup is the old operator's", unannotate(kimv1.AnnotationProvisioned)),
	)
})

// failMaintenance makes an operation fail that the operator did not start.
func failMaintenance(rt *kimv1.Runtime) {
	GinkgoHelper()
	play(rt, landscape.Script{Fail: gardener.ErrorInfraQuotaExceeded})
	editShoot(rt, func(live *gardener.Shoot) { live.Annotations["gardener.cloud/operation"] = "reconcile" })
	Eventually(shootOf).WithArguments(rt).Should(Satisfy(shoot.Failed))
}

// withoutRules runs an action under a Runtime CRD that validates nothing, as the old operator's did.
func withoutRules(action func()) {
	GinkgoHelper()
	invalid := sample("aws")
	maximum(0)(invalid)
	admitted := func() error { return world.KCP.Create(ctx, invalid.DeepCopy(), client.DryRunAll) }
	crd := find[apiextensionsv1.CustomResourceDefinition](world.KCP, "", "runtimes."+kimv1.GroupVersion.Group)
	strict, err := json.Marshal(crd.Spec.Versions)
	Expect(err).NotTo(HaveOccurred())

	Expect(modify(world.KCP, crd, func() {
		for i := range crd.Spec.Versions {
			crd.Spec.Versions[i].SelectableFields = nil
			crd.Spec.Versions[i].Schema.OpenAPIV3Schema = &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
		}
	})).To(Succeed())
	defer func() {
		Expect(world.KCP.Patch(ctx, crd, merge(`{"spec":{"versions":`+string(strict)+`}}`))).To(Succeed())
		Eventually(admitted).ShouldNot(Succeed())
		recordHistory() // A change of the CRD ends its watches.
	}()
	Eventually(admitted).Should(Succeed())
	action()
}

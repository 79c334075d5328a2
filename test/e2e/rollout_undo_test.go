package e2e_test

import (
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

const goodImage, badImage = "1877.8.0", "1877.10.0"

// machinesOf lists the type and the image of each pool of some Shoots.
func machinesOf(fleet ...*kimv1.Runtime) (machines []string) {
	GinkgoHelper()
	for _, rt := range fleet {
		for _, pool := range shootOf(rt).Spec.Provider.Workers {
			machines = append(machines, pool.Machine.Type+" "+*pool.Machine.Image.Version)
		}
	}
	return machines
}

func healthyFleet(size int, edits ...edit) (fleet []*kimv1.Runtime) {
	GinkgoHelper()
	for range size {
		fleet = append(fleet, create(sample("aws"), append(edits, onSharedCluster)...))
	}
	for _, rt := range fleet {
		Eventually(current(rt)).Should(beReady())
		awaitHealth(rt)
	}
	return fleet
}

func setImageByHand(rt *kimv1.Runtime, version string) {
	GinkgoHelper()
	patchShootAs("kubectl-edit", rt, `[{"op":"replace","path":"/spec/provider/workers/0/machine/image/version","value":"`+version+`"}]`)
}

func setWindowByHand(rt *kimv1.Runtime) {
	GinkgoHelper()
	patchShootAs("dashboard", rt, `[{"op":"replace","path":"/spec/maintenance/timeWindow","value":{"begin":"120000+0000","end":"140000+0000"}}]`)
}

func windowOf(rt *kimv1.Runtime) string {
	return shootOf(rt).Spec.Maintenance.TimeWindow.Begin
}

func awaitDifferences(rt *kimv1.Runtime, count int) {
	GinkgoHelper()
	Eventually(current(rt)).Should(And(beReady(), HaveField("Status.Differences", And(Not(BeNil()), HaveField("Count", BeEquivalentTo(count))))))
	awaitHealth(rt)
}

var _ = Describe("After a bad change", func() {
	const good, bad = "m6i.large " + goodImage, "m6i.large " + badImage

	BeforeEach(func() { Expect(world.PublishOperator(ctx)).To(Succeed()) })

	It("an undo puts the image back where the rollout has come, and no routine rollout brings it again", func() {
		startOperator()
		fleet := healthyFleet(4)
		updated, byHand, broken, untouched := fleet[0], fleet[1], fleet[2], fleet[3]
		play(broken, landscape.Script{SharedCluster: true, Fail: gardener.ErrorInfraUnauthorized, OnlyOnVersion: badImage})
		Expect(kimctl(2, "rollout", "--all", "--name=image", "--image-version="+badImage, "--wave-size=1", "--yes", atOnce)).To(ContainSubstring("kimctl rollouts undo image"))

		By("rolling one cluster back in the garden, and running a routine rollout while the image's is halted")
		setImageByHand(byHand, goodImage)
		setWindowByHand(byHand)
		awaitDifferences(byHand, 3)
		Expect(kimctl(0, "rollout", "--all", "--yes", atOnce)).To(And(
			ContainSubstring("since its rollout image has halted"), ContainSubstring("Set by hand in the garden by dashboard"), Not(ContainSubstring("image.version"))))
		Expect(machinesOf(fleet...)).To(Equal([]string{bad, good, bad, good}))
		Expect(windowOf(byHand)).NotTo(HavePrefix("12"))

		By("undoing it")
		editShoot(updated, func(live *gardener.Shoot) {
			live.Spec.Maintenance.AutoUpdate.MachineImageVersion = new(true)
			live.Spec.Provider.Workers[0].Maximum = 77
		})
		awaitShoot(updated)
		Expect(kimctl(0, "rollouts", "undo", "image", "--dry-run")).To(And(ContainSubstring("2 of 3 Shoots would change"), MatchRegexp(`Will be raised again: %s: .*autoUpdate`, updated.Name)))
		Expect(kimctl(1, "rollouts", "undo", "image")).To(ContainSubstring("not confirmed"))
		Expect(verdictOf("image")).To(HavePrefix("Halted"))
		Expect(kimctl(0, "rollouts", "undo", "image", "--yes", "--wave-size=1")).To(ContainSubstring("3 updated, 0 failed, 0 skipped"))
		Expect(machinesOf(fleet...)).To(HaveEach(good))
		Expect(shootOf(updated).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(77))
		Expect(current(broken)()).To(beReady())
		Expect(current(untouched)().Generation).To(BeEquivalentTo(1))
		Expect(kimctl(1, "diff", "--all")).NotTo(ContainSubstring("image.version"))

		By("keeping the record of the rollout, which stays aborted")
		Expect(verdictOf("image")).To(HavePrefix("Aborted"))
		Expect(patchRollout("image", `{"aborted":null}`)).To(MatchError(ContainSubstring("stays so")))
		Expect(kimctl(0, "rollouts", "image")).To(MatchRegexp(`(?s)%s .* Done.*%s .* NotStarted`, updated.Name, untouched.Name))
		Expect(kimctl(0, "rollouts", "undo", "image", "--yes")).To(ContainSubstring("Nothing to roll out"))
	})

	It("an undo puts machine types back, and leaves the one that a customer has chosen since", func() {
		startOperator()
		fleet := healthyFleet(2, pools(pool("batch", "eu-central-1a")))
		Expect(kimctl(1, "rollout", "--all", "--machine-type=m6i.*=m9i.*", "--yes")).To(ContainSubstring("the CloudProfile aws lacks the machine type m9i.large"))
		kimctl(0, "rollout", "--all", "--name=generation", "--machine-type=m6i.*=m7i.*", "--kubernetes-version=1.34.5", "--yes", atOnce)
		Expect(machinesOf(fleet...)).To(HaveEach("m7i.large " + goodImage))
		update(fleet[1], machine("m7i.xlarge"))
		Eventually(current(fleet[1])).Should(beReady())
		awaitHealth(fleet[0])
		kimctl(0, "rollout", fleet[0].Name, "--image-version="+badImage, "--yes", atOnce)

		Expect(kimctl(0, "rollouts", "undo", "generation", "--yes")).To(And(ContainSubstring("Kubernetes cannot go back"), ContainSubstring("has changed again since the rollout")))
		Expect(machinesOf(fleet...)).To(Equal([]string{bad, bad, "m7i.xlarge " + goodImage, good}))
		Expect(versionsOf(fleet...)).To(HaveEach("1.34.5"))
	})

	It("an undo also takes back the default image that pending differences have brought, and an abort ends a rollout", func() {
		first := startOperator()
		rt := healthyFleet(1)[0]
		first.Kill()
		startOperator(configWith(goodImage, badImage, "sre.example.org", "next.example.org"))
		awaitDifferences(rt, 2)
		Eventually(kimctl).WithArguments(1, "diff", rt.Name).Should(ContainSubstring(badImage))
		Expect(kimctl(1, "rollout", "--all", "--fields=logn")).To(ContainSubstring(`unknown field "logn"`))
		kimctl(0, "rollout", "--all", "--fields=login", "--yes", atOnce)
		Expect(loginOf(rt)).To(ContainSubstring("next.example.org"))
		Expect(machinesOf(rt)).To(ConsistOf(good))

		awaitDifferences(rt, 1)
		kimctl(0, "rollout", "--all", "--name=defaults", "--yes", atOnce)
		Expect(machinesOf(rt)).To(ConsistOf(bad))
		kimctl(0, "rollouts", "undo", "defaults", "--yes")
		Expect(machinesOf(rt)).To(ConsistOf(good))
		kimctl(0, "diff", rt.Name)

		startRollout("later", "paused: true, change: {kubernetesVersion: 1.35.2}, stages: [{name: all}]")
		Expect(kimctl(0, "rollouts", "abort", "later", "--yes")).To(ContainSubstring("later is Aborted"))
		Expect(patchRollout("later", `{"paused":false}`)).To(Succeed())
		expectToStay(func() []string { return versionsOf(rt) }, ConsistOf("1.34.3"))
	})

	It("a kept field outlasts forced updates and rollouts, but not the customer's own edit", func() {
		startOperator()
		rt := healthyFleet(1)[0]
		setWindowByHand(rt)
		patchShootAs("kubectl-edit", rt, `[{"op":"replace","path":"/spec/provider/workers/0/maximum","value":77}]`)
		awaitDifferences(rt, 3)
		const size = "spec.provider.workers[cpu-worker-0].maximum"
		Expect(kimctl(1, "diff", rt.Name)).To(ContainSubstring("To keep it: kimctl keep %s '%s' --reason", rt.Name, size))
		for field, cause := range map[string]string{"login": "access can never be kept", "windw": "unknown field", "spec.provider.workers[typo].maximum": "has no spec.provider.workers[typo]"} {
			Expect(kimctl(1, "keep", rt.Name, field, "--reason=x")).To(ContainSubstring(cause))
		}
		kimctl(0, "keep", rt.Name, "maintenanceWindow,image,"+size, "--reason=INC-3", "--until=3d")
		Expect(current(rt)()).To(And(haveCondition(kimv1.ConditionShootInSync, true, ""), haveCondition(kimv1.ConditionFieldsKept, true, "")))
		Expect(kimctl(0, "status")).To(MatchRegexp(`Kept maintenanceWindow +%s .* INC-3`, rt.Name))

		kimctl(0, "reconcile", rt.Name)
		Expect(kimctl(0, "rollout", rt.Name, "--image-version="+badImage, "--yes", atOnce)).To(ContainSubstring("a field is kept"))
		Expect(append(machinesOf(rt), windowOf(rt))).To(Equal([]string{good, "120000+0000"}))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(77))

		update(rt, maximum(12))
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionFieldsKept, false, kimv1.ReasonKeptFieldChanged, size)))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(12))
		Expect(strings.Count(kimctl(0, "status"), ", overridden")).To(Equal(1))

		kimctl(0, "unkeep", rt.Name)
		awaitDifferences(rt, 2)
		Expect(current(rt)().Status.Conditions).NotTo(ContainElement(HaveField("Type", kimv1.ConditionFieldsKept)))
	})
})

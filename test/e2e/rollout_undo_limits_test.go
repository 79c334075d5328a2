package e2e_test

import (
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"k8s.io/apimachinery/pkg/util/intstr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// imageOfKEB is what KEB writes into a pool with each update of it.
func imageOfKEB(version string) edit {
	return func(rt *kimv1.Runtime) {
		rt.Spec.Shoot.Provider.Workers[0].Machine.Image = &gardener.ShootMachineImage{Name: "gardenlinux", Version: &version}
	}
}

var _ = Describe("Beside other people's changes", func() {
	const good, bad = "m6i.large " + goodImage, "m6i.large " + badImage

	BeforeEach(func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		startOperator()
	})

	upgrade := func(name string, args ...string) {
		GinkgoHelper()
		kimctl(0, append([]string{"rollout", "--name=" + name, "--image-version=" + badImage, "--yes", atOnce}, args...)...)
	}

	It("an undo leaves what a later rollout has brought again", func() {
		rt := healthyFleet(1)[0]
		upgrade("first", "--all")
		update(rt, imageOfKEB(goodImage), maximum(11))
		Eventually(current(rt)).Should(beReady())
		Expect(kimctl(0, "rollouts", "undo", "first", "--yes")).NotTo(ContainSubstring("Set by hand"))
		upgrade("second", "--all")
		Expect(kimctl(0, "rollouts", "undo", "first", "--yes")).To(ContainSubstring("has changed again since"))
		Expect(machinesOf(rt)).To(ConsistOf(bad))
	})

	It("an undo aborts nothing for a Runtime that its rollout has not reached", func() {
		rt := healthyFleet(1)[0]
		startRollout("waiting", "paused: true, change: {imageVersion: "+badImage+"}, stages: [{name: all}]")
		Expect(kimctl(1, "rollouts", "undo", "waiting", rt.Name, "--yes")).To(ContainSubstring("has reached none"))
		Expect(rolloutNamed("waiting").Spec.Aborted).To(BeFalse())
	})

	It("an undo writes the old image again after KEB, goes on beside a refused edit, and names what is left", func() {
		fleet := healthyFleet(3)
		refused, edited, sick := fleet[0], fleet[1], fleet[2]
		upgrade("image", "--all")
		update(refused, machine("no-such-type"))
		Eventually(current(refused)).Should(be(kimv1.StateFailed, kimv1.ReasonUpdateErr))
		sicken(sick)
		play(edited, landscape.Script{SharedCluster: true, Hold: true})
		undo := startKimctl("", "rollouts", "undo", "image", "--yes")
		Eventually(machinesOf).WithArguments(edited).Should(ConsistOf(good))
		update(edited, imageOfKEB(badImage))
		Eventually(machinesOf).WithArguments(edited).Should(ConsistOf(bad))
		onSharedCluster(edited)
		Eventually(undo).Should(gexec.Exit(1))
		Expect(machinesOf(fleet...)).To(Equal([]string{bad, good, good}))
		Expect(string(undo.Out.Contents()) + string(undo.Err.Contents())).To(And(
			MatchRegexp(`not put back on .*%s.*no-such-type`, refused.Name), MatchRegexp(`Still sick.*%s`, sick.Name)))
	})

	It("a customer's update gets a kept or hand-set field that it needs", func() {
		rt := healthyFleet(1)[0]
		pool := func() gardener.Worker { return shootOf(rt).Spec.Provider.Workers[0] }
		asked := pool()
		patchShootAs("kubectl-edit", rt, `[{"op":"replace","path":"/spec/provider/workers/0/maximum","value":4}]`)
		update(rt, func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.Workers[0].Minimum = 6 })
		Eventually(current(rt)).Should(beReady())
		Expect(pool().Maximum).To(Equal(asked.Maximum))

		patchShootAs("kubectl-edit", rt, `[{"op":"replace","path":"/spec/provider/workers/0/maxUnavailable","value":0}]`)
		setWindowByHand(rt)
		const needed = "spec.provider.workers[*].maxUnavailable"
		kimctl(0, "keep", rt.Name, "spec.maintenance.timeWindow.begin,"+needed, "--reason=x")
		kimctl(0, "reconcile", rt.Name)
		update(rt, func(rt *kimv1.Runtime) {
			rt.Spec.Shoot.Provider.Workers[0].MaxSurge, rt.Spec.Shoot.Provider.Workers[0].MaxUnavailable = new(intstr.FromInt32(1)), new(intstr.FromInt32(1))
		})
		Eventually(current(rt)).Should(beReady())
		patchShootAs("kubectl-edit", rt, `[{"op":"replace","path":"/spec/provider/workers/0/maxUnavailable","value":0}]`)
		kimctl(0, "keep", rt.Name, needed, "--reason=again")
		update(rt, func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.Workers[0].MaxSurge = new(intstr.FromInt32(0)) })
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionFieldsKept, false, kimv1.ReasonKeptFieldChanged, needed)))
		Expect(pool().MaxUnavailable.IntValue()).To(Equal(1))
		Expect(windowOf(rt)).To(HavePrefix("12"))
	})

	It("a rollout leaves a cluster on which its upgrade would change a kept field", func() {
		rt := healthyFleet(1)[0]
		kimctl(0, "keep", rt.Name, "spec.dns", "--reason=x")
		Expect(kimctl(0, "rollout", rt.Name, "--kubernetes-version=1.35.2", "--yes", atOnce)).To(ContainSubstring("a field is kept"))
		Expect(versionsOf(rt)).To(ConsistOf("1.34.3"))
	})
})

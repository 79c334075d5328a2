package e2e_test

import (
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("A routine reconcile of Gardener", func() {
	var rt *kimv1.Runtime
	// begin starts one, and then lets the script end it.
	begin := func(script landscape.Script) {
		GinkgoHelper()
		play(rt, landscape.Script{ReconcileEvery: time.Millisecond, Hold: true, ProgressUpdates: 5, Delay: 100 * time.Millisecond})
		Eventually(shootOf).WithArguments(rt).Should(HaveField("Status.LastOperation.State", gardener.LastOperationStateProcessing))
		play(rt, script)
	}
	awaitProgressing := func() {
		GinkgoHelper()
		Eventually(shootOf).WithArguments(rt).Should(And(Satisfy(shoot.Succeeded), HaveField("Status.Conditions", HaveEach(HaveField("Status", gardener.ConditionProgressing)))))
	}
	reportHealth := func(wanted gardener.ConditionStatus) OmegaMatcher {
		return HaveField("Status.Shoot.Conditions", ContainElement(HaveField("Status", BeEquivalentTo(wanted))))
	}
	BeforeEach(func() {
		startOperator()
		rt = provision(sample("aws"))
		awaitHealth(rt)
		advanceClock(shoot.HealthInterval)
		expectQuiet()
		resetClock()
		Expect(current(rt)()).NotTo(reportHealth(gardener.ConditionProgressing))
		world.Traffic.Reset()
	})

	It("costs no write and wakes no controller, when it succeeds", func() {
		// The first try may still count a reconcile that the provisioning has left in a queue.
		Eventually(func(g Gomega) {
			before := wakeUps()
			begin(landscape.Script{CheckDelay: time.Hour, ProgressUpdates: 5, Delay: 100 * time.Millisecond})
			awaitProgressing()
			play(rt, landscape.Script{})
			awaitHealth(rt)
			local.Load().awaitCaches()
			g.Expect(wakeUps()).To(Equal(before))
		}).Should(Succeed())
		reconcileAgain()
		Expect(requests(isWrite)).To(BeEmpty())
	})

	It("costs no write either if a pass happens to see it", func() {
		begin(landscape.Script{Hold: true})
		reconcileAgain()
		play(rt, landscape.Script{CheckDelay: time.Hour})
		awaitProgressing()
		reconcileAgain()
		Expect(requests(isWrite)).To(BeEmpty())

		By("until the health check is overdue")
		advanceClock(2 * shoot.HealthInterval)
		Eventually(current(rt), "20s").Should(And(beReady(), reportHealth(gardener.ConditionProgressing)))
	})

	It("is reported when it meets an error, and again when it recovers", func() {
		begin(landscape.Script{Fail: gardener.ErrorInfraResourcesDepleted, KeepTrying: true, Delay: 100 * time.Millisecond})
		Eventually(current(rt)).Should(HaveField("Status.ShootLastErrors", Not(BeEmpty())))
		play(rt, landscape.Script{})
		Eventually(current(rt)).Should(And(HaveField("Status.ShootLastErrors", BeEmpty()), HaveField("Status.ShootLastOperation.State", gardener.LastOperationStateSucceeded)))
	})

	It("is reported when the cluster is unhealthy afterwards", func() {
		begin(landscape.Script{Unhealthy: gardener.ShootEveryNodeReady})
		Eventually(shootOf).WithArguments(rt).Should(HaveField("Status.Conditions", ContainElement(HaveField("Status", gardener.ConditionFalse))))
		advanceClock(2 * shoot.HealthInterval)
		Eventually(current(rt)).Should(reportHealth(gardener.ConditionFalse))

		By("staying so during the next, in which Gardener calls the condition Progressing")
		play(rt, landscape.Script{Ignore: true})
		editShootStatus(rt, func(status *gardener.ShootStatus) {
			status.LastOperation.State = gardener.LastOperationStateProcessing
			for i := range status.Conditions {
				status.Conditions[i].Status = gardener.ConditionProgressing
			}
		})
		advanceClock(2 * shoot.HealthInterval)
		expectToStay(current(rt), And(HaveField("Status.Shoot.Health", kimv1.HealthUnhealthy), haveCondition(kimv1.ConditionShootHealthy, false, kimv1.ReasonUnhealthy)))
	})
})

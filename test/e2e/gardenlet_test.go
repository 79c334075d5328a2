package e2e_test

import (
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("The stand-in gardenlet", func() {
	var rt *kimv1.Runtime
	BeforeEach(func() {
		operator := startOperator()
		rt = provision(sample("aws"))
		operator.Kill()
	})
	status := func() gardener.ShootStatus { return shootOf(rt).Status }

	It("rolls a confined change out with maintenance, which the time of day does not start", func() {
		Expect(shootOf(rt).Annotations).NotTo(HaveKey(constants.ShootTasks))
		before, now := status(), time.Now().UTC()
		editShoot(rt, func(live *gardener.Shoot) {
			const layout = "150405-0700"
			live.Spec.Maintenance.TimeWindow = &gardener.MaintenanceTimeWindow{Begin: now.Add(-time.Hour).Format(layout), End: now.Add(time.Hour).Format(layout)}
			live.Spec.Maintenance.ConfineSpecUpdateRollout, live.Spec.Provider.Workers[0].Maximum = new(true), 20
		})
		Consistently(status).Should(Equal(before))

		play(rt, landscape.Script{Hold: true})
		operate(rt, constants.ShootOperationMaintain)
		Eventually(status).Should(HaveField("ObservedGeneration", before.ObservedGeneration+1))
		Expect(shootOf(rt).Annotations[constants.ShootTasks]).To(ContainSubstring(constants.ShootTaskDeployInfrastructure))
		play(rt, landscape.Script{})
		awaitShoot(rt)
		Expect(shootOf(rt).Annotations).NotTo(HaveKey(constants.ShootTasks))
	})

	It("reports health, and an error after which it keeps trying", func() {
		unhealthy := func() (types []gardener.ConditionType) {
			for _, condition := range status().Conditions {
				if condition.Status != gardener.ConditionTrue {
					types = append(types, condition.Type)
				}
			}
			return types
		}
		Expect(status().Conditions).To(HaveLen(len(shoot.HealthConditions)))
		Eventually(unhealthy).Should(BeEmpty())
		play(rt, landscape.Script{Unhealthy: gardener.ShootEveryNodeReady})
		Eventually(unhealthy).Should(ConsistOf(gardener.ShootEveryNodeReady))
		Expect(shootOf(rt)).To(Satisfy(shoot.Succeeded))

		play(rt, landscape.Script{Fail: gardener.ErrorInfraResourcesDepleted, KeepTrying: true})
		Eventually(unhealthy).Should(BeEmpty())
		operate(rt, constants.GardenerOperationReconcile)
		Eventually(status).Should(HaveField("LastOperation.State", gardener.LastOperationStateError))
		play(rt, landscape.Script{})
		awaitShoot(rt)
		Expect(status().LastErrors).To(BeEmpty())
	})

	It("leaves the health Progressing after a success, and Unknown while it is down or deletes the cluster", func() {
		health := func(wanted gardener.ConditionStatus) OmegaMatcher {
			return HaveField("Conditions", HaveEach(HaveField("Status", wanted)))
		}
		play(rt, landscape.Script{CheckDelay: time.Hour})
		operate(rt, constants.GardenerOperationReconcile)
		awaitShoot(rt)
		Consistently(status).Should(health(gardener.ConditionProgressing))
		play(rt, landscape.Script{Down: true})
		Eventually(status).Should(health(gardener.ConditionUnknown))
		play(rt, landscape.Script{Hold: true})
		Eventually(status).Should(health(gardener.ConditionTrue))
		editShoot(rt, func(live *gardener.Shoot) { live.Annotations[constants.ConfirmationDeletion] = "true" })
		Expect(world.Garden.Delete(ctx, shootOf(rt))).To(Succeed())
		Eventually(status).Should(health(gardener.ConditionUnknown))
	})

	It("reconciles as a routine, with many reports of its progress, and has maintenance run idle", func() {
		generation := shootOf(rt).Generation
		play(rt, landscape.Script{ReconcileEvery: time.Millisecond, ProgressUpdates: 20, Delay: time.Second})
		Eventually(status).Should(HaveField("LastOperation.Description", MatchRegexp(`tasks: 1\d`)))
		Expect(shootOf(rt).Generation).To(Equal(generation))
		play(rt, landscape.Script{MaintainEvery: time.Second})
		Eventually(status).Should(HaveField("LastMaintenance", Not(BeNil())))
		first := status().LastMaintenance
		Eventually(status).Should(HaveField("LastMaintenance.TriggeredTime.Time", BeTemporally(">", first.TriggeredTime.Time)))
		Expect(status().LastMaintenance.LastUpdateTime).To(Equal(first.LastUpdateTime))
	})

	It("takes the certificate authorities through the phases of a rotation", func() {
		phase := func() gardener.CredentialsRotationPhase { return helper.GetShootCARotationPhase(status().Credentials) }
		for _, step := range []struct {
			operation     string
			during, after gardener.CredentialsRotationPhase
		}{
			{constants.OperationRotateCAStart, gardener.RotationPreparing, gardener.RotationPrepared},
			{constants.OperationRotateCAComplete, gardener.RotationCompleting, gardener.RotationCompleted},
			{constants.OperationRotateCAStartWithoutWorkersRollout, gardener.RotationPreparingWithoutWorkersRollout, gardener.RotationWaitingForWorkersRollout},
			{constants.OperationRotateRolloutWorkers + "=cpu-worker-0", gardener.RotationWaitingForWorkersRollout, gardener.RotationPrepared},
		} {
			By(step.operation)
			play(rt, landscape.Script{Hold: true})
			operate(rt, step.operation)
			Eventually(shootOf).WithArguments(rt).Should(HaveField("Annotations", Not(HaveKey(constants.GardenerOperation))))
			Expect(phase()).To(Equal(step.during))
			play(rt, landscape.Script{})
			awaitShoot(rt)
			Expect(phase()).To(Equal(step.after))
		}
	})
})

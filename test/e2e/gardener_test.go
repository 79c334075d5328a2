package e2e_test

import (
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("With Gardener's own", func() {
	It("maintenance, the raised versions cause no write, and outlast a forced update", func() {
		const autoUpdate = "    enableKubernetesVersionAutoUpdate: true\n"
		settings := configWith(autoUpdate, autoUpdate+"    enableMachineImageVersionAutoUpdate: true\n")
		operator := startOperator(settings)
		rt := provision(sample("aws"), version("1.34.3"), pools(pool("extra", "eu-central-1a")))
		forgetHistory()
		world.Traffic.Reset()
		maintain(rt)
		maintained := shootOf(rt).Spec
		Expect(maintained.Kubernetes.Version).To(Equal("1.34.5"))
		Expect(maintained.Provider.Workers).To(HaveEach(HaveField("Machine.Image.Version", HaveValue(Equal("1877.10.0")))))
		Eventually(current(rt)).Should(And(haveCondition(kimv1.ConditionShootInSync, true, ""), haveCondition(kimv1.ConditionSpecHonoured, false, kimv1.ReasonVersionAhead)))

		operator.Kill()
		Eventually(metricsOf(startManager(settings))).Should(haveJudged("runtime"))
		expectQuiet()
		Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())
		Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StateReady}))

		forceUpdate(rt)
		Expect(shootOf(rt).Spec).To(BeComparableTo(maintained))
	})

	It("retries, a rate limit passes without a write of ours", func() {
		startOperator()
		rt := provision(sample("aws"))
		forgetHistory()
		world.Traffic.Reset()
		generation := shootOf(rt).Generation
		play(rt, landscape.Script{Fail: gardener.ErrorInfraRateLimitsExceeded})
		operate(rt, constants.GardenerOperationReconcile)
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootHealthy, false, "", "ERR_INFRA_RATE_LIMITS_EXCEEDED"))
		play(rt, landscape.Script{})
		awaitShoot(rt)
		Expect(shootOf(rt).Generation).To(BeNumerically(">", generation+1))
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootHealthy, true, ""))
		Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())
		Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StateReady}))
	})

	It("hibernation by schedule, an update neither wakes the cluster nor drops the schedule", func() {
		startOperator()
		rt := provision(sample("aws"))
		// The controller catches up on what fell due since it last acted.
		schedule := func(entry gardener.HibernationSchedule) {
			editShootStatus(rt, func(status *gardener.ShootStatus) {
				status.LastHibernationTriggerTime = new(metav1.NewTime(time.Now().Add(-time.Hour)))
			})
			editShoot(rt, func(live *gardener.Shoot) {
				live.Spec.Hibernation = &gardener.Hibernation{Enabled: &live.Status.IsHibernated, Schedules: []gardener.HibernationSchedule{entry}}
			})
		}
		due := time.Now().UTC().Add(-10 * time.Minute)
		daily := fmt.Sprintf("%d %d * * *", due.Minute(), due.Hour())

		schedule(gardener.HibernationSchedule{Start: &daily})
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionConfigured, false, kimv1.ReasonHibernated)))
		Expect(shootOf(rt).Status.Conditions).To(HaveEach(HaveField("Reason", "ConditionNotChecked")))
		hibernation := shootOf(rt).Spec.Hibernation
		update(rt, maximum(12), administrators("next"), annotate(kimv1.AnnotationForce, "true"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonHibernated))
		Expect(shootOf(rt).Spec).To(And(HaveField("Hibernation", hibernation), HaveField("Provider.Workers", ConsistOf(HaveField("Maximum", int32(12))))))

		schedule(gardener.HibernationSchedule{End: &daily})
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionConfigured, true, "")))
		Expect(administratorsOf(rt)).To(Equal([]string{"next"}))
	})

	It("protection of references, a Runtime outlives its Shoot and leaves nothing in the garden", func() {
		flags, listener := prepareRegistryCache()
		startOperator(flags...)
		rt := provision(sample("aws"))
		module := addCacheModule(rt)
		notify(listener, rt)
		Eventually(module.statusOf).WithArguments("private").Should(HavePrefix("Ready"))
		protected := HaveField("Finalizers", ContainElement(constants.ReferenceProtectionFinalizerName))
		Eventually(cacheSecretsOf).WithArguments(rt).Should(ConsistOf(protected))
		Expect(find[corev1.ConfigMap](world.Garden, landscape.ProjectNamespace, shoot.LoginPrefix+rt.Name)).To(protected)
		Expect(shootOf(rt)).To(protected)

		By("waiting for every finalizer of the Shoot, not only for the gardenlet's")
		const another = "example.org/another"
		editShoot(rt, func(live *gardener.Shoot) { controllerutil.AddFinalizer(live, another) })
		world.Traffic.Reset()
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(shootOf).WithArguments(rt).Should(HaveField("Finalizers", ConsistOf(another)))
		Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonShootDeleting))
		expectQuiet()
		Expect(requests(isWrite, to(landscape.Garden))).To(Equal([]string{"garden PATCH shoots", "garden DELETE shoots"}))

		editShoot(rt, func(live *gardener.Shoot) { controllerutil.RemoveFinalizer(live, another) })
		expectGone(rt)
		Expect(cacheSecretsOf(rt)).To(BeEmpty())
	})

	It("protection of references, a deleted authentication ConfigMap still takes a new login", func() {
		startOperator()
		rt := provision(sample("aws"))
		Eventually(shootOf).WithArguments(rt).Should(HaveField("Finalizers", ContainElement(constants.ReferenceProtectionFinalizerName)))
		Expect(world.Garden.Delete(ctx, &corev1.ConfigMap{ObjectMeta: inGarden(shoot.LoginPrefix + rt.Name)})).To(Succeed())
		update(rt, mainLogin(oidc("customer")))
		Eventually(current(rt)).Should(beReady())
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(ContainSubstring("customer"))
		deprovision(rt)
	})

	It("webhook for logins, a refused one shows in Gardener's words and the old one stays", func() {
		startOperator()
		rt := provision(sample("aws"))
		before, login := loginOf(rt), oidc("customer")
		// Only the garden knows that the cluster issues its own tokens under this address.
		login.IssuerURL = shootOf(rt).Status.AdvertisedAddresses[0].URL
		update(rt, mainLogin(login))
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionReady, false, "", "authentication-configuration.gardener.cloud", "disallowed issuers"))
		Expect(loginOf(rt)).To(Equal(before))

		update(rt, mainLogin(oidc("customer")))
		Eventually(current(rt)).Should(beReady())
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(ContainSubstring("customer"))
	})

	It("webhook for audit policies, a broken one shows in Gardener's words and no Shoot is made", func() {
		policy := &corev1.ConfigMap{
			ObjectMeta: inGarden("broken-policy"),
			Data:       map[string]string{"policy": "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Everything}]\n"},
		}
		Expect(world.Garden.Create(ctx, policy)).To(Succeed())
		DeferCleanup(world.Garden.Delete, ctx, policy)
		startOperator(configWith("policyConfigMapName: audit-policy", "policyConfigMapName: "+policy.Name))
		rt := create(sample("aws"))
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionReady, false, "", "audit-policies.gardener.cloud", "Everything"))
		Expect(shootOf(rt)).To(BeNil())
		deprovision(rt)
	})
})

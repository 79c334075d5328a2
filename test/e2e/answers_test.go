package e2e_test

import (
	"net/http"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admission "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

func failureTolerance(kind gardener.FailureToleranceType) edit {
	return func(rt *kimv1.Runtime) {
		rt.Spec.Shoot.ControlPlane = &gardener.ControlPlane{HighAvailability: &gardener.HighAvailability{FailureTolerance: gardener.FailureTolerance{Type: kind}}}
	}
}

// enforceInGarden waits until Gardener's API server, which loads admission objects apart from the garden's other one, denies or admits a Shoot's update.
func enforceInGarden(rt *kimv1.Runtime, objects ...client.Object) (lift func()) {
	GinkgoHelper()
	live := shootOf(rt)
	admitted := func() error {
		return client.IgnoreNotFound(world.Garden.Patch(ctx, live, merge(`{"metadata":{"labels":{"probe":"probe"}}}`), client.DryRunAll))
	}
	lift = func() {
		GinkgoHelper()
		for _, object := range objects {
			Expect(client.IgnoreNotFound(world.Garden.Delete(ctx, object))).To(Succeed())
		}
		Eventually(admitted).Should(Succeed())
	}
	DeferCleanup(lift)
	for _, object := range objects {
		Expect(world.Garden.Create(ctx, object)).To(Succeed())
	}
	Eventually(admitted).Should(MatchError(ContainSubstring("denied")))
	return lift
}

var _ = Describe("Gardener's answer", func() {
	var rt *kimv1.Runtime
	var operator instance

	BeforeEach(func() {
		operator = startOperator()
		rt = sample("aws")
		play(rt, landscape.Script{SharedCluster: true})
	})

	Describe("that a Shoot is invalid makes the Runtime Failed with Gardener's words, when it comes from", func() {
		It("a webhook, whatever its code and its field's path", func() {
			provision(rt)
			for i, answer := range []metav1.Status{
				{Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden, Message: "networks.zones: Forbidden: a zone cannot be removed"},
				{Code: http.StatusUnprocessableEntity, Message: "jwt[0].issuer.url: Invalid value: URL must not contain a fragment"},
				{Code: http.StatusForbidden, Message: "this landscape has no room for so many nodes"},
			} {
				lift := enforceInGarden(rt, denyingWebhook(answer, writesTo("shoots", admission.Create, admission.Update)))
				update(rt, maximum(int32(11+i)))
				Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonUpdateErr, answer.Message))
				Eventually(current(create(sample("aws")))).Should(be(kimv1.StateFailed, kimv1.ReasonCreationErr, answer.Message))
				lift()
			}
		})

		It("an admission policy", func() {
			provision(rt)
			name := metav1.ObjectMeta{Name: "no-updates"}
			enforceInGarden(rt,
				&admission.ValidatingAdmissionPolicy{ObjectMeta: name, Spec: admission.ValidatingAdmissionPolicySpec{
					MatchConstraints: &admission.MatchResources{ResourceRules: []admission.NamedRuleWithOperations{{RuleWithOperations: writesTo("shoots", admission.Update)}}},
					Validations:      []admission.Validation{{Expression: "false", Message: "the zones are frozen", Reason: new(metav1.StatusReasonForbidden)}},
				}},
				&admission.ValidatingAdmissionPolicyBinding{ObjectMeta: name, Spec: admission.ValidatingAdmissionPolicyBindingSpec{
					PolicyName: name.Name, ValidationActions: []admission.ValidationAction{admission.Deny},
				}})
			update(rt, maximum(11))
			Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonUpdateErr, "the zones are frozen"))
		})

		It("the check of a Seed with too few zones for zone tolerance", func() {
			addSeed(landscape.NewSeed("one-zone", "gcp", "us-central1", "us-central1-a"))
			rt := provision(sample("gcp"), func(rt *kimv1.Runtime) {
				rt.Spec.Shoot.Region, rt.Spec.Shoot.EnforceSeedLocation, rt.Spec.Shoot.ControlPlane = "us-central1", new(true), nil
				rt.Spec.Shoot.Provider.Workers[0].Zones = []string{"us-central1-a"}
			})
			update(rt, failureTolerance(gardener.FailureToleranceTypeZone))
			Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonUpdateErr, "at least 3 zones are required"))
		})
	})

	DescribeTable("that the Shoot's state forbids a change leaves the Runtime Pending, and the change is sent once the state is over",
		func(state func(*gardener.ShootStatus), change edit, words string) {
			provision(rt, func(rt *kimv1.Runtime) { rt.Spec.Shoot.ControlPlane = nil })
			before := shootOf(rt).Status
			play(rt, landscape.Script{Ignore: true})
			editShootStatus(rt, state)
			forgetHistory()
			update(rt, change)
			Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonShootBusy, words))
			awaitCopy(rt)
			expectQuiet()

			editShootStatus(rt, func(status *gardener.ShootStatus) { *status = before })
			play(rt, landscape.Script{SharedCluster: true})
			Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, true, "")))
			Expect(statesOf(rt)).NotTo(ContainElement(kimv1.StateFailed))
		},
		Entry("a migration", func(status *gardener.ShootStatus) {
			status.LastOperation = &gardener.LastOperation{Type: gardener.LastOperationTypeMigrate, State: gardener.LastOperationStateProcessing}
		}, maximum(11), "during Migrate operation"),
		Entry("hibernation", func(status *gardener.ShootStatus) { status.IsHibernated = true },
			failureTolerance(gardener.FailureToleranceTypeNode), "currently hibernated"),
	)

	It("that a rotation of credentials is under way leaves the Runtime Pending until it is over", func() {
		provision(rt)
		play(rt, landscape.Script{Ignore: true})
		editShoot(rt, func(live *gardener.Shoot) { live.Annotations["gardener.cloud/operation"] = "rotate-ca-start" })
		editShootStatus(rt, func(status *gardener.ShootStatus) {
			status.Credentials = &gardener.ShootCredentials{Rotation: &gardener.ShootCredentialsRotation{
				CertificateAuthorities: &gardener.CARotation{Phase: gardener.RotationPreparing},
			}}
		})
		update(rt, maximum(11))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonShootBusy, "CA rotation"))

		editShoot(rt, func(live *gardener.Shoot) { delete(live.Annotations, "gardener.cloud/operation") })
		play(rt, landscape.Script{SharedCluster: true})
		Eventually(current(rt)).Should(beReady())
		Expect(shootOf(rt).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(11))
	})

	It("that a Secret is missing leaves the Runtime Pending, and does not call the garden unavailable", func() {
		operator.Kill()
		startOperator(configWith("dns-credentials", "dns-late"))
		create(rt)
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonGardenRefused, "dns-late"))
		ensureInGarden(&corev1.Secret{ObjectMeta: inGarden("dns-late")})
		Eventually(current(rt)).Should(beReady())
	})

	It("that the provider's rate limits were exceeded is left to Gardener's retry controller", func() {
		provision(rt)
		play(rt, landscape.Script{Fail: gardener.ErrorInfraRateLimitsExceeded})
		world.Traffic.Reset()
		forgetHistory()
		update(rt, maximum(11))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonShootRetrying, "Gardener retries by itself", "ERR_INFRA_RATE_LIMITS_EXCEEDED"))
		awaitQuiet()
		Expect(requests(isWrite, of("shoots"))).To(HaveLen(1))
		Expect(statesOf(rt)).NotTo(ContainElement(kimv1.StateFailed))
	})
})

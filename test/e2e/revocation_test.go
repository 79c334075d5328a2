package e2e_test

import (
	"encoding/base64"
	"net/http"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admission "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// requireClaims changes the first additional login.
func requireClaims(claims map[string]string) edit {
	return func(rt *kimv1.Runtime) {
		(*rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig)[0].RequiredClaims = claims
	}
}

// breakKubeconfigRenewal leaves a Runtime with a kubeconfig that works, is due for renewal, and cannot be renewed.
func breakKubeconfigRenewal(rt *kimv1.Runtime) {
	GinkgoHelper()
	rotateCA := func(phase gardener.CredentialsRotationPhase) {
		editShootStatus(rt, func(status *gardener.ShootStatus) {
			status.Credentials = &gardener.ShootCredentials{Rotation: &gardener.ShootCredentialsRotation{
				CertificateAuthorities: &gardener.CARotation{Phase: phase, LastInitiationTime: new(metav1.Now())},
			}}
		})
	}
	old := kubeconfigOf(rt)
	rotateCA(gardener.RotationPrepared)
	Eventually(kubeconfigOf).WithArguments(rt).ShouldNot(Equal(old))
	inject(landscape.Fault{Status: http.StatusInternalServerError}, of("shoots/adminkubeconfig"))
	rotateCA(gardener.RotationCompleting)
	Eventually(gardenerClusterOf).WithArguments(rt).Should(HaveField("Status.State", kimv1.ClusterError))
	Expect(useKubeconfig(rt)).To(Succeed())
}

var _ = Describe("Removed access", func() {
	var (
		operator instance
		rt       *kimv1.Runtime
	)
	BeforeEach(func() {
		// One worker is easy to occupy, and no request to the garden times out within a spec.
		operator = startOperator("--runtime-ctrl-workers-cnt=1", "--gardener-request-timeout=10m")
		rt = provision(sample("aws"), administrators("stays", "leaves"), logins("stays", "leaves"))
	})
	access := func() [][]string { return [][]string{administratorsOf(rt), loginsOf(rt)} }
	beFor := func(names ...string) OmegaMatcher { return HaveEach(ConsistOf(names)) }
	restartWithGarden := func(fault landscape.Fault) {
		operator.Kill()
		inject(fault, to(landscape.Garden))
		launchManager()
	}

	DescribeTable("is revoked while new access waits", func(obstruct func() []edit) {
		update(rt, append(obstruct(), administrators("stays", "new"), logins("stays", "new"))...)
		Eventually(access).Should(beFor("stays"))
		Consistently(access).Should(beFor("stays"))
		Expect(current(rt)()).NotTo(beReady())
	},
		Entry("when the same edit changes the runtime ID", func() []edit { return []edit{withRuntimeID("changed")} }),
		Entry("when the Shoot has lost its runtime ID", func() []edit {
			editShoot(rt, func(live *gardener.Shoot) { delete(live.Annotations, kimv1.AnnotationShootRuntimeID) })
			Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
			return nil
		}),
		Entry("when the Runtime is Terminating and Gardener cannot delete the Shoot", func() []edit {
			play(rt, landscape.Script{Fail: gardener.ErrorInfraDependencies})
			Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
			Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonGardenerErr))
			return nil
		}),
		Entry("when the kubeconfig works but cannot be renewed", func() []edit {
			breakKubeconfigRenewal(rt)
			return nil
		}),
		Entry("when the garden has been down since the start", func() []edit {
			restartWithGarden(landscape.Fault{Status: http.StatusServiceUnavailable})
			return nil
		}),
		Entry("when the garden has not answered since the start", func() []edit {
			restartWithGarden(landscape.Fault{Hang: make(chan struct{})})
			return nil
		}),
	)

	It("is revoked, and new access is granted, while all Runtime workers wait for the garden", func() {
		awaitQuiet()
		world.Traffic.Reset()
		inject(landscape.Fault{Hang: make(chan struct{})}, to(landscape.Garden), isWrite)
		create(sample("aws"))
		Eventually(requests).WithArguments(to(landscape.Garden), isWrite).Should(HaveLen(1))
		update(rt, administrators("stays", "new"), logins("stays", "new"))
		Eventually(access).Should(beFor("stays", "new"))
		Expect(requests(to(landscape.Garden), isWrite)).To(HaveLen(1), "the worker still waits")
	})

	It("includes a login that is narrowed during a suspension, while one that is widened waits", func() {
		required := func() (map[string]string, error) {
			claims, _, err := unstructured.NestedStringMap(providersOf(rt)[0].Object, "spec", "requiredClaims")
			return claims, err
		}
		uid, claims := providersOf(rt)[0].GetUID(), map[string]string{"team": "ops"}
		update(rt, annotate(kimv1.AnnotationSuspend, "true"), logins("stays", "new"), requireClaims(claims))
		Eventually(required).Should(Equal(claims))
		Eventually(loginsOf).WithArguments(rt).Should(Equal([]string{"stays"}))
		Expect(providersOf(rt)[0].GetUID()).To(Equal(uid))

		update(rt, requireClaims(nil))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonSuspended))
		expectQuiet()
		Expect(required()).To(Equal(claims))
		update(rt, unannotate(kimv1.AnnotationSuspend))
		Eventually(current(rt)).Should(beReady())
		Expect(required()).To(BeEmpty())
		Expect(loginsOf(rt)).To(ConsistOf("stays", "new"))
	})

	It("is revoked though the cluster refuses the new binding, unless no other administrator would remain", func() {
		lift := denyInCluster(rt, writesTo("clusterrolebindings", admission.Create), "object.roleRef.name == 'cluster-admin'")
		update(rt, administrators("stays", "new"), logins("stays"))
		Eventually(access).Should(beFor("stays"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, "ClusterRefused", "the customer's policy"))

		By("replacing the last administrator")
		update(rt, administrators("new"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, "AccessNotRevoked", "no other administrator"))
		Expect(administratorsOf(rt)).To(Equal([]string{"stays"}))
		lift()
		Eventually(current(rt)).Should(beReady())
		Expect(administratorsOf(rt)).To(Equal([]string{"new"}))
	})

	It("is revoked though the cluster refuses the new login", func() {
		lift := denyInCluster(rt, writesTo("openidconnects", admission.Create, admission.Update), "object.spec.clientID == 'new'")
		update(rt, administrators("stays"), logins("new"))
		Eventually(loginsOf).WithArguments(rt).Should(BeEmpty())
		Eventually(administratorsOf).WithArguments(rt).Should(Equal([]string{"stays"}))
		Eventually(current(rt)).Should(be(kimv1.StatePending, "ClusterRefused", "the customer's policy"))
		lift()
		Eventually(current(rt)).Should(beReady())
		Expect(loginsOf(rt)).To(Equal([]string{"new"}))
	})

	It("is revoked though the new login's keys are encoded twice, which is named as bad input", func() {
		keys := func(jwks string) edit {
			return func(rt *kimv1.Runtime) {
				(*rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig)[0].JWKS = []byte(jwks)
			}
		}
		const keySet = `{"keys":[{"kty":"RSA","kid":"1","n":"AQAB","e":"AQAB"}]}`
		update(rt, logins("new"), keys(base64.StdEncoding.EncodeToString([]byte(keySet))))
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConversionErr, "additionalOidcConfig[0].jwks"))
		Eventually(loginsOf).WithArguments(rt).Should(BeEmpty())
		update(rt, keys(keySet))
		Eventually(current(rt)).Should(beReady())
		Expect(loginsOf(rt)).To(Equal([]string{"new"}))
	})

	DescribeTable("that the cluster does not let go keeps the Runtime Pending, and holds up no other removal", func(
		resource, expression string, grant func(...string) edit, granted func(*kimv1.Runtime) []string,
	) {
		// Whichever order the operator works in, it meets a refusal before some other removal.
		update(rt, grant("stays", "a", "b", "pinned", "y", "z"))
		Eventually(current(rt)).Should(beReady())
		lift := denyInCluster(rt, writesTo(resource, admission.Update, admission.Delete), expression)
		update(rt, administrators("stays"), logins("stays"))
		Eventually(granted).WithArguments(rt).Should(ConsistOf("stays", "pinned"))
		Eventually(access).Should(ContainElement(ConsistOf("stays")))
		Eventually(current(rt)).Should(be(kimv1.StatePending, "AccessNotRevoked"))
		lift()
		Eventually(current(rt)).Should(beReady())
		Expect(access()).To(beFor("stays"))
	},
		Entry("an administrator", "clusterrolebindings", "has(oldObject.subjects) && oldObject.subjects.exists(s, s.name == 'pinned')", administrators, administratorsOf),
		Entry("a login", "openidconnects", "oldObject.spec.clientID == 'pinned'", logins, loginsOf),
	)
})

var _ = Describe("With the ACL feature switched off", func() {
	DescribeTable("an existing ACL stays as it is", func(change edit) {
		install(world.KCP, "samples/features/acl.yaml")
		operator := startOperator(aclFlag)
		rt := provision(sample("aws"), onSharedCluster, allowOnly("198.51.100.0/24"))
		acl := extensionOf(rt, "acl")
		Expect(acl.Disabled).To(HaveValue(BeFalse()))
		operator.Kill()

		startOperator(aclFlag + "=false")
		update(rt, change)
		Eventually(current(rt)).Should(And(beReady(), HaveField("Annotations", Not(HaveKey(kimv1.AnnotationForce)))))
		Expect(extensionOf(rt, "acl")).To(Equal(acl))
	},
		Entry("at a forced update", annotate(kimv1.AnnotationForce, "true")),
		Entry("when the Runtime's list changes", allowOnly("198.51.100.0/25")),
		Entry("when the Runtime's list is emptied", allowOnly()),
	)
})

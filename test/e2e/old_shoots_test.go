package e2e_test

import (
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var _ = Describe("A Shoot that is not as we would create it", func() {
	It("is Ready without logins if it lacks their extension, and gets them with a forced update", func() {
		startOperator()
		rt := provision(sample("aws"), logins())
		editShoot(rt, func(live *gardener.Shoot) {
			live.Spec.Extensions = slices.DeleteFunc(live.Spec.Extensions, func(e gardener.Extension) bool { return e.Type == "shoot-oidc-service" })
		})
		const name = "openidconnects.authentication.gardener.cloud"
		api := func() *apiextensionsv1.CustomResourceDefinition {
			return find[apiextensionsv1.CustomResourceDefinition](clusterOf(rt), "", name)
		}
		crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: api().Spec}
		Expect(clusterOf(rt).Delete(ctx, crd)).To(Succeed())
		Eventually(api).Should(BeNil())
		DeferCleanup(func() { Expect(client.IgnoreAlreadyExists(clusterOf(rt).Create(ctx, crd.DeepCopy()))).To(Succeed()) })

		update(rt, logins("portal"))
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionSpecHonoured, false, "", "shoot-oidc-service")))
		Expect(clusterOf(rt).Create(ctx, crd.DeepCopy())).To(Succeed())
		forceUpdate(rt)
		Expect(loginsOf(rt)).To(Equal([]string{"portal"}))
	})

	It("differs if it allows SSH or lacks a grace period, and can be updated with somebody's ConfigMap among its resources", func() {
		const grace = constants.AnnotationShootCleanupWebhooksFinalizeGracePeriodSeconds
		startOperator()
		rt, theirs := provision(sample("aws"), onSharedCluster), &corev1.ConfigMap{ObjectMeta: inGarden("theirs")}
		Expect(world.Garden.Create(ctx, theirs)).To(Succeed())
		DeferCleanup(world.Garden.Delete, ctx, theirs)
		editShoot(rt, func(live *gardener.Shoot) {
			delete(live.Annotations, grace)
			live.Spec.Provider.WorkersSettings.SSHAccess.Enabled = true
			// The operator will put its own entries back, and Gardener then checks them all.
			live.Spec.Resources = []gardener.NamedResourceReference{{Name: "theirs", ResourceRef: autoscalingv1.CrossVersionObjectReference{APIVersion: "v1", Kind: "ConfigMap", Name: "theirs"}}}
		})
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers, "sshAccess", "cleanup-webhooks"))
		forceUpdate(rt)
		Expect(shootOf(rt)).To(And(HaveField("Annotations", HaveKeyWithValue(grace, "60")), HaveField("Spec.Provider.WorkersSettings.SSHAccess.Enabled", false)))
	})
})

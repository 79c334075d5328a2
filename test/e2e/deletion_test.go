package e2e_test

import (
	"net/http"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("Deletion", func() {
	DescribeTable("finishes", func(prepare func() *kimv1.Runtime) {
		startOperator()
		deprovision(prepare())
	},
		Entry("before anything was provisioned", func() *kimv1.Runtime {
			rt := create(sample("no-seed"))
			Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonSeedNotFound))
			return rt
		}),
		Entry("when the Shoot is half built", func() *kimv1.Runtime {
			rt := sample("aws")
			play(rt, landscape.Script{Fail: gardener.ErrorConfigurationProblem})
			Eventually(current(create(rt))).Should(be(kimv1.StateFailed, kimv1.ReasonGardenerErr))
			play(rt, landscape.Script{})
			return rt
		}),
		Entry("when the Shoot is gone already", func() *kimv1.Runtime {
			rt := provision(sample("aws"))
			removeShoot(rt.Name)
			Eventually(shootOf).WithArguments(rt).Should(BeNil())
			return rt
		}),
		Entry("when all labels are missing", func() *kimv1.Runtime {
			rt := provision(sample("aws"))
			update(rt, func(rt *kimv1.Runtime) { rt.Labels = nil })
			return rt
		}),
	)

	It("finds the kubeconfig of a Runtime that is not named by its ID and has lost the label", func() {
		startOperator()
		rt := provision(sample("aws"), func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelRuntimeID] = "another-id" })
		update(rt.DeepCopy(), func(rt *kimv1.Runtime) { rt.Labels = nil })
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict, "set it back to another-id"))
		deprovision(rt)
	})

	It("shows what blocks it, and keeps trying, also if a request for a retry was left on the Shoot", func() {
		startOperator()
		rt := provision(sample("aws"))
		operate(rt, "retry")
		play(rt, landscape.Script{Fail: gardener.ErrorInfraDependencies})
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonGardenerErr, "ERR_INFRA_DEPENDENCIES"))
		Eventually(current(rt)).Should(HaveField("Status.Shoot.Health", kimv1.HealthDeleting))
		play(rt, landscape.Script{})
		expectGone(rt)
	})

	It("keeps the Runtime until a direct read has shown that its Shoot is gone", func() {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		inject(landscape.Fault{Status: http.StatusBadGateway}, of("shoots"), notWatch, func(r landscape.Request) bool { return !r.Write() })
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(shootOf).WithArguments(rt).Should(BeNil())
		Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonGardenErr))
		world.Traffic.Inject(nil)
		expectGone(rt)
	})

	It("does not trust a cache that has not seen the Shoot yet", func() {
		operator, rt := startOperator(), sample("aws")
		// With the reply lost and the garden's watches late, only a direct read knows of the Shoot.
		inject(landscape.Fault{LoseReply: true, After: func() {
			world.Traffic.Inject(nil)
			_ = world.KCP.Delete(ctx, rt.DeepCopy())
		}}, isWrite, of("shoots"))
		world.Traffic.DelayWatches(200 * time.Millisecond)
		create(rt.DeepCopy())
		expectGone(rt)
		Expect(requests(isWrite, of("shoots"))).To(ContainElement("garden DELETE shoots"), operator.Log())
	})

	It("leaves a Shoot of the same name that is not ours", func() {
		startOperator()
		other := provision(sample("aws"))
		Expect(world.KCP.Patch(ctx, other, merge(`{"metadata":{"annotations":{"`+kimv1.AnnotationSuspend+`":"true"}}}`))).To(Succeed())
		Eventually(func() error {
			// As if the Shoot had never had a Runtime.
			if err := world.KCP.Patch(ctx, other, merge(`{"metadata":{"finalizers":null}}`)); err != nil {
				return err
			}
			return world.KCP.Delete(ctx, other, client.Preconditions{ResourceVersion: &other.ResourceVersion})
		}).Should(Succeed())

		rt := create(sample("aws"), func(rt *kimv1.Runtime) { rt.Spec.Shoot.Name, rt.Finalizers = other.Name, []string{kimv1.Finalizer} })
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict, "its runtime ID is"))
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(current(rt)).Should(BeNil())
		Expect(shootOf(other).DeletionTimestamp).To(BeNil())
		Expect(loginConfigMaps()).To(ContainElement(other.Name))
	})

	DescribeTable("deletes no Shoot when it comes from uninstalling", func(uninstall func(*kimv1.Runtime)) {
		operator := startOperator()
		rt := provision(sample("aws"))
		world.Traffic.Reset()
		uninstall(rt)
		operator.Kill()
		Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())
		Expect(shootOf(rt).DeletionTimestamp).To(BeNil())
	},
		Entry("the CRD", func(*kimv1.Runtime) {
			crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: "runtimes." + kimv1.GroupVersion.Group}}
			Expect(world.KCP.Delete(ctx, crd)).To(Succeed())
			Eventually(func() any { return find[apiextensionsv1.CustomResourceDefinition](world.KCP, "", crd.Name) }).Should(BeNil())
			Expect(world.InstallKCP(ctx)).To(Succeed())
		}),
		Entry("the namespace", func(rt *kimv1.Runtime) {
			Expect(world.KCP.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: kimv1.Namespace}})).To(Succeed())
			Expect(world.KCP.Delete(ctx, rt)).To(Succeed(), "as the namespace controller would")
			Eventually(current(rt)).Should(BeNil())
			Expect(world.KCP.RemoveNamespace(ctx, kimv1.Namespace)).To(Succeed())
			Eventually(world.InstallKCP).WithArguments(ctx).Should(Succeed())
		}),
	)
})

package e2e_test

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

func tryDeletion(object client.Object) error {
	return world.KCP.Delete(ctx, object, client.DryRunAll)
}

func gardenerClusterCRD() client.Object {
	return foreignObject("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "gardenerclusters."+kimv1.GroupVersion.Group)
}

// installPolicy lasts until the spec ends. An API server takes a moment to apply a policy, or to drop it.
func installPolicy() {
	GinkgoHelper()
	DeferCleanup(func() {
		kubectlInKCP("delete", "-k", "../../config/policies")
		Eventually(tryDeletion).WithArguments(gardenerClusterCRD()).Should(Succeed())
	})
	kubectlInKCP("apply", "-k", "../../config/policies")
	Eventually(tryDeletion).WithArguments(gardenerClusterCRD()).Should(MatchError(ContainSubstring("kim-crds first")))
}

// installKymas gives KCP the API of Lifecycle Manager until the spec ends.
func installKymas() {
	GinkgoHelper()
	Expect(world.KCP.ApplyFiles(ctx, os.DirFS("../landscape"), "crds/kyma.yaml")).To(Succeed())
	DeferCleanup(func() {
		for _, name := range kymaNames() {
			Expect(client.IgnoreNotFound(world.KCP.Patch(ctx, kyma(name), merge(`{"metadata":{"finalizers":null}}`)))).To(Succeed())
		}
		kubectlInKCP("delete", "crd", "kymas.operator.kyma-project.io")
		Eventually(func() any {
			return find[apiextensionsv1.CustomResourceDefinition](world.KCP, "", "kymas.operator.kyma-project.io")
		}).Should(BeNil())
	})
}

func kymaNames() []string {
	return strings.Fields(kubectlInKCP("get", "kymas", "-o", "jsonpath={.items[*].metadata.name}"))
}

func kyma(name string) *unstructured.Unstructured {
	return foreignObject("operator.kyma-project.io/v1beta2", "Kyma", kimv1.Namespace, name)
}

// withKyma creates the Kyma of a Runtime.
func withKyma(rt *kimv1.Runtime) {
	GinkgoHelper()
	rt.Labels[kimv1.LabelKymaName] = "kyma-of-" + rt.Name
	Expect(world.KCP.Create(ctx, kymaOf(rt))).To(Succeed())
}

func kymaOf(rt *kimv1.Runtime) *unstructured.Unstructured {
	return kyma(rt.Labels[kimv1.LabelKymaName])
}

var _ = Describe("The admission policy", func() {
	It("refuses to delete a protected Runtime, its Kyma, the CRDs and the namespace, and nothing else", func() {
		installKymas()
		installPolicy()
		alone := kyma("alone")
		Expect(world.KCP.Create(ctx, alone)).To(Succeed())
		Expect(tryDeletion(alone)).To(Succeed(), "while there is no Runtime at all")

		protected, plain, unprotected := create(sample("aws"), protection, withKyma), create(sample("aws"), withKyma), create(sample("aws"), annotate(kimv1.AnnotationProtection, "false"), withKyma)
		create(sample("aws"), protection, func(rt *kimv1.Runtime) { rt.Labels = nil })
		Eventually(tryDeletion).WithArguments(protected).Should(MatchError(ContainSubstring("deletion-protection; remove that first")))
		Eventually(tryDeletion).WithArguments(kymaOf(protected)).Should(MatchError(ContainSubstring("the Kyma's Runtime has deletion protection")))
		Expect(tryDeletion(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: kimv1.Namespace}})).To(MatchError(ContainSubstring("kim-crds first")))
		for _, object := range []client.Object{plain, unprotected, kymaOf(plain), kymaOf(unprotected), alone} {
			Expect(tryDeletion(object)).To(Succeed(), object.GetName())
		}
		Expect(world.KCP.DeleteAllOf(ctx, &kimv1.Runtime{}, client.InNamespace(kimv1.Namespace))).NotTo(Succeed())
		Expect(current(protected)()).NotTo(BeNil())

		update(protected, unannotate(kimv1.AnnotationProtection))
		Eventually(tryDeletion).WithArguments(kymaOf(protected)).Should(Succeed())
	})

	It("leaves a held Runtime's finalizer to the operator and to a rescue", func() {
		startOperator("--deletion-delay=1h")
		installPolicy()
		rescued, deleted := provision(sample("aws"), onSharedCluster), provision(sample("aws"), onSharedCluster)
		dropFinalizer := func(rt *kimv1.Runtime) { rt.Finalizers = nil }
		Expect(tryUpdate(rescued, dropFinalizer)).To(Succeed(), "while the Runtime is alive")
		Eventually(current(rescued)).Should(HaveField("Finalizers", Not(BeEmpty())))
		for _, rt := range []*kimv1.Runtime{rescued, deleted} {
			expectHeld(rt, kimv1.ReasonDeletionDelayed)
			Expect(tryUpdate(rt.DeepCopy(), dropFinalizer)).To(MatchError(ContainSubstring("the Runtime's deletion is held")))
		}
		kimctl(0, "rescue", rescued.Name, "--yes", "--dir", GinkgoT().TempDir())

		By("protecting one when it is too late")
		play(deleted, landscape.Script{Hold: true})
		kimctl(0, "deletions", "confirm", deleted.Name, "--yes")
		Eventually(current(deleted)).Should(be(kimv1.StateTerminating, kimv1.ReasonShootDeleting))
		Expect(kimctl(1, "protect", deleted.Name)).To(ContainSubstring("too late for 1 Runtime"))
		onSharedCluster(deleted)
		expectGone(deleted)
	})
})

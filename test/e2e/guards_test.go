package e2e_test

import (
	"net/http"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/test/landscape"
)

func purpose(value gardener.ShootPurpose) edit {
	return func(rt *kimv1.Runtime) { rt.Spec.Shoot.Purpose = value }
}

var (
	production = purpose(gardener.ShootPurposeProduction)
	protection = annotate(kimv1.AnnotationProtection, "true")
)

// provisionFleet makes production Runtimes on one shared cluster.
func provisionFleet(size int) []*kimv1.Runtime {
	GinkgoHelper()
	fleet := make([]*kimv1.Runtime, size)
	for i := range fleet {
		fleet[i] = create(sample("aws"), production, onSharedCluster)
	}
	for _, rt := range fleet {
		Eventually(isReady, meddlingPatience).WithArguments(rt).Should(BeTrue())
	}
	return fleet
}

// expectHeld deletes a Runtime, and expects its Shoot to stay as it is.
func expectHeld(rt *kimv1.Runtime, reason string) {
	GinkgoHelper()
	before := shootOf(rt)
	Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
	Eventually(current(rt)).Should(be(kimv1.StateTerminating, reason))
	Expect(shootOf(rt)).To(And(HaveField("DeletionTimestamp", BeNil()), HaveField("Annotations", before.Annotations)))
}

func eventsOf(rt *kimv1.Runtime) []string {
	return strings.Fields(kubectlInKCP("get", "events", "--field-selector", "involvedObject.name="+rt.Name, "-o", "jsonpath={range .items[*]}{.type}/{.reason} {end}"))
}

var _ = Describe("Deletion protection", func() {
	It("keeps the cluster of a deleted Runtime working, until it is removed", func() {
		operator := startOperator()
		rt := provision(sample("aws"), administrators("stays", "leaves"), annotate(kimv1.AnnotationProtection, "True"))
		expectHeld(rt, kimv1.ReasonDeletionProtected)
		Eventually(eventsOf).WithArguments(rt).Should(ContainElement("Warning/DeletionProtected"))
		Eventually(metricsOf(operator)).Should(ContainSubstring(`deletions_held{reason="DeletionProtected"} 1`))
		Expect(kimctl(0, "describe", rt.Name)).To(ContainSubstring("'kimctl rescue %s'", rt.Name))

		By("rotating the kubeconfig, also after its GardenerCluster was deleted too")
		old, gone := kubeconfigOf(rt), gardenerClusterOf(rt)
		Expect(world.KCP.Delete(ctx, gone)).To(Succeed())
		Eventually(gardenerClusterOf).WithArguments(rt).Should(And(Not(BeNil()), HaveField("UID", Not(Equal(gone.UID)))))
		forceRotation(rt)
		Eventually(kubeconfigOf).WithArguments(rt).ShouldNot(Equal(old))
		Expect(useKubeconfig(rt)).To(Succeed())

		By("revoking access, and ignoring a confirmation")
		update(rt, administrators("stays"), annotate(kimv1.AnnotationConfirmDeletion, "true"))
		Eventually(administratorsOf).WithArguments(rt).Should(Equal([]string{"stays"}))
		Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonDeletionProtected))
		Expect(kimctl(1, "deletions", "confirm", rt.Name, "--yes")).To(ContainSubstring("no confirmation overrides"))
		Expect(kimctl(1, "unprotect", rt.Name)).To(And(ContainSubstring("This deletes the clusters of 1 deleted Runtime"), ContainSubstring("not confirmed")))
		Expect(kimctl(0, "unprotect", "--all", "--dry-run")).To(ContainSubstring("nothing was changed"))
		Expect(shootOf(rt).DeletionTimestamp).To(BeNil())

		kimctl(0, "unprotect", rt.Name, "--yes")
		expectGone(rt)
	})

	It("still counts when it comes while the deletion waits for the garden", func() {
		startOperator()
		rt, hang := provision(sample("aws"), onSharedCluster), make(chan struct{})
		world.Traffic.Reset()
		inject(landscape.Fault{Hang: hang}, isWrite, of("shoots"))
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(func() []string { return requests(isWrite, of("shoots")) }).ShouldNot(BeEmpty())
		kimctl(0, "protect", "--all", "--wait=false")
		close(hang)
		Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonDeletionProtected))
		Expect(requests(func(r landscape.Request) bool { return r.Method == http.MethodDelete })).To(BeEmpty())
	})

	It("is enforced by KCP itself with the optional policy, as are the CRDs and the namespace", func() {
		protected, plain := create(sample("aws"), protection), create(sample("aws"), annotate(kimv1.AnnotationProtection, "false"))
		crd := foreignObject("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "gardenerclusters."+kimv1.GroupVersion.Group)
		try := func(object client.Object) error { return world.KCP.Delete(ctx, object, client.DryRunAll) }
		DeferCleanup(func() {
			kubectlInKCP("delete", "-f", "../../config/policies/deletion.yaml")
			Eventually(try).WithArguments(protected).Should(Succeed())
			Eventually(try).WithArguments(crd).Should(Succeed())
		})
		kubectlInKCP("apply", "-f", "../../config/policies/deletion.yaml")
		Eventually(try).WithArguments(protected).Should(MatchError(ContainSubstring("deletion-protection; remove that first")))
		Eventually(try).WithArguments(crd).Should(MatchError(ContainSubstring("kim-crds first")))
		Eventually(try).WithArguments(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: kimv1.Namespace}}).Should(MatchError(ContainSubstring("kim-crds first")))
		Expect(try(plain)).To(Succeed())
		Expect(try(create(sample("aws")))).To(Succeed())
		Expect(world.KCP.DeleteAllOf(ctx, &kimv1.Runtime{}, client.InNamespace(kimv1.Namespace))).NotTo(Succeed())
		Expect(current(protected)()).NotTo(BeNil())
	})
})

var _ = Describe("The deletion brake", func() {
	const limit = "--max-deletions-per-hour=1"
	brake := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: deletion.ConfigMapName}}

	It("holds production deletions over the limit, across restarts, until a person confirms them or releases it", func() {
		operator := startOperator(limit)
		trial := create(sample("aws"), purpose(gardener.ShootPurposeEvaluation), onSharedCluster)
		fleet := provisionFleet(5)
		deprovision(fleet[0])
		operator.Kill()
		operator = startOperator(limit)
		for _, rt := range fleet[1:] {
			expectHeld(rt, kimv1.ReasonDeletionHeld)
		}
		deprovision(trial)
		Eventually(eventsOf).WithArguments(fleet[1]).Should(ContainElement("Warning/DeletionHeld"))
		Eventually(metricsOf(operator)).Should(And(ContainSubstring(`deletions_held{reason="DeletionHeld"} 4`), ContainSubstring("deletion_brake_tripped 1")))
		Expect(kimctl(0, "deletions")).To(MatchRegexp(`(?s)%s +%[1]s +demo-account +aws +production +\d+s +DeletionHeld.*4 deletions held, 0 under way.*The brake tripped`, fleet[1].Name))

		By("losing its ConfigMap")
		Expect(world.KCP.Delete(ctx, brake.DeepCopy())).To(Succeed())
		Eventually(world.KCP.Get).WithArguments(ctx, client.ObjectKeyFromObject(brake), brake.DeepCopy()).Should(Succeed())
		expectQuiet()
		Expect(shoots()).To(HaveExactElements(HaveField("DeletionTimestamp", BeNil()), HaveField("DeletionTimestamp", BeNil()), HaveField("DeletionTimestamp", BeNil()), HaveField("DeletionTimestamp", BeNil())))

		By("confirming one")
		Expect(kimctl(1, "deletions", "confirm", fleet[1].Name)).To(ContainSubstring("not confirmed"))
		Eventually(startKimctl("y\n", "deletions", "confirm", fleet[1].Name)).Should(gexec.Exit(0))
		expectGone(fleet[1])

		By("releasing it, which lets as many go as the limit allows")
		Expect(kimctl(0, "deletions", "release", "--dry-run")).To(ContainSubstring("This deletes 3 clusters"))
		kimctl(0, "deletions", "release", "--yes")
		Eventually(shoots).Should(HaveLen(2))
		expectQuiet()
		Expect(shoots()).To(HaveEach(HaveField("DeletionTimestamp", BeNil())))
		kimctl(0, "deletions", "confirm", "--all", "--yes")
		Eventually(shoots).Should(BeEmpty())
	})

	It("is not passed by an edit of the purpose, nor by a confirmation that was given long before, nor when it is damaged", func() {
		startOperator(limit)
		fleet := provisionFleet(2)
		damaged := brake.DeepCopy()
		damaged.Data = map[string]string{"brake": "off"}
		Expect(world.KCP.Create(ctx, damaged)).To(Succeed())

		update(fleet[0], purpose(gardener.ShootPurposeEvaluation))
		Eventually(current(fleet[0])).Should(beReady())
		update(fleet[0], maximum(11))
		Eventually(current(fleet[0])).Should(beReady())
		expectHeld(fleet[0], kimv1.ReasonDeletionHeld)

		update(fleet[1], annotate(kimv1.AnnotationConfirmDeletion, "true"))
		Eventually(current(fleet[1])).Should(HaveField("Annotations", Not(HaveKey(kimv1.AnnotationConfirmDeletion))))
		expectHeld(fleet[1], kimv1.ReasonDeletionHeld)
		Expect(current(fleet[1])()).To(be(kimv1.StateTerminating, kimv1.ReasonDeletionHeld, "cannot be read"))
	})
})

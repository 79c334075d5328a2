package e2e_test

import (
	"net/http"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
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
		Eventually(current(rt)).Should(HaveField("Status.Shoot.Health", kimv1.HealthHealthy))
	}
	return fleet
}

// expectHeld deletes a Runtime, and expects its Shoot to stay.
func expectHeld(rt *kimv1.Runtime, reason string) {
	GinkgoHelper()
	before := shootOf(rt)
	Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
	Eventually(current(rt)).Should(be(kimv1.StateTerminating, reason))
	Expect(shootOf(rt)).To(And(HaveField("DeletionTimestamp", BeNil()), HaveField("Generation", before.Generation), HaveField("Annotations", Not(HaveKey(constants.ConfirmationDeletion)))))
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
})

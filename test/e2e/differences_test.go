package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/facts"
)

func publishedConfiguration() *corev1.ConfigMap {
	GinkgoHelper()
	return find[corev1.ConfigMap](world.KCP, kimv1.Namespace, config.PublishedName)
}

var _ = Describe("After a restart with a new configuration", func() {
	const image = "spec.provider.workers[cpu-worker-0].machine.image.version"
	var rt *kimv1.Runtime
	BeforeEach(func() {
		operator := startOperator()
		rt = provision(sample("aws"), onSharedCluster)
		Eventually(current(rt)).Should(And(haveCondition(kimv1.ConditionShootInSync, true, ""), HaveField("Status.Differences", BeNil())))
		operator.Kill()
		startOperator(newerDefaults())
		Eventually(current(rt)).Should(HaveField("Status.Differences", Not(BeNil())))
		expectQuiet()
	})

	It("the status has the differences as fields, until they are applied", func() {
		stored := current(rt)()
		Expect(stored.Status.Differences).To(And(
			HaveField("ObservedGeneration", stored.Generation), HaveField("Fields", ContainElement(image)), HaveField("Digest", Not(BeEmpty())),
			HaveField("Count", BeEquivalentTo(len(stored.Status.Differences.Fields))), HaveField("RollsNodes", true), HaveField("DeletesPool", false)))
		forceUpdate(rt)
		Eventually(current(rt)).Should(And(haveCondition(kimv1.ConditionShootInSync, true, ""), HaveField("Status.Differences", BeNil())))
	})

	It("kimctl uses what the operator runs with, whatever its Deployment says, and without one", func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		Expect(kimctl(1, "diff", rt.Name)).To(ContainSubstring("1877.10.0"))
		Expect(kimctl(0, "diff", rt.Name, "--deployment", facts.DefaultDeployment)).To(HavePrefix("0 of 1 Shoot"))

		By("reading the Deployment for someone whose role allows nothing else")
		kubectlInKCP("create", "role", "earlier", "--verb=get,list", "--resource=runtimes,gardenerclusters,deployments")
		kubectlInKCP("create", "role", "mounted", "--verb=get", "--resource=configmaps", "--resource-name=kim-config")
		DeferCleanup(func() { kubectlInKCP("delete", "role,rolebinding", "earlier", "mounted") })
		for _, role := range []string{"earlier", "mounted"} {
			kubectlInKCP("create", "rolebinding", role, "--role", role, "--user=earlier")
		}
		Expect(kimctl(0, "diff", rt.Name, "--as=earlier")).To(HavePrefix("0 of 1 Shoot"))

		deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: facts.DefaultDeployment}}
		Expect(client.IgnoreNotFound(world.KCP.Delete(ctx, deployment))).To(Succeed())
		Expect(kimctl(1, "diff", rt.Name)).To(ContainSubstring("1877.10.0"))
	})

	It("the published configuration comes back when someone edits or deletes it", func() {
		published := publishedConfiguration()
		want := published.DeepCopy().Data
		Expect(modify(world.KCP, published, func() { published.Data["configuration.json"] = "{}" })).To(Succeed())
		Eventually(publishedConfiguration).Should(HaveField("Data", want))
		Expect(world.KCP.Delete(ctx, published)).To(Succeed())
		Eventually(publishedConfiguration).Should(And(Not(BeNil()), HaveField("Data", want)))
	})
})

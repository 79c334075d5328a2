package mizar_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/mizar/lab"
)

// One API server stands for each kind of partition, so that one restore is enough and the lab's own are not disturbed.
var _ = It("After a restore of etcd, the operators start anew, and the aggregator serves the restored Nodes", func() {
	restored := must(world.StartRestorablePartition(ctx, "restored"))
	DeferCleanup(restored.Stop)
	Expect(restored.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "red"}})).To(Succeed())
	vpc := vpcOf(red)
	vpc.Spec = must(current(world.Mizar, vpc)()).Spec
	Expect(restored.Create(ctx, vpc)).To(Succeed())
	Expect(restored.Create(ctx, newNode("earlier", nil))).To(Succeed())
	aggregator, anonymous, err := restored.NewAggregator(ctx, restored.Linked, restored.ResourcePartition)
	Expect(err).NotTo(HaveOccurred())
	aggregated := must(landscape.NewServer(must(restored.NewAccount(ctx, anonymous, "administrator", "cluster-admin"))))

	Expect(restored.Backup(ctx)).To(Succeed())
	Eventually(func() error { return restored.Delete(ctx, newNode("earlier", nil)) }).Should(Succeed())
	Expect(restored.Create(ctx, newNode("later", nil))).To(Succeed())
	Expect(aggregator.Start(ctx)).To(Succeed())
	DeferCleanup(aggregator.Kill)
	direct := must(world.WriteKubeconfig(restored.Linked))
	operators := map[*lab.Program][]string{
		must(world.Central.Replica()): {"--kubeconfig", must(world.WriteKubeconfig(aggregated.Config))},
		must(red.Operator.Replica()):  {"--kubeconfig", direct},
		must(red.Operator.Replica()):  {"--mizar-kubeconfig", direct},
	}
	for operator, args := range operators {
		Expect(operator.Start(ctx, args...)).To(Succeed())
		DeferCleanup(func() { operator.Kill() })
	}
	Eventually(current(restored, droplet("later"))).Should(HaveField("Spec.Partition", "restored"))

	Expect(restored.Restore()).To(Succeed())
	// An informer waits up to a minute between its tries.
	Eventually(nodesOf(aggregated), 2*time.Minute).Should(ConsistOf("restored/earlier"))
	for operator, args := range operators {
		Eventually(operator.Exited(), 2*time.Minute).Should(BeClosed(), "%v", args)
		Expect(operator.Log()).To(ContainSubstring(kube.ErrRewound.Error()))
		Expect(operator.Start(ctx, args...)).To(Succeed())
	}
	Eventually(current(restored, droplet("earlier"))).Should(HaveField("Spec.Partition", "restored"))
})

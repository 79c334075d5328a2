package mizar_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/aggregator"
	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/mizar/lab"
)

var _ = Describe("A resource partition that is left out of an aggregator's flags", func() {
	record := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: aggregator.RecordName}}
	withoutRP2 := func(partition *lab.Partition, args ...string) *lab.Program {
		kill(partition.Aggregator)
		partial := partition.Aggregator.WithoutPartition("rp2")
		Expect(partial.Launch(args...)).To(Succeed())
		DeferCleanup(func() { partial.Kill() })
		return partial
	}
	beUnavailable := func(partition string) OmegaMatcher {
		return And(Satisfy(apierrors.IsServiceUnavailable), MatchError(ContainSubstring("--resource-partition is missing for "+partition)))
	}

	// kube-controller-manager deletes a pod when a get of its Node answers NotFound.
	It("has no Node reported as gone, until it is retired", func() {
		partial := withoutRP2(blue.Partition)
		Eventually(partial.Ready).Should(MatchError(ContainSubstring("--resource-partition is missing for rp2")))
		Expect(blue.Aggregated.Get(ctx, client.ObjectKey{Name: "rp2-a"}, &corev1.Node{})).To(beUnavailable("rp2"))
		Expect(nodesOf(blue.Aggregated)()).Error().To(beUnavailable("rp2"))
		Expect(blue.Aggregated.List(ctx, &corev1.PodList{})).To(Succeed())

		Expect(partial.Restart(ctx, "--retired-partition=rp2")).To(Succeed())
		Expect(gone(blue.Aggregated, newNode("rp2-a", nil))()).To(BeTrue())
		Expect(partial.Restart(ctx)).To(Succeed())
		Expect(nodesOf(blue.Aggregated)()).To(Equal(fourNodes[:2]))
	})

	It("is noticed when another replica has added it since the start", func() {
		Expect(merge(blue, record.DeepCopy(), `{"data":{"rp3":""}}`)).To(Succeed())
		DeferCleanup(merge, blue, record.DeepCopy(), `{"data":{"rp3":null}}`)
		Expect(blue.Aggregated.Get(ctx, client.ObjectKey{Name: "rp3-a"}, &corev1.Node{})).To(beUnavailable("rp3"))
	})

	It("keeps its nodes in the network after it is retired, until their Droplets are deleted", func() {
		before := must(current(world.Mizar, droplet("rp2-a"))())
		DeferCleanup(func() {
			Expect(world.Central.Restart(ctx)).To(Succeed())
			Eventually(current(world.Mizar, before)).ShouldNot(HaveField("Status.Message", ContainSubstring("does not serve")))
		})
		Eventually(withoutRP2(world.Mizar, "--retired-partition=rp2").Ready).Should(Succeed())
		Expect(nodesOf(world.Mizar.Aggregated)()).To(Equal(fourNodes[:2]))
		Expect(world.Central.Restart(ctx)).To(Succeed())
		state := api.StateFailed // For want of a daemon.
		if world.Isolated {
			state = api.StateProvisioned
		}
		Eventually(current(world.Mizar, before)).Should(And(HaveField("UID", before.UID), beIn(state, "does not serve the partition rp2")))
	})
})

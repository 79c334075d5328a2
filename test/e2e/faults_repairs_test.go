package e2e_test

import (
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/shoot"
)

// requested is the flow of an annotation that the operator removes when it is done.
func requested(annotation string, prepare func() *kimv1.Runtime) flow {
	return flow{
		prepare: prepare,
		begin:   func(rt *kimv1.Runtime) { update(rt, annotate(annotation, "true")) },
		ended:   func(rt *kimv1.Runtime) bool { return isReady(rt) && !current(rt)().AnnotatedTrue(annotation) },
	}
}

func storedBrake() deletion.Brake {
	GinkgoHelper()
	brake, err := deletion.ReadBrake(find[corev1.ConfigMap](world.KCP, kimv1.Namespace, deletion.ConfigMapName).Data)
	Expect(err).NotTo(HaveOccurred())
	return brake
}

// setBrake starts the brake afresh, with deletions that it has counted.
func setBrake(marks ...deletion.Mark) {
	GinkgoHelper()
	stored := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: deletion.ConfigMapName}}
	Expect(client.IgnoreAlreadyExists(world.KCP.Create(ctx, stored))).To(Succeed())
	data, err := deletion.Brake{Marks: marks}.Data(1)
	Expect(err).NotTo(HaveOccurred())
	Expect(modify(world.KCP, stored, func() { stored.Data = data })).To(Succeed())
}

var _ = Describe("With guards and repairs", func() {
	counted := deletionOf(flow{flags: []string{"--max-deletions-per-hour=1"}})
	counted.prepare = func() *kimv1.Runtime {
		setBrake()
		return provision(sample("aws"), production)
	}
	counted.observe = func(*kimv1.Runtime) any { return []any{len(storedBrake().Marks), storedBrake().TrippedAt != nil} }
	sweepInTurn("count a deletion", counted)

	confirmed := counted
	confirmed.prepare = func() *kimv1.Runtime {
		setBrake(deletion.Mark{Shoot: "earlier", UID: "earlier", Time: metav1.Now()})
		return provision(sample("aws"), production)
	}
	confirmed.ended = func(rt *kimv1.Runtime) bool {
		stored := current(rt)()
		if stored != nil && !stored.AnnotatedTrue(kimv1.AnnotationConfirmDeletion) {
			Expect(shootOf(rt).DeletionTimestamp).To(BeNil())
			if stored.DeletionHold() != "" {
				update(rt, annotate(kimv1.AnnotationConfirmDeletion, "true"))
			}
		}
		return stored == nil
	}
	sweepInTurn("hold and confirm a deletion", confirmed)

	sweepInTurn("retry on request", requested(kimv1.AnnotationRetry, func() *kimv1.Runtime {
		rt := provision(sample("aws"))
		failMaintenance(rt)
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionShootHealthy, false, ""))
		onSharedCluster(rt)
		return rt
	}))

	sweepInTurn("reconcile on request", flow{
		prepare: provisioned,
		begin:   func(rt *kimv1.Runtime) { update(rt, annotate(kimv1.AnnotationReconcile, "new-keys")) },
		ended: func(rt *kimv1.Runtime) bool {
			return !current(rt)().Requested(kimv1.AnnotationReconcile) && isReady(rt)
		},
	})

	adoption := requested(kimv1.AnnotationAdopt, func() *kimv1.Runtime {
		rt := provision(sample("aws"))
		unmark(rt)
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
		Eventually(gardenerClusterOf).WithArguments(rt).Should(HaveField("Status.State", Not(Equal(kimv1.ClusterReady))))
		return rt
	})
	adopted := adoption.ended
	adoption.ended = func(rt *kimv1.Runtime) bool {
		return adopted(rt) && gardenerClusterOf(rt).Status.State == kimv1.ClusterReady
	}
	adoption.startsFailed = true
	sweepInTurn("adopt", adoption)

	revocation := requested(kimv1.AnnotationRotateCA, provisioned)
	revocation.ended = func(rt *kimv1.Runtime) bool {
		stored := current(rt)()
		return !stored.AnnotatedTrue(kimv1.AnnotationRotateCA) && stored.Status.Checkpoint.CARotation == nil && isReady(rt)
	}
	revocation.observe = func(rt *kimv1.Runtime) any { return shoot.CARotation(shootOf(rt)).Phase == gardener.RotationCompleted }
	sweepInTurn("rotate the certificate authorities", revocation)
})

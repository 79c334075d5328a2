package action_test

import (
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/view"
)

func failed() *kimv1.Runtime {
	GinkgoHelper()
	rt := ready()
	rt.Status.ShootLastOperation = &gardener.LastOperation{State: gardener.LastOperationStateFailed, LastUpdateTime: metav1.Now()}
	return report(rt, kimv1.StateFailed, kimv1.ReasonGardenerErr)
}

var _ = Describe("A retry", func() {
	It("leaves out of a selection what it cannot retry, and is done when the operator has taken the request", func() {
		rt, well := failed(), ready()
		plan := must(person.PlanRetry(chosen(rt, well, annotated(failed(), kimv1.AnnotationSuspend)), false))
		Expect(view.Names(plan.Targets)).To(ConsistOf(rt.Name))
		Expect(stored(rt).ResourceVersion).To(Equal(rt.ResourceVersion), "a plan changes nothing")

		Expect(plan.Apply(ctx)).To(Succeed())
		Expect(stored(well).Annotations).NotTo(HaveKey(kimv1.AnnotationRetry))
		Expect(plan.Done(stored(rt))).To(BeFalse())
		Expect(plan.Done(edited(rt, func(rt *kimv1.Runtime) { delete(rt.Annotations, kimv1.AnnotationRetry) }))).To(BeTrue())
	})

	It("refuses as a whole if a person has named one that it cannot retry", func() {
		suspended := annotated(failed(), kimv1.AnnotationSuspend)
		Expect(person.PlanRetry(chosen(failed(), suspended), true)).Error().To(refusal("is suspended; run <Resume " + suspended.Name + "> first"))
	})
})

var _ = Describe("A forced update", func() {
	It("needs a confirmation when there is no preview", func() {
		rt := ready()
		plan := must(person.PlanForcedUpdate(ctx, rt))
		Expect(plan.Preview.Err).To(MatchError(errNoGarden))
		Expect(plan.Preview.NeedsConfirmation()).To(BeTrue())
		Expect(plan.Apply(ctx)).To(Succeed())
		Expect(stored(rt).Requested(kimv1.AnnotationForce)).To(BeTrue())
		Expect(plan.Done(stored(rt))).To(BeFalse())
	})

	It("is not asked for once the spec has changed since the preview", func() {
		rt := ready()
		plan := must(person.PlanForcedUpdate(ctx, rt))
		edited(rt, scaled)
		Expect(plan.Apply(ctx)).To(refusal("it has changed since it was shown"))
		Expect(stored(rt).Annotations).NotTo(HaveKey(kimv1.AnnotationForce))
	})

	It("is refused for a Runtime that is suspended or deleted", func() {
		Expect(person.PlanForcedUpdate(ctx, annotated(ready(), kimv1.AnnotationSuspend))).Error().To(refusal("is suspended"))
		Expect(person.PlanForcedUpdate(ctx, deleted(ready(), kimv1.ReasonDeletionDelayed))).Error().To(refusal("is being deleted"))
	})
})

var _ = It("A suspension ends only for the spec that was shown", func() {
	rt := ready()
	Expect(person.PlanSuspension(chosen(rt), action.Why{}).Apply(ctx)).To(Succeed())
	plan := must(person.PlanResumption(ctx, chosen(stored(rt))))
	edited(rt, scaled)
	Expect(plan.Apply(ctx)).To(refusal("it has changed since it was shown"))
	Expect(stored(rt).Suspended()).To(BeTrue())

	plan = must(person.PlanResumption(ctx, chosen(stored(rt))))
	Expect(plan.Apply(ctx)).To(Succeed())
	Expect(stored(rt).Suspended()).To(BeFalse())
	Expect(plan.Done(stored(rt))).To(BeFalse(), "the status is about the spec from before")
	Expect(plan.Done(report(stored(rt), kimv1.StateReady, kimv1.ReasonReady))).To(BeTrue())
})

var _ = Describe("A kubeconfig", func() {
	It("is rotated through its GardenerCluster", func() {
		rt := ready()
		plan := person.PlanRotation(ctx, rt)
		Expect(plan.Apply(ctx)).To(refusal("has no kubeconfig yet"))

		cluster := &kimv1.GardenerCluster{ObjectMeta: metav1.ObjectMeta{Name: rt.ID()}, Spec: kimv1.GardenerClusterSpec{
			Shoot: kimv1.ShootReference{Name: rt.Name}, Kubeconfig: kimv1.Kubeconfig{Secret: kimv1.SecretKey{Namespace: kimv1.Namespace, Name: "kubeconfig-" + rt.ID(), Key: "config"}},
		}}
		Expect(kcp.Create(ctx, cluster)).To(Succeed())
		Expect(plan.Done(ctx)).To(BeTrue(), "nothing is asked for yet")
		Expect(plan.Apply(ctx)).To(Succeed())
		Expect(plan.Done(ctx)).To(BeFalse())
	})

	It("is revoked with a token, once, and not for a cluster that is going", func() {
		rt := ready()
		plan := must(person.PlanRevocation(rt))
		Expect(plan.UnderWay).To(BeFalse())
		Expect(plan.Apply(ctx)).To(Succeed())
		Expect(stored(rt).Annotations).To(HaveKeyWithValue(kimv1.AnnotationRotateCA, Not(Equal("true"))))
		Expect(must(person.PlanRevocation(stored(rt))).UnderWay).To(BeTrue())
		Expect(person.PlanRevocation(deleted(ready(), kimv1.ReasonShootDeleting))).Error().To(refusal("is Terminating with ShootDeleting"))
	})
})

var _ = It("A suspension keeps its note until a person has something new to say, and then keeps the rest", func() {
	rt := ready()
	suspend := func(why action.Why) kimv1.ExceptionNote {
		Expect(person.PlanSuspension(chosen(stored(rt)), why).Apply(ctx)).To(Succeed())
		return kimv1.NoteOn(stored(rt), kimv1.AnnotationSuspensionNote)
	}
	first := suspend(action.Why{Reason: `say "<no>"`})
	Expect(first).To(And(HaveField("Reason", `say "<no>"`), HaveField("By", Not(BeEmpty())), HaveField("Time", Not(BeZero()))))
	Expect(suspend(action.Why{})).To(Equal(first))
	Expect(suspend(action.Why{Reason: "the whole Seed", OnlyNew: true})).To(Equal(first))
	later := time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC)
	Expect(suspend(action.Why{Until: later})).To(And(HaveField("Reason", first.Reason), HaveField("Until", later)))
})

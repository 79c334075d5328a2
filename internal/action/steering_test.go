package action_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/view"
)

var _ = Describe("A rollout", func() {
	var subject *kimv1.RuntimeRollout
	answer := func(phase kimv1.RolloutPhase, failures ...kimv1.RolloutFailure) {
		GinkgoHelper()
		subject.Status.Phase, subject.Status.ObservedGeneration, subject.Status.Failures, subject.Status.Failed = phase, subject.Generation, failures, len(failures)
		Expect(kcp.Status().Update(ctx, subject)).To(Succeed())
	}
	BeforeEach(func() {
		subject = &kimv1.RuntimeRollout{ObjectMeta: metav1.ObjectMeta{Name: "patch"}, Spec: kimv1.RuntimeRolloutSpec{
			Change: kimv1.RolloutChange{KubernetesVersion: "1.34.4"}, Stages: []kimv1.RolloutStage{{Name: "all"}},
		}}
		Expect(kcp.Create(ctx, subject)).To(Succeed())
		DeferCleanup(func() error { return kcp.Delete(ctx, subject) })
	})

	It("is paused once the operator has seen the request", func() {
		plan := person.PlanPause(subject, action.Why{})
		Expect(plan.SetsGoing).To(BeFalse())
		Expect(plan.Apply(ctx)).To(Succeed())
		Expect(plan.Done(ctx)).To(BeFalse())
		Expect(subject.Spec.Paused).To(BeTrue())
		answer(kimv1.PhasePaused)
		Expect(plan.Done(ctx)).To(BeTrue())
	})

	It("gets a new generation when it is resumed after a halt, although it was not paused", func() {
		answer(kimv1.PhaseHalted)
		plan := person.PlanResume(subject)
		Expect(plan.Apply(ctx)).To(Succeed())
		Expect(plan.Done(ctx)).To(BeFalse())
		Expect(subject.Spec.Paused).To(BeFalse())
	})

	It("has a stage approved once, and only one that it has", func() {
		for range 2 {
			Expect(must(person.PlanApproval(subject, "all")).Apply(ctx)).To(Succeed())
		}
		Expect(subject.Spec.Approvals).To(Equal([]string{"all"}))
		Expect(person.PlanApproval(subject, "rest")).Error().To(refusal(`has no stage "rest"`))
	})

	It("has its failures rechecked or skipped, and nothing else", func() {
		broken, well := ready(), ready()
		Expect(person.PlanRecheck(subject)).Error().To(refusal("no Runtime has failed"))
		answer(kimv1.PhaseHalted, kimv1.RolloutFailure{Runtime: broken.Name})
		Expect(must(person.PlanRecheck(subject)).Apply(ctx)).To(Succeed())
		Expect(subject.Spec.Recheck).NotTo(BeEmpty())

		plan := must(person.PlanSkip(subject, chosen(broken, well), true, action.Why{Reason: "broken before"}))
		Expect(view.Names(plan.Skipping)).To(ConsistOf(broken.Name))
		Expect(plan.Apply(ctx)).To(Succeed())
		Expect(stored(broken).Annotations).To(HaveKeyWithValue(kimv1.AnnotationSkipRolloutPrefix+subject.Name, string(subject.UID)))
		Expect(view.ExceptionsOf(chosen(stored(broken)), []kimv1.RuntimeRollout{*subject}, time.Now())).To(ConsistOf(And(HaveField("Kind", view.Skipped), HaveField("Reason", "broken before"))))
		Expect(stored(well).ResourceVersion).To(Equal(well.ResourceVersion))
	})
})

package action_test

import (
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/view"
)

var _ = Describe("Protection", func() {
	It("begins with the Runtimes that are about to lose their clusters, and names those for which it came too late", func() {
		living, delayed, going := ready(), deleted(ready(), kimv1.ReasonDeletionDelayed), deleted(ready(), kimv1.ReasonShootDeleting)
		plan := person.PlanProtection(chosen(living, annotated(ready(), kimv1.AnnotationProtection), delayed, going), action.Why{})
		Expect(view.Names(plan.Targets)).To(Equal([]string{delayed.Name, going.Name, living.Name}))
		Expect(plan.Apply(ctx)).To(Succeed())
		Expect(stored(living).Protected()).To(BeTrue())

		Expect(plan.Done(stored(delayed))).To(BeFalse(), "the operator has not answered")
		Expect(plan.Done(report(stored(delayed), kimv1.StateTerminating, kimv1.ReasonDeletionProtected))).To(BeTrue())
		Expect(plan.Done(stored(going))).To(BeTrue())
		Expect(plan.TooLate()).To(MatchError(And(ContainSubstring("too late for 1 Runtime,"), HaveSuffix(": "+going.Name))))
	})

	It("stays on a Runtime that has been deleted since its removal was planned", func() {
		rt := annotated(ready(), kimv1.AnnotationProtection)
		plan := person.PlanUnprotection(chosen(rt))
		rt = deleted(rt, kimv1.ReasonDeletionProtected)
		Expect(plan.Apply(ctx)).To(refusal("it has changed since it was shown"))
		Expect(stored(rt).Protected()).To(BeTrue())

		plan = person.PlanUnprotection(chosen(rt))
		Expect(view.Names(plan.Deleted)).To(ConsistOf(rt.Name))
		Expect(plan.Apply(ctx)).To(Succeed())
		Expect(stored(rt).Protected()).To(BeFalse())
	})
})

var _ = Describe("A confirmation", func() {
	It("overrides no protection, not even one that has come since the plan", func() {
		held, saved := deleted(ready(), kimv1.ReasonDeletionHeld), deleted(ready(), kimv1.ReasonDeletionHeld)
		plan := must(person.PlanConfirmation(chosen(held, saved, ready()), false))
		saved = annotated(saved, kimv1.AnnotationProtection)
		Expect(plan.Apply(ctx)).To(refusal(saved.Name + ": it has changed since it was shown"))
		Expect(stored(held).DeletionConfirmed()).To(BeTrue())
		Expect(stored(saved).DeletionConfirmed()).To(BeFalse())
		Expect(person.PlanConfirmation(chosen(saved), true)).Error().To(refusal("is protected, which no confirmation overrides"))
	})

	It("cannot be given in advance", func() {
		Expect(person.PlanConfirmation(chosen(ready()), true)).Error().To(refusal("is not being deleted"))
	})
})

var _ = Describe("A release of the brake", func() {
	var brake *corev1.ConfigMap
	tripped := func() bool {
		GinkgoHelper()
		Expect(kcp.Get(ctx, client.ObjectKeyFromObject(brake), brake)).To(Succeed())
		return must(deletion.ReadBrake(brake.Data)).TrippedAt != nil
	}
	BeforeEach(func() {
		brake = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: deletion.ConfigMapName}, Data: must(deletion.Brake{TrippedAt: new(metav1.Now())}.Data(1))}
		Expect(kcp.Create(ctx, brake)).To(Succeed())
		DeferCleanup(func() error { return kcp.Delete(ctx, brake) })
	})

	It("lets the held deletions go on, and is then not needed again", func() {
		held := deleted(ready(), kimv1.ReasonDeletionHeld)
		plan := must(person.PlanRelease(ctx))
		Expect(view.Names(plan.Held)).To(ConsistOf(held.Name))
		Expect(plan.Apply(ctx)).To(Succeed())
		Expect(tripped()).To(BeFalse())
		Expect(person.PlanRelease(ctx)).To(BeNil())
	})

	It("lets go no deletion that was not shown, and no more than the limit", func() {
		deleted(ready(), kimv1.ReasonDeletionHeld)
		plan := must(person.PlanRelease(ctx))
		later := deleted(ready(), kimv1.ReasonDeletionHeld)
		Expect(plan.Apply(ctx)).To(refusal(later.Name + " has been held since the list was shown"))
		Expect(tripped()).To(BeTrue())
		Expect(person.PlanRelease(ctx)).Error().To(refusal("holds 2 deletions, which is more than its limit of 1"))
	})
})

var _ = It("A rescue replaces a held Runtime by a living one, saves it first, and cannot undo a deletion that has begun", func() {
	held, going := deleted(annotated(ready(), kimv1.AnnotationProtection), kimv1.ReasonDeletionProtected), deleted(ready(), kimv1.ReasonShootDeleting)
	dir := GinkgoT().TempDir()
	plan := must(person.PlanRescue(ctx, action.RescueOptions{Dir: dir}))
	Expect(view.Names(plan.Targets)).To(ConsistOf(held.Name))
	Expect(plan.Apply(ctx)).To(Succeed())
	Expect(stored(held)).To(And(HaveField("UID", Not(Equal(held.UID))), HaveField("DeletionTimestamp", BeNil()), HaveField("Spec", held.Spec)))
	Expect(filepath.Join(dir, held.Name+".yaml")).To(BeARegularFile())
	Expect(stored(going).UID).To(Equal(going.UID))
	Expect(plan.TooLate()).To(refusal(going.Name))
})

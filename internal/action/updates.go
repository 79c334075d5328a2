package action

import (
	"context"
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
)

// A Retry has Gardener try failed operations again, with the Shoots' specs as they are.
type Retry struct {
	c       *Client
	Targets []kimv1.Runtime
}

// PlanRetry leaves out the Runtimes that cannot be retried, or refuses them if a person has named them.
func (c *Client) PlanRetry(chosen []kimv1.Runtime, named bool) (*Retry, error) {
	targets, err := applicable(chosen, named, func(rt *kimv1.Runtime) string {
		switch last := rt.Status.ShootLastOperation; {
		case last == nil || last.State != gardener.LastOperationStateFailed:
			return c.say("has no failed operation to retry; see %s", view.Describe.On(rt.Name))
		case rt.DeletionWaits() || view.IsOutdated(rt) || rt.Summary().Reason == kimv1.ReasonConflict:
			return c.say("is stopped by %s; see %s", rt.Summary().Reason, view.Describe.On(rt.Name))
		case rt.Suspended() && !view.IsDeleted(rt):
			return c.say("is suspended; run %s first", view.Resume.On(rt.Name))
		}
		return ""
	})
	if err != nil {
		return nil, err
	}
	return &Retry{c: c, Targets: targets}, nil
}

// Apply makes the request.
func (r *Retry) Apply(ctx context.Context) error {
	return r.c.request(ctx, r.Targets, kimv1.AnnotationRetry, "true")
}

// Done tells whether a target has its result.
func (*Retry) Done(rt *kimv1.Runtime) bool {
	return !rt.Requested(kimv1.AnnotationRetry) && (rt.Concluded() || view.IsDeleted(rt))
}

// A Reconciliation has Gardener reconcile Shoots as they are, and the clusters' content put in place again.
type Reconciliation struct {
	c       *Client
	Targets []kimv1.Runtime
}

// PlanReconciliation leaves out the Runtimes on which the operator would not act, or refuses them if a person has named them.
func (c *Client) PlanReconciliation(chosen []kimv1.Runtime, named bool) (*Reconciliation, error) {
	targets, err := applicable(chosen, named, func(rt *kimv1.Runtime) string {
		reason := rt.Summary().Reason
		switch {
		case view.IsDeleted(rt):
			return c.say("is being deleted; %s retries a failed deletion", view.Retry.On(rt.Name))
		case view.IsOutdated(rt) || reason == kimv1.ReasonConflict || reason == kimv1.ReasonShootLost || reason == kimv1.ReasonConversionErr:
			return c.say("is stopped by %s; see %s", reason, view.Describe.On(rt.Name))
		case rt.Status.ShootLastOperation == nil:
			return c.say("has no Shoot to reconcile yet; see %s", view.Describe.On(rt.Name))
		case rt.Status.Shoot != nil && rt.Status.Shoot.Ignored:
			return c.say("has a Shoot that its gardenlet is told to ignore; see %s", view.Describe.On(rt.Name))
		case rt.Suspended():
			return c.say("is suspended; run %s first", view.Resume.On(rt.Name))
		}
		return ""
	})
	if err != nil {
		return nil, err
	}
	return &Reconciliation{c: c, Targets: targets}, nil
}

// Apply asks with a token, which the operator serves once even if it is stopped on the way.
func (r *Reconciliation) Apply(ctx context.Context) error {
	return r.c.request(ctx, r.Targets, kimv1.AnnotationReconcile, time.Now().UTC().Format(time.RFC3339Nano))
}

// Done tells whether a target has its result.
func (*Reconciliation) Done(rt *kimv1.Runtime) bool {
	return !rt.Requested(kimv1.AnnotationReconcile) && rt.Concluded() || view.IsDeleted(rt)
}

// sameFailurePatience is how long a forced update waits for news of a Runtime that was Failed before. The
// operator writes nothing when it fails in the same way again.
const sameFailurePatience = 15 * time.Second

// A ForcedUpdate applies everything to a Runtime's Shoot, and retries its failed operation.
type ForcedUpdate struct {
	c       *Client
	rt      *kimv1.Runtime
	Preview Preview

	before metav1.Condition
	asked  time.Time
}

// PlanForcedUpdate works without a preview too.
func (c *Client) PlanForcedUpdate(ctx context.Context, rt *kimv1.Runtime) (*ForcedUpdate, error) {
	switch {
	case view.IsDeleted(rt):
		return nil, fmt.Errorf("%s is being deleted; the operator retries a failed deletion by itself", rt.Name)
	case rt.Suspended():
		return nil, c.refuse("%s is suspended; run %s first", rt.Name, view.Resume.On(rt.Name))
	case view.IsOutdated(rt):
		return nil, c.refuseOutdated(rt)
	}
	differences, err := c.ForcedUpdates(ctx, []kimv1.Runtime{*rt})
	return &ForcedUpdate{c: c, rt: rt, Preview: Preview{Differences: differences, Err: err, MayChange: !rt.IsTrue(kimv1.ConditionShootInSync)}}, nil
}

// Apply makes the request, unless the spec has changed since the preview.
func (u *ForcedUpdate) Apply(ctx context.Context) error {
	rt, shown := u.rt, u.rt.Generation
	putNote, err := u.c.requestNote(ctx, kimv1.AnnotationForce)
	if err != nil {
		return err
	}
	err = u.c.editShown(ctx, rt, func() bool { return rt.Generation == shown }, func() {
		metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationForce, "true")
		putNote(rt)
	})
	u.before, u.asked = rt.Summary(), time.Now()
	return err
}

// Done tells whether the Runtime has its result.
func (u *ForcedUpdate) Done(rt *kimv1.Runtime) bool {
	answered := !rt.Requested(kimv1.AnnotationForce) || !equality.Semantic.DeepEqual(rt.Summary(), u.before)
	return rt.Concluded() && (answered || time.Since(u.asked) > sameFailurePatience)
}

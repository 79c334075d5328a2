package action

import (
	"cmp"
	"context"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// A Preview is what a request would do to Shoots, as far as that is known.
type Preview struct {
	// Differences is nil if Err says why they are not known.
	Differences *view.Differences
	Err         error
	// MayChange is false only if the operator has said that no Shoot would change.
	MayChange bool
}

// NeedsConfirmation tells whether a pool may be deleted, or nodes may be rolled.
func (p Preview) NeedsConfirmation() bool {
	if p.Err != nil {
		return p.MayChange
	}
	return p.Differences != nil && p.Differences.Harms()
}

// ForcedUpdates says what a forced update of each Runtime would change.
func (c *Client) ForcedUpdates(ctx context.Context, runtimes []kimv1.Runtime) (*view.Differences, error) {
	all, err := c.gather(ctx, runtimes)
	if err != nil {
		return nil, err
	}
	result := &view.Differences{Changes: []view.Change{}}
	for _, found := range all.runtimes {
		if reason := incomparable(found); reason != "" {
			result.Skipped.Add(reason, found.Runtime)
			continue
		}
		review := all.Builder.Review(found.Input)
		result.AddResult(found.Runtime, shoot.MarkByHand(found.Input, review.Differences), review.Err)
	}
	return result, nil
}

func incomparable(found facts.Runtime) string {
	switch {
	case found.Runtime.DeletionTimestamp != nil:
		return "being deleted"
	case found.Runtime.Spec.Unreadable != "":
		return "its spec cannot be read"
	case found.Live == nil:
		return cmp.Or(found.Owner.Conflict, "no Shoot")
	}
	return ""
}

// nextUpdates says what the operator would send to the Shoots if nothing kept the Runtimes back.
func (c *Client) nextUpdates(ctx context.Context, runtimes []kimv1.Runtime, mayChange bool) Preview {
	all, err := c.gather(ctx, runtimes)
	if err != nil {
		return Preview{Err: err, MayChange: mayChange}
	}
	result := &view.Differences{}
	for _, found := range all.runtimes {
		if found.Live == nil || found.Runtime.Spec.Unreadable != "" {
			continue
		}
		found.Force = found.Runtime.Requested(kimv1.AnnotationForce)
		plan, err := all.Builder.Plan(found.Input)
		result.AddResult(found.Runtime, shoot.MarkByHand(found.Input, plan.Changes), err)
	}
	return Preview{Differences: result, MayChange: mayChange}
}

// LosesLastAdministrator tells whether the only binding of a cluster waits to be replaced.
func LosesLastAdministrator(rt *kimv1.Runtime) bool {
	e := rt.Status.InCluster[kimv1.TaskAdministrators].LastError
	return e != nil && e.Reason == kimv1.ReasonAccessNotRevoked
}

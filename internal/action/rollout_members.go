package action

import (
	"context"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
)

// Members lists the Runtimes of a rollout. Without the garden, it cannot say which of them will be skipped, or when the others start.
func (c *Client) Members(ctx context.Context, subject *kimv1.RuntimeRollout, updateTakes time.Duration) ([]view.Member, error) {
	fleet, err := c.ListFleet(ctx, !subject.Finished())
	if err != nil {
		return nil, err
	}
	r := &Rollout{c: c, nodes: map[string]NodeRange{}}
	r.all, err = c.Facts.Rollouts(ctx)
	if err != nil {
		return nil, err
	}
	runtimes := view.Where(fleet.Runtimes, view.Reaches(subject, r.all))
	r.options = RolloutOptions{Wanted: subject, Runtimes: runtimes, Fleet: fleet, UpdateTakes: updateTakes}
	if !subject.Finished() && len(runtimes) > 0 {
		if err := r.forecast(ctx, subject); err != nil {
			c.Warn("it is not known which Runtimes need the change, or when they start: " + err.Error())
		}
	}
	return view.MembersOf(subject, runtimes, r.members, r.leftOut), nil
}

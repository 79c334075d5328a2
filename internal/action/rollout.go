package action

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// The label of a rollout that was not made from a file, by which the same request finds it again.
const labelCreatedBy, createdBy = "app.kubernetes.io/created-by", "kimctl"

// RolloutOptions describe a RuntimeRollout that is still to be made.
type RolloutOptions struct {
	// Wanted may lack a name.
	Wanted *kimv1.RuntimeRollout
	// TypedSpec is the spec as a file spells it, or nil if there is no file.
	TypedSpec json.RawMessage
	// Runtimes are those that it selects. OneNamed says that a person has named the only one.
	Runtimes []kimv1.Runtime
	OneNamed bool
	// Filtered says that filters have picked them, by a state that the change can alter.
	Filtered bool
	// UpdateTakes is how long one update is expected to take.
	UpdateTakes time.Duration
}

// A Rollout is what the operator would do with a RuntimeRollout, worked out with its own code.
type Rollout struct {
	c       *Client
	options RolloutOptions
	all     []kimv1.RuntimeRollout
	project facts.Project
	change  rollout.Change
	// starting are the Runtimes that it would update.
	starting []shoot.Input
	nodes    map[string]NodeRange

	// Running is the rollout that an earlier request for the same has made, or nil.
	Running *kimv1.RuntimeRollout
	Stages  []rollout.StageForecast
	Preview view.Differences
	// UnderWay counts the Runtimes that the rollout has started on already, and Busy those that cannot start at the moment.
	UnderWay, Busy int
	// Unmatched names a filter that fits no Shoot.
	Unmatched string
	// Refusals keep the rollout from being made.
	Refusals view.Causes
	Now      time.Time
}

// NodeRange is the sum of some pools' minimum and maximum.
type NodeRange struct{ Min, Max int32 }

// PlanRollout refuses a change that another rollout is making, or has halted on.
func (c *Client) PlanRollout(ctx context.Context, options RolloutOptions) (_ *Rollout, err error) {
	r := &Rollout{c: c, options: options, nodes: map[string]NodeRange{}}
	r.all, err = c.Facts.Rollouts(ctx)
	if err != nil {
		return nil, err
	}
	r.Running, err = r.predecessor()
	if err != nil {
		return nil, err
	}
	if err := r.forecast(ctx, r.Subject().DeepCopy()); err != nil || r.Running != nil {
		return r, err
	}
	return r, r.checkOthers()
}

// Subject is the RuntimeRollout to follow once the request is applied.
func (r *Rollout) Subject() *kimv1.RuntimeRollout {
	return cmp.Or(r.Running, r.options.Wanted)
}

// Empty tells whether there is nothing to roll out.
func (r *Rollout) Empty() bool {
	return r.UnderWay == 0 && !slices.ContainsFunc(r.Stages, func(stage rollout.StageForecast) bool { return len(stage.Runtimes) > 0 })
}

// NodesRolledIn says how many nodes a stage replaces.
func (r *Rollout) NodesRolledIn(stage rollout.StageForecast) (sum NodeRange) {
	for _, name := range stage.Runtimes {
		sum.Min, sum.Max = sum.Min+r.nodes[name].Min, sum.Max+r.nodes[name].Max
	}
	return sum
}

func (r *Rollout) forecast(ctx context.Context, subject *kimv1.RuntimeRollout) error {
	all, err := r.c.gather(ctx, r.options.Runtimes)
	if err != nil {
		return err
	}
	profiles, err := all.CloudProfiles(ctx)
	if err != nil {
		r.c.Warn("the operator will check the versions, since the CloudProfiles cannot be listed: " + err.Error())
	}
	r.Now, r.project, r.change = time.Now(), all.project, rollout.Change{RolloutChange: subject.Spec.Change, Builder: all.Builder}
	if subject.UID == "" {
		subject.CreationTimestamp = metav1.NewTime(r.Now.AddDate(1, 0, 0)) // It will be younger than all of these, whatever this machine's clock says.
	}
	observer := rollout.NewObserver(subject, nil, r.Now)
	members, assessments := make([]rollout.Member, len(all.runtimes)), make([]rollout.Assessment, len(all.runtimes))
	var shoots []*gardener.Shoot
	for i, found := range all.runtimes {
		if found.Live != nil {
			shoots = append(shoots, found.Live)
		}
		assessments[i] = r.change.Assess(found.Input, profiles, r.Now)
		members[i] = observer.Observe(found.Runtime, found.Live, assessments[i].Effect)
	}
	forecast, err := rollout.Forecast(subject, members, r.Now, r.options.UpdateTakes)
	if err != nil {
		return err
	}
	r.Stages, r.Unmatched = forecast.Stages, r.change.Unmatched(shoots)
	for i, m := range members {
		r.place(m, all.runtimes[i].Input, assessments[i], forecast.LeftOut[m.Name])
	}
	return nil
}

// place takes the cause for which the rollout leaves a member out, or an empty one.
func (r *Rollout) place(m rollout.Member, in shoot.Input, assessment rollout.Assessment, cause string) {
	switch {
	case cause == "" && m.Record == nil:
		r.addStart(m, in, assessment.Changes)
	case cause == "" && m.Record.State == kimv1.RolloutUpdating:
		r.UnderWay++
	case cause == "" || !m.Effect.Behind && !m.Effect.ForeignPools:
		r.Preview.Add(in.Runtime, nil)
	case m.Obstacle == "" && assessment.Err != nil:
		r.Preview.Skipped.Add(assessment.Err.Error(), in.Runtime)
	default:
		r.Preview.Skipped.Add(cause, in.Runtime)
	}
}

func (r *Rollout) addStart(m rollout.Member, in shoot.Input, changes []shoot.Change) {
	switch {
	case m.Effect.Problem != "":
		r.Refusals.Add(m.Effect.Problem, in.Runtime)
	case r.change.PendingDifferences && in.Runtime.Settled() && !operatorAgrees(in.Runtime, changes):
		r.Refusals.Add("the operator reports other differences than the preview has: restart it with this configuration first", in.Runtime)
	}
	if m.Busy != "" {
		r.Busy++
	}
	r.starting = append(r.starting, in)
	r.Preview.Add(in.Runtime, changes)
	var nodes NodeRange
	for _, pool := range in.Live.Spec.Provider.Workers {
		if slices.ContainsFunc(changes, func(c shoot.Change) bool { return c.Drains(pool.Name) }) {
			nodes.Min, nodes.Max = nodes.Min+pool.Minimum, nodes.Max+pool.Maximum
		}
	}
	r.nodes[m.Name] = nodes
}

// operatorAgrees tells whether the operator has found the same fields and new values. It applies its own
// configuration, whatever we have read, and what the person confirms must be that.
func operatorAgrees(rt *kimv1.Runtime, changes []shoot.Change) bool {
	found := rt.Status.Differences
	return found != nil && found.ObservedGeneration == rt.Generation && found.Digest == shoot.DigestOf(changes)
}

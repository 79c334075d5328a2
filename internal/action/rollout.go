package action

import (
	"cmp"
	"context"
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"sync"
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
	// Fleet is nil if a person has named the Runtimes.
	Fleet *Fleet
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
	// Warnings are about what fits no Shoot, and about what Gardener does regardless.
	Warnings []string
	// RaisedAgain says where Gardener would raise an image that an undo puts back.
	RaisedAgain view.Causes
	// Delayed says why calendars keep updates from their next windows.
	Delayed view.Causes
	members map[string]rollout.MemberForecast
	leftOut map[string]string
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
	if err := rollout.Validate(options.Wanted.Spec.Change); err != nil {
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
	all, err := r.c.gatherAmong(ctx, r.options.Runtimes, r.options.Fleet)
	if err != nil {
		return err
	}
	profiles, err := all.CloudProfiles(ctx)
	if err != nil {
		r.c.Warn("the operator will check the versions, since the CloudProfiles cannot be listed: " + err.Error())
	}
	calendars, err := r.c.Facts.Calendars(ctx)
	if err != nil {
		r.c.Warn("the expected times leave out the calendars: " + err.Error())
	}
	r.Now, r.project, r.change = time.Now(), all.project, rollout.ChangeOf(subject, r.all, all.Builder)
	if subject.UID == "" {
		subject.CreationTimestamp = metav1.NewTime(r.Now.AddDate(1, 0, 0)) // It will be younger than all of these, whatever this machine's clock says.
	}
	observer := rollout.NewObserver(subject, nil, r.Now)
	if err := observer.Respect(calendars); err != nil {
		return err
	}
	members, assessments := make([]rollout.Member, len(all.runtimes)), r.assess(all.runtimes, profiles)
	var shoots []*gardener.Shoot
	for i, found := range all.runtimes {
		if found.Live != nil {
			shoots = append(shoots, found.Live)
		}
		members[i] = observer.Observe(found.Runtime, found.Live, assessments[i].Effect)
	}
	forecast, err := rollout.Forecast(subject, members, r.Now, r.options.UpdateTakes)
	if err != nil {
		return err
	}
	r.Stages, r.members, r.leftOut = forecast.Stages, forecast.Members, forecast.LeftOut
	for i, m := range members {
		if !m.Effect.Unreached {
			r.place(m, all.runtimes[i].Input, assessments[i], profiles)
		}
	}
	if unmatched := r.change.Unmatched(shoots); unmatched != "" {
		r.Warnings = append(r.Warnings, unmatched)
	}
	return r.addWarnings(ctx, subject, calendars)
}

// An assessment also tells whether the operator reports the differences that we have found.
type assessment struct {
	rollout.Assessment
	operatorAgrees bool
}

// assess uses all cores, since the builder takes about a millisecond for each Runtime.
func (r *Rollout) assess(runtimes []facts.Runtime, profiles []gardener.CloudProfile) []assessment {
	all := make([]assessment, len(runtimes))
	var workers sync.WaitGroup
	count := runtime.GOMAXPROCS(0)
	for first := range count {
		workers.Go(func() {
			for i := first; i < len(runtimes); i += count {
				in := runtimes[i].Input
				all[i] = assessment{r.change.Assess(in, profiles, r.Now), true}
				whole := shoot.MarkByHand(in, all[i].Changes)
				if !r.change.PendingDifferences || len(whole) == 0 || !in.Runtime.Settled() {
					continue
				}
				if len(r.change.Fields) > 0 || all[i].Effect.Left != "" {
					whole = r.change.Builder.Review(in).Differences
				}
				all[i].operatorAgrees = operatorAgrees(in.Runtime, whole)
			}
		})
	}
	workers.Wait()
	return all
}

func (r *Rollout) addWarnings(ctx context.Context, subject *kimv1.RuntimeRollout, calendars []kimv1.RolloutCalendar) error {
	selected, err := rollout.SelectionOf(subject)
	if err != nil {
		return err
	}
	var unmatched []string
	if r.options.Fleet != nil {
		unmatched = selected.Unmatched(r.options.Fleet.Runtimes)
	}
	if len(unmatched) > 0 {
		r.Warnings = append(r.Warnings, kimv1.Shorten("No Runtime has "+strings.Join(unmatched, ", "), kimv1.MessageLimit))
	}
	if len(calendars) == 0 {
		return nil
	}
	offered, err := r.c.Facts.Inventory(ctx)
	if err != nil {
		r.c.Warn("the freezes were not compared with the forced upgrades: " + err.Error())
	}
	r.Warnings = append(r.Warnings, view.CalendarsOf(calendars, r.options.Runtimes, offered, r.Now).ForcedUpgrades...)
	return nil
}

func (r *Rollout) place(m rollout.Member, in shoot.Input, a assessment, profiles []gardener.CloudProfile) {
	switch cause := r.leftOut[m.Name]; {
	case cause == "" && m.Record == nil:
		r.addStart(m, in, a)
		if raised := m.Effect.RaisedAgain(in.Live, profiles); raised != "" && r.change.Undo != "" {
			r.RaisedAgain.Add(raised, in.Runtime)
		}
	case cause == "" && m.Record.State == kimv1.RolloutUpdating:
		r.UnderWay++
	case cause == "" || !m.Effect.Behind && m.Effect.Left == "":
		r.Preview.Add(in.Runtime, nil)
	case m.Obstacle == "" && a.Err != nil:
		r.Preview.Skipped.Add(a.Err.Error(), in.Runtime)
	default:
		r.Preview.Skipped.Add(cause, in.Runtime)
	}
}

func (r *Rollout) addStart(m rollout.Member, in shoot.Input, a assessment) {
	switch {
	case m.Effect.Problem != "":
		r.Refusals.Add(m.Effect.Problem, in.Runtime)
	case !a.operatorAgrees:
		r.Refusals.Add("the operator reports other differences than the preview has: restart it with this configuration first", in.Runtime)
	}
	if m.Busy != "" {
		r.Busy++
	}
	if m.Effect.Left != "" {
		r.Preview.InPart.Add(m.Effect.Left, in.Runtime)
	}
	if len(a.Changes) == 0 {
		r.Preview.InPart.Add("only the Runtime's spec changes, since the Shoot has the values already", in.Runtime)
	}
	if objection := r.members[m.Name].Objection; objection != "" {
		r.Delayed.Add(objection, in.Runtime)
	}
	r.starting = append(r.starting, in)
	r.Preview.Add(in.Runtime, a.Changes)
	var nodes NodeRange
	for _, pool := range in.Live.Spec.Provider.Workers {
		if slices.ContainsFunc(a.Changes, func(c shoot.Change) bool { return c.Drains(pool.Name) }) {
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

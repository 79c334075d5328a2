package kimctl

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
)

// harms tells whether the changes delete a pool or roll nodes, which nobody should set off without being asked.
func (d *differences) harms() bool {
	return d.Rolling > 0 || d.DeletingPools > 0
}

// nextUpdates says what the operator would send to the Shoots if nothing held the Runtimes back.
func (a *app) nextUpdates(ctx context.Context, runtimes []kimv1.Runtime) (*differences, error) {
	builder, inputs, err := a.inputs(ctx, runtimes)
	if err != nil {
		return nil, err
	}
	result := &differences{}
	for _, in := range inputs {
		if in.Live == nil || in.Runtime.Spec.Unreadable != "" {
			continue
		}
		in.Force = in.Runtime.Requested(kimv1.AnnotationForce)
		plan, err := builder.Plan(in)
		result.add(in.Runtime, plan.Changes)
		if err != nil {
			result.Failing.add(err.Error(), in.Runtime)
		}
	}
	return result, nil
}

// showHarm prints a preview, and tells whether the command has to ask. Without a preview, it has to if something may change.
func (r *request) showHarm(preview *differences, previewErr error, mayChange bool) (ask bool) {
	switch {
	case previewErr == nil && (preview.Differing > 0 || len(preview.Failing) > 0 || r.dryRun):
		preview.print(r.out, true)
		return preview.harms()
	case previewErr != nil && mayChange:
		r.out.line("A Shoot may change, and whether that deletes a pool or rolls nodes is not known (%s).", previewErr)
		return true
	}
	return false
}

// showLastAdministrator prints, and tells, that the only binding of a cluster waits to be replaced.
func (r *request) showLastAdministrator(rt *kimv1.Runtime) (ask bool) {
	if e := rt.Status.InCluster[kimv1.TaskAdministrators].LastError; e == nil || e.Reason != kimv1.ReasonAccessNotRevoked {
		return false
	}
	r.out.line("%s from %s, once these are bound: %s", red.of("The last administrator is removed"), rt.Name, someOf(rt.Spec.Security.Administrators, true))
	return true
}

// hasWaitingUpdate is false only if the operator has said, for this generation, that the Shoot has all it asks for.
func hasWaitingUpdate(rt *kimv1.Runtime) bool {
	return !rt.IsTrue(kimv1.ConditionProvisioned) || rt.Requested(kimv1.AnnotationForce)
}

func inSync(rt *kimv1.Runtime) bool {
	return current(rt) && meta.IsStatusConditionTrue(rt.Status.Conditions, kimv1.ConditionShootInSync)
}

// isOutdated tells whether the operator holds a living Runtime because it may be older than its cluster.
func isOutdated(rt *kimv1.Runtime) bool {
	return !isDeleted(rt) && rt.Summary().Reason == kimv1.ReasonMayBeOutdated
}

func (a *app) errOutdated(rt *kimv1.Runtime) error {
	return errors.New(rt.Name + " may be older than its cluster, and changes nothing; run '" + a.name + " recover " + rt.Name + "' first")
}

// confirmRollout asks before a rollout is set going on Runtimes whose nodes it would roll.
func (r *request) confirmRollout(ctx context.Context, subject *kimv1.RuntimeRollout, skipping ...kimv1.Runtime) (bool, error) {
	preview, err := r.remainingUpdates(ctx, subject, skipping)
	var ask bool
	if err != nil || preview.harms() || r.dryRun {
		ask = r.showHarm(preview, err, true)
	}
	return r.proceed(ctx, ask)
}

// remainingUpdates are those that a rollout has not started yet.
func (a *app) remainingUpdates(ctx context.Context, subject *kimv1.RuntimeRollout, skipping []kimv1.Runtime) (*differences, error) {
	runtimes, err := a.runtimes(ctx, rollout.Selector(subject).String())
	if err != nil {
		return nil, err
	}
	builder, inputs, err := a.inputs(ctx, runtimes)
	if err != nil {
		return nil, err
	}
	result, change := &differences{}, rollout.Change{RolloutChange: subject.Spec.Change, Builder: builder}
	observer := rollout.NewObserver(subject, nil, time.Now())
	for _, in := range inputs {
		if incomparable(in) != "" || slices.ContainsFunc(skipping, func(rt kimv1.Runtime) bool { return rt.Name == in.Runtime.Name }) {
			continue
		}
		if m := observer.Observe(in.Runtime, in.Live, change.Compare(in.Runtime, in.Live)); m.SkipRequested || m.Record != nil && m.Record.State == kimv1.RolloutDone {
			continue
		}
		changes, err := change.Preview(in)
		result.add(in.Runtime, changes)
		if err != nil {
			result.Failing.add(err.Error(), in.Runtime)
		}
	}
	return result, nil
}

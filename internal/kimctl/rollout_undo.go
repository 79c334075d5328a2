package kimctl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) undoCommand() *cobra.Command {
	r := &rolloutRequest{request: request{app: a}}
	command := &cobra.Command{
		Use:   "undo ROLLOUT [NAME... | -l SELECTOR | FILTERS]",
		Short: "Abort a rollout, and put back the images and machine types that it has changed",
		Long: `Abort a rollout, and make another that puts back the images and machine types which it has changed, on the clusters
that it has reached. That one also starts on clusters that are Failed, Pending or sick, takes them first, and waits for no
maintenance window. It leaves a field that has changed since. Kubernetes cannot go back.

Exit code: 0 done, 2 a Runtime failed, 4 a Runtime timed out, 1 any other error, or something could not be put back.`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeRollout,
		RunE: func(command *cobra.Command, args []string) error {
			r.undo, r.all = args[0], len(args) == 1
			if err := r.validate(command, args[1:]); err != nil {
				return err
			}
			return r.runUndo(command.Context(), args[1:])
		},
	}
	r.bindCommon(command, false)
	return command
}

func (r *rolloutRequest) runUndo(ctx context.Context, names []string) error {
	bad, err := r.findRollout(ctx, r.undo)
	if err != nil {
		return err
	}
	if nothing := r.showWhatStays(bad); nothing != nil {
		return errors.Join(r.abortFirst(ctx, bad), nothing)
	}
	inPart := len(names) > 0 || r.narrowed() || len(r.excludedNames)+len(r.excluded) > 0
	plan, err := r.planUndo(ctx, names, r.preview)
	switch {
	case errors.Is(err, rollout.ErrNotReached) && inPart:
		return fmt.Errorf("%s has reached none of these Runtimes; nothing was changed", bad.Name)
	case errors.Is(err, rollout.ErrNotReached):
		r.out.Line("It has reached no Runtime, so there is nothing to put back.")
	case err != nil:
		return errors.Join(err, fmt.Errorf("to end %s without an undo, run %s", bad.Name, r.quoted(view.AbortRollout.On(bad.Name))))
	}
	if !hasWork(plan) && bad.Finished() {
		return errNotPutBack(plan)
	}
	if inPart {
		r.showEndOfWithholding(bad)
	}
	if !bad.Finished() {
		r.out.Line("The RuntimeRollout %s is aborted first, for good.", bad.Name)
	}
	if ok, err := r.proceed(ctx, true); !ok {
		return err
	}
	return r.carryOutUndo(ctx, bad, names, plan)
}

func hasWork(plan *action.Rollout) bool {
	return plan != nil && (!plan.Empty() || plan.Running != nil)
}

// abortFirst is for a rollout of which nothing can be put back. To stop it is still what the person wants.
func (r *rolloutRequest) abortFirst(ctx context.Context, bad *kimv1.RuntimeRollout) error {
	if bad.Finished() {
		return nil
	}
	return r.abort(ctx, bad, nil)
}

func (r *rolloutRequest) carryOutUndo(ctx context.Context, bad *kimv1.RuntimeRollout, names []string, plan *action.Rollout) (err error) {
	if !bad.Finished() {
		err = r.abortNow(ctx, bad)
	}
	// It may have reached a cluster while the question was open.
	if err == nil && !hasWork(plan) {
		plan, err = r.planUndo(ctx, names, r.client.PlanRollout)
	}
	switch {
	case errors.Is(err, rollout.ErrNotReached):
		return nil
	case err != nil:
		return err
	case !hasWork(plan):
		return errNotPutBack(plan)
	}
	if err := r.start(ctx, plan); err != nil || !r.wait {
		return errors.Join(err, errNotPutBack(plan))
	}
	return r.showWhatIsLeft(ctx, plan.Subject().Name)
}

func (r *rolloutRequest) planUndo(ctx context.Context, names []string, plan func(context.Context, action.RolloutOptions) (*action.Rollout, error)) (*action.Rollout, error) {
	options, err := r.compose(ctx, names)
	if err != nil {
		return nil, err
	}
	planned, err := plan(ctx, options)
	if err != nil {
		return nil, err
	}
	return planned, nil
}

// showWhatIsLeft names the clusters that a completed undo has not healed, and fails for those that it has left out.
func (r *rolloutRequest) showWhatIsLeft(ctx context.Context, name string) error {
	undo, err := r.findRollout(ctx, name)
	if err != nil {
		return err
	}
	runtimes, _, err := r.lister.Brief(ctx, "")
	sick := view.Where(runtimes, func(rt *kimv1.Runtime) bool {
		return kimv1.RolloutRecords(rt)[name].UID == undo.UID && rt.Status.Shoot != nil && rt.Status.Shoot.Health.Sick()
	})
	if len(sick) > 0 {
		r.out.Line("%s, as of the last report: %s", term.Red.Of("Still sick"), r.namesOf(sick))
	}
	for _, group := range undo.Status.LeftOut {
		if !rollout.IsByChoice(group.Cause) {
			err = errors.Join(err, fmt.Errorf("not put back on %s, such as %s: %s", view.Count(group.Count, "Runtime"), strings.Join(group.Examples, ", "), group.Cause))
		}
	}
	return err
}

// showWhatStays returns an error for a rollout of which nothing can be put back.
func (r *rolloutRequest) showWhatStays(bad *kimv1.RuntimeRollout) error {
	if rollout.ChangesKubernetes(bad) {
		r.out.Line("%s, so the clusters that %s has reached keep their version of it.", term.Red.Of("Kubernetes cannot go back"), bad.Name)
	}
	if bad.Spec.Change.PendingDifferences {
		r.out.Line("Only images and machine types are put back. For other fields, change the configuration back, and roll that out.")
	}
	if !rollout.ChangesMachines(bad) {
		return fmt.Errorf("%s has changed no image and no machine type, so nothing was put back", bad.Name)
	}
	return nil
}

// errNotPutBack names the Runtimes that keep the bad change for another cause than a person's choice.
func errNotPutBack(plan *action.Rollout) (err error) {
	if plan == nil {
		return nil
	}
	for _, cause := range slices.Sorted(maps.Keys(plan.Preview.Skipped)) {
		if !rollout.IsByChoice(cause) {
			err = errors.Join(err, fmt.Errorf("not put back on %s: %s", someOf(plan.Preview.Skipped[cause], true), cause))
		}
	}
	return err
}

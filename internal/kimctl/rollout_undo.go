package kimctl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/rollout"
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
	lasting := r.showWhatStays(bad)
	var plan *action.Rollout
	if rollout.ChangesMachines(bad) {
		plan, err = r.planUndo(ctx, names, r.preview)
	}
	// The abort is worth making also if the rest is refused.
	if !bad.Finished() {
		r.out.Line("The RuntimeRollout %s is aborted first, for good.", bad.Name)
	}
	if work := err == nil && plan != nil && (!plan.Empty() || plan.Running != nil); bad.Finished() && !work {
		return errors.Join(err, lasting, errNotPutBack(plan))
	}
	if ok, confirmErr := r.proceed(ctx, true); !ok {
		return errors.Join(err, confirmErr)
	}
	if !bad.Finished() {
		if err := r.abortNow(ctx, bad); err != nil {
			return err
		}
		// It may have reached more clusters while the question was open.
		if err == nil && plan != nil && plan.Empty() {
			plan, err = r.planUndo(ctx, names, r.client.PlanRollout)
		}
	}
	if errors.Is(err, errRefused) {
		err = fmt.Errorf("%s is aborted, and nothing was put back; leave the refused Runtimes out with --exclude", bad.Name)
	}
	if err == nil && plan != nil && (!plan.Empty() || plan.Running != nil) {
		err = r.start(ctx, plan)
	}
	return errors.Join(err, lasting, errNotPutBack(plan))
}

// planUndo returns nil if the rollout has reached none of the Runtimes.
func (r *rolloutRequest) planUndo(ctx context.Context, names []string, plan func(context.Context, action.RolloutOptions) (*action.Rollout, error)) (*action.Rollout, error) {
	options, err := r.compose(ctx, names)
	if err != nil {
		return nil, err
	}
	planned, err := plan(ctx, options)
	if errors.Is(err, rollout.ErrNotReached) {
		r.out.Line("It has reached none of these Runtimes, so there is nothing to put back.")
		return nil, nil
	}
	return planned, err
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

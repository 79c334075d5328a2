package kimctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) rolloutsCommand() *cobra.Command {
	var updateTakes time.Duration
	command := &cobra.Command{
		Use:               "rollouts [ROLLOUT]",
		Short:             "List the RuntimeRollouts, or show one with its Runtimes; steer, abort and undo them",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRollout,
		RunE: func(command *cobra.Command, args []string) error {
			return a.showRollouts(command.Context(), args, updateTakes)
		},
	}
	a.bindFormatOrCSV(command)
	bindUpdateTime(command, &updateTakes)

	var failed bool
	steer := &request{app: a}
	skip := a.onRollout("skip ROLLOUT [NAME... | --failed | -l SELECTOR | FILTERS]", "Take Runtimes out of a rollout, so that their failures no longer count", cobra.MinimumNArgs(1),
		func(ctx context.Context, r *kimv1.RuntimeRollout, names []string) error {
			return steer.skip(ctx, r, names, failed)
		})
	skip.Flags().BoolVar(&failed, "failed", false, "All that have failed in the rollout")
	a.bindFilters(skip)
	command.AddCommand(
		a.onRollout("watch ROLLOUT", "Follow a rollout until it is completed or halted", cobra.ExactArgs(1),
			func(ctx context.Context, r *kimv1.RuntimeRollout, _ []string) error {
				return (&follower{app: a, rollout: r}).follow(ctx)
			}),
		bindWhy(a.onRollout("pause ROLLOUT", "Start no further update; those under way go on", cobra.ExactArgs(1), steer.pause), &steer.why),
		steer.bindQuestion(a.onRollout("resume ROLLOUT", "End a pause, or have a halted rollout look again", cobra.ExactArgs(1), steer.resumeRollout)),
		steer.bindQuestion(a.onRollout("approve ROLLOUT [STAGE]", "Let a stage begin; by default the one that waits for it", cobra.RangeArgs(1, 2), steer.approve)),
		steer.bindQuestion(a.onRollout("recheck ROLLOUT", "Judge the failed Runtimes again; those that have recovered count as done", cobra.ExactArgs(1), steer.recheck)),
		steer.bindQuestion(bindWhy(skip, &steer.why)),
		steer.bindQuestion(a.onRollout("emergency ROLLOUT REASON", "Have a rollout disregard the calendars", cobra.ExactArgs(2), steer.declareEmergency)),
		steer.bindQuestion(a.onRollout("abort ROLLOUT", "End a rollout for good, and keep its record; nothing is undone", cobra.ExactArgs(1), steer.abort)),
		a.undoCommand(),
	)
	return command
}

// rollouts lists by name.
func (a *app) rollouts(ctx context.Context) ([]kimv1.RuntimeRollout, error) {
	if err := a.connect(); err != nil {
		return nil, err
	}
	return a.client.Facts.Rollouts(ctx)
}

func (a *app) findRollout(ctx context.Context, name string) (*kimv1.RuntimeRollout, error) {
	all, err := a.rollouts(ctx)
	if i := slices.IndexFunc(all, func(r kimv1.RuntimeRollout) bool { return r.Name == name }); i >= 0 {
		return &all[i], nil
	}
	return nil, cmp.Or(err, fmt.Errorf("there is no RuntimeRollout %q in %s; '%s rollouts' lists them", name, a.namespace, a.name))
}

func (a *app) onRollout(use, short string, args cobra.PositionalArgs, run func(context.Context, *kimv1.RuntimeRollout, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, ValidArgsFunction: a.completeRollout, RunE: func(command *cobra.Command, args []string) error {
		r, err := a.findRollout(command.Context(), args[0])
		if err != nil {
			return err
		}
		if r.Finished() && command.Name() != "watch" {
			return fmt.Errorf("the RuntimeRollout %s is over", r.Name)
		}
		return run(command.Context(), r, args[1:])
	}}
}

func (a *app) completeRollout(command *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	all, err := a.rollouts(command.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	for _, r := range all {
		if len(args) == 0 && strings.HasPrefix(r.Name, typed) {
			names = append(names, r.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (r *request) pause(ctx context.Context, subject *kimv1.RuntimeRollout, _ []string) error {
	plan := r.client.PlanPause(subject, r.why)
	if err := plan.Apply(ctx); err != nil {
		return err
	}
	return r.awaitRollout(ctx, subject, plan)
}

func (r *request) abort(ctx context.Context, subject *kimv1.RuntimeRollout, _ []string) error {
	r.out.Line("Aborting %s (%s) for good. The updates under way go on, and nothing is undone.", subject.Name, view.ChangeOf(subject))
	r.showEndOfWithholding(subject)
	if ok, err := r.proceed(ctx, true); !ok {
		return err
	}
	return r.abortNow(ctx, subject)
}

// showEndOfWithholding is for a request that ends a halt without taking the change back everywhere.
func (r *request) showEndOfWithholding(subject *kimv1.RuntimeRollout) {
	if subject.Status.Phase == kimv1.PhaseHalted && rollout.ChangesMachines(subject) {
		r.out.Line("Once it is no longer halted, a rollout of pending differences brings its change back to a Shoot that was rolled back by hand. To prevent that, run %s for all its Runtimes.",
			r.quoted(view.UndoRollout.On(subject.Name)))
	}
}

func (r *request) abortNow(ctx context.Context, subject *kimv1.RuntimeRollout) error {
	plan := r.client.PlanAbort(subject)
	if err := plan.Apply(ctx); err != nil {
		return err
	}
	return r.awaitRollout(ctx, subject, plan)
}

func (r *request) declareEmergency(ctx context.Context, subject *kimv1.RuntimeRollout, args []string) error {
	reason := strings.TrimSpace(args[0])
	if reason == "" {
		return errors.New("an emergency needs a reason")
	}
	plan := r.client.PlanEmergency(subject, reason)
	if applied, err := r.steer(ctx, plan); !applied {
		return err
	}
	return r.awaitRollout(ctx, subject, plan)
}

// steer asks before a rollout is set going on Runtimes whose nodes it would roll, and reports whether it has applied the plan.
func (r *request) steer(ctx context.Context, plan *action.Steering) (bool, error) {
	var preview action.Preview
	if plan.SetsGoing || r.dryRun {
		preview = plan.Preview(ctx)
	}
	if preview.NeedsConfirmation() || r.dryRun {
		r.showPreview(preview)
	}
	return r.apply(ctx, plan, preview.NeedsConfirmation())
}

func (r *request) resumeRollout(ctx context.Context, subject *kimv1.RuntimeRollout, _ []string) error {
	plan := r.client.PlanResume(subject)
	if applied, err := r.steer(ctx, plan); !applied {
		return err
	}
	if err := r.awaitRollout(ctx, subject, plan); err != nil || subject.Status.Phase != kimv1.PhaseHalted {
		return err
	}
	return &exit{code: exitFailed}
}

func (r *request) recheck(ctx context.Context, subject *kimv1.RuntimeRollout, _ []string) error {
	failed := subject.Status.Failed
	plan, err := r.client.PlanRecheck(subject)
	if err != nil {
		return err
	}
	if applied, err := r.steer(ctx, plan); !applied {
		return err
	}
	if err := r.awaitRollout(ctx, subject, plan); err != nil {
		return err
	}
	if subject.Status.Failed > 0 {
		return &exit{code: exitFailed, message: fmt.Sprintf("%d of %s not recovered; see %s", subject.Status.Failed, view.Count(failed, "failed Runtime"), r.quoted(view.ShowRollout.On(subject.Name)))}
	}
	return nil
}

func (r *request) approve(ctx context.Context, subject *kimv1.RuntimeRollout, args []string) error {
	stage := subject.Status.Stage
	if len(args) == 1 {
		stage = args[0]
	} else if subject.Summary().Reason != kimv1.ReasonApproval {
		return fmt.Errorf("%s waits for no approval; to approve a stage ahead of its time, name it", subject.Name)
	}
	plan, err := r.client.PlanApproval(subject, stage)
	if err != nil {
		return err
	}
	if applied, err := r.steer(ctx, plan); !applied {
		return err
	}
	r.out.Line("The stage %s is approved.", stage)
	return r.awaitRollout(ctx, subject, plan)
}

func (r *request) skip(ctx context.Context, subject *kimv1.RuntimeRollout, names []string, failed bool) error {
	if (failed || r.narrowed()) == (len(names) > 0) {
		return errors.New("skip takes either NAMEs of Runtimes, or --failed, -l or filters")
	}
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	if r.narrowed() && !failed {
		chosen = action.InRollout(subject, chosen)
		if len(chosen) == 0 {
			return fmt.Errorf("no Runtime in the RuntimeRollout %s matches", subject.Name)
		}
		r.out.Line("Skipping %s: %s", view.Count(len(chosen), "Runtime"), r.namesOf(chosen))
	}
	r.why.OnlyNew = r.narrowed()
	plan, err := r.client.PlanSkip(subject, chosen, failed, r.why)
	if err != nil {
		return err
	}
	r.showEndOfWithholding(subject)
	if applied, err := r.steer(ctx, plan); !applied {
		return err
	}
	r.out.Line("Skipped %s. What was changed on them stays, and an update that is under way goes on, but is no longer judged.", view.Count(len(plan.Skipping), "Runtime"))
	return r.awaitRollout(ctx, subject, plan)
}

// awaitRollout waits for the operator's answer to an edit, prints it, and leaves the latest rollout in subject.
func (a *app) awaitRollout(ctx context.Context, subject *kimv1.RuntimeRollout, plan *action.Steering) error {
	const timeout = 2 * time.Minute
	err := a.client.Poll(ctx, timeout, plan.Done)
	if errors.Is(err, action.ErrTimeout) {
		return &exit{code: exitTimeout, message: fmt.Sprintf("the operator has not answered within %s; the request stays in place", timeout)}
	} else if err == nil {
		a.out.Line("%s is %s: %s", subject.Name, paintPhase(subject.Status.Phase), subject.Summary().Message)
	}
	return err
}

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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/rollout"
)

func (a *app) rolloutsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "rollouts [ROLLOUT]",
		Short:             "List the RuntimeRollouts, or show one; watch, pause, resume and approve them, and skip Runtimes",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRollout,
		RunE:              func(command *cobra.Command, args []string) error { return a.showRollouts(command.Context(), args) },
	}
	a.bindFormat(command)

	var failed bool
	skip := a.onRollout("skip ROLLOUT [NAME... | --failed]", "Take Runtimes out of a rollout, so that their failures no longer count", cobra.MinimumNArgs(1),
		func(ctx context.Context, r *kimv1.RuntimeRollout, names []string) error {
			return a.skip(ctx, r, names, failed)
		})
	skip.Flags().BoolVar(&failed, "failed", false, "All that have failed in the rollout")
	command.AddCommand(
		a.onRollout("watch ROLLOUT", "Follow a rollout until it is completed or halted", cobra.ExactArgs(1),
			func(ctx context.Context, r *kimv1.RuntimeRollout, _ []string) error {
				return (&follower{app: a, rollout: r}).follow(ctx)
			}),
		a.onRollout("pause ROLLOUT", "Start no further update; those under way go on", cobra.ExactArgs(1), a.pause),
		a.onRollout("resume ROLLOUT", "End a pause, or have a halted rollout look again", cobra.ExactArgs(1), a.resumeRollout),
		a.onRollout("approve ROLLOUT [STAGE]", "Let a stage begin; by default the one that waits for it", cobra.RangeArgs(1, 2), a.approve),
		skip,
	)
	return command
}

// rollouts lists by name.
func (a *app) rollouts(ctx context.Context) ([]kimv1.RuntimeRollout, error) {
	if err := a.connect(); err != nil {
		return nil, err
	}
	var list kimv1.RuntimeRolloutList
	if err := a.kcp.List(ctx, &list); err != nil {
		return nil, fmt.Errorf("listing the RuntimeRollouts: %w", err)
	}
	return list.Items, nil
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

func (a *app) pause(ctx context.Context, r *kimv1.RuntimeRollout, _ []string) error {
	if err := a.editWith(ctx, kube.Edit, r, func() { r.Spec.Paused = true }); err != nil {
		return err
	}
	return a.awaitRollout(ctx, r, nil)
}

// resumeRollout pauses a halted rollout first, since only an edit has the operator look again.
func (a *app) resumeRollout(ctx context.Context, r *kimv1.RuntimeRollout, _ []string) error {
	for _, paused := range []bool{r.Spec.Paused || r.Status.Phase == kimv1.PhaseHalted, false} {
		if err := a.editWith(ctx, kube.Edit, r, func() { r.Spec.Paused = paused }); err != nil {
			return err
		}
	}
	if err := a.awaitRollout(ctx, r, nil); err != nil || r.Status.Phase != kimv1.PhaseHalted {
		return err
	}
	return &exit{code: exitFailed}
}

func (a *app) approve(ctx context.Context, r *kimv1.RuntimeRollout, args []string) error {
	stage := r.Status.Stage
	if len(args) == 1 {
		stage = args[0]
	} else if r.Verdict().Reason != kimv1.ReasonApproval {
		return fmt.Errorf("%s waits for no approval; to approve a stage ahead of its time, name it", r.Name)
	}
	if !slices.ContainsFunc(r.Spec.Stages, func(s kimv1.RolloutStage) bool { return s.Name == stage }) {
		return fmt.Errorf("%s has no stage %q; see '%s rollouts %[1]s'", r.Name, stage, a.name)
	}
	err := a.editWith(ctx, kube.Edit, r, func() {
		if !slices.Contains(r.Spec.Approvals, stage) {
			r.Spec.Approvals = append(r.Spec.Approvals, stage)
		}
	})
	if err != nil {
		return err
	}
	a.out.line("The stage %s is approved.", stage)
	return a.awaitRollout(ctx, r, nil)
}

func (a *app) skip(ctx context.Context, r *kimv1.RuntimeRollout, names []string, failed bool) error {
	if failed == (len(names) > 0) {
		return errors.New("skip takes either NAMEs of Runtimes, or --failed")
	}
	key := kimv1.AnnotationSkipRolloutPrefix + r.Name
	listed := func(rt *kimv1.Runtime) bool {
		return slices.ContainsFunc(r.Status.Failures, func(f kimv1.RolloutFailure) bool { return f.Runtime == rt.Name })
	}
	before := r.Status.SkippedOnRequest
	targets, err := a.chosen(ctx, names)
	if err != nil {
		return err
	}
	targets = where(targets, func(rt *kimv1.Runtime) bool {
		record := rt.RolloutRecords()[r.Name]
		return !failed || record.UID == r.UID && record.State == kimv1.RolloutFailed && rt.Annotations[key] != string(r.UID) || listed(rt)
	})
	if len(targets) == 0 && r.Status.Failed > 0 {
		return errors.New("the Runtimes that failed have been deleted, and still count; raise spec.maxFailures to go on")
	}
	news := where(targets, func(rt *kimv1.Runtime) bool {
		return rt.Annotations[key] == "" && rollout.Selector(r).Matches(labels.Set(rt.Labels))
	})
	err = forEach(targets, func(rt *kimv1.Runtime) error {
		return a.edit(ctx, rt, func() { metav1.SetMetaDataAnnotation(&rt.ObjectMeta, key, string(r.UID)) })
	})
	if err != nil {
		return err
	}
	a.out.line("Skipped %s. What was changed on them stays, and an update that is under way goes on.", count(len(targets), "Runtime"))
	return a.awaitRollout(ctx, r, func() bool {
		return r.Finished() || r.Status.SkippedOnRequest >= before+len(news) && len(where(targets, listed)) == 0
	})
}

// awaitRollout waits for the operator's verdict on an edit, prints it, and leaves the latest rollout in r.
func (a *app) awaitRollout(ctx context.Context, r *kimv1.RuntimeRollout, seen func() bool) error {
	const timeout = 2 * time.Minute
	err := a.poll(ctx, timeout, func(ctx context.Context) (bool, error) {
		latest, err := kube.Find[kimv1.RuntimeRollout](ctx, a.kcp, a.namespace, r.Name)
		if latest != nil {
			*r = *latest
		}
		return latest != nil && r.Status.ObservedGeneration == r.Generation && (seen == nil || seen()), err
	})
	if errors.Is(err, errTimeout) {
		return &exit{code: exitTimeout, message: fmt.Sprintf("the operator has not answered within %s; the request stays in place", timeout)}
	} else if err == nil {
		a.out.line("%s is %s: %s", r.Name, paintPhase(r.Status.Phase), r.Verdict().Message)
	}
	return err
}

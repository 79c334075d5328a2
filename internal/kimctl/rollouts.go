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
		Short:             "List the RuntimeRollouts, or show one; watch, pause, resume, approve and recheck them, and skip Runtimes",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRollout,
		RunE:              func(command *cobra.Command, args []string) error { return a.showRollouts(command.Context(), args) },
	}
	a.bindFormat(command)

	var failed bool
	steer := &request{app: a}
	skip := a.onRollout("skip ROLLOUT [NAME... | --failed]", "Take Runtimes out of a rollout, so that their failures no longer count", cobra.MinimumNArgs(1),
		func(ctx context.Context, r *kimv1.RuntimeRollout, names []string) error {
			return steer.skip(ctx, r, names, failed)
		})
	skip.Flags().BoolVar(&failed, "failed", false, "All that have failed in the rollout")
	command.AddCommand(
		a.onRollout("watch ROLLOUT", "Follow a rollout until it is completed or halted", cobra.ExactArgs(1),
			func(ctx context.Context, r *kimv1.RuntimeRollout, _ []string) error {
				return (&follower{app: a, rollout: r}).follow(ctx)
			}),
		a.onRollout("pause ROLLOUT", "Start no further update; those under way go on", cobra.ExactArgs(1), a.pause),
		steer.bindQuestion(a.onRollout("resume ROLLOUT", "End a pause, or have a halted rollout look again", cobra.ExactArgs(1), steer.resumeRollout)),
		steer.bindQuestion(a.onRollout("approve ROLLOUT [STAGE]", "Let a stage begin; by default the one that waits for it", cobra.RangeArgs(1, 2), steer.approve)),
		steer.bindQuestion(a.onRollout("recheck ROLLOUT", "Judge the failed Runtimes again; those that have recovered count as done", cobra.ExactArgs(1), steer.recheck)),
		steer.bindQuestion(skip),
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
func (r *request) resumeRollout(ctx context.Context, subject *kimv1.RuntimeRollout, _ []string) error {
	if ok, err := r.confirmRollout(ctx, subject); !ok {
		return err
	}
	for _, paused := range []bool{subject.Spec.Paused || subject.Status.Phase == kimv1.PhaseHalted, false} {
		if err := r.editWith(ctx, kube.Edit, subject, func() { subject.Spec.Paused = paused }); err != nil {
			return err
		}
	}
	if err := r.awaitRollout(ctx, subject, nil); err != nil || subject.Status.Phase != kimv1.PhaseHalted {
		return err
	}
	return &exit{code: exitFailed}
}

func (r *request) recheck(ctx context.Context, subject *kimv1.RuntimeRollout, _ []string) error {
	failed := subject.Status.Failed
	if failed == 0 {
		return fmt.Errorf("no Runtime has failed in %s", subject.Name)
	}
	if ok, err := r.confirmRollout(ctx, subject); !ok {
		return err
	}
	if err := r.editWith(ctx, kube.Edit, subject, func() { subject.Spec.Recheck = time.Now().UTC().Format(time.RFC3339Nano) }); err != nil {
		return err
	}
	if err := r.awaitRollout(ctx, subject, nil); err != nil {
		return err
	}
	if subject.Status.Failed > 0 {
		return &exit{code: exitFailed, message: fmt.Sprintf("%d of %s not recovered; see '%s rollouts %s'", subject.Status.Failed, count(failed, "failed Runtime"), r.name, subject.Name)}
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
	if !slices.ContainsFunc(subject.Spec.Stages, func(s kimv1.RolloutStage) bool { return s.Name == stage }) {
		return fmt.Errorf("%s has no stage %q; see '%s rollouts %[1]s'", subject.Name, stage, r.name)
	}
	if ok, err := r.confirmRollout(ctx, subject); !ok {
		return err
	}
	err := r.editWith(ctx, kube.Edit, subject, func() {
		if !slices.Contains(subject.Spec.Approvals, stage) {
			subject.Spec.Approvals = append(subject.Spec.Approvals, stage)
		}
	})
	if err != nil {
		return err
	}
	r.out.line("The stage %s is approved.", stage)
	return r.awaitRollout(ctx, subject, nil)
}

func (r *request) skip(ctx context.Context, subject *kimv1.RuntimeRollout, names []string, failed bool) error {
	if failed == (len(names) > 0) {
		return errors.New("skip takes either NAMEs of Runtimes, or --failed")
	}
	key := kimv1.AnnotationSkipRolloutPrefix + subject.Name
	listed := func(rt *kimv1.Runtime) bool {
		return slices.ContainsFunc(subject.Status.Failures, func(f kimv1.RolloutFailure) bool { return f.Runtime == rt.Name })
	}
	before := subject.Status.SkippedOnRequest
	targets, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	observer := rollout.NewObserver(subject, nil, time.Now())
	if outside := where(targets, func(rt *kimv1.Runtime) bool { return !observer.Concerns(rt) }); !failed && len(outside) > 0 {
		return fmt.Errorf("%s is not in the RuntimeRollout %s", outside[0].Name, subject.Name)
	}
	targets = where(targets, func(rt *kimv1.Runtime) bool {
		record := kimv1.RolloutRecords(rt)[subject.Name]
		return !failed || record.UID == subject.UID && record.State == kimv1.RolloutFailed && rt.Annotations[key] != string(subject.UID) || listed(rt)
	})
	if len(targets) == 0 && subject.Status.Failed > 0 {
		return fmt.Errorf("the Runtimes that failed have been deleted, and still count; run '%s rollouts recheck %s'", r.name, subject.Name)
	}
	// A skip sets a halted rollout going again.
	if subject.Status.Phase == kimv1.PhaseHalted || r.dryRun {
		if ok, err := r.confirmRollout(ctx, subject, targets...); !ok {
			return err
		}
	}
	news := where(targets, func(rt *kimv1.Runtime) bool {
		return rt.Annotations[key] == "" && rollout.Selector(subject).Matches(labels.Set(rt.Labels))
	})
	err = forEach(targets, func(rt *kimv1.Runtime) error {
		return r.edit(ctx, rt, func() { metav1.SetMetaDataAnnotation(&rt.ObjectMeta, key, string(subject.UID)) })
	})
	if err != nil {
		return err
	}
	r.out.line("Skipped %s. What was changed on them stays, and an update that is under way goes on, but is no longer judged.", count(len(targets), "Runtime"))
	return r.awaitRollout(ctx, subject, func() bool {
		return subject.Finished() || subject.Status.SkippedOnRequest >= before+len(news) && len(where(targets, listed)) == 0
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
		a.out.line("%s is %s: %s", r.Name, paintPhase(r.Status.Phase), r.Summary().Message)
	}
	return err
}

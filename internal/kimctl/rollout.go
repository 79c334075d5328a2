package kimctl

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
)

// A rolloutRequest makes a RuntimeRollout from flags or from a file, shows what it would do, creates it, and follows it.
type rolloutRequest struct {
	request
	rolloutFlags
	updateTakes time.Duration
	// sample is how many Shoots a dry run asks Gardener about, or 0 for all.
	sample int
	// typedSpec is the spec as the file spells it.
	typedSpec json.RawMessage
}

func (a *app) rolloutCommand() *cobra.Command {
	r := &rolloutRequest{request: request{app: a}}
	command := &cobra.Command{
		Use:   "rollout [NAME... | --all | -l SELECTOR | FILTERS | -f FILE]",
		Short: "Apply pending differences, or upgrade versions and machine types, through a RuntimeRollout",
		Long: `Apply pending differences, or only those in --fields. With a version flag or --machine-type, upgrade and change nothing else.

The command creates a RuntimeRollout and follows it. The operator does the work, and goes on if the command is
stopped; run it again to follow. Only Ready Runtimes are touched, each in its maintenance window, and a failure halts the rollout.
For several stages, write the RuntimeRollout in a file. The command 'rollouts' lists and steers those that exist.

Exit code: 0 done, 2 a Runtime failed, 4 a Runtime timed out, 1 any other error.`,
		ValidArgsFunction: a.completeNames,
		RunE: func(command *cobra.Command, args []string) error {
			if err := r.validate(command, args); err != nil {
				return err
			}
			return r.run(command.Context(), args)
		},
	}
	r.bindCommon(command, true)
	r.bindChange(command.Flags())
	command.Flags().BoolVar(&r.all, "all", false, "Every Runtime")
	command.Flags().VarP(&a.format, "output", "o", "yaml or json prints the RuntimeRollout, and creates nothing")
	return command
}

// bindCommon binds the flags that an undo has too.
func (r *rolloutRequest) bindCommon(command *cobra.Command, respectWindows bool) {
	r.bind(command, 2*time.Hour)
	r.bindSettings(command.Flags(), respectWindows)
	command.Flags().Lookup("timeout").Usage = "How long one Runtime may take to be Ready and healthy again; 0 is without end"
	bindUpdateTime(command, &r.updateTakes)
	command.Flags().IntVar(&r.sample, "sample", 200, "How many Shoots --dry-run asks Gardener about, five a second; 0 is all")
	r.bindFilters(command)
	r.bindManagerFlags(command)
}

func bindUpdateTime(command *cobra.Command, takes *time.Duration) {
	command.Flags().DurationVar(takes, "expected-update-time", 20*time.Minute, "How long one update takes, for the expected times")
}

func (r *rolloutRequest) run(ctx context.Context, args []string) error {
	options, err := r.compose(ctx, args)
	if err != nil {
		return err
	}
	if r.format.IsData() {
		return r.out.Data(r.format, options.Wanted)
	}
	plan, err := r.preview(ctx, options)
	if err != nil || r.dryRun || plan.Empty() && plan.Running == nil {
		return err
	}
	if ok, err := r.proceed(ctx, true); !ok {
		return err
	}
	return r.start(ctx, plan)
}

// preview plans the rollout and shows it.
func (r *rolloutRequest) preview(ctx context.Context, options action.RolloutOptions) (*action.Rollout, error) {
	plan, err := r.client.PlanRollout(ctx, options)
	if err != nil {
		return nil, err
	}
	if r.dryRun && len(plan.Refusals) == 0 {
		if takes := plan.DryRunsTake(r.sample); takes >= 10*time.Second {
			r.err.Line("Asking Gardener about the Shoots, which takes about %s seconds.", int(takes.Seconds()))
		}
		if err := plan.AskGardener(ctx, r.sample); err != nil {
			return nil, err
		}
	}
	return plan, r.show(plan)
}

// start creates the rollout unless it is running, and follows it.
func (r *rolloutRequest) start(ctx context.Context, plan *action.Rollout) error {
	if err := plan.Apply(ctx); err != nil {
		return err
	}
	if plan.Running == nil {
		r.out.Line("Created the RuntimeRollout %s.", plan.Subject().Name)
	}
	if !r.wait {
		return nil
	}
	return (&follower{app: r.app, rollout: plan.Subject()}).follow(ctx)
}

// admit lets a dry run go on without the right to create a rollout.
func (r *rolloutRequest) admit(ctx context.Context, wanted *kimv1.RuntimeRollout) error {
	err := r.client.AdmitRollout(ctx, wanted, r.typedSpec)
	if apierrors.IsForbidden(err) && r.dryRun {
		r.warn("KCP has not validated the file: " + err.Error())
		return nil
	}
	return err
}

var errRefused = errors.New("nothing was changed")

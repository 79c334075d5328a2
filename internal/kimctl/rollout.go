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
	// typedSpec is the spec as the file spells it.
	typedSpec json.RawMessage
}

func (a *app) rolloutCommand() *cobra.Command {
	r := &rolloutRequest{request: request{app: a}}
	command := &cobra.Command{
		Use:   "rollout [NAME... | --all | -l SELECTOR | FILTERS | -f FILE]",
		Short: "Apply pending differences, or upgrade versions, through a RuntimeRollout",
		Long: `Apply pending differences, or with a version flag, upgrade and change nothing else.

The command creates a RuntimeRollout and follows it. The operator does the work, and goes on if the command is
stopped; run it again to follow. Only Ready Runtimes are touched, each in its maintenance window, and a failure halts the rollout.
For several stages, write the RuntimeRollout in a file. The command 'rollouts' lists and steers those that exist.

Exit code: 0 done, 2 a Runtime failed, 4 a Runtime timed out, 1 any other error.`,
		ValidArgsFunction: a.completeNames,
		RunE: func(command *cobra.Command, args []string) error {
			if err := r.validate(command.Flags(), args); err != nil {
				return err
			}
			return r.run(command.Context(), args)
		},
	}
	r.request.bind(command, 2*time.Hour)
	r.rolloutFlags.bind(command.Flags())
	command.Flags().Lookup("timeout").Usage = "How long one Runtime may take to be Ready and healthy again; 0 is without end"
	command.Flags().BoolVar(&r.all, "all", false, "Every Runtime")
	command.Flags().DurationVar(&r.updateTakes, "expected-update-time", 20*time.Minute, "How long one update takes, for the expected end")
	command.Flags().VarP(&a.format, "output", "o", "yaml or json prints the RuntimeRollout, and creates nothing")
	a.bindFilters(command)
	a.bindManagerFlags(command)
	return command
}

func (r *rolloutRequest) run(ctx context.Context, args []string) error {
	wanted, runtimes, err := r.compose(ctx, args)
	if err != nil {
		return err
	}
	if r.format.IsData() {
		return r.out.Data(r.format, wanted)
	}
	plan, err := r.client.PlanRollout(ctx, action.RolloutOptions{
		Wanted: wanted, TypedSpec: r.typedSpec, Runtimes: runtimes, OneNamed: len(args) == 1, Filtered: len(r.filters) > 0, UpdateTakes: r.updateTakes,
	})
	if err != nil {
		return err
	}
	if r.dryRun && len(plan.Refusals) == 0 {
		if takes := plan.DryRunsTake(); takes >= 10*time.Second {
			r.err.Line("Asking Gardener about each Shoot, which takes about %s seconds.", int(takes.Seconds()))
		}
		if err := plan.AskGardener(ctx); err != nil {
			return err
		}
	}
	if err := r.show(plan); err != nil || r.dryRun || plan.Empty() && plan.Running == nil {
		return err
	}
	if applied, err := r.apply(ctx, plan, true); !applied {
		return err
	}
	if plan.Running == nil {
		r.out.Line("Created the RuntimeRollout %s.", wanted.Name)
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

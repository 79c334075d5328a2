package kimctl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A rolloutRequest makes a RuntimeRollout from flags or from a file, shows what it would do, creates it, and follows it.
type rolloutRequest struct {
	request
	rolloutFlags
	updateTakes time.Duration
	// oneRuntime says that the command names a Runtime.
	oneRuntime bool
	// typedSpec is the spec as the file spells it.
	typedSpec json.RawMessage
}

func (a *app) rolloutCommand() *cobra.Command {
	r := &rolloutRequest{request: request{app: a}}
	command := &cobra.Command{
		Use:   "rollout [NAME | --all | -l SELECTOR | -f FILE]",
		Short: "Apply pending differences, or upgrade versions, through a RuntimeRollout",
		Long: `Apply pending differences, or with a version flag, upgrade and change nothing else.

The command creates a RuntimeRollout and follows it. The operator does the work, and goes on if the command is
stopped; run it again to follow. Only Ready Runtimes are touched, each in its maintenance window, and a failure halts the rollout.
For several stages, write the RuntimeRollout in a file. The command 'rollouts' lists and steers those that exist.

Exit code: 0 done, 2 a Runtime failed, 4 a Runtime timed out, 1 any other error.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeName,
		RunE: func(command *cobra.Command, args []string) error {
			if err := r.validate(command.Flags(), args); err != nil {
				return err
			}
			r.oneRuntime = len(args) == 1
			return r.run(command.Context(), args)
		},
	}
	r.request.bind(command, 2*time.Hour)
	r.rolloutFlags.bind(command.Flags())
	command.Flags().Lookup("timeout").Usage = "How long one Runtime may take to be Ready and healthy again; 0 is without end"
	command.Flags().BoolVar(&r.all, "all", false, "Every Runtime")
	command.Flags().DurationVar(&r.updateTakes, "expected-update-time", 20*time.Minute, "How long one update takes, for the expected end")
	command.Flags().VarP(&a.format, "output", "o", "yaml or json prints the RuntimeRollout, and creates nothing")
	a.bindSelector(command)
	a.bindManagerFlags(command)
	return command
}

func (r *rolloutRequest) run(ctx context.Context, args []string) error {
	wanted, runtimes, err := r.compose(ctx, args)
	if err != nil {
		return err
	}
	if r.format == formatJSON || r.format == formatYAML {
		return r.out.data(r.format, wanted)
	}
	all, err := r.rollouts(ctx)
	if err != nil {
		return err
	}
	running, err := r.predecessor(wanted, all)
	if err != nil {
		return err
	}
	plan, err := r.plan(ctx, cmp.Or(running, wanted), runtimes)
	if err == nil && running == nil {
		err = r.checkOthers(plan, all)
	}
	if err == nil && r.dryRun && len(plan.refusals) == 0 {
		err = r.askGardener(ctx, plan)
	}
	if err != nil {
		return err
	}
	if err := r.show(plan, running); err != nil || r.dryRun || plan.empty() && running == nil {
		return err
	}
	if !r.yes {
		if err := r.confirm(ctx); err != nil {
			return err
		}
	}
	if running == nil {
		if wanted.Name == "" && r.file == "" {
			wanted.Name = earlierName(wanted.Spec.Change, runtimes, all)
		}
		if err := r.create(ctx, wanted); err != nil {
			return err
		}
	}
	if !r.wait {
		return nil
	}
	return (&follower{app: r.app, rollout: cmp.Or(running, wanted)}).follow(ctx)
}

func (r *rolloutRequest) create(ctx context.Context, wanted *kimv1.RuntimeRollout) error {
	if r.file == "" {
		wanted.Labels = map[string]string{labelCreatedBy: createdBy}
	}
	if wanted.Name == "" {
		wanted.GenerateName = defaultName(wanted.Spec.Change) + "-"
	}
	if err := r.submit(ctx, wanted); err != nil {
		return fmt.Errorf("creating the RuntimeRollout: %w", err)
	}
	r.out.line("Created the RuntimeRollout %s.", wanted.Name)
	return nil
}

// submit keeps a file's spelling, such as 1h for 1h0m0s. KCP would otherwise refuse a later apply of the file as a change.
func (r *rolloutRequest) submit(ctx context.Context, wanted *kimv1.RuntimeRollout, options ...client.CreateOption) error {
	if r.typedSpec == nil {
		return r.kcp.Create(ctx, wanted, options...)
	}
	text, err := json.Marshal(struct {
		*kimv1.RuntimeRollout
		Spec json.RawMessage `json:"spec"`
	}{wanted, r.typedSpec})
	object := &unstructured.Unstructured{}
	if err := cmp.Or(err, object.UnmarshalJSON(text)); err != nil {
		return err
	}
	if err := r.kcp.Create(ctx, object, options...); err != nil {
		return err
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, wanted)
}

// admit has KCP validate a rollout from a file. A dry run needs no right to create one.
func (r *rolloutRequest) admit(ctx context.Context, wanted *kimv1.RuntimeRollout) error {
	err := client.IgnoreAlreadyExists(r.submit(ctx, wanted.DeepCopy(), client.DryRunAll))
	if apierrors.IsForbidden(err) && r.dryRun {
		r.err.line("warning: KCP has not validated the file: %s", err)
		return nil
	}
	return err
}

var errRefused = errors.New("nothing was changed")

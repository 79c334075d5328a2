package kimctl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/equality"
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
	subject := wanted
	if running != nil {
		subject = running
	}
	plan, err := r.plan(ctx, subject, runtimes)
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
		if err := r.create(ctx, wanted); err != nil {
			return err
		}
	}
	if !r.wait {
		return nil
	}
	return (&follower{app: r.app, rollout: subject}).follow(ctx)
}

// predecessor finds the running rollout that an earlier run of the same command has made. No command starts a second
// rollout of an upgrade whose failures have halted one, whatever it selects and however that one was made.
func (r *rolloutRequest) predecessor(wanted *kimv1.RuntimeRollout, all []kimv1.RuntimeRollout) (running *kimv1.RuntimeRollout, err error) {
	same := equality.Semantic.DeepEqual
	for i := range all {
		other := &all[i]
		sameChange := !other.Finished() && other.Spec.Change == wanted.Spec.Change
		again := sameChange && r.file == "" && other.Labels[labelCreatedBy] == createdBy && (wanted.Name == "" || wanted.Name == other.Name) && same(other.Spec.Selector, wanted.Spec.Selector)
		switch {
		case sameChange && other.Status.Phase == kimv1.PhaseHalted && (again || other.Status.Failed > 0 && !wanted.Spec.Change.PendingDifferences):
			return nil, fmt.Errorf("the RuntimeRollout %s makes the same change, and is halted: %s. %s", other.Name, other.Verdict().Message, r.waysOn(other))
		case !again && other.Name == wanted.Name:
			return nil, fmt.Errorf("the RuntimeRollout %s exists already; '%s rollouts watch %[1]s' follows it", other.Name, r.name)
		case !again:
		case other.Spec.Paused:
			return nil, fmt.Errorf("the RuntimeRollout %s makes the same change, and somebody has paused it; run '%s rollouts resume %[1]s', or delete it", other.Name, r.name)
		case !same(settingsOf(other), settingsOf(wanted)):
			return nil, fmt.Errorf("the RuntimeRollout %s makes the same change with other settings. Follow it with '%[3]s rollouts watch %[1]s', or delete it first with 'kubectl -n %[2]s delete runtimerollout %[1]s', which undoes nothing", other.Name, r.namespace, r.name)
		default:
			running = other
		}
	}
	return running, nil
}

// settingsOf leaves out a request that has been made of a rollout since its creation.
func settingsOf(r *kimv1.RuntimeRollout) kimv1.RuntimeRolloutSpec {
	spec := r.Spec
	spec.Recheck = ""
	return spec
}

// waysOn names the commands for a halted rollout.
func (a *app) waysOn(halted *kimv1.RuntimeRollout) string {
	if halted.Verdict().Reason == kimv1.ReasonTooManyFailures {
		return fmt.Sprintf("Once they have recovered, run '%s rollouts recheck %s'. To go on without them, run '%[1]s rollouts skip %[2]s --failed'.", a.name, halted.Name)
	}
	return fmt.Sprintf("See '%s rollouts %s'. To go on, run '%[1]s rollouts resume %[2]s'. To give it up, run 'kubectl -n %[3]s delete runtimerollout %[2]s'.", a.name, halted.Name, a.namespace)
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

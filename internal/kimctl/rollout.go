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
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// A rollout keeps no state of its own: what is left to do can be read off the Shoots.
type rollout struct {
	*app
	upgrade     upgrade
	waveSize    int
	timeout     time.Duration
	yes, dryRun bool
}

// A target is a Runtime that the rollout waits for.
type target struct {
	runtime *kimv1.Runtime
	// edit makes the request. It is nil for an update that is under way already.
	edit func(*kimv1.Runtime)
}

func (a *app) rolloutCommand() *cobra.Command {
	r := &rollout{app: a}
	command := &cobra.Command{
		Use:   "rollout [NAME | --all | -l SELECTOR]",
		Short: "Apply pending differences, or upgrade versions, in waves",
		Long: `Apply pending differences in waves, or with a version flag, upgrade and change nothing else.

Only Ready Runtimes are touched. A wave begins when the one before is Ready, and a wave with a failure
is the last. Run the same command again to go on.

Exit code: 0 done, 2 a Runtime failed, 4 a wave timed out, 1 any other error.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeName,
	}
	flags := command.Flags()
	all := flags.Bool("all", false, "Every Runtime")
	flags.IntVar(&r.waveSize, "wave-size", 10, "How many Runtimes are updated at once")
	flags.DurationVar(&r.timeout, "timeout", 2*time.Hour, "How long one wave may take; 0 is without end")
	flags.BoolVarP(&r.yes, "yes", "y", false, "Do not ask for confirmation")
	flags.BoolVar(&r.dryRun, "dry-run", false, "Show the plan and stop")
	flags.Var(&r.upgrade.kubernetes, "kubernetes-version", "Upgrade Kubernetes to this version")
	flags.Var(&r.upgrade.image, "image-version", "Upgrade the pools that run the configuration's default image to this version")
	a.bindSelector(command)
	a.bindManagerFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		switch {
		case (len(args) == 1) == (*all || a.selector != ""):
			return errors.New("rollout takes either a NAME, or --all or -l for many Runtimes")
		case r.waveSize < 1:
			return errors.New("--wave-size must be at least 1")
		}
		return r.run(command.Context(), args)
	}
	return command
}

func (r *rollout) run(ctx context.Context, args []string) error {
	runtimes, err := r.chosen(ctx, args)
	if err != nil {
		return err
	}
	builder, inputs, err := r.inputs(ctx, runtimes)
	if err != nil {
		return err
	}
	targets, preview, err := r.plan(builder, inputs)
	if err != nil {
		return err
	}
	if preview.print(r.out, r.dryRun); len(targets) == 0 {
		r.out.line("Nothing to roll out.")
		return nil
	}
	waves := slices.Collect(slices.Chunk(targets, r.waveSize))
	if underWay := len(targets) - preview.Differing; underWay > 0 {
		r.out.line("An update is under way on %s. The rollout waits for it first, and looks for more to do there when it is run again.", count(underWay, "Runtime"))
	}
	if r.out.line("%s in %s of up to %s.", count(len(targets), "Runtime"), count(len(waves), "wave"), r.waveSize); r.dryRun {
		return nil
	}
	if !r.yes {
		if err := r.confirm(ctx); err != nil {
			return err
		}
	}
	return r.runWaves(ctx, waves, len(targets))
}

// plan puts the updates that are under way first, so that an interrupted rollout does not get ahead of itself.
func (r *rollout) plan(builder shoot.Builder, inputs []shoot.Input) (targets []target, preview *differences, err error) {
	var (
		underWay []target
		refusals causes
	)
	preview = &differences{}
	for _, in := range inputs {
		rt := in.Runtime
		if cause := cmp.Or(incomparable(in), untouchable(rt)); cause != "" {
			preview.Skipped.add(cause, rt)
			continue
		}
		if !settled(rt) {
			underWay = append(underWay, target{runtime: rt})
			continue
		}
		planOne := planForce
		if r.upgrade.asked() {
			planOne = r.upgrade.plan
		}
		edit, changes, err := planOne(builder, in)
		if refused, ok := errors.AsType[refusal](err); ok {
			refusals.add(string(refused), rt)
		} else if err != nil {
			preview.Skipped.add(err.Error(), rt)
		} else if preview.add(rt, changes); len(changes) > 0 {
			targets = append(targets, target{runtime: rt, edit: edit})
		}
	}
	if len(refusals) > 0 {
		refusals.print(r.err, red.of("Refused"), false)
		return nil, nil, errors.New("nothing was changed")
	}
	return append(underWay, targets...), preview, nil
}

// A refusal stops a whole rollout before it begins.
type refusal string

func (r refusal) Error() string {
	return string(r)
}

// updating are the reasons of an update that will end by itself. A cluster that is asleep or out of reach must not hold up the rest.
var updating = []string{kimv1.ReasonNewGeneration, kimv1.ReasonShootUpdating, kimv1.ReasonShootRetrying, kimv1.ReasonGardenErr, kimv1.ReasonGardenRefused, kimv1.ReasonShootBusy}

// untouchable says why a rollout leaves a Runtime alone, or is empty.
func untouchable(rt *kimv1.Runtime) string {
	switch {
	case rt.Switched(kimv1.AnnotationSuspend):
		return "suspended"
	case rt.Status.State == kimv1.StateFailed:
		return "Failed with " + rt.Verdict().Reason
	case !rt.Status.ProvisioningCompleted:
		return "not provisioned yet"
	case rt.Status.State == kimv1.StatePending && !slices.Contains(updating, rt.Verdict().Reason):
		return "Pending with " + rt.Verdict().Reason
	}
	return ""
}

func planForce(builder shoot.Builder, in shoot.Input) (func(*kimv1.Runtime), []shoot.Change, error) {
	review := builder.Review(in)
	if review.Err != nil {
		return nil, nil, fmt.Errorf("its update would fail: %w", review.Err)
	}
	// The operator applies its own configuration, whatever we have read. What the user confirms must be that.
	if len(review.Differences) > 0 {
		inSync := meta.FindStatusCondition(in.Runtime.Status.Conditions, kimv1.ConditionShootInSync)
		if inSync == nil || inSync.Status != metav1.ConditionFalse || !listsFields(inSync.Message, shoot.Paths(review.Differences)) {
			return nil, nil, refusal("the operator reports other differences than kimctl finds: restart it with this configuration first")
		}
	}
	force := func(rt *kimv1.Runtime) { metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationForce, "true") }
	return force, review.Differences, nil
}

// listsFields tells whether a message ends in these fields and no others, as far as its length allows.
func listsFields(message string, paths []string) bool {
	words, _, found := strings.Cut(message, paths[0])
	return found && !strings.Contains(words, ",") && kimv1.Shorten(words+strings.Join(paths, ", "), kimv1.MessageLimit) == message
}

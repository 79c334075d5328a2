package kimctl

import (
	"context"
	"errors"
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func (a *app) retryCommand() *cobra.Command {
	r := &request{app: a}
	return r.onMany(&cobra.Command{
		Use:   "retry",
		Short: "Have Gardener retry a failed operation, and apply no pending difference",
		Long:  "Have Gardener retry a failed operation, with the Shoot's spec as it is.\n\nExit code: 0 done, 2 Failed again, 4 timed out, 1 any other error.",
	}, defaultTimeout, r.retry)
}

func (r *request) retry(ctx context.Context, names []string) error {
	targets, err := r.targets(ctx, names, func(rt *kimv1.Runtime) string {
		switch last := rt.Status.ShootLastOperation; {
		case last == nil || last.State != gardener.LastOperationStateFailed:
			return "has no failed operation to retry; see 'kimctl describe NAME'"
		case rt.DeletionHold() != "" || rt.Verdict().Reason == kimv1.ReasonConflict:
			return "is stopped by " + rt.Verdict().Reason + "; see 'kimctl describe NAME'"
		case rt.Switched(kimv1.AnnotationSuspend) && !isDeleted(rt):
			return "is suspended; run 'kimctl resume NAME' first"
		}
		return ""
	})
	if err != nil {
		return err
	}
	if len(targets) == 0 {
		r.out.line("Nothing to do: none of these Runtimes has a failed operation that can be retried.")
		return nil
	}
	r.out.line("Retrying the failed operation of %s, without any pending difference: %s", count(len(targets), "Runtime"), r.namesOf(targets))
	if ok, err := r.proceed(ctx, false); !ok {
		return err
	}
	if err := forEach(targets, func(rt *kimv1.Runtime) error { return r.turnOn(ctx, rt, kimv1.AnnotationRetry) }); err != nil {
		return err
	}
	return r.await(ctx, targets, func(rt *kimv1.Runtime) bool {
		return !rt.Switched(kimv1.AnnotationRetry) && (settled(rt) || isDeleted(rt))
	})
}

// sameFailurePatience is how long reconcile waits for news of a Runtime that was Failed before. The
// operator writes nothing when it comes to the same verdict again.
const sameFailurePatience = 15 * time.Second

func (a *app) reconcileCommand() *cobra.Command {
	r := &request{app: a}
	return r.bind(a.onRuntime(&cobra.Command{
		Use:   "reconcile NAME",
		Short: "Apply everything to a Runtime's Shoot now, and retry its failed operation",
		Long: "Apply everything to a Runtime's Shoot now, and retry its failed operation. This can roll nodes: --dry-run shows\n" +
			"what would change, and on a terminal the command asks first if it does.\n\n" + waitCodes,
	}, r.reconcile), defaultTimeout)
}

func (r *request) reconcile(ctx context.Context, rt *kimv1.Runtime) error {
	switch {
	case isDeleted(rt):
		return fmt.Errorf("%s is being deleted; the operator retries a failed deletion by itself", rt.Name)
	case rt.Switched(kimv1.AnnotationSuspend):
		return fmt.Errorf("%s is suspended; run '%s resume %s' first", rt.Name, r.name, rt.Name)
	}
	var rolls bool
	if r.dryRun || !r.yes && isTerminal(r.in) {
		preview, err := r.differences(ctx, []kimv1.Runtime{*rt})
		switch {
		case err == nil:
			preview.print(r.out, true)
			rolls = preview.Rolling > 0
		case r.dryRun || !errors.Is(err, errNoGarden):
			return err
		case !meta.IsStatusConditionTrue(rt.Status.Conditions, kimv1.ConditionShootInSync):
			r.out.line("The Shoot may differ from the Runtime, and whether nodes would roll is not known (%s).", err)
			rolls = true
		}
	}
	if ok, err := r.proceed(ctx, rolls); !ok {
		return err
	}
	if err := r.turnOn(ctx, rt, kimv1.AnnotationForce); err != nil {
		return err
	}
	if r.out.line("Asked for a forced update of %s.", rt.Name); !r.wait {
		return nil
	}
	before, asked := rt.Verdict(), time.Now()
	return r.follow(ctx, rt, r.timeout, func(now *kimv1.Runtime) bool {
		answered := !now.Switched(kimv1.AnnotationForce) || !equality.Semantic.DeepEqual(now.Verdict(), before)
		return settled(now) && (answered || time.Since(asked) > sameFailurePatience)
	})
}

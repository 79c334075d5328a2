package kimctl

import (
	"context"
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
		case rt.DeletionWaits() || isOutdated(rt) || rt.Summary().Reason == kimv1.ReasonConflict:
			return "is stopped by " + rt.Summary().Reason + "; see 'kimctl describe NAME'"
		case rt.Suspended() && !isDeleted(rt):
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
		return !rt.Requested(kimv1.AnnotationRetry) && (settled(rt) || isDeleted(rt))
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
		Long: "Apply everything to a Runtime's Shoot now, and retry its failed operation. The command shows what would\n" +
			"change, and asks first if that deletes a pool or rolls nodes.\n\n" + waitCodes,
	}, r.reconcile), defaultTimeout)
}

func (r *request) reconcile(ctx context.Context, rt *kimv1.Runtime) error {
	switch {
	case isDeleted(rt):
		return fmt.Errorf("%s is being deleted; the operator retries a failed deletion by itself", rt.Name)
	case rt.Suspended():
		return fmt.Errorf("%s is suspended; run '%s resume %s' first", rt.Name, r.name, rt.Name)
	case isOutdated(rt):
		return r.errOutdated(rt)
	}
	preview, err := r.differences(ctx, []kimv1.Runtime{*rt})
	if err != nil && r.dryRun {
		return err
	}
	if ok, err := r.proceed(ctx, r.showHarm(preview, err, !inSync(rt))); !ok {
		return err
	}
	shown := rt.Generation
	force := func() { metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationForce, "true") }
	if err := r.editShown(ctx, rt, func() bool { return rt.Generation == shown }, force); err != nil {
		return err
	}
	r.out.line("Asked for a forced update of %s.", rt.Name)
	if !r.wait {
		return nil
	}
	before, asked := rt.Summary(), time.Now()
	return r.follow(ctx, rt, r.timeout, func(now *kimv1.Runtime) bool {
		answered := !now.Requested(kimv1.AnnotationForce) || !equality.Semantic.DeepEqual(now.Summary(), before)
		return settled(now) && (answered || time.Since(asked) > sameFailurePatience)
	})
}

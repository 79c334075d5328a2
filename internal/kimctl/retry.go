package kimctl

import (
	"context"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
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
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	plan, err := r.client.PlanRetry(chosen, len(names) > 0)
	if err != nil {
		return err
	}
	if len(plan.Targets) == 0 {
		r.out.Line("Nothing to do: none of these Runtimes has a failed operation that can be retried.")
		return nil
	}
	r.out.Line("Retrying the failed operation of %s, without any pending difference: %s", view.Count(len(plan.Targets), "Runtime"), r.namesOf(plan.Targets))
	if applied, err := r.apply(ctx, plan, false); !applied {
		return err
	}
	return r.await(ctx, plan.Targets, plan.Done)
}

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
	plan, err := r.client.PlanForcedUpdate(ctx, rt)
	if err != nil {
		return err
	}
	if plan.Preview.Err != nil && r.dryRun {
		return plan.Preview.Err
	}
	r.showPreview(plan.Preview)
	if applied, err := r.apply(ctx, plan, plan.Preview.NeedsConfirmation()); !applied {
		return err
	}
	r.out.Line("Asked for a forced update of %s.", rt.Name)
	if !r.wait {
		return nil
	}
	return r.follow(ctx, rt, r.timeout, plan.Done)
}

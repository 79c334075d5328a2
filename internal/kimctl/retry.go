package kimctl

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) retryCommand() *cobra.Command {
	r := &request{app: a}
	return r.onMany(bindReason(&cobra.Command{
		Use:   "retry",
		Short: "Have Gardener retry a failed operation, and apply no pending difference",
		Long:  "Have Gardener retry a failed operation, with the Shoot's spec as it is.\n\nExit code: 0 done, 2 Failed again, 4 timed out, 1 any other error.",
	}, &a.reason), defaultTimeout, r.retry)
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
	command := &cobra.Command{
		Use:   "reconcile",
		Short: "Apply everything to a Runtime's Shoot now, or with --as-is, have it reconciled without any change",
		Long: `Apply everything to one Runtime's Shoot now, and retry its failed operation. The command shows what would
change, and asks first if that deletes a pool or rolls nodes. For many Runtimes, make a rollout.

With --as-is, Gardener reconciles the Shoots with their specs as they are, and the operator puts the bindings and
logins in place again. No pending difference is applied. Use it after cloud credentials were rotated in place.

` + waitCodes,
	}
	asIs := command.Flags().Bool("as-is", false, "Apply no difference; this also works on many Runtimes")
	return r.onMany(bindReason(command, &a.reason), defaultTimeout, func(ctx context.Context, names []string) error {
		if !*asIs && len(names) != 1 {
			return fmt.Errorf("reconcile takes one NAME. For many Runtimes, pass --as-is, or apply their differences in stages with '%s rollout'", r.name)
		}
		chosen, err := r.chosen(ctx, names)
		if err != nil {
			return err
		}
		if *asIs {
			return r.reconcileAsIs(ctx, chosen, len(names) > 0)
		}
		return r.reconcile(ctx, &chosen[0])
	})
}

func (r *request) reconcileAsIs(ctx context.Context, chosen []kimv1.Runtime, named bool) error {
	plan, err := r.client.PlanReconciliation(chosen, named)
	if err != nil {
		return err
	}
	if left := len(chosen) - len(plan.Targets); left > 0 {
		r.out.Line("Leaving out %s: suspended, stopped, being deleted, or without a Shoot.", view.Count(left, "Runtime"))
	}
	if len(plan.Targets) == 0 {
		return nil
	}
	r.out.Line("Having the Shoots of %s reconciled, without any pending difference: %s", view.Count(len(plan.Targets), "Runtime"), r.namesOf(plan.Targets))
	if applied, err := r.apply(ctx, plan, !named); !applied {
		return err
	}
	return r.await(ctx, plan.Targets, plan.Done)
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

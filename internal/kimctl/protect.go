package kimctl

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

const guardTimeout = 10 * time.Minute

func (a *app) protectCommand() *cobra.Command {
	r := &request{app: a}
	return r.onMany(bindWhy(&cobra.Command{
		Use:   "protect",
		Short: "Keep clusters from being deleted, even if their Runtimes are",
		Long:  "Keep clusters from being deleted, even if their Runtimes are. This also stops a deletion that the operator has not yet\npassed on to Gardener. The command names each Runtime for which it came too late, and then exits with 1.",
	}, &r.why), guardTimeout, r.protect)
}

func (r *request) protect(ctx context.Context, names []string) error {
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	r.why.OnlyNew = len(names) == 0
	r.showExceptions(chosen, view.Protected)
	plan := r.client.PlanProtection(chosen, r.why)
	if len(plan.Targets) == 0 {
		r.out.Line("Nothing to do: %s protected already.", view.Count(len(chosen), "Runtime"))
		return nil
	}
	r.out.Line("Protecting %s: %s", view.Count(len(plan.Targets), "Runtime"), r.namesOf(plan.Targets))
	if applied, err := r.apply(ctx, plan, false); !applied {
		return err
	}
	r.out.Line("The protection is set.")
	if deleted := plan.Deleted(); !r.wait && len(deleted) > 0 {
		r.out.Line("Whether it came in time for %s is not known yet; see '%s deletions'.", view.Count(len(deleted), "deleted Runtime"), r.name)
	}
	return r.awaitProtection(ctx, plan)
}

// awaitProtection names each Runtime for which the protection came too late.
func (r *request) awaitProtection(ctx context.Context, plan *action.Protection) error {
	if err := r.await(ctx, plan.Deleted(), plan.Done); err != nil || !r.wait {
		return err
	}
	return plan.TooLate()
}

func (a *app) unprotectCommand() *cobra.Command {
	r := &request{app: a}
	return r.onMany(bindReason(&cobra.Command{
		Use:   "unprotect",
		Short: "Remove the deletion protection",
		Long:  "Remove the deletion protection. The deletion of a Runtime that is Terminating then goes on, so the command asks first.",
	}, &a.reason), guardTimeout, r.unprotect)
}

func (r *request) unprotect(ctx context.Context, names []string) error {
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	plan := r.client.PlanUnprotection(chosen)
	if len(plan.Targets) == 0 {
		r.out.Line("Nothing to do: none of %s is protected.", view.Count(len(chosen), "Runtime"))
		return nil
	}
	r.out.Line("Removing the protection of %s: %s", view.Count(len(plan.Targets), "Runtime"), r.namesOf(plan.Targets))
	r.showExceptions(plan.Targets, view.Protected)
	if len(plan.Deleted) > 0 {
		r.out.Line("%s, unless the brake holds them. Gardener cannot take that back.", term.Red.Of("This deletes the clusters of "+view.Count(len(plan.Deleted), "deleted Runtime")))
		printDeletions(r.out, view.DeletionList(plan.Deleted))
	}
	if applied, err := r.apply(ctx, plan, len(plan.Deleted) > 0); !applied {
		return err
	}
	r.out.Line("The protection is removed.")
	return r.await(ctx, plan.Deleted, plan.Done)
}

package kimctl

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kyma-project/kim/internal/view"
)

func (a *app) suspendCommand() *cobra.Command {
	r := &request{app: a}
	return r.bindQuestion(r.bindChoice(bindWhy(&cobra.Command{
		Use:   "suspend",
		Short: "Hold back changes to Runtimes' Shoots and clusters",
		Long:  "Hold back changes to Runtimes' Shoots and clusters. Their customers' updates then wait, so the command asks first unless you name them.",
	}, &r.why), r.suspend))
}

func (r *request) suspend(ctx context.Context, names []string) error {
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	r.why.OnlyNew = len(names) == 0
	r.showExceptions(chosen, view.Suspended)
	plan := r.client.PlanSuspension(chosen, r.why)
	if len(plan.Targets) == 0 {
		r.out.Line("Nothing to do: %s suspended already.", view.Count(len(chosen), "Runtime"))
		return nil
	}
	r.out.Line("Suspending %s: %s", view.Count(len(plan.Targets), "Runtime"), r.namesOf(plan.Targets))
	if applied, err := r.apply(ctx, plan, len(names) == 0); !applied {
		return err
	}
	resume := view.Action{Kind: view.Resume}
	if len(plan.Targets) == 1 {
		resume.Subject = plan.Targets[0].Name
	}
	r.out.Line("Changes wait until %s.", r.quoted(resume))
	r.out.Line("Revoking access, kubeconfig rotation, deletion and what Gardener has begun still go on.")
	return nil
}

func (a *app) resumeCommand() *cobra.Command {
	r := &request{app: a}
	return r.onMany(bindReason(&cobra.Command{
		Use:   "resume",
		Short: "End suspensions, and apply the changes that have waited",
		Long: "End suspensions, and apply the changes that have waited. The command shows them, and asks first if they delete\n" +
			"a pool, roll nodes or remove the last administrator, or if you have not named the Runtimes.\n\n" + waitCodes,
	}, &a.reason), defaultTimeout, r.resume)
}

func (r *request) resume(ctx context.Context, names []string) error {
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	plan, err := r.client.PlanResumption(ctx, chosen)
	if err != nil {
		return err
	}
	switch {
	case len(plan.Targets) == 0 && len(chosen) == 1:
		r.out.Line("%s is not suspended.", chosen[0].Name)
		return nil
	case len(plan.Targets) == 0:
		r.out.Line("Nothing to do: none of %s is suspended.", view.Count(len(chosen), "Runtime"))
		return nil
	}
	r.showExceptions(plan.Targets, view.Suspended)
	r.showPreview(plan.Preview)
	for i := range plan.Targets {
		r.showLastAdministrator(&plan.Targets[i])
	}
	if applied, err := r.apply(ctx, plan, plan.NeedsConfirmation() || len(names) == 0); !applied {
		return err
	}
	if len(plan.Targets) > 1 {
		r.out.Line("%s are resumed.", view.Count(len(plan.Targets), "Runtime"))
		return r.await(ctx, plan.Targets, plan.Done)
	}
	r.out.Line("%s is resumed.", plan.Targets[0].Name)
	if !r.wait {
		return nil
	}
	return r.follow(ctx, &plan.Targets[0], r.timeout, plan.Done)
}

package kimctl

import (
	"context"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func (a *app) suspendCommand() *cobra.Command {
	return a.onRuntime(&cobra.Command{
		Use:   "suspend NAME",
		Short: "Hold back changes to a Runtime's Shoot and cluster",
	}, func(ctx context.Context, rt *kimv1.Runtime) error {
		if err := a.client.Suspend(ctx, rt); err != nil {
			return err
		}
		a.out.Line("%s is suspended: changes wait until '%s resume %s'.", rt.Name, a.name, rt.Name)
		a.out.Line("Revoking access, kubeconfig rotation, deletion and what Gardener has begun still go on.")
		return nil
	})
}

func (a *app) resumeCommand() *cobra.Command {
	r := &request{app: a}
	return r.bind(a.onRuntime(&cobra.Command{
		Use:   "resume NAME",
		Short: "End a suspension, and apply the changes that have waited",
		Long: "End a suspension, and apply the changes that have waited. The command shows them, and asks first if they delete\n" +
			"a pool, roll nodes or remove the last administrator.\n\n" + waitCodes,
	}, r.resume), defaultTimeout)
}

func (r *request) resume(ctx context.Context, rt *kimv1.Runtime) error {
	if !rt.Suspended() {
		r.out.Line("%s is not suspended.", rt.Name)
		return nil
	}
	plan, err := r.client.PlanResumption(ctx, rt)
	if err != nil {
		return err
	}
	r.showPreview(plan.Preview)
	r.showLastAdministrator(rt)
	if applied, err := r.apply(ctx, plan, plan.NeedsConfirmation()); !applied {
		return err
	}
	r.out.Line("%s is resumed.", rt.Name)
	if !r.wait {
		return nil
	}
	return r.follow(ctx, rt, r.timeout, plan.Done)
}

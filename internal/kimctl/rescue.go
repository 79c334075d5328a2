package kimctl

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

type rescue struct {
	request
	options action.RescueOptions
}

func bindWithoutKyma(command *cobra.Command, without *bool) {
	command.Flags().BoolVar(without, "without-kyma", false, "Go on with a Runtime whose Kyma is gone or going, although KEB may then wipe its cloud account")
}

func (a *app) rescueCommand() *cobra.Command {
	r := &rescue{request: request{app: a}}
	command := r.onMany(&cobra.Command{
		Use:   "rescue",
		Short: "Undo a deletion that has not reached Gardener",
		Long: `Undo a deletion that has not reached Gardener. The Shoot and the kubeconfig stay as they are.

Kubernetes cannot undo a deletion, so each Runtime is saved to a file, let go, and created again. This is for a
deletion by accident. One that KEB has begun cannot be cancelled, so a Runtime whose Kyma is gone is left out.
If the command is interrupted, run it again with the same --dir.

Exit code: 0 rescued, 2 a rescued Runtime is Failed, 4 timed out, 1 any other error, or a Runtime was left out or lost.`,
	}, defaultTimeout, r.run)
	command.Flags().StringVar(&r.options.Dir, "dir", "kim-rescue", "The folder for the saved Runtimes")
	bindWithoutKyma(command, &r.options.WithoutKyma)
	return bindReason(command, &a.reason)
}

func (r *rescue) run(ctx context.Context, names []string) error {
	if err := r.connect(); err != nil {
		return err
	}
	r.options.Names, r.options.Selector, r.options.Filters = names, r.selector, r.filters
	plan, err := r.client.PlanRescue(ctx, r.options)
	if err != nil {
		return err
	}
	r.show(ctx, plan)
	return errors.Join(cmp.Or(r.carryOut(ctx, plan), plan.ErrLeftOut()), plan.TooLate())
}

func (r *rescue) carryOut(ctx context.Context, plan *action.Rescue) error {
	if len(plan.Targets)+len(plan.Waiting.Targets) == 0 {
		return nil
	}
	applied, err := r.apply(ctx, plan, len(plan.Targets) > 0)
	for _, name := range plan.CreatedAlready {
		r.out.Line("%s had been created again already, by an earlier run or by somebody else, and asks for the same as the deleted one.", name)
	}
	if !applied {
		return err
	}
	return errors.Join(r.awaitProtection(ctx, plan.Waiting), r.await(ctx, plan.Targets, plan.Done))
}

func (r *rescue) show(ctx context.Context, plan *action.Rescue) {
	printCauses(r.out, term.Yellow.Of("Left out"), plan.LeftOut, true)
	if len(plan.Going) > 0 {
		r.out.Line("%s: %s. '%s protect' stops it.", term.Red.Of("Nothing holds the deletion of these"), r.namesOf(plan.Going), r.name)
	}
	if waiting := plan.Waiting.Targets; len(waiting) > 0 {
		r.out.Line("Protecting these until they can be rescued, since nothing else holds their deletion: %s", r.namesOf(waiting))
	}
	if len(plan.Targets) == 0 {
		r.out.Line("Nothing to rescue.")
		return
	}
	r.out.Line("Rescuing %s: %s", view.Count(len(plan.Targets), "Runtime"), r.namesOf(plan.Targets))
	r.out.Line("Each is saved in %s, let go and created again. Its Shoot and its kubeconfig are not touched.", r.options.Dir)
	r.out.Line("%s. A KEB that is deprovisioning it then frees the cloud account\nand has it wiped, and nobody can cancel that. Rescue only what KEB has not deleted.", term.Red.Of("Each is NotFound for a moment"))
	r.showPreview(plan.Preview(ctx))
	current := plan.Current()
	for i := range current {
		r.showLastAdministrator(&current[i])
	}
	if len(current) < len(plan.Targets) {
		r.out.Line("A Runtime that may be older than its cluster stays held afterwards, until '%s recover'.", r.name)
	}
	if unheld := view.Where(plan.Targets, func(rt *kimv1.Runtime) bool { return rt.DeletionHold() == "" }); len(unheld) > 0 {
		r.out.Line("%s: %s. '%s protect' stops it.", term.Red.Of("Until the rescue, nothing holds the deletion of these"), r.namesOf(unheld), r.name)
	}
}

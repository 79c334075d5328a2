package kimctl

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

// side is the value of --take.
type side action.Side

func (s *side) String() string { return string(*s) }
func (s *side) Type() string   { return "side" }

func (s *side) Set(value string) error {
	if given := action.Side(value); given != action.SideCopy && given != action.SideRuntime {
		return errors.New("want copy or runtime")
	}
	*s = side(value)
	return nil
}

type recoverRequest struct {
	request
	options action.RecoveryOptions
}

func (a *app) recoverCommand() *cobra.Command {
	r := &recoverRequest{request: request{app: a}}
	command := r.onMany(&cobra.Command{
		Use:   "recover",
		Short: "Create missing Runtimes from the garden's copies, and bring restored ones forward",
		Long: `Create missing Runtimes from the copies that the garden keeps, and bring forward those that the operator holds
because they may be older than their clusters. That starts no operation in Gardener.

Where the copy may be the older of the two, the command takes no side unless --take names one. With --take=runtime,
the Runtime is applied as it is, which can delete pools and take access away. The command shows the differences
and asks first. If it is interrupted, run it again.

Exit code: 0 recovered, 2 a recovered Runtime is Failed, 4 timed out, 1 any other error, or a Runtime was left out.`,
	}, defaultTimeout, r.run)
	command.Flags().Var((*side)(&r.options.Take), "take", "The side that counts: copy or runtime (default: the copy, if it is known to be the newer)")
	command.Flags().VarP(&a.format, "output", "o", "yaml or json prints the Runtimes as they would be, and changes nothing")
	bindWithoutKyma(command, &r.options.WithoutKyma)
	return command
}

func (r *recoverRequest) run(ctx context.Context, names []string) error {
	if err := r.connect(); err != nil {
		return err
	}
	r.options.Names, r.options.Selector, r.options.Filters = names, r.selector, r.filters
	plan, err := r.client.PlanRecovery(ctx, r.options)
	if err != nil {
		return err
	}
	if r.format.IsData() {
		printCauses(r.err, term.Yellow.Of("Left out"), plan.LeftOut, true)
		list := kimv1.RuntimeList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, Items: plan.Manifests()}
		return errors.Join(r.out.Data(r.format, list), plan.ErrLeftOut())
	}
	r.show(plan)
	if len(plan.Targets) == 0 {
		r.out.Line("Nothing to recover.")
		return plan.ErrLeftOut()
	}
	if err := r.showShoots(plan.Preview(ctx)); err != nil {
		return err
	}
	if applied, err := r.apply(ctx, plan, true); !applied {
		return errors.Join(err, plan.ErrLeftOut())
	}
	r.out.Line("%s written.", view.Count(len(plan.Targets), "Runtime"))
	err = r.await(ctx, plan.Targets, plan.Done)
	return errors.Join(cmp.Or(err, plan.ErrStillHeld()), plan.ErrLeftOut())
}

func (r *recoverRequest) show(plan *action.Recovery) {
	if len(plan.Created) > 0 {
		r.out.Line("Creating %s from the garden's copies: %s", view.Count(len(plan.Created), "Runtime"), r.namesOf(plan.Created))
	}
	switch changed := plan.Changed; {
	case len(changed) == 0:
	case r.options.Take == action.SideRuntime:
		r.out.Line("Applying %s as in KCP: %s", view.Count(len(changed), "Runtime"), r.namesOf(changed))
		r.out.Line("Each cluster gets its Runtime's administrators and logins, and loses all others. From the copy (-) to the Runtime (+):\n")
	default:
		r.out.Line("Bringing %s forward: %s", view.Count(len(changed), "Runtime"), r.namesOf(changed))
		r.out.Line("Protection stays, and so does the removal of access by an edit during the hold. From the Runtime now (-) to then (+):\n")
	}
	r.printChanges(r.out, &plan.Edits, r.dryRun)
	if len(plan.Locked) > 0 {
		r.out.Line("%s: %s", term.Red.Of("This removes the last administrator"), r.namesOf(plan.Locked))
	}
	if plan.Undecided.Compared > 0 {
		r.out.Line("Either side of these may be the newer. From the Runtime (-) to its copy (+):\n")
		r.printChanges(r.out, &plan.Undecided, r.dryRun)
	}
	printCauses(r.out, term.Yellow.Of("Left out"), plan.LeftOut, true)
}

// showShoots takes the Runtime's side only with a preview, since that side can delete pools.
func (r *recoverRequest) showShoots(preview action.Preview) error {
	switch {
	case preview.Err != nil && r.options.Take == action.SideRuntime:
		return preview.Err
	case preview.Err == nil && preview.Differences.Differing == 0 && len(preview.Differences.Failing) == 0:
		r.out.Line("No Shoot changes.")
	default:
		r.showPreview(preview)
	}
	return nil
}

package kimctl

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) adoptCommand() *cobra.Command {
	r := &request{app: a}
	return r.bind(a.onRuntime(&cobra.Command{
		Use:   "adopt NAME",
		Short: "Settle a disputed or unmarked Shoot in favour of this Runtime",
		Long:  "Settle a disputed or unmarked Shoot in favour of this Runtime, after showing the evidence. The operator marks the Shoot.\nA Shoot whose owner is clear cannot be adopted.\n\n" + waitCodes,
	}, r.adopt), defaultTimeout)
}

func (r *request) adopt(ctx context.Context, rt *kimv1.Runtime) error {
	plan, err := r.client.PlanAdoption(ctx, rt)
	if err != nil {
		return err
	}
	if plan.Evidence.Shoot != nil {
		printEvidence(r.out, plan.Evidence, time.Now())
	}
	if plan.Refusal != nil {
		return fmt.Errorf("%s cannot adopt: %w", rt.Name, plan.Refusal)
	}
	if !plan.Needed() {
		r.out.Line("Nothing to do: the Shoot belongs to %s already.", rt.Name)
		return nil
	}
	r.out.Line("The Shoot %s becomes the Runtime %s's, with the runtime ID %s. Any other Runtime above can then be deleted without harm.", plan.Evidence.Shoot.Name, rt.Name, rt.ID())
	if err := r.showAdoption(ctx, rt, plan); err != nil {
		return err
	}
	if applied, err := r.apply(ctx, plan, true); !applied {
		return err
	}
	return r.await(ctx, []kimv1.Runtime{*rt}, plan.Done)
}

// showAdoption says what the operator does once the Shoot is the Runtime's.
func (r *request) showAdoption(ctx context.Context, rt *kimv1.Runtime, plan *action.Adoption) error {
	if view.IsDeleted(rt) {
		r.out.Line("%s, unless protection or the brake holds it.", term.Red.Of(rt.Name+" has been deleted, so the cluster is then deleted too"))
		return nil
	}
	changes, pending, err := plan.Preview(ctx)
	if err != nil {
		return err
	}
	r.out.Line("The cluster gets this Runtime's administrators and logins, and its Shoot these changes:\n")
	r.printDifferences(r.out, changes, true)
	if len(cluster.AdministratorsOf(rt)) == 0 {
		r.out.Line("%s, since this Runtime lists none.", term.Red.Of("This removes the last administrator"))
	}
	if len(pending) > 0 {
		r.out.Line("These fields differ too, and wait for a forced update: %s", strings.Join(pending, ", "))
	}
	if plan.OthersHadAccess() {
		r.out.Line("Another Runtime has had access. Its kubeconfigs work until they expire, or until %s.", r.quoted(view.Revoke.On(rt.Name)))
	}
	return nil
}

func printEvidence(s *term.Screen, e ownership.Evidence, now time.Time) {
	live := e.Shoot
	s.Line("Shoot %s: %s %s, created %s ago", term.Bold.Of(live.Name), live.Spec.Provider.Type, live.Spec.Region, view.Span(live.CreationTimestamp.Time, now))
	s.Line("  runtime ID %s, account %s, subaccount %s\n", cmp.Or(shoot.RuntimeID(live), "none"), cmp.Or(live.Labels["account"], "none"), cmp.Or(live.Labels["subaccount"], "none"))
	word := map[bool]string{true: "yes", false: "no"}
	var rows [][]any
	for _, claim := range append([]ownership.Claim{e.Claim}, e.Others...) {
		rt := claim.Runtime
		rows = append(rows, []any{
			rt.Name, rt.ID(), rt.Spec.Shoot.Name, rt.Labels[kimv1.LabelGlobalAccountID], rt.Labels[kimv1.LabelSubaccountID], view.Span(rt.CreationTimestamp.Time, now),
			word[shoot.WrittenFor(live, rt)], word[ownership.HasOwned(rt)], paintState(view.StateOf(rt)),
		})
	}
	s.Table("RUNTIME RUNTIME-ID SHOOT ACCOUNT SUBACCOUNT AGE WROTE-IT-LAST HAS-OWNED STATE", rows)
	if conflict := ownership.Decide(e).Conflict; conflict != "" {
		s.Line("\nWhat stops %s now: %s.", e.Runtime.Name, conflict)
	}
	s.Line("")
}

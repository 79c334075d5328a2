package kimctl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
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
	evidence, err := r.evidence(ctx, rt)
	if err != nil {
		return err
	}
	if evidence.Shoot != nil {
		printEvidence(r.out, evidence, time.Now())
	}
	if err := ownership.CheckAdoption(evidence); err != nil {
		return fmt.Errorf("%s cannot adopt: %w", rt.Name, err)
	}
	if ownership.Decide(evidence).Conflict == "" {
		r.out.line("Nothing to do: the Shoot belongs to %s already.", rt.Name)
		return nil
	}
	r.out.line("The Shoot %s becomes the Runtime %s's, with the runtime ID %s. Any other Runtime above can then be deleted without harm.", evidence.Shoot.Name, rt.Name, rt.ID())
	if err := r.previewAdoption(ctx, evidence); err != nil {
		return err
	}
	if ok, err := r.proceed(ctx, true); !ok {
		return err
	}
	if err := r.turnOn(ctx, rt, kimv1.AnnotationAdopt); err != nil {
		return err
	}
	return r.await(ctx, []kimv1.Runtime{*rt}, func(now *kimv1.Runtime) bool {
		return !now.Requested(kimv1.AnnotationAdopt) && (settled(now) || isDeleted(now) || now.Summary().Reason == kimv1.ReasonSuspended)
	})
}

// previewAdoption says what the operator does once the Shoot is the Runtime's.
func (r *request) previewAdoption(ctx context.Context, evidence ownership.Evidence) error {
	rt := evidence.Runtime
	if isDeleted(rt) {
		r.out.line("%s, unless protection or the brake holds it.", red.of(rt.Name+" has been deleted, so the cluster is then deleted too"))
		return nil
	}
	builder, inputs, err := r.inputs(ctx, []kimv1.Runtime{*rt})
	if err != nil {
		return err
	}
	in := inputs[0]
	in.Live = evidence.Shoot.DeepCopy()
	shoot.Slim(in.Live)
	in.Live = builder.Adopt(in)
	in.Applied, _ = builder.LastApplied(in)
	preview := &differences{}
	plan, err := builder.Plan(in)
	preview.add(rt, plan.Changes)
	if err != nil {
		preview.Failing.add(err.Error(), rt)
	}
	r.out.line("The cluster gets this Runtime's administrators and logins, and its Shoot these changes:\n")
	preview.print(r.out, true)
	if len(cluster.AdministratorsOf(rt)) == 0 {
		r.out.line("%s, since this Runtime lists none.", red.of("This removes the last administrator"))
	}
	pending := slices.DeleteFunc(shoot.Paths(builder.Review(in).Differences), func(path string) bool { return slices.Contains(shoot.Paths(plan.Changes), path) })
	if len(pending) > 0 {
		r.out.line("These fields differ too, and wait for a forced update: %s", strings.Join(pending, ", "))
	}
	if slices.ContainsFunc(evidence.Others, func(other ownership.Claim) bool { return ownership.HasOwned(other.Runtime) }) {
		r.out.line("Another Runtime has had access. Its kubeconfigs work until they expire, or until '%s rotate --revoke %s'.", r.name, rt.Name)
	}
	return nil
}

// evidence gathers what the operator decides by.
func (a *app) evidence(ctx context.Context, rt *kimv1.Runtime) (e ownership.Evidence, err error) {
	g, err := a.garden(ctx)
	if err != nil {
		return e, err
	}
	runtimes, err := a.runtimes(ctx, "")
	if err != nil {
		return e, err
	}
	related := where(runtimes, func(other *kimv1.Runtime) bool {
		return other.Name != rt.Name && (other.ID() == rt.ID() || other.Spec.Shoot.Name == rt.Spec.Shoot.Name)
	})
	var claims []ownership.Claim
	for _, claimant := range append([]kimv1.Runtime{*rt}, related...) {
		shoots, err := g.shoots(ctx, client.MatchingFields{"metadata.name": claimant.Spec.Shoot.Name})
		if err != nil {
			return e, err
		}
		claims = append(claims, ownership.Claim{Runtime: &claimant, Shoot: shoots[claimant.Spec.Shoot.Name]})
	}
	e = ownership.Evidence{Claim: claims[0], Others: claims[1:]}
	e.Cluster, err = kube.Find[kimv1.GardenerCluster](ctx, a.kcp, rt.Namespace, rt.ID())
	return e, err
}

func printEvidence(s *screen, e ownership.Evidence, now time.Time) {
	live := e.Shoot
	s.line("Shoot %s: %s %s, created %s ago", bold.of(live.Name), live.Spec.Provider.Type, live.Spec.Region, span(live.CreationTimestamp.Time, now))
	s.line("  runtime ID %s, account %s, subaccount %s\n", cmp.Or(shoot.RuntimeID(live), "none"), cmp.Or(live.Labels["account"], "none"), cmp.Or(live.Labels["subaccount"], "none"))
	word := map[bool]string{true: "yes", false: "no"}
	var rows [][]any
	for _, claim := range append([]ownership.Claim{e.Claim}, e.Others...) {
		rt := claim.Runtime
		rows = append(rows, []any{
			rt.Name, rt.ID(), rt.Spec.Shoot.Name, rt.Labels[kimv1.LabelGlobalAccountID], rt.Labels[kimv1.LabelSubaccountID], span(rt.CreationTimestamp.Time, now),
			word[shoot.WrittenFor(live, rt)], word[ownership.HasOwned(rt)], paintState(stateOf(rt)),
		})
	}
	s.table("RUNTIME RUNTIME-ID SHOOT ACCOUNT SUBACCOUNT AGE WROTE-IT-LAST HAS-OWNED STATE", rows)
	if conflict := ownership.Decide(e).Conflict; conflict != "" {
		s.line("\nWhat stops %s now: %s.", e.Runtime.Name, conflict)
	}
	s.line("")
}

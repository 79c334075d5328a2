package action

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// An Adoption settles a disputed or unmarked Shoot in favour of a Runtime.
type Adoption struct {
	c *Client
	// Evidence is what the operator decides by.
	Evidence ownership.Evidence
	// Refusal says why the Runtime may not adopt the Shoot, or is nil.
	Refusal error
}

// PlanAdoption gives the evidence also where the adoption is refused.
func (c *Client) PlanAdoption(ctx context.Context, rt *kimv1.Runtime) (*Adoption, error) {
	g, err := c.GardenFacts(ctx, false)
	if err != nil {
		return nil, err
	}
	evidence, err := g.Evidence(ctx, rt)
	if err != nil {
		return nil, err
	}
	return &Adoption{c: c, Evidence: evidence, Refusal: ownership.CheckAdoption(evidence)}, nil
}

// Needed is false if the Shoot is the Runtime's already.
func (a *Adoption) Needed() bool {
	return ownership.Decide(a.Evidence).Conflict != ""
}

// Preview says what the operator sends once the Shoot is the Runtime's, and which other fields wait for a forced update.
func (a *Adoption) Preview(ctx context.Context) (changes *view.Differences, pending []string, err error) {
	rt := a.Evidence.Runtime
	all, err := a.c.gather(ctx, []kimv1.Runtime{*rt})
	if err != nil {
		return nil, nil, err
	}
	asOwner, err := all.Given(ctx, a.Evidence, ownership.Decision{Verdict: ownership.Ours})
	if err != nil {
		return nil, nil, err
	}
	in, builder := asOwner.Input, all.Builder
	in.Live = builder.Adopt(in)
	in.Applied, _ = builder.LastApplied(in)
	plan, err := builder.Plan(in)
	changes = &view.Differences{}
	changes.AddResult(rt, plan.Changes, err)
	sent := shoot.Paths(plan.Changes)
	return changes, slices.DeleteFunc(shoot.Paths(builder.Review(in).Differences), func(path string) bool { return slices.Contains(sent, path) }), nil
}

// OthersHadAccess tells whether another Runtime has been given kubeconfigs for the cluster.
func (a *Adoption) OthersHadAccess() bool {
	return slices.ContainsFunc(a.Evidence.Others, func(other ownership.Claim) bool { return ownership.HasOwned(other.Runtime) })
}

// Apply makes the request. The operator marks the Shoot.
func (a *Adoption) Apply(ctx context.Context) error {
	rt := a.Evidence.Runtime
	return a.c.edit(ctx, rt, func() { metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationAdopt, "true") })
}

// Done tells whether the Runtime has its result.
func (*Adoption) Done(rt *kimv1.Runtime) bool {
	return !rt.Requested(kimv1.AnnotationAdopt) && (rt.Concluded() || view.IsDeleted(rt) || rt.Summary().Reason == kimv1.ReasonSuspended)
}

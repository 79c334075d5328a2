package kimctl

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	gardenanswers "github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

// editDifferences says what applying the Runtimes in some files would change on their live Shoots.
func (a *app) editDifferences(ctx context.Context, files []string) (*differences, error) {
	stored, edited, err := a.readEdits(ctx, files)
	if err != nil {
		return nil, err
	}
	builder, inputs, err := a.inputs(ctx, stored)
	if err != nil {
		return nil, err
	}
	g, err := a.garden(ctx)
	if err != nil {
		return nil, err
	}
	result := &differences{Changes: []change{}}
	for i, in := range inputs {
		if reason := incomparable(in); reason != "" {
			result.Skipped.add(reason, in.Runtime)
			continue
		}
		// The last-applied record is still that of the stored Runtime, as it would be for the operator.
		in.Runtime, in.Force = edited[i], edited[i].Switched(kimv1.AnnotationForce)
		if err := a.kcp.Update(ctx, in.Runtime.DeepCopy(), client.DryRunAll); apierrors.IsInvalid(err) {
			result.Failing.add("KCP refuses the edit: "+err.Error(), in.Runtime)
			continue
		} else if err != nil {
			result.Unchecked.add("whether KCP admits the edit: "+err.Error(), in.Runtime)
		}
		if conflict := ownership.Decide(ownership.Evidence{Claim: ownership.Claim{Runtime: in.Runtime, Shoot: in.Live}}).Conflict; conflict != "" {
			result.Failing.add(conflict, in.Runtime)
			continue
		}
		for _, note := range builder.Review(in).Notes {
			result.NoEffect.add(note.Message, in.Runtime)
		}
		in.Runtime.Generation++
		plan, err := builder.Plan(in)
		if result.add(in.Runtime, plan.Changes); err != nil {
			result.Failing.add(err.Error(), in.Runtime)
		} else if len(plan.Changes) > 0 {
			result.addAnswer(in.Runtime, g.try(ctx, in, plan))
		}
	}
	return result, nil
}

// readEdits returns each stored Runtime, and a copy with the file's spec, labels and annotations.
func (a *app) readEdits(ctx context.Context, files []string) (stored []kimv1.Runtime, edited []*kimv1.Runtime, err error) {
	for _, file := range files {
		runtimes, err := a.readRuntimes(ctx, file)
		if err == nil {
			err = a.connect()
		}
		if err != nil {
			return nil, nil, err
		}
		for _, wanted := range runtimes {
			if wanted.Namespace != "" && wanted.Namespace != a.namespace {
				return nil, nil, fmt.Errorf("%s: the Runtime %s is in the namespace %s, not %s", fileName(file), wanted.Name, wanted.Namespace, a.namespace)
			}
			rt, err := kube.Find[kimv1.Runtime](ctx, a.kcp, a.namespace, wanted.Name)
			if err != nil {
				return nil, nil, err
			} else if rt == nil {
				return nil, nil, fmt.Errorf("%s: there is no Runtime %q in %s; '%s render' shows the Shoot of a new one", fileName(file), wanted.Name, a.namespace, a.name)
			}
			next := rt.DeepCopy()
			next.Spec, next.Labels, next.Annotations = wanted.Spec, labels.Merge(rt.Labels, wanted.Labels), labels.Merge(rt.Annotations, wanted.Annotations)
			stored, edited = append(stored, *rt), append(edited, next)
		}
	}
	return stored, edited, nil
}

// try sends the operator's writes as server-side dry runs.
func (g *garden) try(ctx context.Context, in shoot.Input, plan shoot.Plan) error {
	if plan.Login != nil && in.Login != nil {
		if err := g.dryRun.Update(ctx, plan.Login); err != nil {
			return err
		}
	}
	return g.dryRun.Patch(ctx, plan.Shoot, client.RawPatch(types.JSONPatchType, shoot.Patch(in.Live, plan.Shoot)))
}

func (d *differences) addAnswer(rt *kimv1.Runtime, err error) {
	switch answer := gardenanswers.Classify(err); {
	case err == nil:
		d.Accepted = append(d.Accepted, rt.Name)
	case answer == gardenanswers.Invalid:
		d.Failing.add("Gardener refuses the Shoot: "+err.Error(), rt)
	case answer == gardenanswers.NotNow:
		d.Unchecked.add("the change would wait for the Shoot's state: "+err.Error(), rt)
	default:
		d.Unchecked.add("whether Gardener accepts the change: "+err.Error(), rt)
	}
}

package kimctl

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	gardenanswers "github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/restore"
	"github.com/kyma-project/kim/internal/runtimecopy"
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
		orphaned := in.Runtime.UID == uidOfNew
		if orphaned && in.Live == nil {
			return nil, fmt.Errorf("there is no Runtime %q in %s, and no Shoot with its runtime ID; '%s render' shows the Shoot of a new one", in.Runtime.Name, a.namespace, a.name)
		}
		if orphaned {
			if err := a.checkOrphaned(ctx, in.Runtime); err != nil {
				return nil, err
			}
		}
		if reason := incomparable(in); reason != "" {
			result.Skipped.add(reason, in.Runtime)
			continue
		}
		// The last-applied record is still that of the stored Runtime, as it would be for the operator.
		in.Runtime, in.Force = edited[i], edited[i].Requested(kimv1.AnnotationForce)
		if err := a.tryInKCP(ctx, in.Runtime); apierrors.IsInvalid(err) {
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
		if orphaned {
			if err := result.compareWithCopy(ctx, g, in.Runtime); err != nil {
				return nil, err
			}
			// Without a record, the operator would assume that all was applied. What is of use here is how the two differ.
			_, recorded := shoot.RecordOn(in.Live)
			in.Force = in.Force || !recorded
		}
		in.Runtime.Generation++
		plan, err := builder.Plan(in)
		result.add(in.Runtime, plan.Changes)
		if err != nil {
			result.Failing.add(err.Error(), in.Runtime)
		} else if len(plan.Changes) > 0 {
			result.addAnswer(in.Runtime, g.try(ctx, in, plan))
		}
	}
	return result, nil
}

// checkOrphaned refuses a new Runtime for the Shoot of another.
func (a *app) checkOrphaned(ctx context.Context, rt *kimv1.Runtime) error {
	owner, err := a.resolve(ctx, rt.Spec.Shoot.Name)
	if _, unknown := errors.AsType[*unknownName](err); unknown {
		return nil
	} else if err != nil || owner.Spec.Shoot.Name != rt.Spec.Shoot.Name {
		return err
	}
	return fmt.Errorf("there is no Runtime %q in %s, and the Shoot %s belongs to the Runtime %s", rt.Name, a.namespace, rt.Spec.Shoot.Name, owner.Name)
}

func (a *app) tryInKCP(ctx context.Context, edited *kimv1.Runtime) error {
	rt := edited.DeepCopy()
	if rt.UID != uidOfNew {
		return a.kcp.Update(ctx, rt, client.DryRunAll)
	}
	rt.UID = ""
	return a.kcp.Create(ctx, rt, client.DryRunAll)
}

// compareWithCopy also finds what a Shoot does not show, such as its administrators.
func (d *differences) compareWithCopy(ctx context.Context, g *garden, rt *kimv1.Runtime) error {
	shoots, err := g.shoots(ctx, client.MatchingFields{"metadata.name": rt.Spec.Shoot.Name})
	if err != nil {
		return err
	}
	parts, err := g.copyParts(ctx)
	one := recovery{live: shoots[rt.Spec.Shoot.Name]}
	header, counts := runtimecopy.Of(one.live)
	if err != nil || !counts || restore.Matches(runtimecopy.RevisionOf(rt), header.Revision) {
		return err
	}
	cause := "it differs from the garden's copy"
	one.readCopy(rt.Namespace, parts)
	if header.Name != rt.Name {
		cause += ", which is of the Runtime " + header.Name
	} else if one.copied != nil {
		cause += " in " + strings.Join(shoot.Paths(compareRuntimes(one.copied, rt)), ", ")
	}
	d.Held.add(cause, rt)
	return nil
}

// readEdits returns each stored Runtime, and a copy with the file's spec, labels and annotations. For a Runtime that KCP lacks, both are the file's.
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
				rt = runtimecopy.Content{Labels: wanted.Labels, Annotations: wanted.Annotations, Spec: wanted.Spec}.Runtime(a.namespace, wanted.Name)
				rt.UID, rt.Generation = uidOfNew, 1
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

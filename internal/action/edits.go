package action

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/answer"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/restore"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// uidOfNew stands for the UID that KCP would give a Runtime.
const uidOfNew = "new"

// TryEdits says what applying some Runtimes would change on their live Shoots, and asks KCP and Gardener in dry runs.
func (c *Client) TryEdits(ctx context.Context, wanted []*kimv1.Runtime) (*view.Differences, error) {
	stored, edited, err := c.mergeEdits(ctx, wanted)
	if err != nil {
		return nil, err
	}
	all, err := c.gather(ctx, stored)
	if err != nil {
		return nil, err
	}
	trial := editTrial{Client: c, gathering: all, result: &view.Differences{Changes: []view.Change{}}}
	for i, found := range all.runtimes {
		if err := trial.try(ctx, found, edited[i]); err != nil {
			return nil, err
		}
	}
	return trial.result, nil
}

// mergeEdits returns each stored Runtime, and a copy with the wanted spec, labels and annotations. For a Runtime that KCP lacks, both are the wanted one.
func (c *Client) mergeEdits(ctx context.Context, all []*kimv1.Runtime) (stored []kimv1.Runtime, edited []*kimv1.Runtime, err error) {
	for _, wanted := range all {
		rt, err := kube.Find[kimv1.Runtime](ctx, c.KCP, c.Facts.Namespace, wanted.Name)
		if err != nil {
			return nil, nil, err
		}
		if rt == nil {
			rt = runtimecopy.Content{Labels: wanted.Labels, Annotations: wanted.Annotations, Spec: wanted.Spec}.Runtime(c.Facts.Namespace, wanted.Name)
			rt.UID, rt.Generation = uidOfNew, 1
		}
		next := rt.DeepCopy()
		next.Spec, next.Labels, next.Annotations = wanted.Spec, labels.Merge(rt.Labels, wanted.Labels), labels.Merge(rt.Annotations, wanted.Annotations)
		stored, edited = append(stored, *rt), append(edited, next)
	}
	return stored, edited, nil
}

type editTrial struct {
	*Client
	gathering gathering
	result    *view.Differences
}

// try takes the facts of the stored Runtime. Its last-applied record still counts, as it would for the operator.
func (t editTrial) try(ctx context.Context, found facts.Runtime, edited *kimv1.Runtime) error {
	orphaned := edited.UID == uidOfNew
	if orphaned {
		if err := t.checkOrphaned(found); err != nil {
			return err
		}
	}
	if reason := incomparable(found); reason != "" {
		t.result.Skipped.Add(reason, edited)
		return nil
	}
	if refusal := t.refusalOf(ctx, found.Evidence, edited); refusal != "" {
		t.result.Failing.Add(refusal, edited)
		return nil
	}
	in, builder := found.Input, t.gathering.Builder
	in.Runtime, in.Force = edited, edited.Requested(kimv1.AnnotationForce)
	for _, note := range builder.Review(in).Notes {
		t.result.NoEffect.Add(note.Message, edited)
	}
	if orphaned {
		if err := t.compareWithCopy(ctx, edited); err != nil {
			return err
		}
		// Without a record, the operator would assume that all was applied. What is of use here is how the two differ.
		_, recorded := shoot.RecordOn(in.Live)
		in.Force = in.Force || !recorded
	}
	edited.Generation++
	plan, err := builder.Plan(in)
	t.result.AddResult(edited, plan.Changes, err)
	if err == nil && len(plan.Changes) > 0 {
		t.addAnswer(edited, t.tryInGarden(ctx, in, plan))
	}
	return nil
}

// checkOrphaned refuses a new Runtime for the Shoot of another, or for none.
func (t editTrial) checkOrphaned(found facts.Runtime) error {
	rt := found.Runtime
	for _, other := range found.Evidence.Others {
		if other.Shoot != nil && other.Shoot.Name == rt.Spec.Shoot.Name {
			return fmt.Errorf("there is no Runtime %q in %s, and the Shoot %s belongs to the Runtime %s", rt.Name, rt.Namespace, rt.Spec.Shoot.Name, other.Runtime.Name)
		}
	}
	if found.Live == nil {
		return t.refuse("there is no Runtime %s in %s, and no Shoot with its runtime ID; %s shows the Shoot of a new one", strconv.Quote(rt.Name), rt.Namespace, view.Render)
	}
	return nil
}

// refusalOf says why KCP or the operator would refuse the edit, or is empty.
func (t editTrial) refusalOf(ctx context.Context, evidence ownership.Evidence, edited *kimv1.Runtime) string {
	if err := t.tryInKCP(ctx, edited.DeepCopy()); apierrors.IsInvalid(err) {
		return "KCP refuses the edit: " + err.Error()
	} else if err != nil {
		t.result.Unchecked.Add("whether KCP admits the edit: "+err.Error(), edited)
	}
	evidence.Runtime = edited
	return ownership.Decide(evidence).Conflict
}

func (t editTrial) tryInKCP(ctx context.Context, rt *kimv1.Runtime) error {
	if rt.UID != uidOfNew {
		return t.KCP.Update(ctx, rt, client.DryRunAll)
	}
	rt.UID = ""
	return t.KCP.Create(ctx, rt, client.DryRunAll)
}

// compareWithCopy also finds what a Shoot does not show, such as its administrators.
func (t editTrial) compareWithCopy(ctx context.Context, rt *kimv1.Runtime) error {
	copies, err := t.gathering.project.Copies(ctx, rt.Namespace, client.MatchingFields{"metadata.name": rt.Spec.Shoot.Name})
	if err != nil || len(copies) == 0 {
		return err
	}
	header, counts := runtimecopy.Of(copies[0].Shoot)
	if !counts || restore.Matches(runtimecopy.RevisionOf(rt), header.Revision) {
		return nil
	}
	cause := "it differs from the garden's copy"
	if header.Name != rt.Name {
		cause += ", which is of the Runtime " + header.Name
	} else if copied := copies[0].Runtime; copied != nil {
		cause += " in " + strings.Join(shoot.Paths(view.CompareRuntimes(copied, rt)), ", ")
	}
	t.result.Held.Add(cause, rt)
	return nil
}

// tryInGarden sends the operator's writes as server-side dry runs.
func (t editTrial) tryInGarden(ctx context.Context, in shoot.Input, plan shoot.Plan) error {
	if plan.Login != nil && in.Login != nil {
		if err := t.gathering.project.Update(ctx, plan.Login); err != nil {
			return err
		}
	}
	return t.gathering.project.Patch(ctx, plan.Shoot, client.RawPatch(types.JSONPatchType, shoot.Patch(in.Live, plan.Shoot)))
}

func (t editTrial) addAnswer(rt *kimv1.Runtime, err error) {
	switch meaning := answer.Classify(err); {
	case err == nil:
		t.result.Accepted = append(t.result.Accepted, rt.Name)
	case meaning == answer.Invalid:
		t.result.Failing.Add("Gardener refuses the Shoot: "+err.Error(), rt)
	case meaning == answer.NotNow:
		t.result.Unchecked.Add("the change would wait for the Shoot's state: "+err.Error(), rt)
	default:
		t.result.Unchecked.Add("whether Gardener accepts the change: "+err.Error(), rt)
	}
}

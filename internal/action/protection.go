package action

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
)

// A Protection keeps clusters from being deleted, even if their Runtimes are.
type Protection struct {
	c   *Client
	why Why
	// Targets has those first that are about to lose their clusters.
	Targets []kimv1.Runtime
	saved   sets.Set[string]
}

// PlanProtection leaves out the Runtimes that are safe already, unless there is something new to say of them.
func (c *Client) PlanProtection(chosen []kimv1.Runtime, why Why) *Protection {
	atRisk := view.Where(chosen, func(rt *kimv1.Runtime) bool {
		return view.IsDeleted(rt) && (!rt.Protected() || !rt.DeletionWaits() || rt.Annotations[kimv1.AnnotationProtection] == protectedForRescue || why.replaces())
	})
	living := view.Where(chosen, func(rt *kimv1.Runtime) bool { return !view.IsDeleted(rt) && (!rt.Protected() || why.replaces()) })
	return &Protection{c: c, why: why, Targets: slices.Concat(atRisk, living), saved: sets.New[string]()}
}

// Apply sets the protection, and brings Targets up to date.
func (p *Protection) Apply(ctx context.Context) error {
	noteFor := p.c.notes(ctx, p.why)
	return forEach(p.Targets, func(rt *kimv1.Runtime) error {
		note, err := noteFor(rt, kimv1.AnnotationProtectionNote, rt.Protected())
		if err != nil {
			return err
		}
		return p.c.annotateAtOnce(ctx, rt, map[string]string{kimv1.AnnotationProtection: "true", kimv1.AnnotationProtectionNote: note})
	})
}

func (c *Client) protectForRescue(ctx context.Context, rt *kimv1.Runtime) error {
	return c.annotateAtOnce(ctx, rt, map[string]string{kimv1.AnnotationProtection: protectedForRescue})
}

// annotateAtOnce does not read first, since every moment counts. A Runtime that has gone is left in rt as a deleted one.
func (c *Client) annotateAtOnce(ctx context.Context, rt *kimv1.Runtime, annotations map[string]string) error {
	text, err := json.Marshal(annotations)
	if err != nil {
		return err
	}
	err = c.KCP.Patch(ctx, rt, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"annotations":%s}}`, text)))
	if apierrors.IsNotFound(err) {
		rt.DeletionTimestamp = new(metav1.Now())
		return nil
	}
	return err
}

// Deleted are the targets for which the operator has to say whether the protection came in time.
func (p *Protection) Deleted() []kimv1.Runtime {
	return view.Where(p.Targets, view.IsDeleted)
}

// Done tells whether the operator has said what comes of a deleted target, and notes the answer.
func (p *Protection) Done(rt *kimv1.Runtime) bool {
	neverBuilt := rt.Status.ShootLastOperation == nil && rt.Status.Shoot == nil
	kept := rt.DeletionWaits() && (rt.DeletionHold() == kimv1.ReasonDeletionProtected || neverBuilt) || rt.Summary().Reason == kimv1.ReasonConflict
	if kept && !pastSaving(rt) {
		p.saved.Insert(rt.Name)
	}
	return kept || pastSaving(rt)
}

// TooLate is nil if Done has seen every deleted target saved.
func (p *Protection) TooLate() error {
	return tooLateFor(view.Where(p.Deleted(), func(rt *kimv1.Runtime) bool { return !p.saved.Has(rt.Name) }))
}

// pastSaving tells whether Gardener has taken the request to delete the cluster.
func pastSaving(rt *kimv1.Runtime) bool {
	return rt.Deletion().Phase == kimv1.DeletionStarted
}

// tooLateFor names all of them, however many they are: their customers have to be told.
func tooLateFor(lost []kimv1.Runtime) error {
	if len(lost) == 0 {
		return nil
	}
	return fmt.Errorf("too late for %s, whose deletion Gardener has begun or finished: %s", view.Count(len(lost), "Runtime"), strings.Join(view.Names(lost), ", "))
}

// An Unprotection removes the protection. The deletion of a Runtime that is Terminating then goes on.
type Unprotection struct {
	c       *Client
	Targets []kimv1.Runtime
	// Deleted are the targets that lose their clusters.
	Deleted []kimv1.Runtime
}

// PlanUnprotection leaves out the Runtimes without protection.
func (c *Client) PlanUnprotection(chosen []kimv1.Runtime) *Unprotection {
	targets := view.Where(chosen, (*kimv1.Runtime).Protected)
	return &Unprotection{c: c, Targets: targets, Deleted: view.Where(targets, view.IsDeleted)}
}

// Apply leaves a Runtime that has been deleted since the plan.
func (u *Unprotection) Apply(ctx context.Context) error {
	putNote, err := u.c.requestNote(ctx, kimv1.AnnotationProtection)
	if err != nil {
		return err
	}
	return forEach(u.Targets, func(rt *kimv1.Runtime) error {
		deleted := view.IsDeleted(rt)
		return client.IgnoreNotFound(u.c.editShown(ctx, rt, func() bool { return view.IsDeleted(rt) == deleted }, func() {
			delete(rt.Annotations, kimv1.AnnotationProtection)
			delete(rt.Annotations, kimv1.AnnotationProtectionNote)
			putNote(rt)
			// The operator remembers the protection of a deleted Runtime, and takes only this for its end.
			if deleted {
				metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationProtection, "false")
			}
		}))
	})
}

// Done tells whether the operator has decided anew about a deleted target.
func (*Unprotection) Done(rt *kimv1.Runtime) bool {
	return !rt.StatusIsStale() && rt.Summary().Reason != kimv1.ReasonNewGeneration && rt.DeletionHold() != kimv1.ReasonDeletionProtected
}

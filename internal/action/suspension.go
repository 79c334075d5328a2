package action

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
)

// A Suspension keeps changes from Runtimes' Shoots and clusters.
type Suspension struct {
	c       *Client
	why     Why
	Targets []kimv1.Runtime
}

// PlanSuspension leaves out the Runtimes that are suspended already, unless there is something new to say of them.
func (c *Client) PlanSuspension(chosen []kimv1.Runtime, why Why) *Suspension {
	return &Suspension{c: c, why: why, Targets: view.Where(chosen, func(rt *kimv1.Runtime) bool { return !rt.Suspended() || why.replaces() })}
}

// Apply makes the request, which needs no answer.
func (s *Suspension) Apply(ctx context.Context) error {
	noteFor := s.c.notes(ctx, s.why)
	return forEach(s.Targets, func(rt *kimv1.Runtime) error {
		note, err := noteFor(rt, kimv1.AnnotationSuspensionNote, rt.Suspended())
		if err != nil {
			return err
		}
		return s.c.edit(ctx, rt, func() {
			metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationSuspend, "true")
			metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationSuspensionNote, note)
		})
	})
}

// A Resumption ends suspensions, and so applies the changes that have waited.
type Resumption struct {
	c       *Client
	Targets []kimv1.Runtime
	Preview Preview
}

// PlanResumption leaves out the Runtimes that are not suspended. It refuses as a whole if one may be outdated.
func (c *Client) PlanResumption(ctx context.Context, chosen []kimv1.Runtime) (*Resumption, error) {
	r := &Resumption{c: c, Targets: view.Where(chosen, (*kimv1.Runtime).Suspended)}
	if outdated := view.Where(r.Targets, view.IsOutdated); len(outdated) > 0 {
		return nil, c.refuseOutdated(&outdated[0])
	}
	mayChange := slices.ContainsFunc(r.Targets, func(rt kimv1.Runtime) bool {
		return !rt.IsTrue(kimv1.ConditionProvisioned) || rt.Requested(kimv1.AnnotationForce)
	})
	if len(r.Targets) > 0 {
		r.Preview = c.nextUpdates(ctx, r.Targets, mayChange)
	}
	return r, nil
}

// NeedsConfirmation also covers the removal of a last administrator.
func (r *Resumption) NeedsConfirmation() bool {
	return r.Preview.NeedsConfirmation() || len(view.Where(r.Targets, LosesLastAdministrator)) > 0
}

// Apply makes the request, except for a Runtime whose spec has changed since the preview.
func (r *Resumption) Apply(ctx context.Context) error {
	putNote, err := r.c.requestNote(ctx, kimv1.AnnotationSuspend)
	if err != nil {
		return err
	}
	return forEach(r.Targets, func(rt *kimv1.Runtime) error {
		shown := rt.Generation
		return r.c.editShown(ctx, rt, func() bool { return rt.Generation == shown }, func() {
			delete(rt.Annotations, kimv1.AnnotationSuspend)
			delete(rt.Annotations, kimv1.AnnotationSuspensionNote)
			putNote(rt)
		})
	})
}

// Done tells whether a target has its result.
func (*Resumption) Done(rt *kimv1.Runtime) bool {
	return rt.Concluded()
}

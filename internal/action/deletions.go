package action

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/view"
)

func heldByBrake(rt *kimv1.Runtime) bool {
	return rt.DeletionHold() == kimv1.ReasonDeletionHeld && !rt.Protected()
}

func awaitsConfirmation(rt *kimv1.Runtime) bool {
	return rt.DeletionWaits() && !rt.Protected()
}

// A Confirmation lets deletions go on that the brake holds, or that wait for a person or for the delay.
type Confirmation struct {
	c       *Client
	Targets []kimv1.Runtime
}

// PlanConfirmation leaves out the Runtimes that wait for none, or refuses them if a person has named them.
func (c *Client) PlanConfirmation(chosen []kimv1.Runtime, named bool) (*Confirmation, error) {
	targets, err := applicable(chosen, named, func(rt *kimv1.Runtime) string {
		switch {
		case !view.IsDeleted(rt):
			return "is not being deleted"
		case rt.Protected():
			return c.say("is protected, which no confirmation overrides; run %s first", view.Unprotect.On(rt.Name))
		case !awaitsConfirmation(rt):
			return "is neither held nor delayed"
		}
		return ""
	})
	if err != nil {
		return nil, err
	}
	return &Confirmation{c: c, Targets: targets}, nil
}

// Apply leaves a Runtime that has been protected or rescued since the plan.
func (f *Confirmation) Apply(ctx context.Context) error {
	return forEach(f.Targets, func(rt *kimv1.Runtime) error {
		return client.IgnoreNotFound(f.c.editShown(ctx, rt, func() bool { return view.IsDeleted(rt) && !rt.Protected() }, func() {
			metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationConfirmDeletion, rt.Confirmation())
		}))
	})
}

// Done tells whether a target's deletion goes on.
func (*Confirmation) Done(rt *kimv1.Runtime) bool {
	return !awaitsConfirmation(rt)
}

// A Release ends the brake, and starts its count afresh.
type Release struct {
	c      *Client
	stored *corev1.ConfigMap
	// Held are the deletions that then go on.
	Held []kimv1.Runtime
}

// PlanRelease is nil if the brake has not tripped. It refuses while the brake holds more than its limit.
func (c *Client) PlanRelease(ctx context.Context) (*Release, error) {
	runtimes, err := c.Facts.Runtimes(ctx, "")
	if err != nil {
		return nil, err
	}
	stored, err := kube.Find[corev1.ConfigMap](ctx, c.KCP, c.Facts.Namespace, deletion.ConfigMapName)
	if err != nil || stored == nil {
		return nil, err
	}
	if brake, damage := deletion.ReadBrake(stored.Data); damage == nil && brake.TrippedAt == nil {
		return nil, nil
	}
	held := view.Where(runtimes, heldByBrake)
	if limit, _ := deletion.ReadLimit(stored.Data); limit > 0 && len(held) > limit {
		return nil, c.refuse("the brake holds %s, which is more than its limit of %s, so it stays on. Keep the clusters with %s, or delete them with %s; then release it",
			view.Count(len(held), "deletion"), limit, view.Rescue, view.ConfirmDeletion)
	}
	return &Release{c: c, stored: stored, Held: held}, nil
}

// Apply changes nothing if the brake holds a deletion that the plan did not have.
func (r *Release) Apply(ctx context.Context) error {
	runtimes, err := r.c.Facts.Runtimes(ctx, "")
	if err != nil {
		return err
	}
	for _, rt := range view.Where(runtimes, heldByBrake) {
		if !slices.ContainsFunc(r.Held, func(shown kimv1.Runtime) bool { return shown.UID == rt.UID }) {
			return fmt.Errorf("the deletion of %s has been held since the list was shown, so nothing was changed; run the command again", rt.Name)
		}
	}
	return kube.Edit(ctx, r.c.KCP, r.stored, func() { delete(r.stored.Data, deletion.BrakeKey) })
}

// Done tells whether a held deletion goes on, or the brake has tripped again. After a failed read, ask again.
func (r *Release) Done(ctx context.Context, rt *kimv1.Runtime) bool {
	if !heldByBrake(rt) {
		return true
	}
	data, err := r.c.Facts.Brake(ctx)
	brake, damage := deletion.ReadBrake(data)
	return err == nil && damage == nil && brake.TrippedAt != nil
}

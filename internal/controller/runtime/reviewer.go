package runtime

import (
	"context"
	"reflect"

	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// A reviewer works out what a forced update would change. That takes longer than all the rest of a pass,
// and nobody waits for it, so it has a queue of its own with few workers. The next pass stores the result.
type reviewer struct {
	fleet.Fleet

	requests kube.Trigger
	passes   *kube.Trigger
	// unshown has each review that its Runtime's status does not show yet.
	unshown kube.ByName[*status.Review]
}

func (r *reviewer) controller() kube.Controller {
	return kube.Controller{Name: "differences", Options: kube.ControllerOptions(2), Reconciler: r, Sources: []source.Source{&r.requests}}
}

// Reconcile asks for a pass only if the review is news.
func (r *reviewer) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	rt, err := kube.Peek[kimv1.Runtime](ctx, r.KCP.Client, request.Namespace, request.Name)
	if err != nil || rt == nil || rt.Spec.Unreadable != "" {
		r.unshown.Delete(request.Name)
		return reconcile.Result{}, err
	}
	found, err := r.Facts.Of(ctx, rt)
	if err != nil || found.Live == nil {
		r.unshown.Delete(request.Name)
		return reconcile.Result{}, err
	}
	result := r.Builder.Review(found.Input)
	result.Notes = append(result.Notes, r.notesBesideTheShoot(found)...)
	review := status.NewReview(rt, found.Live, result)
	if review.ShownIn(rt) {
		r.unshown.Delete(rt.Name)
		return reconcile.Result{}, nil
	}
	if earlier, _ := r.unshown.Load(rt.Name); !reflect.DeepEqual(earlier, review) {
		if review.Differences != nil {
			log.FromContext(ctx).Info("The Shoot differs from what the Runtime and the configuration ask for", "fields", review.Differences.Fields)
		}
		r.unshown.Store(rt.Name, review)
		r.passes.Pull(rt.Name, priorityOf(rt))
	}
	return reconcile.Result{}, nil
}

// notesBesideTheShoot list what the spec asks for in vain, of what the builder does not see.
func (r *reviewer) notesBesideTheShoot(found facts.Runtime) (notes []shoot.Note) {
	rt := found.Runtime
	if incomplete := cluster.LoginsOf(rt, kimv1.OIDCConfig{}).Incomplete(); incomplete != nil {
		notes = append(notes, shoot.Note{Reason: kimv1.ReasonIncompleteOIDC, Message: incomplete.Error()})
	}
	if _, assigned := found.AssignedAuditLog(); !assigned && r.Builder.DedicatedAudit && shoot.AsksForOwnAuditTenant(rt) && shoot.LeftSharedTenant(rt, found.Live) {
		notes = append(notes, shoot.Note{
			Reason:  kimv1.ReasonDedicatedAuditLogErr,
			Message: "the Shoot stays on its dedicated audit log tenant, but no AuditLog is assigned to the Runtime any more",
		})
	}
	return notes
}

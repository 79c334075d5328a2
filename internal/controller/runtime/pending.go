package runtime

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

var errOldCRD = errors.New("KCP has dropped status.copy: apply the Runtime CRD of this release")

// retryAfterRace gives the cache a moment to bring the newer object.
const retryAfterRace = 50 * time.Millisecond

// pendingMarker is a controller that talks only to KCP. KEB trusts the state 4 seconds after an
// update, so a new generation must show as Pending even when every other worker waits for the garden.
func (r *Reconciler) pendingMarker() kube.Controller {
	changed := func(_ context.Context, c kube.Change[*kimv1.Runtime], queue kube.Queue) {
		r.noteProtection(c)
		switch {
		case c.After == nil:
		case c.Before != nil && c.Before.Generation != c.After.Generation:
			kube.Enqueue(queue, c.After.Name, kube.UnderWay, 0) // This one shows a stale state.
		case c.After.StatusIsStale():
			kube.Enqueue(queue, c.After.Name, priorityOf(c.After), 0)
		}
	}
	mark := func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		rt, err := kube.Find[kimv1.Runtime](ctx, r.KCP.Client, request.Namespace, request.Name)
		if err != nil || rt == nil || rt.Status.ObservedGeneration == rt.Generation && rt.Status.State != "" {
			return reconcile.Result{}, err
		}
		err = r.markPending(ctx, rt)
		if kube.IsRace(err) {
			return kube.UnderWay.After(retryAfterRace), nil
		}
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	return kube.Controller{
		Name: "pending", Options: kube.ControllerOptions(10), Reconciler: reconcile.Func(mark),
		Sources: []source.Source{kube.OnChange(r.KCP.Cache, &kimv1.Runtime{}, changed)},
	}
}

// inheritedUpdate tells whether the old operator's status is about an earlier generation.
func (p *pass) inheritedUpdate() bool {
	return p.Runtime.Status.ObservedGeneration == 0 && p.Live != nil &&
		shoot.AppliedGeneration(p.Live) > 0 && shoot.AppliedGeneration(p.Live) < p.Runtime.Generation
}

func (r *Reconciler) markPending(ctx context.Context, rt *kimv1.Runtime) error {
	r.observe(rt, nil)
	status.Acknowledge(rt, checkSize(rt), r.Clock.Now())
	failed, summary := rt.Status.State == kimv1.StateFailed, rt.Summary()
	err := kube.PatchStatus(ctx, r.KCP.Client, rt, &rt.Status)
	// There may be no room for any status, so the Event comes either way.
	if failed && !kube.IsRace(err) && !r.DryRun {
		r.Events.Eventf(rt, nil, corev1.EventTypeWarning, summary.Reason, string(kimv1.StateFailed), "%s", summary.Message)
	}
	return err
}

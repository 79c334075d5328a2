package runtime

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

var errOldCRD = errors.New("KCP has dropped status.copy: apply the Runtime CRD of this release")

// addPendingMarker adds a controller that talks only to KCP. KEB trusts the state 4 seconds after an
// update, so a new generation must show as Pending even when every other worker waits for the garden.
func (r *Reconciler) addPendingMarker(mgr manager.Manager) error {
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
		if isRace(err) {
			return kube.UnderWay.After(retryAfterRace), nil
		}
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	return kube.AddController(mgr, "pending", kube.ControllerOptions(10), reconcile.Func(mark), kube.OnChange(r.KCP.Cache, &kimv1.Runtime{}, changed))
}

// inheritedUpdate tells whether the old operator's status is about an earlier generation.
func (p *pass) inheritedUpdate() bool {
	return p.Runtime.Status.ObservedGeneration == 0 && p.Live != nil &&
		shoot.AppliedGeneration(p.Live) > 0 && shoot.AppliedGeneration(p.Live) < p.Runtime.Generation
}

func (r *Reconciler) markPending(ctx context.Context, rt *kimv1.Runtime) error {
	state, message := kimv1.StatePending, "The operator has seen the change"
	if rt.DeletionTimestamp != nil {
		state, message = kimv1.StateTerminating, "The operator has seen the deletion"
	}
	reason, tooLarge := kimv1.ReasonNewGeneration, checkSize(rt)
	if tooLarge != nil && rt.DeletionTimestamp == nil {
		state, reason, message = kimv1.StateFailed, kimv1.ReasonConversionErr, tooLarge.Error()
	}
	r.observe(rt, nil)
	conditions{&rt.Status, rt.Generation, r.Clock.Now()}.summarise(state, reason, message)
	if tooLarge != nil {
		shrink(&rt.Status)
	}
	err := kube.PatchStatus(ctx, r.KCP.Client, rt, &rt.Status)
	// There may be no room for any status, so the Event comes either way.
	if state == kimv1.StateFailed && !isRace(err) && !r.DryRun {
		r.recorder.Eventf(rt, nil, corev1.EventTypeWarning, reason, string(state), "%s", message)
	}
	return err
}

// Package runtime turns each Runtime into a Shoot and a GardenerCluster, deletes them again, and writes the Runtime's status.
package runtime

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// steps bring a Runtime to Ready. Until it has been Ready once, the first step that is not done ends
// the pass. From then on they all run, so that trouble in one cannot hold up the repairs of another.
var steps = []step{
	{run: upkeep(adopt), condition: status.Provisioned, required: true},
	{run: upkeep(claim), condition: status.Provisioned, required: true},
	{run: checkInput, condition: status.Provisioned, required: true},
	{run: holdOutdated, condition: status.Provisioned, required: true},
	{run: checkShoot, condition: status.Provisioned, required: true},
	{run: writeShoot, condition: status.Provisioned},
	{run: retryOnRequest, condition: status.Provisioned},
	{run: reconcileOnRequest, condition: status.Provisioned},
	{run: awaitShoot, condition: status.Provisioned},
	{run: upkeep(ensureKubeconfig), condition: kubeconfigReady},
	{run: upkeep(rotateCA), condition: caRotated},
	{run: awaitBootstrapper, condition: bootstrapperReady},
	{run: upkeep(settleCaches), condition: cachesConfigured},
	{run: awaitConfiguration, condition: configured},
	{run: claimAuditLog, condition: auditLogMoved},
	{run: awaitAuditCredentials, condition: auditCredentialsCopied},
}

// closingSteps run however far the others came.
var closingSteps = []step{
	{run: closeRecreation},
	{run: upkeep(keepCopy), condition: copyStored},
	{run: upkeep(freeReservations)},
}

// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimes,verbs=list;watch;patch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimes/status,verbs=patch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=gardenerclusters,verbs=create;delete
// +kubebuilder:rbac:groups=events.k8s.io,namespace=kcp-system,resources=events,verbs=create;patch

// Reconciler runs the steps.
type Reconciler struct {
	fleet.Fleet
	// RetryDelay is the pause before the first retry of a failed Gardener operation.
	RetryDelay time.Duration
	// MaxDeletions is how many production Runtimes may be deleted in an hour, or 0 if nothing is to trip the brake.
	MaxDeletions int
	// DeletionDelay is how long a deletion waits, so that a burst trips the brake before the first cluster goes.
	DeletionDelay time.Duration

	brake    *brake
	copier   *copier
	reviewer *reviewer
	// passes lets the copier and the reviewer ask for a pass.
	passes kube.Trigger

	memories kube.ByName[*memory]
	// unprotected has the UID of each living Runtime whose protection we have seen end.
	unprotected kube.ByName[types.UID]
	// seedless has the Runtimes that wait for a Seed.
	seedless kube.ByName[struct{}]
	// atRest has, under a Shoot's name, what the latest pass has reported of it, if its last operation had succeeded.
	atRest kube.ByName[*shoot.Reported]
	edits  shootEdits
	// These make Runtimes that may want the same thing take turns.
	claimTurn, auditLogTurn sync.Mutex
}

// Reconcile gathers the facts, runs the steps, and sums up in one status write.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	rt, err := kube.Find[kimv1.Runtime](ctx, r.KCP.Client, request.Namespace, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	r.seedless.Delete(request.Name)
	if rt == nil {
		r.forget(request.Name)
		return reconcile.Result{}, nil
	}
	r.atRest.Delete(rt.Spec.Shoot.Name)
	// KEB must see Pending before anything can delay us. The status event brings the next pass.
	pendingFirst := !r.DryRun && rt.DeletionTimestamp == nil
	if pendingFirst && rt.StatusIsStale() {
		return reconcile.Result{}, nil
	}
	p, observedNews, err := r.gather(ctx, rt)
	switch {
	case err != nil:
		return reconcile.Result{}, err
	case pendingFirst && p.inheritedUpdate():
		return reconcile.Result{}, r.markPending(ctx, rt)
	case observedNews && !r.DryRun:
		return r.storeObservation(ctx, rt)
	}

	ctx = garden.WithPriority(log.IntoContext(ctx, log.FromContext(ctx).WithValues("shoot", rt.Spec.Shoot.Name)), priorityOf(rt))
	if rt.DeletionTimestamp != nil {
		return p.finish(ctx, p.finalize(ctx)), nil
	}
	p.memory.seenAlive = true
	p.run(ctx, steps)
	if p.outdated() != "" && p.Owner.Conflict == "" {
		p.runHeld(ctx)
	}
	p.runAll(ctx, closingSteps)
	return p.finish(ctx, p.report(ctx)), nil
}

func (r *Reconciler) forget(name string) {
	r.memories.Delete(name)
	r.copier.forget(name)
	r.reviewer.unshown.Delete(name)
}

func priorityOf(rt *kimv1.Runtime) kube.Priority {
	if rt.Generation == 1 && rt.Status.ShootLastOperation == nil && !rt.Status.ProvisioningCompleted {
		return kube.NewCluster
	}
	return fleet.PriorityOf(rt)
}

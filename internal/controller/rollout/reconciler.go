// Package rollout carries out RuntimeRollouts. It writes only to them and to Runtimes: the Runtime controller remains the one writer of Shoots.
package rollout

import (
	"context"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/rollout"
)

// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimerollouts,verbs=list;watch;patch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=rolloutcalendars,verbs=list;watch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimerollouts/status,verbs=patch

const (
	// resync covers what brings no event, such as a version that expires.
	resync = time.Minute
	// afterRace gives the caches a moment.
	afterRace = 50 * time.Millisecond
)

// Reconciler gathers the facts, has rollout.Decide judge them, and makes its requests.
type Reconciler struct {
	fleet.Fleet

	// memories has an entry for each rollout that is not finished.
	memories  kube.ByName[*memory]
	fleetSize atomic.Int64
}

// Reconcile makes the requests of one decision.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	stored, err := kube.Find[kimv1.RuntimeRollout](ctx, r.KCP.Client, request.Namespace, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	if stored == nil || stored.DeletionTimestamp != nil || stored.Finished() && stored.Status.ObservedGeneration == stored.Generation {
		r.memories.Delete(request.Name)
		return reconcile.Result{}, nil
	}
	pause, err := r.reconcile(garden.WithPriority(ctx, kube.Background), stored)
	if isRace(err) {
		return kube.UnderWay.After(afterRace), nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	return kube.Background.After(pause), nil
}

// reconcile returns how long it is until the next one is due.
func (r *Reconciler) reconcile(ctx context.Context, stored *kimv1.RuntimeRollout) (time.Duration, error) {
	if err := r.stampUID(ctx, stored); err != nil {
		return 0, err
	}
	if err := r.dropPauseNote(ctx, stored); err != nil {
		return 0, err
	}
	p, decision, err := r.decide(ctx, stored)
	if err != nil {
		return 0, err
	}
	if err := p.storeResults(ctx, decision); err != nil {
		return 0, err
	}
	// The status lists an update before it starts, so that none can be under way without a place.
	if err := p.writeStatus(ctx, decision.Status); err != nil {
		return 0, err
	}
	raced, err := p.startAll(ctx, decision.Starts)
	if err != nil {
		return 0, err
	}
	answered, err := p.dryRuns(ctx, decision.DryRuns)
	switch {
	case !answered || p.facts.GardenError != "":
		return garden.Pause(), err
	case raced || len(decision.DryRuns) > 0:
		return afterRace, nil
	case decision.Wake.IsZero():
		return resync, nil
	}
	return min(decision.Wake.Sub(r.Clock.Now()), resync), nil
}

// decide goes by the caches, unless the decision needs a look at the garden itself.
func (r *Reconciler) decide(ctx context.Context, stored *kimv1.RuntimeRollout) (*pass, rollout.Decision, error) {
	p, err := r.gather(ctx, stored, nil)
	if err != nil {
		return nil, rollout.Decision{}, err
	}
	if decision := rollout.Decide(stored, p.facts); !decision.NeedsFreshShoots {
		return p, decision, nil
	}
	shoots, gardenErr := r.Garden.AllConfirmed(ctx)
	if gardenErr == nil {
		p, err = r.gather(ctx, stored, shoots)
	} else {
		p.facts.GardenError = gardenErr.Error()
	}
	if err != nil {
		return nil, rollout.Decision{}, err
	}
	return p, rollout.Decide(stored, p.facts), nil
}

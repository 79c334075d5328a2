package runtime

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// memory keeps a Runtime's passes from repeating requests too soon. A restart may lose it.
type memory struct {
	uid types.UID
	// failures counts the passes in a row that met a transient error.
	failures int
	// shootRefusal and cacheRefusal are Gardener's last answers to a Shoot and to its registry caches.
	shootRefusal, cacheRefusal refusal
	// seenAlive says that this leader has worked on the Runtime before its deletion.
	seenAlive bool
	// seenShoot says that this leader has looked for an edit of the Shoot that no operator has seen.
	seenShoot bool
	// deletionSeen is when this leader first saw the Runtime deleted.
	deletionSeen time.Time
	// released says that we have dropped the finalizer, which the cache may not show yet.
	released bool
}

// refusalTime is how long a write that Gardener refused is not sent again. A new CloudProfile can make it valid.
const refusalTime = 10 * time.Minute

type refusal struct {
	// write is the hash of what was sent.
	write   string
	outcome error
	until   time.Time
}

func (r refusal) appliesTo(write string, now time.Time) bool {
	return r.write == write && now.Before(r.until)
}

func (r *Reconciler) memoryOf(rt *kimv1.Runtime) *memory {
	if known, found := r.memories.Load(rt.Name); found && known.uid == rt.UID {
		return known
	}
	fresh := &memory{uid: rt.UID}
	r.memories.Store(rt.Name, fresh)
	return fresh
}

// wakeAt asks for another pass, by this time at the latest.
func (p *pass) wakeAt(moment time.Time) {
	if p.wake.IsZero() || moment.Before(p.wake) {
		p.wake = moment
	}
}

// finish logs the transient errors and sets the timer. The controller's own back-off would drop the other timers.
func (p *pass) finish(ctx context.Context, err error) reconcile.Result {
	for _, o := range p.outcomes {
		err = errors.Join(err, o.Cause)
	}
	if err == nil {
		p.memory.failures = 0
	} else {
		p.memory.failures++
		p.wakeAt(p.Clock.Now().Add(kube.Backoff(p.memory.failures, time.Minute)))
		if kube.IsRace(err) {
			log.FromContext(ctx).V(1).Info("Lost a race, trying again", "cause", err.Error())
		} else if ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Pass failed, trying again", "failures", p.memory.failures)
		}
	}
	if p.wake.IsZero() {
		return reconcile.Result{}
	}
	return priorityOf(p.Runtime).After(p.wake.Sub(p.Clock.Now()))
}

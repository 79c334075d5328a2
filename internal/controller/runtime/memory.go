package runtime

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// memory is what we know of a Runtime between passes and can afford to lose in a restart.
type memory struct {
	uid types.UID
	// failures counts the passes in a row that met a transient error.
	failures int
	// refusal is Gardener's last, so that the same write is not sent again at every event.
	refusal *refusal
	// cacheRefusal is Gardener's last of the registry caches.
	cacheRefusal *refusal
	// unansweredCreate is when we last asked for the Shoot and got no answer.
	unansweredCreate time.Time
	// released says that we have dropped the finalizer, which the cache may not show yet.
	released bool

	// mu guards visits, which run beside the passes.
	mu     sync.Mutex
	visits map[string]*visit
}

type refusal struct {
	write   string
	verdict error
	until   time.Time
}

func (r *Reconciler) memoryOf(rt *kimv1.Runtime) *memory {
	stored, _ := r.memories.Load(rt.Name)
	if known, ok := stored.(*memory); ok && known.uid == rt.UID {
		return known
	}
	fresh := &memory{uid: rt.UID}
	r.memories.Store(rt.Name, fresh)
	return fresh
}

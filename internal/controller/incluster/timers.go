package incluster

import (
	"hash/crc32"
	"math"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// timers hold when each cluster is synced next. A restart may lose them.
type timers struct {
	mu        sync.Mutex
	byRuntime map[string]timer
}

type timer struct {
	// resyncAt is when all tasks run, and retryAt is when those that have failed do.
	resyncAt, retryAt time.Time
	// requests counts the requests for a sync, so that one which comes during a reconcile is not lost.
	requests int
	// failures counts the syncs of this generation that have failed in a row.
	failures   int
	generation int64
}

// update changes a Runtime's timer, and returns a copy.
func (all *timers) update(name string, change func(*timer)) timer {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byRuntime == nil {
		all.byRuntime = map[string]timer{}
	}
	t := all.byRuntime[name]
	change(&t)
	all.byRuntime[name] = t
	return t
}

func (all *timers) forget(name string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.byRuntime, name)
}

func (t *timer) requestSync() {
	t.resyncAt, t.requests = time.Time{}, t.requests+1
}

// observe leaves a cluster that is seen for the first time to its resync, or a restart would sync the whole fleet.
func (t *timer) observe(generation int64, resync time.Time, syncAtStart bool) {
	if t.generation == 0 && t.requests == 0 && !syncAtStart {
		t.resyncAt = resync
	}
	if t.generation != generation {
		t.generation, t.failures = generation, 0
	}
}

// begin moves the resync on, if it is part of the sync that was decided on with the seen timer.
func (t *timer) begin(seen timer, now, resync time.Time) {
	if !now.Before(seen.resyncAt) && t.requests == seen.requests {
		t.resyncAt = resync
	}
}

// end backs off. What a task waits for comes soon, while a broken cluster or a mistake is asked about ever more rarely.
func (t *timer) end(reasons []string, now time.Time) {
	if len(reasons) == 0 {
		t.failures = 0
		return
	}
	limit, lasting := 5*time.Minute, []string{kimv1.ReasonClusterErr, kimv1.ReasonKubeconfigErr, kimv1.ReasonConflict, kimv1.ReasonConversionErr}
	if slices.ContainsFunc(reasons, func(reason string) bool { return !slices.Contains(lasting, reason) }) {
		limit = 10 * time.Second
	}
	t.failures++
	t.retryAt = now.Add(kube.Backoff(t.failures, limit))
}

func (t *timer) next(failing bool) time.Time {
	if failing && t.retryAt.Before(t.resyncAt) {
		return t.retryAt
	}
	return t.resyncAt
}

// nextResync gives each Runtime a fixed place in the period. That spreads the fleet evenly, whenever it was
// created and however often we restart.
func nextResync(uid types.UID, period time.Duration, after time.Time) time.Time {
	offset := time.Duration(float64(period) * float64(crc32.ChecksumIEEE([]byte(uid))) / math.MaxUint32)
	return after.Add(-offset).Truncate(period).Add(period + offset)
}

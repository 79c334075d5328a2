package rollout

import (
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/rollout"
)

// memory holds what is costly to find out again for one rollout. A restart may lose it.
type memory struct {
	// basis is a digest of the rollout's UID and of the inputs that all Runtimes share.
	basis string
	// previews say what the change would do to each Runtime. Working that out takes milliseconds, so
	// without them a reconcile of a large fleet would take a minute.
	previews map[types.UID]preview
	attempts map[types.UID]*attempt
}

type preview struct {
	// The Runtime's status reports differences, so it also changes with whatever else bears on them.
	resourceVersion string
	shootGeneration int64
	effect          rollout.Effect
}

// acceptance is how long Gardener's answer to a dry run allows an update to start.
const acceptance = time.Minute

type attempt struct {
	rollout.Attempt
	subject    subject
	acceptedAt time.Time
	// failures counts the errors so far.
	failures int
}

// A subject is what an attempt was made for. A person's edit of the rollout has it made again, as does any other new generation.
type subject struct{ rollout, runtime, shoot int64 }

// attemptFor returns the attempt at a Runtime's update, which is new if nothing is known about these generations.
func (m *memory) attemptFor(stored *kimv1.RuntimeRollout, rt *kimv1.Runtime, live *gardener.Shoot) *attempt {
	now := subject{stored.Generation, rt.Generation, live.Generation}
	if known := m.attempts[rt.UID]; known == nil || known.subject != now {
		m.attempts[rt.UID] = &attempt{subject: now}
	}
	return m.attempts[rt.UID]
}

// at forgets an acceptance that is too old.
func (a *attempt) at(now time.Time) rollout.Attempt {
	a.Accepted = a.Accepted && now.Sub(a.acceptedAt) < acceptance
	return a.Attempt
}

func (a *attempt) accept(now time.Time) {
	a.Accepted, a.Unanswered, a.acceptedAt = true, "", now
}

func (a *attempt) backOff(now time.Time) {
	a.failures++
	a.Accepted, a.RetryAt = false, now.Add(time.Second+kube.Backoff(a.failures, time.Minute))
}

// Package rollout decides what a RuntimeRollout does next, from the rollout, the fleet and the time. It is pure.
//
// Once a rollout has written to a Runtime, that Runtime is done or failed, and it keeps its place until then.
// Only its deletion or a person's skip excuses it.
package rollout

import (
	"cmp"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Member holds the facts about one Runtime and its Shoot that a rollout decides by.
type Member struct {
	Name, Shoot string
	// Record is the latest that any source has of the Runtime's update, or nil until that starts.
	Record *kimv1.RolloutRecord
	// SkipRequested says that a person has taken the Runtime out of this rollout.
	SkipRequested bool
	// Obstacle says why the Runtime is left out, and Busy why its update has to wait. Both are empty if it can start.
	Obstacle, Busy string
	Effect         Effect
	// Attempt is what the controller's latest requests for the update have come to.
	Attempt Attempt

	labels     map[string]string
	created    time.Time
	generation int64
	schedule   *schedule
	// selected says that the rollout's selection has the Runtime now. troubled says that it is not well, so that an undo takes it first.
	selected, troubled bool
	// undoing says that the rollout is an undo.
	undoing bool
	// taken says that another rollout is at work on the Runtime.
	taken bool
	// absent says that KCP has no such Runtime. deleted says that its cluster is gone or going as well.
	absent, deleted bool

	// stored is the record in the Runtime's annotation, or nil.
	stored *kimv1.RolloutRecord
	// reachedShoot says that the Shoot has been written since the update began.
	reachedShoot bool
	// reserved says that the rollout has given the Runtime a place, and that nothing shows the write which was to follow.
	reserved bool
	// earlierUIDs are those of records that the rollout made before it was restored or created again.
	earlierUIDs []types.UID

	// ready and failed are about the Runtime's present generation. summary is its reason and message.
	ready, failed bool
	summary       string
	cluster       cluster
}

// cluster is what Gardener says about a Shoot. The zero value is that of a Shoot which cannot be found.
type cluster struct {
	exists, hibernated bool
	// succeeded and failed are about the Shoot as it is. errors are those of an operation that has met some.
	succeeded, failed bool
	errors            string
	// notTrue lists the health conditions that are not true, and broken those of them that are false.
	notTrue, broken []gardener.ConditionType
}

// An Attempt is the memory of a dry run in the garden, and of the write to the Runtime that follows it. The zero value asks for a dry run.
type Attempt struct {
	// Accepted says that Gardener has just accepted the dry run.
	Accepted bool
	// Refusal is Gardener's objection to the change.
	Refusal string
	// Unanswered is the error of a dry run that got no answer. The rollout waits for one, however long that takes.
	Unanswered string
	// Setback is any other error that may pass. The rollout waits for that only until its timeout.
	Setback string
	// Unwritable is KCP's refusal to store the Runtime.
	Unwritable string
	// RetryAt is when to try again after an error.
	RetryAt time.Time
}

func (m *Member) excused() bool {
	return m.SkipRequested || m.deleted
}

func (m *Member) lacksChange() bool {
	return m.cluster.exists && !m.deleted && (m.Effect.Behind || m.Effect.Left != "")
}

// lacksUpdate tells whether the Shoot lacks what an update has asked for. A pool that was added later is no part of that,
// but a cluster whose updated pools have all been removed shows nothing about the change.
func (m *Member) lacksUpdate(record kimv1.RolloutRecord) bool {
	switch namesPools := record.Change != ""; {
	case len(record.Pools) > 0 && !m.Effect.InAPool:
		return true
	case !namesPools || len(m.Effect.Pools) == 0:
		return m.Effect.Behind
	}
	return m.Effect.Kubernetes || slices.ContainsFunc(record.Pools, func(pool string) bool { return slices.Contains(m.Effect.Pools, pool) })
}

// untouched tells whether an update has neither reached the Shoot nor is on its way there.
func (m *Member) untouched(record kimv1.RolloutRecord) bool {
	return m.cluster.exists && !m.reachedShoot && !m.Effect.Asked && m.lacksUpdate(record)
}

// unhealthy lists the conditions that are not true, without those that were false before the update.
func (m *Member) unhealthy(record kimv1.RolloutRecord) []gardener.ConditionType {
	return without(m.cluster.notTrue, record.UnhealthyBefore)
}

// blocked says what the Runtime's update waits for, at most until the timeout.
func (m *Member) blocked() string {
	if m.taken {
		return "" // The other rollout's work ends by itself.
	}
	return cmp.Or(m.Busy, m.Attempt.Setback)
}

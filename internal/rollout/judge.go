package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// MessageLimit keeps the records and the status small. The Runtime's own status has the whole text.
const MessageLimit = 300

// reservation is how long a place is kept for a write that shows no effect. A request that got no answer may yet be carried out.
const reservation = 30 * time.Second

// judge counts a stage's Runtimes, and notes the records that have to change.
func (d *decider) judge(s *stage) {
	for _, m := range s.members {
		if m.reserved && (m.excused() || m.Attempt.Unwritable != "" || d.reached(m.Record.StartTime.Add(reservation))) {
			m.Record, m.reserved = nil, false
		}
		if m.Record != nil && !m.reserved {
			d.updateRecord(s, m)
		}
		d.place(s, m)
	}
}

func (d *decider) updateRecord(s *stage, m *Member) {
	record := d.next(s, m, *m.Record)
	if !m.absent && !equality.Semantic.DeepEqual(&record, m.stored) {
		d.Results = append(d.Results, Write{Name: m.Name, Record: record})
	}
	if m.Record.State == kimv1.RolloutFailed && (record.State == kimv1.RolloutDone || record.State == kimv1.RolloutWaiting) {
		s.restartSoak()
	}
	d.progressed = d.progressed || record.State != m.Record.State
	m.Record = &record
	if record.State == kimv1.RolloutWaiting {
		m.Record = nil
	}
}

// place counts a Runtime where it belongs.
func (d *decider) place(s *stage, m *Member) {
	skip := func(cause string) {
		s.status.Skipped++
		d.leaveOut(cause, m)
	}
	switch {
	case m.SkipRequested:
		skip(causeSkipped)
	case m.Record == nil:
		if cause := d.skipCause(s, m); cause != "" {
			skip(cause)
			d.missed = d.missed || m.Effect.Behind && m.lacksChange()
		} else {
			s.status.Waiting++
			s.waiting = append(s.waiting, m)
		}
	case m.Record.State == kimv1.RolloutUpdating:
		s.status.Updating++
		d.underWay = append(d.underWay, m)
	case m.Record.State == kimv1.RolloutDone:
		s.status.Done++
		if left := m.Effect.Left; left != "" && left != causeForeignPool {
			d.leaveOut("it is updated, but "+left, m)
		} else if m.lacksChange() && !d.spec.Change.PendingDifferences {
			d.leaveOut("it is updated, apart from a pool that was added later or by hand", m)
		}
	case m.Record.State == kimv1.RolloutFailed:
		s.status.Failed++
		d.failures = append(d.failures, kimv1.RolloutFailure{Runtime: m.Name, Stage: s.Name, Reason: m.Record.Reason, Message: m.Record.Message})
	default:
		skip(m.Record.Message)
	}
}

// CauseNoNeed is that of a Runtime which has all of the change.
const CauseNoNeed = "needs no change"

const causeSkipped = "skipped on request"

// skipCause says why a Runtime's update does not start. That is not stored, so it counts only as long as it lasts.
func (d *decider) skipCause(s *stage, m *Member) string {
	switch {
	case !m.Effect.Behind:
		return cmp.Or(m.Effect.Left, CauseNoNeed)
	case m.Obstacle != "":
		return m.Obstacle
	case m.Attempt.Unwritable != "":
		return m.Attempt.Unwritable
	case m.undoing && m.failed && cmp.Or(m.Effect.Problem, m.Attempt.Refusal) != "":
		return CauseOwnUpdate + cmp.Or(m.Effect.Problem, m.Attempt.Refusal)
	case m.blocked() != "" && s.status.BlockedSince != nil && d.overdue(s.status.BlockedSince.Time):
		return fmt.Sprintf("no update could start within %s: %s", d.spec.UpdateTimeout(), m.blocked())
	case s.status.SoakEndTime != nil:
		return "its stage was over before it could be updated"
	case m.schedule.next(d.now).IsZero():
		return causeNeverOpen
	case m.Effect.Problem != "" || !m.ready && d.spec.Change.Undo == "":
		return "" // The first halts the rollout. The second may look different once its own update is over.
	case m.Effect.Fails:
		return "its update would fail"
	case d.spec.Change.PendingDifferences && d.started() && slices.ContainsFunc(m.Effect.Fields, func(field string) bool { return !slices.Contains(d.Status.Fields, field) }):
		return "differs in fields that no Shoot differed in when the rollout began"
	}
	return ""
}

// next is the record of a Runtime whose update has started.
func (d *decider) next(s *stage, m *Member, record kimv1.RolloutRecord) kimv1.RolloutRecord {
	switch {
	case record.State == kimv1.RolloutDone:
		return d.duringSoak(s, m, record)
	case record.State == kimv1.RolloutFailed && d.rechecking:
		return judgeAgain(m, record)
	case record.State == kimv1.RolloutFailed:
		return record
	case m.SkipRequested:
		return withState(record, kimv1.RolloutSkipped, causeSkipped)
	case m.deleted:
		return withState(record, kimv1.RolloutSkipped, causeDeleted)
	}
	// This includes a Runtime that was skipped, and has no excuse any more.
	return d.duringUpdate(m, withState(record, kimv1.RolloutUpdating, ""))
}

func (d *decider) duringUpdate(m *Member, record kimv1.RolloutRecord) kimv1.RolloutRecord {
	missing := m.missingEvidence(record)
	switch {
	case missing == "":
		return done(m, record)
	case m.undoing && m.generation > record.Generation && m.Effect.Behind && !m.Effect.Asked && (m.ready || m.failed):
		return withState(record, kimv1.RolloutWaiting, "") // KEB has written its image into a pool again.
	case m.failed:
		return failed(m, record, kimv1.ReasonUpdateFailed, m.summary)
	case d.edited && m.ready && m.untouched(record):
		return withState(record, kimv1.RolloutWaiting, "") // Another configuration has voided the request, or somebody has taken it back.
	case !d.overdue(record.StartTime.Time):
		return record
	}
	reason := kimv1.ReasonTimeout
	if m.ready && !m.lacksUpdate(record) && len(m.unhealthy(record)) > 0 {
		reason = kimv1.ReasonUnhealthy
	}
	return failed(m, record, reason, fmt.Sprintf("after %s, %s", d.spec.UpdateTimeout(), missing))
}

// missingEvidence is empty only if Gardener has carried the update out, and has found the cluster healthy afterwards.
// The gardenlet resets the conditions with each success, so those that are true then have been checked since.
func (m *Member) missingEvidence(record kimv1.RolloutRecord) string {
	switch unhealthy := m.unhealthy(record); {
	case m.cluster.hibernated && m.undoing && m.cluster.succeeded && !m.Effect.Asked && !m.lacksUpdate(record):
		return "" // It has what it ran before.
	case m.cluster.hibernated:
		return "it is hibernated, so Gardener does not check its health"
	case !m.ready:
		return "it is not Ready, with " + m.summary
	case m.lacksUpdate(record):
		return "the Shoot does not have the change"
	case !m.cluster.succeeded:
		return cmp.Or(m.cluster.errors, "Gardener has not finished its operation")
	case len(unhealthy) > 0:
		return fmt.Sprintf("%v is not true", unhealthy)
	}
	return ""
}

// judgeAgain leaves a Runtime failed unless there is evidence against that now.
func judgeAgain(m *Member, record kimv1.RolloutRecord) kimv1.RolloutRecord {
	sound := m.ready && m.cluster.succeeded && !m.cluster.hibernated && len(m.unhealthy(record)) == 0
	switch {
	case m.deleted:
		return withState(record, kimv1.RolloutSkipped, causeDeleted)
	case m.missingEvidence(record) == "":
		return done(m, record)
	case sound && !m.Effect.Asked:
		return withState(record, kimv1.RolloutWaiting, "") // It lacks only the change, so its update starts again.
	}
	return record
}

// overdue also sets the timer for the moment at which it turns true.
func (d *decider) overdue(start time.Time) bool {
	timeout := d.spec.UpdateTimeout()
	return timeout > 0 && d.reached(start.Add(timeout))
}

func withState(record kimv1.RolloutRecord, state kimv1.RolloutState, message string) kimv1.RolloutRecord {
	record.State, record.Reason, record.Message = state, "", message
	return record
}

func done(m *Member, record kimv1.RolloutRecord) kimv1.RolloutRecord {
	record.Generation = m.generation
	return withState(record, kimv1.RolloutDone, "")
}

func failed(m *Member, record kimv1.RolloutRecord, reason, message string) kimv1.RolloutRecord {
	if m.generation > record.Generation {
		message = "it was also edited meanwhile; " + message
	}
	record.State, record.Reason, record.Message = kimv1.RolloutFailed, reason, kimv1.Shorten(message, MessageLimit)
	return record
}

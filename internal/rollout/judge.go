package rollout

import (
	"fmt"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// MessageLimit keeps the records and the status small. The Runtime's own status has the whole text.
const MessageLimit = 300

// judge counts a stage's Runtimes, and notes the records that have to change.
func (d *decider) judge(s *stage) {
	for _, m := range s.members {
		if m.Record != nil {
			record := d.next(s, m)
			if record.State != m.Record.State {
				d.Results = append(d.Results, Write{Name: m.Name, Record: record})
			}
			m.Record = &record
		}
		record := d.counted(s, m)
		switch record.State {
		case kimv1.RolloutWaiting:
			s.status.Waiting++
			s.waiting = append(s.waiting, m)
		case kimv1.RolloutUpdating:
			s.status.Updating++
		case kimv1.RolloutDone:
			s.status.Done++
		case kimv1.RolloutFailed:
			s.status.Failed++
			d.failures = append(d.failures, kimv1.RolloutFailure{Runtime: m.Name, Stage: s.Name, Reason: record.Reason, Message: record.Message})
		default:
			s.status.Skipped++
			d.leaveOut(record.Message, m)
		}
	}
}

// counted is the Runtime's record, unless a person has skipped it or a failure would otherwise be lost.
func (d *decider) counted(s *stage, m *Member) kimv1.RolloutRecord {
	record := ptr.Deref(m.Record, kimv1.RolloutRecord{State: kimv1.RolloutWaiting})
	switch listed := slices.ContainsFunc(d.Status.Failures, func(f kimv1.RolloutFailure) bool { return f.Runtime == m.Name }); {
	case record.State == kimv1.RolloutUpdating: // It keeps its place until it is over.
	case m.SkipRequested:
		return skipped(record, "skipped on request")
	case m.Damaged:
		record.State, record.Reason, record.Message = kimv1.RolloutFailed, kimv1.ReasonUpdateFailed, "its annotation "+kimv1.AnnotationRolloutPrefix+d.rollout.Name+" cannot be read"
	case listed:
		record.State = kimv1.RolloutFailed
	case m.Record == nil:
		if cause := d.skipCause(s, m); cause != "" {
			return skipped(record, cause)
		}
	}
	return record
}

// skipCause says why a Runtime's update does not start. That is not stored, so it counts only as long as it lasts.
func (d *decider) skipCause(s *stage, m *Member) string {
	switch {
	case m.Obstacle != "":
		return m.Obstacle
	case m.Effect.upToDate():
		return "needs no change"
	case s.status.SoakEndTime != nil:
		return "its stage was over before it could be updated"
	case m.Problem != "" || !m.Ready:
		return "" // The first halts the rollout. The second may look different once its own update is over.
	case m.Effect.Fails:
		return "its update would fail"
	case d.spec.Change.PendingDifferences && d.started() && slices.ContainsFunc(m.Effect.Fields, func(field string) bool { return !slices.Contains(d.Status.Fields, field) }):
		return "differs in fields that no Shoot differed in when the rollout began"
	}
	return ""
}

// next is the record of a Runtime whose update has started.
func (d *decider) next(s *stage, m *Member) kimv1.RolloutRecord {
	switch record := *m.Record; {
	case record.State == kimv1.RolloutUpdating:
		return d.duringUpdate(m, record)
	case record.State == kimv1.RolloutDone && s.Soak.Duration > 0 && s.status.EndTime == nil && m.Interruption == "" && !m.SkipRequested:
		return d.duringSoak(s, m, record)
	default:
		return record
	}
}

func (d *decider) duringUpdate(m *Member, record kimv1.RolloutRecord) kimv1.RolloutRecord {
	switch {
	case m.Interruption != "":
		return skipped(record, m.Interruption)
	case m.Failed:
		return blame(m, record, kimv1.ReasonUpdateFailed, m.Verdict)
	case m.Ready && !m.Effect.upToDate():
		return skipped(record, "the change was taken back before it reached the Shoot")
	case m.Ready && len(since(record, m.Unhealthy)) == 0:
		record.State, record.Generation = kimv1.RolloutDone, m.Generation
	case !d.overdue(record.StartTime.Time):
	case m.Ready:
		return blame(m, record, kimv1.ReasonUnhealthy, fmt.Sprintf("%v is not true after %s", since(record, m.Unhealthy), d.spec.UpdateTimeout()))
	default:
		return blame(m, record, kimv1.ReasonTimeout, fmt.Sprintf("not Ready after %s, with %s", d.spec.UpdateTimeout(), m.Verdict))
	}
	return record
}

// duringSoak fails a Runtime at once only for a false condition. Gardener says Progressing while a fault may still pass.
func (d *decider) duringSoak(s *stage, m *Member, record kimv1.RolloutRecord) kimv1.RolloutRecord {
	switch broken, unhealthy := since(record, m.Broken), since(record, m.Unhealthy); {
	case len(broken) > 0:
		return blame(m, record, kimv1.ReasonUnhealthy, fmt.Sprintf("%v turned false after the update", broken))
	case m.Failed && m.Generation == record.Generation:
		return blame(m, record, kimv1.ReasonUpdateFailed, m.Verdict)
	case len(unhealthy) > 0 && s.status.SoakEndTime != nil && d.overdue(s.status.SoakEndTime.Time):
		return blame(m, record, kimv1.ReasonUnhealthy, fmt.Sprintf("%v is not true %s after the soak", unhealthy, d.spec.UpdateTimeout()))
	}
	return record
}

// overdue also sets the timer for the moment at which it turns true.
func (d *decider) overdue(start time.Time) bool {
	timeout := d.spec.UpdateTimeout()
	return timeout > 0 && d.reached(start.Add(timeout))
}

// since leaves out the conditions that were not true before the update either.
func since(record kimv1.RolloutRecord, conditions []gardener.ConditionType) []gardener.ConditionType {
	return slices.DeleteFunc(slices.Clone(conditions), func(c gardener.ConditionType) bool { return slices.Contains(record.UnhealthyBefore, c) })
}

// blame spares the rollout the failure of a cluster that was unhealthy before, unless more of it has broken.
func blame(m *Member, record kimv1.RolloutRecord, reason, message string) kimv1.RolloutRecord {
	if len(record.UnhealthyBefore) > 0 && len(since(record, m.Broken)) == 0 {
		return skipped(record, "its update has not succeeded, but it was unhealthy before")
	}
	if m.Generation > record.Generation {
		message = "it was also edited meanwhile; " + message
	}
	record.State, record.Reason, record.Message = kimv1.RolloutFailed, reason, kimv1.Shorten(message, MessageLimit)
	return record
}

func skipped(record kimv1.RolloutRecord, cause string) kimv1.RolloutRecord {
	record.State, record.Message = kimv1.RolloutSkipped, cause
	return record
}

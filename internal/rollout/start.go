package rollout

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// A queue sorts a stage's waiting Runtimes by what they wait for.
type queue struct {
	// due need only a place. Those that have met an error come last, so that they hold up no other.
	due []*Member
	// first is the Runtime whose schedule opens first, of those that wait for theirs, and opens is when.
	first                      *Member
	opens                      time.Time
	taken, blocked, unanswered []*Member
}

func (d *decider) queueOf(members []*Member) (q queue) {
	var retries []*Member
	for _, m := range members {
		if m.blocked() != "" {
			q.blocked = append(q.blocked, m)
		}
		switch opens := m.schedule.next(d.now); {
		case m.taken:
			q.taken = append(q.taken, m)
		case m.Busy != "" || m.Obstacle != "" || opens.IsZero():
		case !d.reached(opens):
			if q.first == nil || opens.Before(q.opens) {
				q.first, q.opens = m, opens
			}
		case m.Attempt.RetryAt.IsZero():
			q.due = append(q.due, m)
		default:
			if m.Attempt.Unanswered != "" {
				q.unanswered = append(q.unanswered, m)
			}
			if d.reached(m.Attempt.RetryAt) {
				retries = append(retries, m)
			}
		}
	}
	q.due = append(troubledFirst(q.due), retries...)
	return q
}

func troubledFirst(members []*Member) []*Member {
	those := func(troubled bool) []*Member {
		return slices.DeleteFunc(slices.Clone(members), func(m *Member) bool { return m.troubled != troubled })
	}
	return slices.Concat(those(true), those(false))
}

// fillPlaces starts updates, and says what the stage waits for. It is not open any more when nothing is left to update.
func (d *decider) fillPlaces(s *stage) (v standing, open bool) {
	reserved := slices.DeleteFunc(slices.Clone(d.underWay), func(m *Member) bool { return !m.reserved })
	for _, m := range d.queueOf(reserved).due {
		d.start(s, m)
	}
	q := d.queueOf(s.waiting)
	written := len(d.underWay) - len(reserved)
	if written > 0 || len(q.blocked) < len(s.waiting) {
		s.status.BlockedSince = nil
	} else if len(q.blocked) > 0 && s.status.BlockedSince == nil {
		s.status.BlockedSince = d.stamp()
		d.overdue(s.status.BlockedSince.Time)
	}
	// An update in an earlier stage, whose record had been lost, takes a place too.
	free := max(0, min(s.Concurrency(), maxListed)-len(d.underWay))
	for _, m := range q.due[:min(free, len(q.due))] {
		d.start(s, m)
	}

	switch {
	case len(d.underWay) > 0:
		return progressing(d.progress(s)), true
	case len(q.unanswered) > 0:
		return waiting(kimv1.ReasonGardenErr, "Gardener does not answer the dry run for %s: %s", q.unanswered[0].Name, q.unanswered[0].Attempt.Unanswered), true
	case len(q.due) > 0 && q.due[0].blocked() == "":
		return progressing(d.progress(s)), true
	case q.first != nil:
		return d.awaitSchedule(s, q), true
	case len(q.taken) > 0:
		return waiting(kimv1.ReasonRuntimesBusy, "The stage %s waits for %d, such as %s, on which another rollout is at work", s.Name, len(q.taken), q.taken[0].Name), true
	case len(s.waiting) > 0:
		return waiting(kimv1.ReasonRuntimesBusy, "The stage %s waits for %d, such as %s: %s", s.Name, len(s.waiting), s.waiting[0].Name, s.waiting[0].blocked()), true
	}
	return standing{}, false
}

func (d *decider) awaitSchedule(s *stage, q queue) standing {
	d.Status.WaitingUntil = &metav1.Time{Time: q.opens}
	opens := q.opens.UTC().Format(time.RFC3339)
	if objection := q.first.schedule.objection(d.now); objection != "" {
		return waiting(kimv1.ReasonCalendar, "The next update in the stage %s can start at %s, since %s", s.Name, opens, objection)
	}
	return waiting(kimv1.ReasonWindow, "The next maintenance window in the stage %s opens at %s", s.Name, opens)
}

// start asks Gardener first, so that a version which it refuses never stays in a Runtime and fails the customer's next update.
func (d *decider) start(s *stage, m *Member) {
	if !m.Attempt.Accepted {
		d.DryRuns = append(d.DryRuns, m.Name)
		return
	}
	if !m.reserved {
		s.status.Waiting, s.status.Updating = s.status.Waiting-1, s.status.Updating+1
		d.underWay = append(d.underWay, m)
	}
	d.Status.Started++
	m.Record = &kimv1.RolloutRecord{
		UID: d.rollout.UID, Change: shoot.Hash(d.spec.Change), Serial: d.Status.Started, Stage: s.Name, State: kimv1.RolloutUpdating,
		StartTime: *d.stamp(), Generation: m.generation, Pools: m.Effect.Pools, UnhealthyBefore: m.cluster.broken,
		Machines: m.Effect.Machines, MachinesRecorded: true,
	}
	if m.Effect.EditsSpec {
		m.Record.Generation++
	}
	d.Starts, d.progressed = append(d.Starts, Write{Name: m.Name, Record: *m.Record}), true
}

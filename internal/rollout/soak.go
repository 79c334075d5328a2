package rollout

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// soaks tells whether the rollout has updated a cluster whose health Gardener checks.
func (m *Member) soaks() bool {
	return m.Record != nil && m.Record.State == kimv1.RolloutDone && !m.excused() && !m.cluster.hibernated
}

// proves tells whether a cluster shows that the change does no harm.
func (m *Member) proves() bool {
	if !m.soaks() || !m.cluster.exists || m.lacksUpdate(*m.Record) {
		return false
	}
	asUnhealthyAsBefore := len(m.unhealthy(*m.Record)) < len(m.cluster.notTrue)
	return len(m.cluster.broken) == 0 && !asUnhealthyAsBefore
}

// doubt says why a cluster cannot be called healthy at the moment, or is empty.
func (m *Member) doubt() string {
	switch unhealthy := m.unhealthy(*m.Record); {
	case !m.cluster.exists:
		return "its Shoot cannot be found"
	case m.cluster.errors != "":
		return m.cluster.errors
	case len(unhealthy) > 0:
		return fmt.Sprintf("%v is not true", unhealthy)
	}
	return ""
}

// unconfirmed tells whether a Runtime has yet to be seen healthy after the soak. Once is enough: Gardener reconciles
// each Shoot every hour, so in a large stage there are always some whose conditions are Progressing.
func (s *stage) unconfirmed(m *Member) bool {
	listed := s.status.Unconfirmed
	return s.status.SoakCheckTime == nil || len(listed) == maxListed || slices.Contains(listed, m.Name)
}

// duringSoak fails a Runtime at once only for a false condition or a failed operation. Gardener says Progressing while a fault may still pass.
func (d *decider) duringSoak(s *stage, m *Member, record kimv1.RolloutRecord) kimv1.RolloutRecord {
	if s.Soak.Duration == 0 || s.status.EndTime != nil || !m.soaks() {
		return record
	}
	notEdited := m.generation == record.Generation
	switch broken := without(m.cluster.broken, record.UnhealthyBefore); {
	case len(broken) > 0:
		return failed(m, record, kimv1.ReasonUnhealthy, fmt.Sprintf("%v turned false after the update", broken))
	case notEdited && m.failed:
		return failed(m, record, kimv1.ReasonUpdateFailed, m.summary)
	case notEdited && m.cluster.failed:
		return failed(m, record, kimv1.ReasonUpdateFailed, "Gardener's next operation has failed: "+m.cluster.errors)
	case m.doubt() != "" && s.status.SoakCheckTime != nil && s.unconfirmed(m) && d.overdue(s.status.SoakCheckTime.Time):
		return failed(m, record, kimv1.ReasonUnhealthy, fmt.Sprintf("%s after the soak, %s", d.spec.UpdateTimeout(), m.doubt()))
	}
	return record
}

// restartSoak keeps the time in which a Runtime had failed from counting as its soak.
func (s *stage) restartSoak() {
	if s.status.EndTime == nil {
		s.status.SoakEndTime, s.status.GardenAnswersSince, s.status.SoakCheckTime, s.status.Unconfirmed = nil, nil, nil, nil
	}
}

// soak begins when a stage's last update is over.
func (d *decider) soak(s *stage) (v standing, open bool) {
	if s.status.SoakEndTime == nil {
		s.status.Limit = min(s.status.Limit, len(s.members)) // A Runtime that is labelled from now on goes to a later stage.
		s.status.SoakEndTime = d.stamp()
		if s.status.Done > 0 && s.Soak.Duration > 0 {
			s.status.SoakEndTime.Time = d.now.Add(s.Soak.Duration + time.Second - 1).Truncate(time.Second)
		}
	}
	if end := s.status.SoakEndTime; !d.reached(end.Time) {
		d.Status.WaitingUntil = end
		return waiting(kimv1.ReasonSoak, "The stage %s must stay healthy until %s", s.Name, end.UTC().Format(time.RFC3339)), true
	}
	if s.Soak.Duration == 0 || s.status.Done == 0 {
		return standing{}, false
	}
	if v, open := d.awaitGarden(s); open {
		return v, true
	}
	return d.confirmHealth(s)
}

// healthCheckPeriod is twice the time in which the gardenlet checks each cluster.
const healthCheckPeriod = 2 * time.Minute

// awaitGarden waits until the garden has answered for a while. While it is down, the gardenlets cannot report either,
// so right after an outage the Shoots show the health from before it.
func (d *decider) awaitGarden(s *stage) (v standing, open bool) {
	switch {
	case d.facts.GardenError != "":
		s.status.GardenAnswersSince = nil
		return waiting(kimv1.ReasonGardenErr, "The soak of the stage %s ends when its Shoots can be read from the garden: %s", s.Name, d.facts.GardenError), true
	case s.status.GardenAnswersSince != nil:
	case d.facts.FreshShoots:
		s.status.GardenAnswersSince = d.stamp()
	default:
		return d.askForFreshShoots(s), true
	}
	if end := s.status.GardenAnswersSince.Add(min(s.Soak.Duration, healthCheckPeriod)); !d.reached(end) {
		d.Status.WaitingUntil = &metav1.Time{Time: end}
		return waiting(kimv1.ReasonSoak, "The soak of the stage %s ends after Gardener's next health check, at %s", s.Name, end.UTC().Format(time.RFC3339)), true
	}
	return standing{}, false
}

func (d *decider) askForFreshShoots(s *stage) standing {
	d.NeedsFreshShoots = true
	return waiting(kimv1.ReasonSoak, "The soak of the stage %s ends when its Shoots have been read from the garden", s.Name)
}

// confirmHealth goes only by Shoots that have just been read from the garden, since a cache that has lost its watch goes on showing healthy ones.
func (d *decider) confirmHealth(s *stage) (v standing, open bool) {
	doubtful := slices.DeleteFunc(slices.Clone(s.members), func(m *Member) bool { return !m.soaks() || m.doubt() == "" || !s.unconfirmed(m) })
	doubtful = doubtful[:min(len(doubtful), maxListed)]
	switch {
	case d.facts.FreshShoots:
		s.status.Unconfirmed = nil
		for _, m := range doubtful {
			s.status.Unconfirmed = append(s.status.Unconfirmed, m.Name)
		}
		if s.status.SoakCheckTime == nil {
			s.status.SoakCheckTime = d.stamp()
		}
	case s.status.SoakCheckTime == nil || len(doubtful) == 0 || len(doubtful) < len(s.status.Unconfirmed):
		return d.askForFreshShoots(s), true
	}
	if len(doubtful) > 0 {
		return waiting(kimv1.ReasonSoak, "The soak of the stage %s ends when %s is healthy: %s", s.Name, doubtful[0].Name, doubtful[0].doubt()), true
	}
	return standing{}, false
}

package rollout

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Decision is what to write, in this order. A crash between any two writes leads to the same decision again.
type Decision struct {
	// Results are the new records of updates that have ended.
	Results []Write
	Status  kimv1.RuntimeRolloutStatus
	// Starts get the change, together with their first record.
	Starts []Write
	// Wake is when the decision changes by time alone, or zero.
	Wake time.Time
}

// Write is a record for a Runtime.
type Write struct {
	Name   string
	Record kimv1.RolloutRecord
}

type decider struct {
	Decision
	rollout *kimv1.RuntimeRollout
	spec    kimv1.RuntimeRolloutSpec
	now     time.Time

	stages       []*stage
	failures     []kimv1.RolloutFailure
	withoutStage int
}

// A verdict is a phase with its reason and its message.
type verdict struct {
	phase           kimv1.RolloutPhase
	reason, message string
}

func newVerdict(phase kimv1.RolloutPhase, reason, format string, args ...any) verdict {
	return verdict{phase, reason, fmt.Sprintf(format, args...)}
}

// Decide takes the fleet in the order of its names, and the digest of the configuration that the change depends on.
func Decide(rollout *kimv1.RuntimeRollout, fleet []Member, configuration string, now time.Time) Decision {
	d := newDecider(rollout, now)
	if rollout.Status.Phase == kimv1.PhaseCompleted {
		d.conclude(d.previous())
		return d.Decision
	}
	if rollout.Status.ObservedGeneration == 0 {
		d.Status.Configuration = configuration
	}
	v, halted := d.examine(fleet, configuration)
	switch {
	case halted:
	case d.spec.Paused:
		v = newVerdict(kimv1.PhasePaused, string(kimv1.PhasePaused), "No further update starts while spec.paused is true")
	default:
		v = d.advance()
	}
	d.count()
	d.conclude(v)
	return d.Decision
}

func newDecider(rollout *kimv1.RuntimeRollout, now time.Time) *decider {
	return &decider{Decision: Decision{Status: *rollout.Status.DeepCopy()}, rollout: rollout, spec: rollout.Spec, now: now}
}

func (d *decider) started() bool {
	return d.Status.StartTime != nil && len(d.Status.Stages) == len(d.spec.Stages)
}

func (d *decider) previous() verdict {
	ready := d.rollout.Verdict()
	return verdict{d.rollout.Status.Phase, ready.Reason, ready.Message}
}

// examine judges every Runtime, also while the rollout is paused or halted, and says whether it has to halt.
func (d *decider) examine(fleet []Member, configuration string) (v verdict, halted bool) {
	const lookAgain = "Then resume the rollout"
	halt := func(reason, format string, args ...any) (verdict, bool) {
		return newVerdict(kimv1.PhaseHalted, reason, format, args...), true
	}
	before := d.rollout.Status
	d.Status.LeftOut, d.Status.Problems, d.Status.WaitingUntil, d.Status.SkippedOnRequest = nil, nil, nil, 0
	fleet = slices.Clone(fleet) // Judging replaces the members' records.
	if err := d.assign(fleet); err != nil {
		return halt(kimv1.ReasonCheckFailed, "%v", err)
	}
	for _, s := range d.stages {
		d.judge(s)
	}
	d.listFailures(fleet)
	d.listProblems()
	personActed := before.ObservedGeneration != d.rollout.Generation || d.Status.SkippedOnRequest > before.SkippedOnRequest
	switch {
	case d.Status.Failed > int(d.spec.MaxFailures):
		first := d.Status.Failures[0]
		return halt(kimv1.ReasonTooManyFailures, "%d failed, and spec.maxFailures is %d. The first is %s: %s. Skip the failed Runtimes, or raise maxFailures",
			d.Status.Failed, d.spec.MaxFailures, first.Runtime, first.Message)
	case d.Status.Configuration != configuration:
		return halt(kimv1.ReasonConfigurationChanged, "The operator's configuration is not the one that the rollout was made with. Make a new rollout, or put the configuration back. %s", lookAgain)
	case len(d.Status.Problems) > 0:
		return halt(kimv1.ReasonCheckFailed, "%s. Remove the cause, or skip those Runtimes. %s", describe(d.Status.Problems), lookAgain)
	case before.Phase == kimv1.PhaseHalted && !personActed:
		// A cause that goes away by itself must not set a fleet's upgrade going with nobody watching.
		return d.previous(), true
	}
	if !d.started() {
		d.Status.StartTime = d.stamp()
		d.listFields()
	}
	return verdict{}, false
}

// advance ends the stages that are over, and works on the first that is not.
func (d *decider) advance() verdict {
	var previous *stage
	for _, s := range d.stages {
		if s.status.EndTime == nil {
			if v, open := d.work(s, previous); open {
				return v
			}
			s.status.EndTime, s.status.Proven = d.stamp(), slices.ContainsFunc(s.members, proves)
		}
		previous = s
	}
	return newVerdict(kimv1.PhaseCompleted, string(kimv1.PhaseCompleted), "%s", d.summary())
}

func isDone(m *Member) bool {
	return m.Record != nil && m.Record.State == kimv1.RolloutDone && m.Interruption == "" && !m.SkipRequested
}

func proves(m *Member) bool {
	return isDone(m) && len(m.Unhealthy) == 0
}

func (d *decider) work(s, previous *stage) (v verdict, open bool) {
	wait := func(reason, format string, args ...any) (verdict, bool) {
		return newVerdict(kimv1.PhaseWaiting, reason, format, args...), true
	}
	if s.status.StartTime == nil {
		switch {
		case len(s.waiting) == 0 || slices.Contains(d.spec.Approvals, s.Name):
		case previous != nil && !previous.status.Proven:
			return wait(kimv1.ReasonApproval, "The stage %s has no updated, healthy Runtime, so it proves nothing. To go on, add %s to spec.approvals", previous.Name, s.Name)
		case s.Approval:
			return wait(kimv1.ReasonApproval, "The stage %s needs an approval. To go on, add it to spec.approvals", s.Name)
		}
		// The stage can at most double from now on, or new labels could keep it from ever ending.
		if s.status.StartTime = d.stamp(); s.Selector != nil && s.Limit == nil {
			s.status.Limit = 2 * len(s.members)
		}
	}

	switch window := d.start(s); {
	case s.status.Updating > 0:
		return newVerdict(kimv1.PhaseProgressing, string(kimv1.PhaseProgressing), "%s", s.progress()), true
	case !window.IsZero():
		d.Status.WaitingUntil = &metav1.Time{Time: window}
		return wait(kimv1.ReasonWindow, "The next maintenance window in the stage %s opens at %s", s.Name, window.UTC().Format(time.RFC3339))
	case s.status.Waiting > 0:
		return wait(kimv1.ReasonRuntimesBusy, "The stage %s waits for %d, such as %s, on which another update or another rollout is under way", s.Name, len(s.waiting), s.waiting[0].Name)
	}

	if s.status.SoakEndTime == nil {
		s.status.Limit = min(s.status.Limit, len(s.members)) // A Runtime that is labelled from now on goes to a later stage.
		if s.status.SoakEndTime = d.stamp(); s.status.Done > 0 && s.Soak.Duration > 0 {
			s.status.SoakEndTime.Time = d.now.Add(s.Soak.Duration + time.Second - 1).Truncate(time.Second)
		}
	}
	if end := s.status.SoakEndTime; !d.reached(end.Time) {
		d.Status.WaitingUntil = end
		return wait(kimv1.ReasonSoak, "The stage %s must stay healthy until %s", s.Name, end.UTC().Format(time.RFC3339))
	}
	if i := slices.IndexFunc(s.members, inDoubt); i >= 0 && s.Soak.Duration > 0 {
		return wait(kimv1.ReasonSoak, "The soak of the stage %s ends when %v is true on %s", s.Name, since(*s.members[i].Record, s.members[i].Unhealthy), s.members[i].Name)
	}
	return verdict{}, false
}

func inDoubt(m *Member) bool {
	return isDone(m) && len(since(*m.Record, m.Unhealthy)) > 0
}

// start fills the stage's free places. It returns when the next window opens for which a Runtime waits.
func (d *decider) start(s *stage) (window time.Time) {
	for _, m := range s.waiting {
		if s.status.Updating >= s.Concurrency() {
			break
		}
		if !m.Ready || m.Held {
			continue
		}
		if opens := m.Window.Next(d.now); !d.reached(opens) {
			window = earlier(window, opens)
			continue
		}
		record := kimv1.RolloutRecord{
			UID: d.rollout.UID, Stage: s.Name, State: kimv1.RolloutUpdating, StartTime: *d.stamp(), Generation: m.Generation, UnhealthyBefore: m.Unhealthy,
		}
		if !d.spec.Change.PendingDifferences {
			record.Generation++
		}
		d.Starts = append(d.Starts, Write{Name: m.Name, Record: record})
		s.status.Waiting, s.status.Updating = s.status.Waiting-1, s.status.Updating+1
	}
	return window
}

// reached sets the timer for a moment that is still to come.
func (d *decider) reached(moment time.Time) bool {
	if moment.After(d.now) {
		d.Wake = earlier(d.Wake, moment)
		return false
	}
	return true
}

// earlier takes the zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || b.Before(a) {
		return b
	}
	return a
}

// stamp is the time as it will be stored.
func (d *decider) stamp() *metav1.Time {
	return &metav1.Time{Time: d.now.Truncate(time.Second)}
}

package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Facts are what a decision is made from, beside the rollout.
type Facts struct {
	// Fleet is in the order of the names.
	Fleet []Member
	// Configuration is the digest of the configuration that the change depends on.
	Configuration string
	// Withheld is the change's. Problem is that of the change or of a calendar, or nil.
	Withheld []kimv1.WithheldChange
	Problem  error
	// EarlierUIDs are those that Observer.EarlierUID has found on Shoots whose Runtimes may be missing.
	EarlierUIDs []types.UID
	// FreshShoots says that the Shoots have just been read from the garden, and not from a cache. GardenError says why they could not be.
	FreshShoots bool
	GardenError string
	Now         time.Time
}

// Decision is what to do, in this order. A crash between any two writes leads to the same end.
type Decision struct {
	// NeedsFreshShoots asks for another decision in the place of this one, by Shoots that are read from the garden.
	NeedsFreshShoots bool
	// Results are the records that differ from those on the Runtimes.
	Results []Write
	Status  kimv1.RuntimeRolloutStatus
	// Starts get the change, together with their first record.
	Starts []Write
	// DryRuns name the Runtimes that can start as soon as Gardener has accepted their change.
	DryRuns []string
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
	facts   Facts
	now     time.Time
	// edited says that a person has changed the spec since the last decision, and rechecking that they ask for the failures to be judged again.
	edited, rechecking bool

	stages   []*stage
	underWay []*Member
	failures []kimv1.RolloutFailure
	// missed says that a Runtime which needs the change is left out, although nobody has asked for that.
	missed bool
	// progressed says that an update has begun or ended.
	progressed   bool
	withoutStage int
	// leftOut is nil unless a forecast needs the cause for each Runtime.
	leftOut map[string]string
}

// A standing is a phase with its reason and its message.
type standing struct {
	phase           kimv1.RolloutPhase
	reason, message string
}

func progressing(message string) standing {
	return standing{kimv1.PhaseProgressing, string(kimv1.PhaseProgressing), message}
}

func waiting(reason, format string, args ...any) standing {
	return standing{kimv1.PhaseWaiting, reason, fmt.Sprintf(format, args...)}
}

func halted(reason, format string, args ...any) standing {
	return standing{kimv1.PhaseHalted, reason, fmt.Sprintf(format, args...)}
}

// Decide judges every Runtime, also while the rollout is paused or halted, and then moves the rollout on.
func Decide(rollout *kimv1.RuntimeRollout, facts Facts) Decision {
	d := newDecider(rollout, facts)
	if rollout.Status.Phase == kimv1.PhaseCompleted || rollout.Status.Phase == kimv1.PhaseAborted {
		d.conclude(d.previous())
		return d.Decision
	}
	if rollout.Status.ObservedGeneration == 0 {
		d.Status.Configuration = facts.Configuration
	}
	d.Status.Withheld = facts.Withheld
	restored := d.noticeRestore()
	v, halts := d.haltFor(restored, cmp.Or(facts.Problem, d.examine()))
	if d.spec.Aborted {
		v, halts = d.aborted(), true
	}
	if !halts && !d.started() {
		d.Status.StartTime = d.stamp()
		d.listFields()
	}
	switch {
	case halts:
	case d.spec.Paused:
		v = standing{kimv1.PhasePaused, string(kimv1.PhasePaused), "No further update starts while spec.paused is true"}
	default:
		v = d.advance()
	}
	if v.phase == kimv1.PhaseHalted || v.phase == kimv1.PhasePaused {
		d.stopWaiting()
	}
	if d.spec.Emergency != "" {
		v.message = "An emergency, which disregards the calendars. " + v.message
	}
	d.count()
	d.conclude(v)
	return d.Decision
}

// aborted is the last standing. The updates under way go on, and nobody judges them.
func (d *decider) aborted() standing {
	total := Total(d.Status.Stages)
	message := fmt.Sprintf("A person has ended the rollout, with %d updated, %d failed, %d under way and %d not started", total.Done, total.Failed, total.Updating, total.Waiting)
	return standing{kimv1.PhaseAborted, string(kimv1.PhaseAborted), message}
}

func newDecider(rollout *kimv1.RuntimeRollout, facts Facts) *decider {
	facts.Fleet = slices.Clone(facts.Fleet) // Judging replaces the members' records.
	return &decider{
		Decision: Decision{Status: *rollout.Status.DeepCopy()}, rollout: rollout, spec: rollout.Spec, facts: facts, now: facts.Now,
		edited:     rollout.Status.ObservedGeneration != 0 && rollout.Status.ObservedGeneration != rollout.Generation,
		rechecking: rollout.Status.ObservedGeneration != 0 && rollout.Spec.Recheck != "" && rollout.Spec.Recheck != rollout.Status.Recheck,
	}
}

func (d *decider) started() bool {
	return d.Status.StartTime != nil && len(d.Status.Stages) == len(d.spec.Stages)
}

func (d *decider) previous() standing {
	ready := d.rollout.Summary()
	return standing{d.rollout.Status.Phase, ready.Reason, ready.Message}
}

// noticeRestore tells whether there is news of work by this rollout that its status does not know, and notes that there.
func (d *decider) noticeRestore() (restored bool) {
	uids := append([]types.UID{types.UID(d.rollout.Annotations[kimv1.AnnotationRolloutPrefix+d.rollout.Name])}, d.facts.EarlierUIDs...)
	for i := range d.facts.Fleet {
		m := &d.facts.Fleet[i]
		uids = append(uids, m.earlierUIDs...)
		if m.Record != nil && m.Record.Serial > d.Status.Started {
			d.Status.Started, restored = m.Record.Serial, true
		}
	}
	for _, uid := range uids {
		if uid != "" && uid != d.rollout.UID && !slices.Contains(d.Status.EarlierUIDs, uid) {
			d.Status.EarlierUIDs, restored = append(d.Status.EarlierUIDs, uid), true
		}
	}
	return restored
}

// examine returns the error of a spec by which the Runtimes cannot be assigned to stages.
func (d *decider) examine() error {
	d.Status.LeftOut, d.Status.Problems, d.Status.WaitingUntil = nil, nil, nil
	d.Status.SkippedOnRequest, d.Status.Lacking, d.Status.Recheck = 0, 0, d.spec.Recheck
	if err := d.assign(d.facts.Fleet); err != nil {
		return err
	}
	for _, s := range d.stages {
		d.judge(s)
	}
	d.listFailures()
	d.listProblems()
	return nil
}

// haltFor says whether the rollout has to halt, and why.
func (d *decider) haltFor(restored bool, specErr error) (v standing, halts bool) {
	const lookAgain = "Then resume the rollout"
	before := d.previous()
	wasHalted, skipped := before.phase == kimv1.PhaseHalted, d.Status.SkippedOnRequest > d.rollout.Status.SkippedOnRequest
	switch tolerated := min(int(d.spec.MaxFailures), maxListed); {
	// Restored Runtimes bring their skips along, so only an edit ends this halt.
	case restored || wasHalted && before.reason == kimv1.ReasonRestored && !d.edited:
		return halted(kimv1.ReasonRestored, "The rollout has been restored or created again, and may have been halted or paused before. "+
			"Its records show %d failed. Look at the clusters that it has updated. %s", d.Status.Failed, lookAgain), true
	case specErr != nil:
		return halted(kimv1.ReasonCheckFailed, "%v", specErr), true
	case d.Status.Failed > tolerated:
		first := d.Status.Failures[0]
		return halted(kimv1.ReasonTooManyFailures, "%d failed, and spec.maxFailures is %d. The first is %s: %s. Recheck the failed Runtimes once they have recovered, skip them, or raise maxFailures",
			d.Status.Failed, tolerated, first.Runtime, first.Message), true
	case d.Status.Configuration != d.facts.Configuration:
		return halted(kimv1.ReasonConfigurationChanged, "The operator's configuration is not the one that the rollout was made with. Make a new rollout, or put the configuration back. %s", lookAgain), true
	case len(d.Status.Problems) > 0:
		return halted(kimv1.ReasonCheckFailed, "%s. Remove the cause, or skip those Runtimes. %s", describe(d.Status.Problems), lookAgain), true
	case wasHalted && !d.edited && !skipped:
		// A cause that goes away by itself must not set a fleet's upgrade going with nobody watching.
		return before, true
	}
	return standing{}, false
}

// stopWaiting keeps the time of a halt or a pause from counting against the Runtimes on which no update could start.
func (d *decider) stopWaiting() {
	for _, s := range d.stages {
		if s.status.SoakEndTime == nil {
			s.status.BlockedSince = nil
		}
	}
}

// advance ends the stages that are over, and works on the first that is not.
func (d *decider) advance() standing {
	var previous *stage
	for _, s := range d.stages {
		if s.status.EndTime == nil {
			if v, open := d.work(s, previous); open {
				return v
			}
			s.status.EndTime, s.status.Proven = d.stamp(), slices.ContainsFunc(s.members, (*Member).proves)
		}
		previous = s
	}
	return standing{kimv1.PhaseCompleted, string(kimv1.PhaseCompleted), d.summary()}
}

func (d *decider) work(s, previous *stage) (v standing, open bool) {
	if s.status.StartTime == nil {
		switch {
		case len(s.waiting) == 0 || slices.Contains(d.spec.Approvals, s.Name):
		case previous != nil && !previous.status.Proven:
			return waiting(kimv1.ReasonApproval, "The stage %s has no updated, healthy Runtime, so it proves nothing. To go on, add %s to spec.approvals", previous.Name, s.Name), true
		case s.Approval:
			return waiting(kimv1.ReasonApproval, "The stage %s needs an approval. To go on, add it to spec.approvals", s.Name), true
		}
		// The stage can at most double from now on, or new labels could keep it from ever ending.
		s.status.StartTime = d.stamp()
		if s.Selector != nil && s.Limit == nil {
			s.status.Limit = 2 * len(s.members)
		}
	}
	if v, open := d.fillPlaces(s); open {
		return v, true
	}
	if total := Total(d.Status.Stages); total.Done+total.Waiting == 0 && (d.missed || total.Failed > 0) {
		return halted(kimv1.ReasonNothingUpdated, "No Runtime has been updated: %d failed, and %d still lack the change; status.leftOut says why. "+
			"Remove the causes and resume the rollout, or abort it", total.Failed, d.Status.Lacking), true
	}
	return d.soak(s)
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

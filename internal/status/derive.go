// Package status derives a Runtime's status from what a pass has seen and done. It is pure.
package status

import (
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/history"
	"github.com/kyma-project/kim/internal/shoot"
)

// Facts are what a pass has seen.
type Facts struct {
	// Runtime has the status so far.
	Runtime *kimv1.Runtime
	// Shoot is nil unless the Runtime owns one.
	Shoot   *gardener.Shoot
	Records Records
	// Review is the latest that the status does not show yet, or nil.
	Review *Review
	// Edits are other people's edits of the Shoot that the status may not show yet.
	Edits []kimv1.HistoryEvent
	// Unapplied says that the Shoot lacks a change which the Runtime asks for.
	Unapplied bool
	// TooLarge says that the Runtime leaves no room for a whole status.
	TooLarge bool
	// StepConditions are the types of all conditions that a step can set.
	StepConditions []string
	Now            time.Time
}

// Records are the parts of the status that the steps keep, because a restart must not forget them.
type Records struct {
	Checkpoint     *kimv1.Checkpoint
	Copy           *kimv1.CopyStatus
	Deletion       *kimv1.DeletionStatus
	ServedRequests []kimv1.ServedRequest
	AuditLogCR     string
	// Recreating says that a lost cluster is being replaced by a new one.
	Recreating bool
}

// RecordsOf returns a copy of those in a Runtime's status.
func RecordsOf(rt *kimv1.Runtime) Records {
	s := &rt.Status
	return Records{Checkpoint: shoot.Checkpoint(rt), Copy: s.Copy.DeepCopy(), Deletion: s.Deletion.DeepCopy(), ServedRequests: slices.Clone(s.ServedRequests), AuditLogCR: s.AuditLogCR}
}

// Derived is a Runtime's next status.
type Derived struct {
	Status kimv1.RuntimeStatus
	// WorthAWrite is false if nothing has changed, or only what can ride on a write that follows in a moment.
	WorthAWrite bool
	// Due is when the status changes without any event, or zero.
	Due time.Time
}

// Derive returns the whole status. It shares no memory with the Runtime or the Shoot.
func Derive(f Facts, outcomes []Outcome) Derived {
	d := Derived{Status: *f.Runtime.Status.DeepCopy()}
	next := &d.Status
	f.putRecords(next)

	c := conditions{status: next, generation: f.Runtime.Generation, now: f.Now}
	state, reason, message := f.state(outcomes)
	c.summarise(state, reason, message)
	next.ProvisioningCompleted = state == kimv1.StateReady || next.ProvisioningCompleted && !f.Records.Recreating
	if state == kimv1.StateReady {
		next.Editors = nil
	}
	for _, o := range outcomes {
		c.setFrom(Worst(outcomes, o.Condition))
	}
	if f.TooLarge {
		shrink(next)
	} else {
		d.Due = f.putShoot(c)
		f.putEvents(next)
	}
	// Only the old operator wrote conditions without a generation. Those that a step will take over may stay.
	next.Conditions = slices.DeleteFunc(next.Conditions, func(c metav1.Condition) bool {
		return c.ObservedGeneration == 0 && !slices.Contains(f.StepConditions, c.Type)
	})
	d.WorthAWrite = f.worthAWrite(*next, Worst(outcomes))
	return d
}

// state is Ready only with evidence: every step is done, or nothing has been asked since the Runtime was Ready.
func (f Facts) state(outcomes []Outcome) (state kimv1.State, reason, message string) {
	overall, shootOutcome := Worst(outcomes), Worst(outcomes, Provisioned)
	switch {
	case f.Runtime.DeletionTimestamp != nil:
		deletion := Worst(outcomes, Deprovisioned)
		return kimv1.StateTerminating, deletion.Reason, deletion.Message
	case shootOutcome.Reason == kimv1.ReasonMayBeOutdated:
		return kimv1.StatePending, shootOutcome.Reason, shootOutcome.Message
	case overall.Severity == Stalled:
		return kimv1.StateFailed, overall.Reason, overall.Message
	case StaysReady(f.Runtime, outcomes), overall.Done() && shootOutcome.Severity == Done && f.Shoot != nil:
		return kimv1.StateReady, kimv1.ReasonReady, "The cluster is ready"
	case overall.Done():
		return kimv1.StatePending, kimv1.ReasonNewGeneration, seenChange
	}
	return kimv1.StatePending, overall.Reason, overall.Message
}

func (f Facts) outdated() bool {
	return f.Shoot != nil && f.Records.Copy != nil && f.Records.Copy.Outdated != ""
}

func (f Facts) putRecords(next *kimv1.RuntimeStatus) {
	records := f.Records
	next.Copy, next.Deletion, next.ServedRequests, next.AuditLogCR = records.Copy, records.Deletion, records.ServedRequests, records.AuditLogCR
	// A checkpoint is evidence of ownership, which a Runtime must not gain while it is held.
	gainsEvidence := f.outdated() && shoot.Checkpoint(f.Runtime).ShootUID == ""
	hasContent := records.Checkpoint.ShootUID != "" || records.Checkpoint.UnansweredCreate != nil
	if hasContent && !gainsEvidence {
		next.Checkpoint = records.Checkpoint
	}
}

func (f Facts) putShoot(c conditions) (due time.Time) {
	live, before, next := f.Shoot, &f.Runtime.Status, c.status
	if live == nil {
		c.remove(kimv1.ConditionShootHealthy, kimv1.ConditionShootInSync, kimv1.ConditionSpecHonoured, kimv1.ConditionFieldsKept)
		next.Shoot, next.Differences = nil, nil
		return time.Time{}
	}
	running, due := shoot.StatusOf(live, before, f.Now)
	next.Shoot, next.History = running.DeepCopy(), shoot.HistoryOf(live, next, f.Now)
	if !shoot.Routine(live, before) {
		own := live.Status.DeepCopy()
		next.ShootLastOperation, next.ShootLastErrors = own.LastOperation, own.LastErrors
	}
	switch {
	case shoot.Troubled(live):
		c.set(kimv1.ConditionShootHealthy, metav1.ConditionFalse, kimv1.ReasonGardenerErr, shoot.Errors(live))
	case running.Health.Sick():
		c.set(kimv1.ConditionShootHealthy, metav1.ConditionFalse, kimv1.ReasonUnhealthy, shoot.Symptoms(running))
	default:
		c.set(kimv1.ConditionShootHealthy, metav1.ConditionTrue, "NoErrors", "Gardener's latest operation has met no error")
	}
	// A review says little while work is under way.
	atRest := next.State == kimv1.StateReady || next.State == kimv1.StateFailed || f.Unapplied
	if atRest && !f.outdated() && f.Review.isAbout(f.Runtime, live) {
		f.Review.put(c)
	}
	return due
}

func (f Facts) putEvents(next *kimv1.RuntimeStatus) {
	// A write whose answer was lost has stored them already.
	edits := slices.DeleteFunc(slices.Clone(f.Edits), func(edit kimv1.HistoryEvent) bool {
		return slices.ContainsFunc(next.Events, func(listed kimv1.HistoryEvent) bool { return equality.Semantic.DeepEqual(listed, edit) })
	})
	next.Events = history.Add(next.Events, slices.Concat(edits, history.TurnOfHealth(&f.Runtime.Status, next, f.Now), history.TurnOfHold(f.Runtime, next, f.Now), history.NewNotes(f.Runtime, f.Now))...)
}

func (f Facts) worthAWrite(next kimv1.RuntimeStatus, overall Outcome) bool {
	before := &f.Runtime.Status
	if overall.Severity == Busy {
		next.Conditions = before.Conditions // Another pass follows in a moment, so new wording alone is not worth a write.
	}
	settingUp := overall.Reason == kimv1.ReasonKubeconfigPending || overall.Reason == kimv1.ReasonConfiguring
	if settingUp && (!f.Runtime.Provisioned() || f.Records.Recreating) {
		next.Shoot = before.Shoot // The first health check of a new cluster can ride on the write that makes it Ready.
	}
	return !equality.Semantic.DeepEqual(before, &next)
}

const seenChange = "The operator has seen the change"

// Acknowledge gives a Runtime the status that says only that its generation has been seen. tooLarge is the refusal of its size, or nil.
func Acknowledge(rt *kimv1.Runtime, tooLarge error, now time.Time) {
	if rt.DeletionTimestamp == nil && tooLarge == nil {
		rt.Status.Editors = history.Editors(rt)
	}
	c := conditions{status: &rt.Status, generation: rt.Generation, now: now}
	switch {
	case rt.DeletionTimestamp != nil:
		c.summarise(kimv1.StateTerminating, kimv1.ReasonNewGeneration, "The operator has seen the deletion")
	case tooLarge != nil:
		c.summarise(kimv1.StateFailed, kimv1.ReasonConversionErr, tooLarge.Error())
	default:
		c.summarise(kimv1.StatePending, kimv1.ReasonNewGeneration, seenChange)
	}
	if tooLarge != nil {
		shrink(&rt.Status)
	}
}

// shrink makes the status of a Runtime that is too large smaller than the one which it replaces.
func shrink(status *kimv1.RuntimeStatus) {
	status.Shoot, status.ShootLastErrors, status.Differences = nil, nil, nil
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c metav1.Condition) bool {
		return !slices.Contains([]string{kimv1.ConditionReady, kimv1.ConditionStalled, kimv1.ConditionReconciling, kimv1.ConditionDeprovisioned}, c.Type)
	})
}

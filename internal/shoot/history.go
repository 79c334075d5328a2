package shoot

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// maxHistoryText keeps a fleet's histories in memory.
const maxHistoryText = 300

var ownCauses = []kimv1.Cause{kimv1.CauseCreate, kimv1.CauseSpec, kimv1.CauseForce, kimv1.CauseRollout, kimv1.CauseRetry, kimv1.CauseReconcile, kimv1.CauseReload, kimv1.CauseRotateCA}

// lastChange takes only what we could have written, since anybody who may edit the Shoot can edit the annotation.
func lastChange(live *gardener.Shoot) (operation kimv1.Operation, found bool) {
	err := json.Unmarshal([]byte(live.Annotations[kimv1.AnnotationShootLastChange]), &operation)
	if err != nil || operation.Serial < 1 || operation.Serial > math.MaxInt32 || !slices.Contains(ownCauses, operation.Cause) {
		return kimv1.Operation{}, false
	}
	if !withinLimits(operation.Values) || len(strings.Join(operation.Overrides, " ")) > maxValues {
		operation.Values, operation.Overrides = nil, nil
	}
	return kimv1.Operation{
		Serial: operation.Serial, StartTime: operation.StartTime, Cause: operation.Cause, Values: operation.Values, Overrides: operation.Overrides, Author: ShortAuthor(operation.Author),
		Rollout: kimv1.Shorten(operation.Rollout, maxHistoryText), Changes: kimv1.Shorten(operation.Changes, maxHistoryText),
	}, true
}

// NoteChange says on a Shoot why it is written. The entry reaches the history from there, so no crash can lose it.
func NoteChange(desired *gardener.Shoot, operation kimv1.Operation) {
	last, _ := lastChange(desired)
	operation.Serial, operation.Changes = last.Serial%math.MaxInt32+1, kimv1.Shorten(operation.Changes, maxHistoryText)
	metav1.SetMetaDataAnnotation(&desired.ObjectMeta, kimv1.AnnotationShootLastChange, string(encode(operation)))
}

// UnreportedCause is that of our last change of a Shoot if a history lacks it, as after a crash right after the write. Otherwise it is empty.
func UnreportedCause(live *gardener.Shoot, reported []kimv1.Operation) kimv1.Cause {
	last, found := lastChange(live)
	if !found || slices.ContainsFunc(reported, func(o kimv1.Operation) bool { return o.Serial == last.Serial && o.Cause == last.Cause }) {
		return ""
	}
	return last.Cause
}

// HistoryOf adds to the history in a Runtime's status what a slimmed Shoot shows. Gardener's hourly reconciliation
// is left out unless it fails, or it would push out all else within a day.
func HistoryOf(live *gardener.Shoot, before *kimv1.RuntimeStatus, now time.Time) []kimv1.Operation {
	h := history(slices.Clone(before.History))
	last := ptr.Deref(live.Status.LastOperation, gardener.LastOperation{})
	seen := ptr.Deref(before.ShootLastOperation, last)

	var begun []kimv1.Operation
	if own, found := lastChange(live); found {
		begun = append(begun, own)
	}
	if maintenance, found := newMaintenance(live, before); found {
		begun = append(begun, maintenance)
	}
	slices.SortStableFunc(begun, func(a, b kimv1.Operation) int { return a.StartTime.Compare(b.StartTime.Time) })
	for _, operation := range begun {
		// An entry from the future would make all that follow look pushed out. An hour allows for the clocks.
		if operation.StartTime.Time.Before(now.Add(time.Hour)) {
			h = h.begin(operation)
		}
	}

	gardeners := kimv1.Operation{StartTime: last.LastUpdateTime, Cause: kimv1.CauseGardener, Changes: string(last.Type)}
	switch {
	case last.Type != seen.Type && last.Type != gardener.LastOperationTypeReconcile && last.Type != gardener.LastOperationTypeCreate:
		h = h.begin(gardeners)
	case before.Shoot != nil && Built(live) && before.Shoot.Hibernated != live.Status.IsHibernated:
		gardeners.Changes, gardeners.Result = map[bool]string{true: "Hibernation", false: "Wake-up"}[live.Status.IsHibernated], kimv1.ResultSucceeded
		h = h.begin(gardeners)
	case h.running() != nil:
	case Failed(live) && (seen.State != last.State || !seen.LastUpdateTime.Equal(&last.LastUpdateTime)):
		h = h.begin(gardeners)
	}

	if running := h.running(); running != nil && (endedAs(live, gardener.LastOperationStateSucceeded) || Failed(live)) {
		running.Result, running.EndTime = string(last.State), new(later(running.StartTime, last.LastUpdateTime))
		if Failed(live) {
			running.Message = kimv1.Shorten(Errors(live), maxHistoryText)
		}
	}
	return h
}

// newMaintenance is the last run of Gardener's maintenance that has changed the Shoot or has failed, unless the history has it.
// Maintenance runs every day. It stamps TriggeredTime each time, and LastUpdateTime only with a change.
func newMaintenance(live *gardener.Shoot, before *kimv1.RuntimeStatus) (operation kimv1.Operation, found bool) {
	run := ptr.Deref(live.Status.LastMaintenance, gardener.LastMaintenance{})
	var listed kimv1.Operation
	for _, entry := range before.History {
		if entry.Cause == kimv1.CauseMaintenance {
			listed = entry
		}
	}
	operation = kimv1.Operation{Cause: kimv1.CauseMaintenance, Changes: run.Description}
	switch {
	case run.State == gardener.LastOperationStateFailed:
		operation.StartTime, operation.Result, operation.Message = run.TriggeredTime, kimv1.ResultFailed, ptr.Deref(run.FailureReason, "")
		repeated := listed.Result == operation.Result && listed.Changes == operation.Changes && listed.Message == operation.Message
		return operation, !repeated
	case run.LastUpdateTime == nil:
		return operation, false
	case run.State == gardener.LastOperationStateSucceeded && (before.Shoot == nil || run.LastUpdateTime.Before(&run.TriggeredTime)):
		operation.Result = kimv1.ResultSucceeded // It was before we looked, so nobody knows its end any more.
	}
	operation.StartTime = *run.LastUpdateTime
	return operation, listed.StartTime.Before(&operation.StartTime)
}

// later allows for Gardener's clock being behind ours.
func later(a, b metav1.Time) metav1.Time {
	if a.Before(&b) {
		return b
	}
	return a
}

// A history has the oldest first. Only its last entry can be running.
type history []kimv1.Operation

func (h history) running() *kimv1.Operation {
	if len(h) == 0 || h[len(h)-1].Result != "" {
		return nil
	}
	return &h[len(h)-1]
}

// begin passes over an operation without a time, and one that is listed already or that has been pushed out.
func (h history) begin(next kimv1.Operation) history {
	if next.StartTime.IsZero() || len(h) >= kimv1.MaxOperations && next.StartTime.Before(&h[0].StartTime) || slices.ContainsFunc(h, func(listed kimv1.Operation) bool {
		return listed.Serial == next.Serial && listed.Cause == next.Cause && listed.StartTime.Equal(&next.StartTime) && (listed.Cause != kimv1.CauseGardener || listed.Changes == next.Changes)
	}) {
		return h
	}
	at := len(h)
	if running := h.running(); running != nil && next.Result != "" {
		at--
	} else if running != nil {
		running.Result, running.EndTime = kimv1.ResultSuperseded, new(later(next.StartTime, running.StartTime))
	}
	h = slices.Insert(h, at, next)
	return h[max(0, len(h)-kimv1.MaxOperations):]
}

package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// HistoryKinds are the causes of operations, and the kinds of events.
var HistoryKinds = slices.Concat(texts(kimv1.Causes), texts(kimv1.EventKinds))

// A HistoryQuery picks entries. Each part may be empty.
type HistoryQuery struct {
	Since time.Time
	// Kinds are some of HistoryKinds.
	Kinds []string
	// By is a part of the author's name.
	By string
}

// AddKind refuses one that no entry has.
func (q *HistoryQuery) AddKind(kind string) error {
	kind = strings.TrimSpace(kind)
	if !equalsAny(kind, HistoryKinds...) {
		return fmt.Errorf("%q is not one of %s", kind, strings.Join(HistoryKinds, ", "))
	}
	q.Kinds = append(q.Kinds, kind)
	return nil
}

func (q HistoryQuery) wants(kind string) bool {
	return len(q.Kinds) == 0 || equalsAny(kind, q.Kinds...)
}

func (q HistoryQuery) matches(kind string, author kimv1.Author, latest time.Time) bool {
	return q.wants(kind) && !latest.Before(q.Since) && strings.Contains(strings.ToLower(author.By), strings.ToLower(q.By))
}

// Timeline is the report of what has happened to some Runtimes. Both lists have the oldest first.
type Timeline struct {
	Since      time.Time       `json:"since,omitzero"`
	Operations []PastOperation `json:"operations"`
	Events     []PastEvent     `json:"events"`
	// Incomplete names the Runtimes that may have had more entries in that time than their status keeps.
	Incomplete []string `json:"incomplete,omitempty"`
}

// PastOperation is an operation with its Runtime's name.
type PastOperation struct {
	Runtime string `json:"runtime"`
	kimv1.Operation
}

// PastEvent is an event with its Runtime's name.
type PastEvent struct {
	Runtime string `json:"runtime"`
	kimv1.HistoryEvent
}

// TimelineOf includes an operation that began earlier, if it has reached into the query's time.
func TimelineOf(runtimes []kimv1.Runtime, q HistoryQuery, now time.Time) Timeline {
	t := Timeline{Since: q.Since, Operations: []PastOperation{}, Events: []PastEvent{}}
	for i := range runtimes {
		rt := &runtimes[i]
		for _, o := range rt.Status.History {
			asLogin := shoot.ChangesMainLogin(o) && q.matches(string(kimv1.EventLogins), o.Author, reachOf(o, now))
			if asLogin || q.matches(string(o.Cause), o.Author, reachOf(o, now)) {
				t.Operations = append(t.Operations, PastOperation{rt.Name, o})
			}
		}
		for _, event := range rt.Status.Events {
			if q.matches(string(event.Kind), event.Author, event.Time.Time) {
				t.Events = append(t.Events, PastEvent{rt.Name, event})
			}
		}
		if q.mayLack(&rt.Status) {
			t.Incomplete = append(t.Incomplete, rt.Name)
		}
	}
	slices.SortStableFunc(t.Operations, func(a, b PastOperation) int { return a.StartTime.Compare(b.StartTime.Time) })
	slices.SortStableFunc(t.Events, func(a, b PastEvent) int { return a.Time.Compare(b.Time.Time) })
	return t
}

// reachOf is the last moment at which an operation is known to have run.
func reachOf(o kimv1.Operation, now time.Time) time.Time {
	if o.Result == "" {
		return now
	}
	return cmp.Or(o.EndTime, &o.StartTime).Time
}

// mayLack tells whether a list that the query asks about is full, and does not reach back to the query's time.
func (q HistoryQuery) mayLack(status *kimv1.RuntimeStatus) bool {
	operations := status.History
	if len(operations) >= kimv1.MaxOperations && !operations[0].StartTime.Time.Before(q.Since) && slices.ContainsFunc(texts(kimv1.Causes), q.wants) {
		return true
	}
	if len(status.Events) < kimv1.MaxEventsOfAKind {
		return false
	}
	recent := map[kimv1.EventKind]int{}
	for _, event := range status.Events {
		if q.wants(string(event.Kind)) && !event.Time.Time.Before(q.Since) {
			recent[event.Kind]++
		}
	}
	return slices.ContainsFunc(kimv1.EventKinds, func(kind kimv1.EventKind) bool { return recent[kind] >= kimv1.MaxEventsOfAKind })
}

// An Entry is an operation or an event in words.
type Entry struct {
	Time          time.Time
	Runtime, What string
	// Took and Result are empty for an event.
	Took, Result string
	By, Details  string
}

// Entries has the operations and the events together, the oldest first.
func (t Timeline) Entries(now time.Time) (entries []Entry) {
	for _, o := range t.Operations {
		entry := Entry{
			Time: o.StartTime.Time, Runtime: o.Runtime, What: strings.TrimSpace(string(o.Cause) + " " + o.Rollout), Result: cmp.Or(o.Result, "Running"), By: o.By,
			Details: withReason(join(": ", changesInWords(o.Changes, o.Values), o.Message), o.Reason),
		}
		// Of Gardener's own operations, we may have seen only the end.
		if o.Result == "" || o.EndTime != nil && (o.Cause != kimv1.CauseGardener || o.EndTime.After(o.StartTime.Time)) {
			entry.Took = Span(o.StartTime.Time, reachOf(o.Operation, now))
		}
		entries = append(entries, entry)
	}
	for _, e := range t.Events {
		entries = append(entries, Entry{Time: e.Time.Time, Runtime: e.Runtime, What: string(e.Kind), By: e.By, Details: withReason(eventInWords(e.HistoryEvent), e.Reason)})
	}
	// Times are in whole seconds. Within one, the end of a suspension comes before the update that has waited for it.
	rank := func(e Entry) int {
		if e.What == string(kimv1.EventSuspension) || e.What == string(kimv1.EventHold) || e.What == string(kimv1.EventShootEdit) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Or(a.Time.Compare(b.Time), rank(a)-rank(b)) })
	return entries
}

func eventInWords(e kimv1.HistoryEvent) string {
	labelled := func(label, text string) string {
		if text == "" {
			return ""
		}
		return label + " " + text
	}
	switch e.Kind {
	case kimv1.EventAdministrators, kimv1.EventLogins:
		if e.Repair {
			e.Message = "The operator has undone a change that was made inside the cluster"
		}
		return join(". ", labelled("Added", e.New), labelled("Removed", e.Old), labelled("Changed", changesInWords(e.Changes, e.Values)), e.Message)
	case kimv1.EventHold:
		return join(". ", labelled("No longer", e.Old), join(": ", e.New, e.Message))
	}
	return join(": ", join(" -> ", e.Old, e.New), changesInWords(e.Changes, e.Values), e.Message)
}

// changesInWords has the fields with their values first, and then the others.
func changesInWords(fields string, values []kimv1.ValueChange) string {
	var words []string
	for _, value := range values {
		words = append(words, fmt.Sprintf("%s %s -> %s", value.Field, cmp.Or(value.Old, "<none>"), cmp.Or(value.New, "<none>")))
	}
	for field := range strings.SplitSeq(fields, ", ") {
		if !slices.ContainsFunc(values, func(value kimv1.ValueChange) bool { return value.Field == field }) {
			words = append(words, field)
		}
	}
	return join(", ", words...)
}

func withReason(details, reason string) string {
	if reason == "" {
		return details
	}
	return strings.TrimSpace(details + " (" + reason + ")")
}

// join leaves out the empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

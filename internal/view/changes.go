package view

import (
	"cmp"
	"slices"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Changes sum a fleet's timeline up for the next shift.
type Changes struct {
	// Groups have the Runtimes for each kind of change, the largest first.
	Groups []Group
	// Latest are the last few entries, the newest first.
	Latest []Entry
	// Incomplete counts the Runtimes that may have had more entries than their status keeps.
	Incomplete int
}

var (
	byCause = map[kimv1.Cause]string{
		kimv1.CauseCreate: "Created", kimv1.CauseSpec: "Updated after an edit", kimv1.CauseForce: "Updated by force", kimv1.CauseRetry: "Retried",
		kimv1.CauseReconcile: "Reconciled on request", kimv1.CauseReload: "Updated for a change outside the Runtime", kimv1.CauseRotateCA: "Certificate authorities rotated",
		kimv1.CauseMaintenance: "Maintained by Gardener", kimv1.CauseGardener: "Operation started in the garden",
	}
	byEventKind = map[kimv1.EventKind]string{
		kimv1.EventAdministrators: "Administrators changed", kimv1.EventLogins: "Logins changed", kimv1.EventSuspension: "Suspended or resumed",
		kimv1.EventProtection: "Protection changed", kimv1.EventHold: "Held or released", kimv1.EventDeletion: "Deleted or rescued", kimv1.EventShootEdit: "Shoot edited in the garden",
	}
)

// ChangesOf is about the entries that a Timeline since the same time would have. It keeps a number of the latest.
func ChangesOf(runtimes []kimv1.Runtime, since time.Time, latest int, now time.Time) (changes Changes) {
	query, names := HistoryQuery{Since: since}, map[string][]string{}
	var changed []lastChange
	for i := range runtimes {
		rt, last := &runtimes[i], time.Time{}
		note := func(title string, at time.Time) {
			if listed := names[title]; len(listed) == 0 || listed[len(listed)-1] != rt.Name {
				names[title] = append(listed, rt.Name)
			}
			if at.After(last) {
				last = at
			}
		}
		for _, o := range rt.Status.History {
			if !reachOf(o, now).Before(since) {
				note(operationTitle(o), o.StartTime.Time)
			}
		}
		for _, e := range rt.Status.Events {
			if !e.Time.Time.Before(since) {
				note(eventTitle(e), e.Time.Time)
			}
		}
		if !last.IsZero() {
			changed = append(changed, lastChange{rt, last})
		}
		if query.mayLack(&rt.Status) {
			changes.Incomplete++
		}
	}
	for title, runtimes := range names {
		changes.Groups = append(changes.Groups, Group{ID: groupID(ChangeGroups, title), Title: title, Runtimes: runtimes})
	}
	slices.SortFunc(changes.Groups, func(a, b Group) int { return cmp.Or(len(b.Runtimes)-len(a.Runtimes), cmp.Compare(a.Title, b.Title)) })
	changes.Latest = latestEntries(changed, query, latest, now)
	return changes
}

type lastChange struct {
	rt *kimv1.Runtime
	at time.Time
}

// latestEntries needs the timeline of only as many Runtimes as it returns entries.
func latestEntries(changed []lastChange, query HistoryQuery, count int, now time.Time) []Entry {
	slices.SortFunc(changed, func(a, b lastChange) int { return cmp.Or(b.at.Compare(a.at), cmp.Compare(a.rt.Name, b.rt.Name)) })
	var runtimes []kimv1.Runtime
	for _, one := range changed[:min(count, len(changed))] {
		runtimes = append(runtimes, *one.rt)
	}
	entries := TimelineOf(runtimes, query, now).Entries(now)
	slices.Reverse(entries)
	return entries[:min(count, len(entries))]
}

func operationTitle(o kimv1.Operation) string {
	switch {
	case o.Result == kimv1.ResultFailed:
		return "An operation failed"
	case o.Cause == kimv1.CauseRollout:
		return "Updated by the rollout " + o.Rollout
	}
	return cmp.Or(byCause[o.Cause], string(o.Cause))
}

func eventTitle(e kimv1.HistoryEvent) string {
	if e.Kind == kimv1.EventHealth {
		return "Health turned " + e.New
	}
	return cmp.Or(byEventKind[e.Kind], string(e.Kind))
}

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
	// Incomplete is the timeline's.
	Incomplete []string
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

// ChangesOf keeps a number of the timeline's latest entries.
func ChangesOf(t Timeline, latest int, now time.Time) Changes {
	names := map[string][]string{}
	for _, o := range t.Operations {
		title := cmp.Or(byCause[o.Cause], string(o.Cause))
		if o.Cause == kimv1.CauseRollout {
			title = "Updated by the rollout " + o.Rollout
		}
		if o.Result == kimv1.ResultFailed {
			title = "An operation failed"
		}
		names[title] = append(names[title], o.Runtime)
	}
	for _, e := range t.Events {
		title := cmp.Or(byEventKind[e.Kind], string(e.Kind))
		if e.Kind == kimv1.EventHealth {
			title = "Health turned " + e.New
		}
		names[title] = append(names[title], e.Runtime)
	}
	changes := Changes{Incomplete: t.Incomplete}
	for title, runtimes := range names {
		slices.Sort(runtimes)
		changes.Groups = append(changes.Groups, Group{ID: groupID(ChangeGroups, title), Title: title, Runtimes: slices.Compact(runtimes)})
	}
	slices.SortFunc(changes.Groups, func(a, b Group) int { return cmp.Or(len(b.Runtimes)-len(a.Runtimes), cmp.Compare(a.Title, b.Title)) })

	changes.Latest = lastOf(Timeline{Operations: lastOf(t.Operations, latest), Events: lastOf(t.Events, latest)}.Entries(now), latest)
	slices.Reverse(changes.Latest)
	return changes
}

func lastOf[T any](items []T, count int) []T {
	return items[max(0, len(items)-count):]
}

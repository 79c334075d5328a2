package view

import (
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// A Group is the Runtimes behind a count in a report. Where no filter picks just those, a list can ask for the group.
type Group struct {
	// ID stays the same from one report to the next, while the Runtimes come and go.
	ID string
	// Title says what the Runtimes have in common.
	Title    string
	Runtimes []string
}

// groupID takes the kind of the report, and all that tells the group from the report's others.
func groupID(kind string, parts ...string) string {
	return kind + "-" + shoot.Hash(parts)
}

// The kinds of reports that have groups.
const (
	ProblemGroups   = "problem"
	ExceptionGroups = "exception"
	ChangeGroups    = "change"
	TileGroups      = "tile"
	DeletionGroups  = "deletion"
	VersionGroups   = "version"
)

// KindOfGroup says which report has the group with an ID.
func KindOfGroup(id string) string {
	kind, _, _ := strings.Cut(id, "-")
	return kind
}

// groupBy keeps the order of the items, within the groups and among them.
func groupBy[Key comparable, Item any](items []Item, keyOf func(Item) Key) (groups [][]Item) {
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		place, known := places[key]
		if !known {
			place, places[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}

// pointersTo spares a report the copies, of which each has a kilobyte.
func pointersTo(runtimes []kimv1.Runtime) []*kimv1.Runtime {
	pointers := make([]*kimv1.Runtime, len(runtimes))
	for i := range runtimes {
		pointers[i] = &runtimes[i]
	}
	return pointers
}

func namesOf(runtimes []*kimv1.Runtime) []string {
	names := make([]string, len(runtimes))
	for i, rt := range runtimes {
		names[i] = rt.Name
	}
	return names
}

func those(runtimes []*kimv1.Runtime, isTrue func(*kimv1.Runtime) bool) []*kimv1.Runtime {
	return slices.DeleteFunc(slices.Clone(runtimes), func(rt *kimv1.Runtime) bool { return !isTrue(rt) })
}

var notRunning = &kimv1.ShootStatus{}

// runningOf is empty, and not nil, for a Runtime without a cluster.
func runningOf(rt *kimv1.Runtime) *kimv1.ShootStatus {
	if rt.Status.Shoot == nil {
		return notRunning
	}
	return rt.Status.Shoot
}

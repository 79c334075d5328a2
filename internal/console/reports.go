package console

import (
	"cmp"
	"slices"
	"sync"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/view"
)

// shifts are the times over which the first page sums the changes up. None may be longer than facts.RecentHistory.
var shifts = []string{"1h", "8h", "12h", "24h"}

// latestChanges is how many of those it lists one by one.
const latestChanges = 8

// reports works each report out once for one state of the fleet, however many tabs show it.
type reports struct {
	*facts.Watched

	// outdated is closed when there are newer facts.
	outdated chan struct{}
	// views are those that streams have sent, by address. They are guarded by Console.turn.
	views map[string][]byte

	overview func() *view.Overview
	problems func() []view.Problem
	versions func() view.Versions
	tiles    func() []view.Tile
	// listed is in the order of the names.
	listed func() []*view.Listed
	// changes are by shift, and members by rollout.
	changes map[string]func() view.Changes
	members map[string]func() []view.Member
}

func newReports(f *facts.Watched) *reports {
	r := &reports{Watched: f, outdated: make(chan struct{}), views: map[string][]byte{}, changes: map[string]func() view.Changes{}, members: map[string]func() []view.Member{}}
	r.overview = sync.OnceValue(func() *view.Overview { return view.OverviewOf(f.FleetFacts) })
	r.versions = sync.OnceValue(func() view.Versions { return view.VersionsOf(f.Inventory, f.Runtimes, "", f.Now) })
	r.problems = sync.OnceValue(func() []view.Problem {
		return view.ProblemsOf(f.FleetFacts, r.overview(), r.versions(), view.DeletionsOf(nil, f.Brake, f.BrakeErr).Brake)
	})
	r.tiles = sync.OnceValue(func() []view.Tile { return view.TilesOf(f.Runtimes, f.Inventory, f.Now) })
	r.listed = sync.OnceValue(func() []*view.Listed {
		listed := make([]*view.Listed, len(f.Runtimes))
		for i := range f.Runtimes {
			listed[i] = new(view.ListedOf(&f.Runtimes[i]))
		}
		return listed
	})
	for _, shift := range shifts {
		length, _ := time.ParseDuration(shift) // Each of the shifts is a duration.
		r.changes[shift] = sync.OnceValue(func() view.Changes {
			return view.ChangesOf(f.Runtimes, f.Now.Add(-length), latestChanges, f.Now)
		})
	}
	for i := range f.Rollouts {
		subject := &f.Rollouts[i]
		r.members[subject.Name] = sync.OnceValue(func() []view.Member {
			// Without the configuration, more members are listed as waiting, and the page says that some of those may be left out.
			configuration, _ := f.Configuration()
			return view.MembersByStatus(subject, f.FleetFacts, cmp.Or(configuration, &config.Config{}))
		})
	}
	return r
}

// rollout is nil if there is none of this name.
func (r *reports) rollout(name string) *kimv1.RuntimeRollout {
	if i := slices.IndexFunc(r.Rollouts, func(one kimv1.RuntimeRollout) bool { return one.Name == name }); i >= 0 {
		return &r.Rollouts[i]
	}
	return nil
}

// group finds the Runtimes behind a count. It is not found once the count has gone from its report.
func (r *reports) group(id, shift string) (_ view.Group, found bool) {
	var groups []view.Group
	switch view.KindOfGroup(id) {
	case view.ProblemGroups:
		groups = convert(r.problems(), func(p view.Problem) view.Group { return p.Group })
	case view.ExceptionGroups:
		groups = convert(r.overview().Exceptions, view.Exception.Group)
	case view.VersionGroups:
		for _, v := range r.versions().Versions {
			groups = append(append(groups, v.Group()), v.BlockedGroups()...)
		}
	case view.DeletionGroups:
		groups = view.DeletionsOf(r.Runtimes, nil, nil).Groups()
	case view.ChangeGroups:
		groups = convert(r.changes[shift]().Groups, func(group view.Group) view.Group {
			group.Title += " in the last " + shift
			return group
		})
	case view.TileGroups:
		for _, tile := range r.tiles() {
			parts := convert(slices.Concat(tile.ByHealth, tile.ByVersion), func(part view.TilePart) view.Group { return part.Group })
			groups = append(append(groups, tile.Group), parts...)
		}
	}
	if i := slices.IndexFunc(groups, func(group view.Group) bool { return group.ID == id }); i >= 0 {
		return groups[i], true
	}
	return view.Group{}, false
}

func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}

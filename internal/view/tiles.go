package view

import (
	"cmp"
	"slices"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
)

// A Tile holds the Runtimes of one provider and region whose control planes are on one Seed.
type Tile struct {
	Group
	// Seed is empty for those that have none.
	Provider, Region, Seed string
	// Trouble is the Seed's.
	Trouble string
	// ByHealth has the sickest first, and ByVersion the oldest version of Kubernetes.
	ByHealth, ByVersion []TilePart
}

// A TilePart has the Runtimes of a tile with one health or one version.
type TilePart struct {
	Group
	// Value is empty for Runtimes without a cluster that has reported.
	Value string
	// Due says that Gardener will soon upgrade this version by force.
	Due bool
}

// TilesOf sorts by provider, region and Seed.
func TilesOf(runtimes []kimv1.Runtime, offered inventory.Inventory, now time.Time) (tiles []Tile) {
	for _, hosted := range groupBy(pointersTo(runtimes), func(rt *kimv1.Runtime) [2]string { return [2]string{regionOf(rt), seedOf(rt)} }) {
		first := hosted[0]
		tile := Tile{Provider: string(first.Spec.Shoot.Provider.Type), Region: first.Spec.Shoot.Region, Seed: seedOf(first)}
		title := regionOf(first) + ", without a Seed"
		if tile.Seed != "" {
			title = regionOf(first) + ", on the Seed " + tile.Seed
		}
		tile.Group = Group{ID: groupID(TileGroups, title), Title: title, Runtimes: namesOf(hosted)}
		if host := offered.Seed(tile.Seed); host != nil {
			tile.Trouble = host.Trouble()
		}
		tile.ByHealth = tile.split(hosted, "health", func(running *kimv1.ShootStatus) TilePart { return TilePart{Value: string(running.Health)} })
		slices.SortFunc(tile.ByHealth, func(a, b TilePart) int { return compareHealths(kimv1.Health(a.Value), kimv1.Health(b.Value)) })

		due := map[inventory.Version]bool{}
		tile.ByVersion = tile.split(hosted, "Kubernetes", func(running *kimv1.ShootStatus) TilePart {
			version := inventory.Version{CloudProfile: running.CloudProfile, Component: inventory.Kubernetes, Version: running.KubernetesVersion}
			if _, known := due[version]; !known {
				due[version] = version.Version != "" && offered.Classify(version, now).Due(now)
			}
			return TilePart{Value: version.Version, Due: due[version]}
		})
		slices.SortFunc(tile.ByVersion, func(a, b TilePart) int { return inventory.Compare(a.Value, b.Value) })
		tiles = append(tiles, tile)
	}
	slices.SortFunc(tiles, func(a, b Tile) int {
		return cmp.Or(cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.Region, b.Region), cmp.Compare(a.Seed, b.Seed))
	})
	return tiles
}

// split makes one part for each value. A part is due if any of its Runtimes is.
func (t Tile) split(hosted []*kimv1.Runtime, what string, partOf func(*kimv1.ShootStatus) TilePart) (parts []TilePart) {
	for _, alike := range groupBy(hosted, func(rt *kimv1.Runtime) string { return partOf(runningOf(rt)).Value }) {
		part := partOf(runningOf(alike[0]))
		part.Due = slices.ContainsFunc(alike, func(rt *kimv1.Runtime) bool { return partOf(runningOf(rt)).Due })
		title := t.Title + ", " + what + " " + cmp.Or(part.Value, "not reported")
		part.Group = Group{ID: groupID(TileGroups, title), Title: title, Runtimes: namesOf(alike)}
		parts = append(parts, part)
	}
	return parts
}

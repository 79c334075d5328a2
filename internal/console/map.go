package console

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/view"
)

const (
	colourParameter = "by"
	tilesPerPage    = 150
	// A tile draws its Runtimes as rows of squares, each in a cell of this many units.
	squaresPerRow, mostRows, cell = 20, 10, 10
	// shades is how many versions the stylesheet can tell apart. Older ones share the last shade.
	shades = 4
)

type mapData struct {
	Colours   []link
	ByVersion bool
	// PerSquare is how many Runtimes a square stands for.
	PerSquare int
	Providers []providerTiles
	Pager     pager
	// Unchecked says why no Seed can be shown as unavailable.
	Unchecked error
}

type providerTiles struct {
	Name  string
	Count int
	Tiles []drawnTile
}

type drawnTile struct {
	view.Tile
	Height int
	Parts  []drawnPart
}

type drawnPart struct {
	view.TilePart
	Tone tone
	// Path has one line for each row. The stylesheet's dashes cut it into squares, so that 10,000 of them need no 10,000 elements.
	Path string
}

func mapPage(r *reports, at address) (page, error) {
	p := page{section: "Map", template: "map", title: "Map"}
	colours := []string{"health", "version"}
	colour, colourErr := at.choice(colourParameter, colours[0], colours)
	tiles, pages, err := onePage(at, r.tiles(), tilesPerPage)
	if err := errors.Join(colourErr, err, at.only(colourParameter, pageParameter)); err != nil {
		return p, err
	}
	data := mapData{Colours: at.choices(colourParameter, colour, colours), ByVersion: colour == "version", PerSquare: 1, Pager: pages, Unchecked: r.InventoryErr}
	counts := map[string]int{}
	var versions []string
	for _, tile := range r.tiles() {
		data.PerSquare = max(data.PerSquare, divideUp(len(tile.Runtimes), squaresPerRow*mostRows))
		counts[tile.Provider] += len(tile.Runtimes)
		versions = append(versions, convert(tile.ByVersion, func(part view.TilePart) string { return part.Value })...)
	}
	slices.SortFunc(versions, func(a, b string) int { return inventory.Compare(b, a) })
	versions = slices.Compact(versions)

	for _, tile := range tiles {
		parts, toneOf := tile.ByHealth, func(part view.TilePart) tone { return healthTone(kimv1.Health(part.Value)) }
		if data.ByVersion {
			parts, toneOf = tile.ByVersion, func(part view.TilePart) tone { return versionTone(part, versions) }
		}
		if last := len(data.Providers) - 1; last < 0 || data.Providers[last].Name != tile.Provider {
			data.Providers = append(data.Providers, providerTiles{Name: tile.Provider, Count: counts[tile.Provider]})
		}
		provider := &data.Providers[len(data.Providers)-1]
		provider.Tiles = append(provider.Tiles, draw(tile, parts, toneOf, data.PerSquare))
	}
	p.data = data
	return p, nil
}

// versionTone takes the fleet's versions, the newest first.
func versionTone(part view.TilePart, versions []string) tone {
	switch {
	case part.Value == "":
		return idle
	case part.Due:
		return warn
	}
	return tone(fmt.Sprint("shade", min(slices.Index(versions, part.Value), shades-1)))
}

// draw rounds each part up, so that one sick cluster among a thousand still has a square.
func draw(tile view.Tile, parts []view.TilePart, toneOf func(view.TilePart) tone, perSquare int) drawnTile {
	drawn, place := drawnTile{Tile: tile}, 0
	for _, part := range parts {
		var path strings.Builder
		for left := divideUp(len(part.Runtimes), perSquare); left > 0; {
			inRow := min(left, squaresPerRow-place%squaresPerRow)
			fmt.Fprintf(&path, "M%d %dh%d", place%squaresPerRow*cell, place/squaresPerRow*cell+cell/2, inRow*cell)
			place, left = place+inRow, left-inRow
		}
		drawn.Parts = append(drawn.Parts, drawnPart{TilePart: part, Tone: toneOf(part), Path: path.String()})
	}
	drawn.Height = divideUp(place, squaresPerRow) * cell
	return drawn
}

func divideUp(n, by int) int {
	return (n + by - 1) / by
}

type seedData struct {
	view.SeedDetails
	Sick, Accounts int
	Table          table
	Sheet          string
}

// seedPage says who is hit.
func seedPage(r *reports, at address) (page, error) {
	p := page{section: "Map", template: "seed", title: "Seed " + at.name}
	if err := cmp.Or(at.only(sortParameter, pageParameter), inventoryErr(r)); err != nil {
		return p, err
	}
	host := r.Inventory.Seed(strings.ToLower(at.name))
	if host == nil {
		return p, notFound("There is no such Seed", fmt.Sprintf("The operator has seen no Seed %q in the garden.", at.name))
	}
	hosted := at.with("seed", host.Name).with(sortParameter, cmp.Or(at.query.Get(sortParameter), "health"))
	s, err := selectionAt(r, hosted)
	if err != nil {
		return p, err
	}
	data := seedData{SeedDetails: view.SeedDetailsOf(*host, r.Runtimes), Sheet: hosted.at("/fleet.csv").String()}
	data.Sick, data.Accounts = data.Hit()
	data.Table, err = s.table(at)
	p.data = data
	return p, err
}

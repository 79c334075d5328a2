package console

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/view"
)

const (
	day = 24 * time.Hour
	// The axis reaches the last forced upgrade, within these bounds.
	shortestAxis, longestAxis = 90 * day, 365 * day
	// longestCommand is in bytes. A longer one excludes so many Runtimes by name that the page leaves it to kimctl.
	longestCommand = 1000
)

type versionsData struct {
	// Forced are the versions with a forced upgrade, the soonest first. Lasting are the others.
	Forced, Lasting []versionLine
	Ticks           []tick
	Pager           pager
	Warnings        few[string]
}

type versionLine struct {
	view.VersionInUse
	Deadline string
	Tone     tone
	// Place is that of the forced upgrade on the axis, in percent.
	Place     float64
	Command   string
	Obstacles few[view.Group]
}

type tick struct {
	Label string
	Place float64
}

// inventoryErr explains why nothing is known of the garden's Seeds and versions, or is nil.
func inventoryErr(r *reports) error {
	if errors.Is(r.InventoryErr, facts.ErrNoInventory) {
		return &failure{Status: http.StatusServiceUnavailable, Title: "The operator has not described the garden", Cause: "This page needs its list of Seeds and versions.", Detail: r.InventoryErr.Error()}
	}
	return r.InventoryErr
}

func (c *Console) versionsPage(r *reports, at address) (page, error) {
	p := page{section: "Versions", template: "versions", title: "Versions"}
	if err := cmp.Or(at.only(pageParameter), inventoryErr(r)); err != nil {
		return p, err
	}
	versions, pages, err := onePage(at, r.versions().Versions, rowsPerPage)
	warnings := view.CalendarsOf(r.Calendars, r.Runtimes, r.Inventory, r.Now).ForcedUpgrades
	if r.CalendarsErr != nil {
		warnings = append(warnings, "The freezes were not compared with the forced upgrades: "+r.CalendarsErr.Error())
	}
	axis := axisFor(versions, r.Now)
	data := versionsData{Ticks: axis.ticks(), Pager: pages, Warnings: firstOf(warnings, 10)}
	for _, v := range versions {
		line := c.versionLine(v, axis)
		if v.Expiry.IsZero() && !v.Expired(r.Now) {
			data.Lasting = append(data.Lasting, line)
		} else {
			data.Forced = append(data.Forced, line)
		}
	}
	p.data = data
	return p, err
}

func (c *Console) versionLine(v view.VersionInUse, axis timeAxis) versionLine {
	line := versionLine{VersionInUse: v, Deadline: v.ForcedUpgrade(axis.now), Tone: calm, Place: axis.place(v.Expiry)}
	if v.Expired(axis.now) {
		line.Tone = bad
	} else if v.Due(axis.now) {
		line.Tone = warn
	}
	if v.Upgrade != nil {
		line.Command = c.Commands.Upgrade(*v.Upgrade)
	}
	if len(line.Command) > longestCommand {
		line.Command = c.Commands.Action(view.Action{Kind: view.ListVersions})
	}
	line.Obstacles = firstOf(v.BlockedGroups(), 3)
	return line
}

type timeAxis struct {
	now    time.Time
	length time.Duration
}

func axisFor(versions []view.VersionInUse, now time.Time) timeAxis {
	axis := timeAxis{now: now, length: shortestAxis}
	for _, v := range versions {
		if v.Expiry.After(now) {
			axis.length = max(axis.length, min(v.Expiry.Sub(now), longestAxis-14*day)+14*day)
		}
	}
	return axis
}

// place is rounded to a tenth of a percent, so that the page does not change with every second.
func (a timeAxis) place(t time.Time) float64 {
	return float64(min(max(t.Sub(a.now), 0), a.length)/(a.length/1000)) / 10
}

// ticks are the beginnings of the months. On a long axis, only every other one has room.
func (a timeAxis) ticks() (ticks []tick) {
	step := 1
	if a.length > longestAxis/2 {
		step = 2
	}
	year, month, _ := a.now.UTC().Date()
	for first := time.Date(year, month+1, 1, 0, 0, 0, 0, time.UTC); first.Before(a.now.Add(a.length)); first = first.AddDate(0, step, 0) {
		// The label "today" is at the left end.
		if place := a.place(first); place > 13 && place < 95 {
			ticks = append(ticks, tick{Label: first.Format("Jan"), Place: place})
		}
	}
	return ticks
}

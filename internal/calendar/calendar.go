// Package calendar says when a RolloutCalendar lets an update start. It is pure.
//
// Hours and freezes go by what the clocks in the calendar's time zone show. So an hour that summer time skips
// never comes, and one that it repeats counts twice.
package calendar

import (
	"errors"
	"fmt"
	"slices"
	"time"
	_ "time/tzdata" // The image and some laptops have no time zones of their own.

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/selection"
)

const day = 24 * time.Hour

// A Calendar is a RolloutCalendar that has been read.
type Calendar struct {
	Name      string
	Selection selection.Selection
	Freezes   []Freeze

	zone  *time.Location
	hours []hours
}

// hours count from the midnight with which one of the days begins.
type hours struct {
	days       []kimv1.Weekday
	start, end time.Duration
}

// A Freeze is one of a calendar's.
type Freeze struct {
	kimv1.Freeze
	// From and Until are when it begins and ends.
	From, Until time.Time

	start, end wallClock
}

// A wallClock is what a clock in the time zone shows, held as if it were in UTC.
type wallClock = time.Time

// ReadAll names each calendar that cannot be read.
func ReadAll(stored []kimv1.RolloutCalendar) (calendars []*Calendar, err error) {
	for i := range stored {
		c, readErr := read(&stored[i])
		if readErr != nil {
			err = errors.Join(err, fmt.Errorf("the RolloutCalendar %s: %w", stored[i].Name, readErr))
			continue
		}
		calendars = append(calendars, c)
	}
	return calendars, err
}

func read(stored *kimv1.RolloutCalendar) (c *Calendar, err error) {
	spec := stored.Spec
	c = &Calendar{Name: stored.Name}
	c.zone, err = time.LoadLocation(spec.TimeZone)
	if err != nil {
		return nil, fmt.Errorf("spec.timeZone: %w", err)
	}
	c.Selection, err = selection.New(spec.Selector, spec.Include, spec.Exclude)
	if err != nil {
		return nil, err
	}
	for i, given := range spec.Hours {
		start, startErr := timeOfDay(given.Start, 0)
		end, endErr := timeOfDay(given.End, day)
		if err := errors.Join(startErr, endErr); err != nil {
			return nil, fmt.Errorf("spec.hours[%d]: %w", i, err)
		}
		if end < start {
			end += day
		}
		c.hours = append(c.hours, hours{given.Days, start, end})
	}
	for i, given := range spec.Freezes {
		start, startErr := parseLocal(given.Start, 0)
		end, endErr := parseLocal(given.End, day)
		if err := errors.Join(startErr, endErr); err != nil {
			return nil, fmt.Errorf("spec.freezes[%d]: %w", i, err)
		}
		c.Freezes = append(c.Freezes, Freeze{Freeze: given, From: c.firstShowing(start), Until: c.firstShowing(end), start: start, end: end})
	}
	return c, nil
}

func timeOfDay(text string, fallback time.Duration) (time.Duration, error) {
	switch text {
	case "":
		return fallback, nil
	case "24:00":
		return day, nil
	}
	parsed, err := time.Parse("15:04", text)
	return time.Duration(parsed.Hour())*time.Hour + time.Duration(parsed.Minute())*time.Minute, err
}

// parseLocal gives a day without a time this time of day.
func parseLocal(text kimv1.LocalTime, fallback time.Duration) (wallClock, error) {
	if len(text) > len(time.DateOnly) {
		return time.Parse("2006-01-02T15:04", string(text))
	}
	midnight, err := time.Parse(time.DateOnly, string(text))
	return midnight.Add(fallback), err
}

// Next is the first moment from now on at which the calendar lets an update start.
func (c *Calendar) Next(now time.Time) time.Time {
	return c.search(now, c.nextOpen)
}

// firstShowing is when the clocks first show a time, or a later one.
func (c *Calendar) firstShowing(wanted wallClock) time.Time {
	return c.search(wanted.Add(-day), func(shown wallClock) wallClock {
		return slices.MaxFunc([]wallClock{shown, wanted}, time.Time.Compare)
	})
}

// search takes a function that says until what the clocks have to go on. It asks that again whenever they are changed.
func (c *Calendar) search(from time.Time, next func(wallClock) wallClock) time.Time {
	for {
		_, clocksChange := from.In(c.zone).ZoneBounds()
		shown := c.shownAt(from)
		found := from.Add(next(shown).Sub(shown))
		if !clocksChange.After(from) || found.Before(clocksChange) {
			return found
		}
		from = clocksChange.In(from.Location())
	}
}

func (c *Calendar) shownAt(moment time.Time) wallClock {
	_, offset := moment.In(c.zone).Zone()
	return moment.UTC().Add(time.Duration(offset) * time.Second)
}

func (c *Calendar) nextOpen(shown wallClock) wallClock {
	for {
		shown = c.nextInHours(shown)
		freeze := c.freezeOver(shown)
		if freeze == nil {
			return shown
		}
		shown = freeze.end
	}
}

func (c *Calendar) nextInHours(shown wallClock) wallClock {
	var openings []wallClock
	// Yesterday's hours may last past midnight.
	for offset := -1; offset <= 7 && len(c.hours) > 0; offset++ {
		midnight := shown.Truncate(day).AddDate(0, 0, offset)
		for _, h := range c.hours {
			if slices.Contains(h.days, kimv1.Weekday(midnight.Weekday().String())) && shown.Before(midnight.Add(h.end)) {
				openings = append(openings, midnight.Add(h.start))
			}
		}
	}
	if len(openings) == 0 {
		return shown
	}
	return slices.MaxFunc([]wallClock{shown, slices.MinFunc(openings, time.Time.Compare)}, time.Time.Compare)
}

func (c *Calendar) freezeOver(shown wallClock) *Freeze {
	for i, freeze := range c.Freezes {
		if !shown.Before(freeze.start) && shown.Before(freeze.end) {
			return &c.Freezes[i]
		}
	}
	return nil
}

// Objection says why no update may start at a moment, or is empty.
func (c *Calendar) Objection(moment time.Time) string {
	shown := c.shownAt(moment)
	if freeze := c.freezeOver(shown); freeze != nil {
		return fmt.Sprintf("the calendar %s has a freeze %s", c.Name, freeze)
	}
	if c.nextInHours(shown).After(shown) {
		return "it is outside the hours of the calendar " + c.Name
	}
	return ""
}

func (f Freeze) String() string {
	text := fmt.Sprintf("from %s to %s", f.Start, f.End)
	if f.Reason != "" {
		text += " (" + f.Reason + ")"
	}
	return text
}

package view

import (
	"fmt"
	"slices"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/calendar"
	"github.com/kyma-project/kim/internal/inventory"
)

// Calendars is the report of when rollouts may start updates.
type Calendars struct {
	Calendars []Calendar `json:"calendars"`
	// ForcedUpgrades warn of the versions that Gardener upgrades in a freeze.
	ForcedUpgrades []string `json:"forcedUpgrades,omitempty"`
	// Overrun names the calendars that have such a freeze.
	Overrun []string `json:"-"`
	// Problem is that of a calendar which cannot be read. Every rollout halts for it.
	Problem string `json:"problem,omitempty"`
}

// A Calendar is one RolloutCalendar as it applies now.
type Calendar struct {
	Name     string `json:"name"`
	Runtimes int    `json:"runtimes"`
	// Closed says why no update may start now, and Opens when one next may. Both are absent while it is open.
	Closed string    `json:"closed,omitempty"`
	Opens  time.Time `json:"opens,omitzero"`
	// Unmatched lists the values in its selection that no Runtime has.
	Unmatched []string                  `json:"unmatched,omitempty"`
	Spec      kimv1.RolloutCalendarSpec `json:"spec"`
}

// CalendarsOf needs only the fields of brief Runtimes.
func CalendarsOf(stored []kimv1.RolloutCalendar, runtimes []kimv1.Runtime, offered inventory.Inventory, now time.Time) Calendars {
	report := Calendars{Calendars: []Calendar{}}
	calendars, err := calendar.ReadAll(stored)
	if err != nil {
		report.Problem = err.Error()
	}
	for _, c := range calendars {
		selected := Where(runtimes, c.Selection.MayMatch)
		spec := stored[slices.IndexFunc(stored, func(s kimv1.RolloutCalendar) bool { return s.Name == c.Name })].Spec
		listed := Calendar{Name: c.Name, Runtimes: len(selected), Closed: c.Objection(now), Unmatched: c.Selection.Unmatched(runtimes), Spec: spec}
		if listed.Closed != "" {
			listed.Opens = c.Next(now).UTC()
		}
		report.Calendars = append(report.Calendars, listed)
		if warnings := forcedUpgrades(c, offered.Usage(selected, now), now); len(warnings) > 0 {
			report.ForcedUpgrades, report.Overrun = append(report.ForcedUpgrades, warnings...), append(report.Overrun, c.Name)
		}
	}
	return report
}

// forcedUpgrades go by Gardener's rule: a cluster is upgraded in its first maintenance window after the expiry, which is within a day.
func forcedUpgrades(c *calendar.Calendar, usages []inventory.Usage, now time.Time) (warnings []string) {
	for _, usage := range usages {
		if usage.Expiry.IsZero() && usage.Classification != inventory.NotOffered {
			continue
		}
		forced := slices.MaxFunc([]time.Time{usage.Expiry, now}, time.Time.Compare)
		for _, freeze := range c.Freezes {
			if forced.Before(freeze.Until) && forced.AddDate(0, 0, 1).After(freeze.From) {
				warnings = append(warnings, fmt.Sprintf("Gardener upgrades %s %s in %s by force from %s on, on %s, although the calendar %s has a freeze %s",
					usage.Component, usage.Version.Version, usage.CloudProfile, forced.UTC().Format(time.DateOnly), Count(len(usage.Runtimes), "Runtime"), c.Name, freeze))
			}
		}
	}
	return warnings
}

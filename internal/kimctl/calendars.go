package kimctl

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) calendarsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "calendars",
		Aliases: []string{"calendar"},
		Short:   "Show when rollouts may start updates, and which forced upgrades fall in a freeze",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return a.calendars(command.Context()) },
	}
	a.bindFormat(command)
	return command
}

func (a *app) calendars(ctx context.Context) error {
	if err := a.connect(); err != nil {
		return err
	}
	stored, err := a.client.Facts.Calendars(ctx)
	if err != nil {
		return err
	}
	runtimes, _, err := a.lister.Brief(ctx, "")
	if err != nil {
		return err
	}
	offered, err := a.client.Facts.Inventory(ctx)
	if err != nil {
		a.warn("the freezes were not compared with the forced upgrades: " + err.Error())
	}
	report := view.CalendarsOf(stored, runtimes, offered, time.Now())
	if err := a.print(report, func(s *term.Screen, _ bool) { printCalendars(s, report) }); err != nil || report.Problem == "" {
		return err
	}
	return fmt.Errorf("every rollout halts until this is corrected: %s", report.Problem)
}

func printCalendars(s *term.Screen, report view.Calendars) {
	if len(report.Calendars) == 0 && report.Problem == "" {
		s.Line("There is no RolloutCalendar, so rollouts go only by the maintenance windows.")
	}
	for _, c := range report.Calendars {
		state := term.Green.Of("open")
		if c.Closed != "" {
			state = term.Yellow.Of("closed until " + c.Opens.Format(toTheMinute))
		}
		s.Line("%s is %s, for %s", term.Bold.Of(c.Name), state, view.Count(c.Runtimes, "Runtime"))
		for _, hours := range c.Spec.Hours {
			s.Line("  Hours:  %s, %s to %s in %s", strings.Trim(fmt.Sprint(hours.Days), "[]"), cmp.Or(hours.Start, "00:00"), cmp.Or(hours.End, "24:00"), c.Spec.TimeZone)
		}
		for _, freeze := range c.Spec.Freezes {
			s.Line("  Freeze: %s to %s in %s%s", freeze.Start, freeze.End, c.Spec.TimeZone, strings.TrimSuffix(": "+freeze.Reason, ": "))
		}
		if len(c.Unmatched) > 0 {
			s.Line("  %s: no Runtime has %s", term.Yellow.Of("Warning"), someOf(c.Unmatched, false))
		}
	}
	printWarnings(s, report.ForcedUpgrades)
}

func printWarnings(s *term.Screen, warnings []string) {
	for _, warning := range warnings {
		s.Line("%s: %s.", term.Yellow.Of("Warning"), warning)
	}
}

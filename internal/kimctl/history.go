package kimctl

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

// fleetHistorySpan is how far back the fleet's timeline goes without --since.
const fleetHistorySpan = 24 * time.Hour

func (a *app) historyCommand() *cobra.Command {
	var query view.HistoryQuery
	command := &cobra.Command{
		Use:   "history [NAME... | -l SELECTOR | FILTERS]",
		Short: "Show what has happened to some Runtimes, or to the fleet, and who has done it",
		Long: "Show operations on Shoots, administrators and logins that came or went, turns of health, holds, suspensions and\n" +
			"other people's edits of Shoots. Without a NAME, this is the fleet's timeline. Filters go by how a Runtime is now.",
		ValidArgsFunction: a.completeNames,
		RunE:              func(command *cobra.Command, names []string) error { return a.history(command.Context(), names, query) },
	}
	flags := command.Flags()
	flags.Func("since", "The `time` from which to list: 12h, 3d, a day such as 2030-01-31, or RFC 3339 (default: 24h without a NAME)", func(text string) (err error) {
		query.Since, err = parseSince(text, time.Now())
		return err
	})
	flags.Func("kind", "Only these `kinds` of entry, with commas: "+strings.Join(view.HistoryKinds, ", "), func(kinds string) (err error) {
		for kind := range strings.SplitSeq(kinds, ",") {
			err = errors.Join(err, query.AddKind(kind))
		}
		return err
	})
	flags.StringVar(&query.By, "by", "", "Only entries whose user or field manager has this `text` in its name")
	a.bindFilters(command)
	a.bindFormat(command)
	return command
}

func (a *app) history(ctx context.Context, names []string, query view.HistoryQuery) error {
	now := time.Now()
	if len(names) == 0 && query.Since.IsZero() {
		query.Since = now.Add(-fleetHistorySpan).UTC().Truncate(time.Second)
	}
	runtimes, err := a.withHistories(ctx, names, query.Since)
	if err != nil {
		return err
	}
	report := view.TimelineOf(runtimes, query, now)
	return a.print(report, func(s *term.Screen, wide bool) { printTimeline(s, report, len(names) != 1, wide, now) })
}

func (a *app) withHistories(ctx context.Context, names []string, since time.Time) ([]kimv1.Runtime, error) {
	if len(names) > 0 && a.narrowed() {
		return nil, errors.New("history takes either NAMEs, or -l and filters")
	}
	if len(names) > 0 {
		return a.chosen(ctx, names)
	}
	if err := a.connect(); err != nil {
		return nil, err
	}
	runtimes, err := a.lister.WithHistories(ctx, a.selector, since)
	runtimes = view.Where(runtimes, a.filters.Matches)
	if err == nil && len(runtimes) == 0 && a.narrowed() {
		a.err.Line("No Runtime matches.")
	}
	return runtimes, err
}

func printTimeline(s *term.Screen, t view.Timeline, withNames, wide bool, now time.Time) {
	entries, since := t.Entries(now), ""
	if !t.Since.IsZero() {
		since = " since " + t.Since.UTC().Format(time.DateTime) + " UTC"
	}
	header := "TIME(UTC) WHAT TOOK RESULT BY CHANGES"
	if withNames {
		header = strings.Replace(header, " ", " RUNTIME ", 1)
	}
	if len(entries) == 0 {
		s.Line("Nothing is on record%s.", since)
	} else {
		s.Table(header, rowsOf(entries, func(e view.Entry) []any {
			row := []any{e.Time.UTC().Format(time.DateTime)}
			if withNames {
				row = append(row, e.Runtime)
			}
			return append(row, e.What, cmp.Or(e.Took, "-"), paintResult(e.Result), cmp.Or(e.By, "-"), e.Details)
		}))
		s.Line("\nThis is what is on record%s. BY is a hint: the proof is KCP's audit log, or the garden's for a ShootEdit.", since)
	}
	if withNames {
		s.Line("A Runtime that is gone has taken its history along.")
	}
	if len(t.Incomplete) > 0 {
		s.Line("Older entries may have been pushed out for %s.", someOf(t.Incomplete, wide))
	}
}

func paintResult(result string) term.Painted {
	switch result {
	case "":
		return term.Painted{Text: "-"}
	case kimv1.ResultSucceeded:
		return term.Green.Of(result)
	case kimv1.ResultFailed:
		return term.Red.Of(result)
	}
	return term.Yellow.Of(result)
}

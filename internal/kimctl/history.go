package kimctl

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) historyCommand() *cobra.Command {
	command := a.onRuntime(&cobra.Command{
		Use:   "history NAME",
		Short: "Show the last 20 operations on a Runtime's Shoot",
	}, func(_ context.Context, rt *kimv1.Runtime) error {
		report := view.HistoryOf(rt)
		return a.print(report, func(s *term.Screen, _ bool) { printHistory(s, report, time.Now()) })
	})
	a.bindFormat(command)
	return command
}

func printHistory(s *term.Screen, h view.Operations, now time.Time) {
	if len(h.Operations) == 0 {
		s.Line("No operation is on record.")
		return
	}
	s.Table("TIME(UTC) CAUSE TOOK RESULT CHANGES", rowsOf(h.Operations, func(o kimv1.Operation) []any {
		took, result := "-", term.Yellow.Of(cmp.Or(o.Result, "Running"))
		if o.EndTime != nil && o.Cause != kimv1.CauseGardener || o.EndTime != nil && o.EndTime.After(o.StartTime.Time) {
			took = view.Span(o.StartTime.Time, o.EndTime.Time)
		} else if o.Result == "" {
			took = view.Span(o.StartTime.Time, now)
		}
		details := o.Changes
		switch o.Result {
		case kimv1.ResultSucceeded:
			result = term.Green.Of(o.Result)
		case kimv1.ResultFailed:
			result, details = term.Red.Of(o.Result), strings.TrimPrefix(details+": "+o.Message, ": ")
		}
		return []any{o.StartTime.UTC().Format(time.DateTime), strings.TrimSpace(string(o.Cause) + " " + o.Rollout), took, result, details}
	}))
}

package kimctl

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func (a *app) historyCommand() *cobra.Command {
	command := a.onRuntime(&cobra.Command{
		Use:   "history NAME",
		Short: "Show the last 20 operations on a Runtime's Shoot",
	}, func(_ context.Context, rt *kimv1.Runtime) error {
		return a.print(history{Operations: append([]kimv1.Operation{}, rt.Status.History...), now: time.Now()})
	})
	a.bindFormat(command)
	return command
}

type history struct {
	Operations []kimv1.Operation `json:"operations"`

	now time.Time
}

func (h history) print(s *screen, _ bool) {
	if len(h.Operations) == 0 {
		s.line("No operation is on record.")
		return
	}
	s.table("TIME(UTC) CAUSE TOOK RESULT CHANGES", rowsOf(h.Operations, func(o kimv1.Operation) []any {
		took, result := "-", yellow.of(cmp.Or(o.Result, "Running"))
		if o.EndTime != nil && o.Cause != kimv1.CauseGardener || o.EndTime != nil && o.EndTime.After(o.StartTime.Time) {
			took = span(o.StartTime.Time, o.EndTime.Time)
		} else if o.Result == "" {
			took = span(o.StartTime.Time, h.now)
		}
		details := o.Changes
		switch o.Result {
		case kimv1.ResultSucceeded:
			result = green.of(o.Result)
		case kimv1.ResultFailed:
			result, details = red.of(o.Result), strings.TrimPrefix(details+": "+o.Message, ": ")
		}
		return []any{o.StartTime.UTC().Format(time.DateTime), strings.TrimSpace(string(o.Cause) + " " + o.Rollout), took, result, details}
	}))
}

package kimctl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

// print shows a report as JSON or YAML, or else has it printed as text.
func (a *app) print(report any, printText func(s *term.Screen, wide bool)) error {
	if a.format.IsData() {
		return a.out.Data(a.format, report)
	}
	printText(a.out, a.format == term.Wide)
	return nil
}

var marks = map[view.StepState]term.Painted{
	view.StepDone: term.Green.Of("✓"), view.StepWaiting: term.Yellow.Of("…"), view.StepFailed: term.Red.Of("✗"), view.StepNotReached: term.Faint.Of("-"),
}

func paintState(state kimv1.State) term.Painted {
	switch state {
	case kimv1.StateReady:
		return term.Green.Of(string(state))
	case kimv1.StateFailed:
		return term.Red.Of(string(state))
	}
	return term.Yellow.Of(string(state))
}

// few returns the first items unless the output is wide, and words for the rest.
func few[T any](items []T, limit int, wide bool) ([]T, string) {
	if wide || len(items) <= limit {
		return items, ""
	}
	return items[:limit], fmt.Sprintf("and %d more (-o wide shows all)", len(items)-limit)
}

func someOf(names []string, wide bool) string {
	shown, rest := few(names, 5, wide)
	return strings.TrimSpace(strings.Join(shown, ", ") + " " + rest)
}

func rowsOf[T any](items []T, row func(T) []any) (rows [][]any) {
	for _, item := range items {
		rows = append(rows, row(item))
	}
	return rows
}

func printCauses(s *term.Screen, title term.Painted, causes view.Causes, wide bool) {
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		s.Line("%s: %s: %s", title, someOf(causes[cause], wide), cause)
	}
}

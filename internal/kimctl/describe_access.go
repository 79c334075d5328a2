package kimctl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

// A factRow is a fact of any type, in words.
type factRow struct {
	name   string
	source view.Source
	asOf   time.Time
	lines  []string
}

func rowOfText(name string, fact view.Fact[string], empty string) factRow {
	return factRow{name, fact.Source, fact.AsOf, []string{cmp.Or(fact.Value, empty)}}
}

func rowOfList[T any](name string, fact view.Fact[[]T], empty string, words func(T) string) factRow {
	row := factRow{name: name, source: fact.Source, asOf: fact.AsOf}
	for _, item := range fact.Value {
		row.lines = append(row.lines, words(item))
	}
	if len(row.lines) == 0 {
		row.lines = []string{empty}
	}
	return row
}

func asItIs(text string) string {
	return text
}

func printAccess(s *term.Screen, a view.Access, now time.Time, wide bool) {
	noACL := "none is asked for"
	if a.ACL.Source == view.FromGarden {
		noACL = "none, so every address is admitted"
	}
	var rows [][]any
	for _, row := range []factRow{
		rowOfText("API server", a.APIServer, "none yet"),
		rowOfList("Administrators", a.Administrators, "none", asItIs),
		rowOfList("Logins", a.Logins, "none", view.Login.String),
		rowOfList("ACL", a.ACL, noACL, asItIs),
		rowOfList("Pools", a.Pools, "none", poolInWords),
		rowOfText("Cloud account", a.CloudAccount, "none"),
		rowOfText("Window", a.Window, ""),
		rowOfList("Rollouts", a.Rollouts, "none", partInWords),
	} {
		if row.source == "" {
			continue
		}
		lines, rest := few(row.lines, 10, wide)
		if rest != "" {
			lines = append(slices.Clip(lines), rest)
		}
		rows = append(rows, []any{row.name, term.Faint.Of(row.age(now)), lines[0]})
		for _, line := range lines[1:] {
			rows = append(rows, []any{"", "", line})
		}
	}
	s.Table("FACT FROM VALUE", rows)
}

func (r factRow) age(now time.Time) string {
	switch {
	case r.asOf.IsZero():
		return string(r.source)
	case r.asOf.Equal(now):
		return string(r.source) + ", now"
	}
	return fmt.Sprintf("%s, %s ago", r.source, view.Span(r.asOf, now))
}

func poolInWords(p view.Pool) string {
	return fmt.Sprintf("%s: %d to %d of %s, in %s", p.Name, p.Minimum, p.Maximum, strings.TrimSuffix(p.MachineType+" with "+p.Image, " with "), strings.Join(p.Zones, ", "))
}

func partInWords(part view.InRollout) string {
	text := fmt.Sprintf("%s is %s; here: %s", part.Name, cmp.Or(string(part.Phase), "new"), cmp.Or(string(part.State), "not begun"))
	return strings.TrimSuffix(text+", "+part.Message, ", ")
}

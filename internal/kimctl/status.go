package kimctl

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) statusCommand() *cobra.Command {
	var watch bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what needs a person now, the exceptions that people have made, and the fleet at a glance",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if watch {
				return a.watchStatus(command.Context())
			}
			report, err := a.overview(command.Context())
			if err != nil {
				return err
			}
			return a.print(report, report.print)
		},
	}
	command.Flags().BoolVarP(&watch, "watch", "w", false, "Go on, and show the report again when it changes")
	a.bindFilters(command)
	a.bindFormat(command)
	return command
}

func (a *app) overview(ctx context.Context) (spelledOverview, error) {
	if err := a.connect(); err != nil {
		return spelledOverview{}, err
	}
	found, err := a.client.Facts.Fleet(ctx, a.lister, a.selector, a.filters, a.client.Garden, time.Now())
	if err != nil {
		return spelledOverview{}, err
	}
	return a.spellOverview(view.OverviewOf(found)), nil
}

type spelledOverview struct {
	Concerns []spelledConcern `json:"needsAPerson"`
	*view.Overview
}

type spelledConcern struct {
	view.Concern
	Command string `json:"next"`
}

func (a *app) spellOverview(overview *view.Overview) spelledOverview {
	spelled := spelledOverview{Concerns: []spelledConcern{}, Overview: overview}
	for _, concern := range overview.Concerns {
		command := a.commandFor(concern.Next)
		if concern.Next.Kind == view.ListSick || concern.Next.Kind == view.ListFailed {
			command += " -o wide"
		}
		spelled.Concerns = append(spelled.Concerns, spelledConcern{Concern: concern, Command: command})
	}
	return spelled
}

func (c spelledConcern) row(wide bool) []any {
	return []any{term.Red.Of(view.Count(len(c.Names), c.What)), firstNames(c.Names, wide), c.Command}
}

func firstNames(all []string, wide bool) string {
	names, rest := few(all, 3, wide)
	if rest != "" {
		names = append(slices.Clip(names), "…")
	}
	return strings.Join(names, ", ")
}

func exceptionRow(e view.Exception, now time.Time, wide bool) []any {
	what, age, until := e.What(), "-", term.Painted{Text: "-"}
	if len(e.Runtimes) > 1 {
		what += fmt.Sprintf(" (%d)", len(e.Runtimes))
	}
	if !e.Time.IsZero() {
		age = view.Span(e.Time, now)
	}
	switch {
	case e.Overdue:
		until = term.Red.Of("overdue by " + view.Span(e.Until, now))
	case !e.Until.IsZero():
		until.Text = "in " + view.Span(now, e.Until)
	}
	return []any{what, firstNames(e.Subjects(), wide), cmp.Or(e.By, "<not recorded>"), age, until, e.Reason}
}

func (o spelledOverview) print(s *term.Screen, wide bool) {
	s.Line("%s, %s out of sync, %s suspended", term.Bold.Of(view.Count(o.Total, "Runtime")), o.OutOfSync, o.Suspended)
	section := func(title, header string, rows [][]any) {
		if len(rows) == 0 {
			return
		}
		rows, rest := few(rows, 10, wide)
		s.Line("\n%s", term.Bold.Of(title))
		s.Table(header, rows)
		if rest != "" {
			s.Line("%s", term.Faint.Of(rest))
		}
	}
	section("Needs a person now", "WHAT WHICH NEXT", rowsOf(o.Concerns, func(c spelledConcern) []any { return c.row(wide) }))
	section("Exceptions", "WHAT WHICH BY AGE UNTIL REASON", rowsOf(o.Exceptions, func(e view.Exception) []any { return exceptionRow(e, o.Now, wide) }))
	states := func(title string, n map[kimv1.State]int) []any {
		return []any{title, n[kimv1.StateReady], n[kimv1.StatePending], n[kimv1.StateFailed], n[kimv1.StateTerminating]}
	}
	providers := rowsOf(slices.Sorted(maps.Keys(o.ByProvider)), func(provider string) []any { return states(provider, o.ByProvider[provider]) })
	if len(providers) > 1 {
		providers = append(providers, states("all", o.ByState))
	}
	section("By provider", "PROVIDER READY PENDING FAILED TERMINATING", providers)

	reasons := slices.SortedFunc(maps.Keys(o.ByReason), func(a, b string) int { return cmp.Or(o.ByReason[b]-o.ByReason[a], cmp.Compare(a, b)) })
	section("Not Ready, by reason", "REASON RUNTIMES", rowsOf(reasons, func(reason string) []any { return []any{reason, o.ByReason[reason]} }))
	section("Not Ready, longest first", "NAME STATE FOR REASON MESSAGE", rowsOf(o.NotReady, func(r view.NotReady) []any {
		if letters := []rune(r.Message); len(letters) > 60 && !wide {
			r.Message = string(letters[:59]) + "…"
		}
		return []any{r.Name, paintState(r.State), view.Span(r.Since, o.Now), r.Reason, r.Message}
	}))
	section("Kubeconfigs near expiry", "NAME EXPIRES", rowsOf(o.Expiring, func(e view.Expiring) []any {
		switch {
		case e.Problem != "":
			return []any{e.Name, term.Red.Of(e.Problem)}
		case e.Expires.Before(o.Now):
			return []any{e.Name, term.Red.Of(view.Span(e.Expires, o.Now) + " ago")}
		}
		return []any{e.Name, "in " + view.Span(o.Now, e.Expires)}
	}))
	section("Shoots without a Runtime", "SHOOT RUNTIME-ID AGE", rowsOf(o.Orphans, func(s view.Orphan) []any {
		return []any{s.Name, cmp.Or(s.RuntimeID, "<none>"), view.Span(s.Created, o.Now)}
	}))
	for _, note := range o.Notes {
		s.Line("\n%s %s", term.Faint.Of("Note:"), note)
	}
}

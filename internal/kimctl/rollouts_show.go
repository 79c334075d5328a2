package kimctl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/sheet"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) showRollouts(ctx context.Context, args []string, updateTakes time.Duration) error {
	if len(args) == 0 && a.format == csvFormat {
		return errors.New("-o csv lists the Runtimes of one rollout, so name that")
	}
	if len(args) == 0 {
		all, err := a.rollouts(ctx)
		if err != nil {
			return err
		}
		list := append(rolloutList{}, all...)
		return a.print(list, list.print)
	}
	r, err := a.findRollout(ctx, args[0])
	if err != nil {
		return err
	}
	members, err := a.client.Members(ctx, r, updateTakes)
	if err != nil {
		return err
	}
	if a.format == csvFormat {
		return printMemberSheet(a.out, members)
	}
	details := rolloutDetails{r, members}
	return a.print(details, details.print)
}

func printMemberSheet(s *term.Screen, members []view.Member) error {
	err := s.Sheet(sheet.MemberHeader)
	for _, m := range members {
		err = cmp.Or(err, s.Sheet(sheet.Member(m)))
	}
	return err
}

// printMembers has those first that have started, or start soonest.
func printMembers(s *term.Screen, members []view.Member, wide bool) {
	never := time.Now().AddDate(100, 0, 0)
	members = slices.SortedStableFunc(slices.Values(members), func(a, b view.Member) int {
		return cmp.Or(a.Start, a.ExpectedStart, never).Compare(cmp.Or(b.Start, b.ExpectedStart, never))
	})
	shown, rest := few(members, 20, wide)
	s.Line("")
	s.Table("RUNTIME ACCOUNT STAGE STATE START MESSAGE", rowsOf(shown, func(m view.Member) []any {
		start := "-"
		if !m.Start.IsZero() {
			start = m.Start.Format(toTheMinute)
		} else if !m.ExpectedStart.IsZero() {
			start = "expected " + m.ExpectedStart.Format(toTheMinute)
		}
		return []any{m.Name, m.Account, cmp.Or(m.Stage, "-"), m.State, start, m.Message}
	}))
	if rest != "" {
		s.Line("%s", term.Faint.Of(rest))
	}
}

type rolloutList []kimv1.RuntimeRollout

func (list rolloutList) print(s *term.Screen, _ bool) {
	if len(list) == 0 {
		s.Line("There is no RuntimeRollout.")
		return
	}
	var rows [][]any
	for i := range list {
		r := &list[i]
		change := view.ChangeOf(r)
		if r.Spec.Emergency != "" {
			change += " (emergency)"
		}
		rows = append(rows, []any{r.Name, change, paintPhase(r.Status.Phase), r.Status.Stage, r.Status.Progress, r.Status.Failed, r.Summary().Reason, view.Span(r.CreationTimestamp.Time, time.Now())})
	}
	s.Table("ROLLOUT CHANGE PHASE STAGE DONE FAILED REASON AGE", rows)
}

type rolloutDetails struct {
	*kimv1.RuntimeRollout
	Members []view.Member `json:"members"`
}

func (d rolloutDetails) print(s *term.Screen, wide bool) {
	s.Line("RuntimeRollout %s  %s  %s", term.Bold.Of(d.Name), view.ChangeOf(d.RuntimeRollout), paintPhase(d.Status.Phase))
	if d.Spec.Emergency != "" {
		s.Line("%s: %s", term.Red.Of("Emergency"), d.Spec.Emergency)
	}
	s.Line("%s\n", cmp.Or(d.Summary().Message, "The operator has not seen it yet"))
	var rows [][]any
	for _, stage := range d.Status.Stages {
		progress := bar(stage.Done+stage.Failed, stage.Waiting+stage.Updating+stage.Done+stage.Failed)
		rows = append(rows, []any{stage.Name, stage.Waiting, stage.Updating, stage.Done, stage.Failed, stage.Skipped, progress})
	}
	s.Table("STAGE WAITING UPDATING DONE FAILED SKIPPED PROGRESS", rows)
	for _, failure := range d.Status.Failures {
		s.Line("%s: %s: %s", term.Red.Of("Failed"), failure.Runtime, cmp.Or(failure.Message, failure.Reason))
	}
	for _, group := range d.Status.Problems {
		s.Line("%s: %s, such as %s: %s", term.Red.Of("Refused"), group.Count, strings.Join(group.Examples, ", "), group.Cause)
	}
	printLeftOut(s, d.Status.LeftOut)
	if len(d.Members) > 0 {
		printMembers(s, d.Members, wide)
	}
}

func printLeftOut(s *term.Screen, groups []kimv1.RuntimeGroup) {
	for _, group := range groups {
		s.Line("%s: %s, such as %s: %s", term.Faint.Of("Left out"), group.Count, strings.Join(group.Examples, ", "), group.Cause)
	}
}

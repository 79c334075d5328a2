package kimctl

import (
	"cmp"
	"context"
	"strings"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) showRollouts(ctx context.Context, args []string) error {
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
	return a.print(r, rolloutDetails{r}.print)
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
		rows = append(rows, []any{r.Name, view.ChangeOf(r), paintPhase(r.Status.Phase), r.Status.Stage, r.Status.Progress, r.Status.Failed, r.Summary().Reason, view.Span(r.CreationTimestamp.Time, time.Now())})
	}
	s.Table("ROLLOUT CHANGE PHASE STAGE DONE FAILED REASON AGE", rows)
}

type rolloutDetails struct{ *kimv1.RuntimeRollout }

func (d rolloutDetails) print(s *term.Screen, _ bool) {
	s.Line("RuntimeRollout %s  %s  %s", term.Bold.Of(d.Name), view.ChangeOf(d.RuntimeRollout), paintPhase(d.Status.Phase))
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
}

func printLeftOut(s *term.Screen, groups []kimv1.RuntimeGroup) {
	for _, group := range groups {
		s.Line("%s: %s, such as %s: %s", term.Faint.Of("Left out"), group.Count, strings.Join(group.Examples, ", "), group.Cause)
	}
}

package kimctl

import (
	"cmp"
	"context"
	"strings"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func (a *app) showRollouts(ctx context.Context, args []string) error {
	if len(args) == 0 {
		all, err := a.rollouts(ctx)
		if err != nil {
			return err
		}
		return a.print(rolloutList(append([]kimv1.RuntimeRollout{}, all...)))
	}
	r, err := a.findRollout(ctx, args[0])
	if err != nil {
		return err
	}
	return a.print(rolloutDetails{r})
}

func changeOf(r *kimv1.RuntimeRollout) string {
	var parts []string
	if version := r.Spec.Change.KubernetesVersion; version != "" {
		parts = append(parts, "Kubernetes "+version)
	}
	if version := r.Spec.Change.ImageVersion; version != "" {
		parts = append(parts, "image "+version)
	}
	return cmp.Or(strings.Join(parts, ", "), "pending differences")
}

type rolloutList []kimv1.RuntimeRollout

func (list rolloutList) print(s *screen, _ bool) {
	if len(list) == 0 {
		s.line("There is no RuntimeRollout.")
		return
	}
	var rows [][]any
	for i := range list {
		r := &list[i]
		rows = append(rows, []any{r.Name, changeOf(r), paintPhase(r.Status.Phase), r.Status.Stage, r.Status.Progress, r.Status.Failed, r.Verdict().Reason, span(r.CreationTimestamp.Time, time.Now())})
	}
	s.table("ROLLOUT CHANGE PHASE STAGE DONE FAILED REASON AGE", rows)
}

type rolloutDetails struct{ *kimv1.RuntimeRollout }

func (d rolloutDetails) print(s *screen, _ bool) {
	s.line("RuntimeRollout %s  %s  %s", bold.of(d.Name), changeOf(d.RuntimeRollout), paintPhase(d.Status.Phase))
	s.line("%s\n", cmp.Or(d.Verdict().Message, "The operator has not seen it yet"))
	var rows [][]any
	for _, stage := range d.Status.Stages {
		progress := bar(stage.Done+stage.Failed, stage.Waiting+stage.Updating+stage.Done+stage.Failed)
		rows = append(rows, []any{stage.Name, stage.Waiting, stage.Updating, stage.Done, stage.Failed, stage.Skipped, progress})
	}
	s.table("STAGE WAITING UPDATING DONE FAILED SKIPPED PROGRESS", rows)
	for _, failure := range d.Status.Failures {
		s.line("%s: %s: %s", red.of("Failed"), failure.Runtime, failure.Message)
	}
	for _, group := range d.Status.Problems {
		s.line("%s: %s, such as %s: %s", red.of("Refused"), group.Count, strings.Join(group.Examples, ", "), group.Cause)
	}
	for _, group := range d.Status.LeftOut {
		s.line("%s: %s, such as %s: %s", faint.of("Left out"), group.Count, strings.Join(group.Examples, ", "), group.Cause)
	}
}

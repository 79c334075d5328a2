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
	change := r.Spec.Change
	for _, part := range [][2]string{
		{"Kubernetes", change.KubernetesVersion}, {"pools' Kubernetes", change.PoolKubernetesVersion}, {cmp.Or(change.ImageName, "image"), change.ImageVersion},
		{"from", change.FromVersion}, {"in", change.CloudProfile},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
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
		rows = append(rows, []any{r.Name, changeOf(r), paintPhase(r.Status.Phase), r.Status.Stage, r.Status.Progress, r.Status.Failed, r.Summary().Reason, span(r.CreationTimestamp.Time, time.Now())})
	}
	s.table("ROLLOUT CHANGE PHASE STAGE DONE FAILED REASON AGE", rows)
}

type rolloutDetails struct{ *kimv1.RuntimeRollout }

func (d rolloutDetails) print(s *screen, _ bool) {
	s.line("RuntimeRollout %s  %s  %s", bold.of(d.Name), changeOf(d.RuntimeRollout), paintPhase(d.Status.Phase))
	s.line("%s\n", cmp.Or(d.Summary().Message, "The operator has not seen it yet"))
	var rows [][]any
	for _, stage := range d.Status.Stages {
		progress := bar(stage.Done+stage.Failed, stage.Waiting+stage.Updating+stage.Done+stage.Failed)
		rows = append(rows, []any{stage.Name, stage.Waiting, stage.Updating, stage.Done, stage.Failed, stage.Skipped, progress})
	}
	s.table("STAGE WAITING UPDATING DONE FAILED SKIPPED PROGRESS", rows)
	for _, failure := range d.Status.Failures {
		s.line("%s: %s: %s", red.of("Failed"), failure.Runtime, cmp.Or(failure.Message, failure.Reason))
	}
	for _, group := range d.Status.Problems {
		s.line("%s: %s, such as %s: %s", red.of("Refused"), group.Count, strings.Join(group.Examples, ", "), group.Cause)
	}
	printLeftOut(s, d.Status.LeftOut)
}

func printLeftOut(s *screen, groups []kimv1.RuntimeGroup) {
	for _, group := range groups {
		s.line("%s: %s, such as %s: %s", faint.of("Left out"), group.Count, strings.Join(group.Examples, ", "), group.Cause)
	}
}

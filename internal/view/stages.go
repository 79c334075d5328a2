package view

import (
	"slices"
	"time"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A Stage is one of a rollout's, with what it waits for.
type Stage struct {
	kimv1.RolloutStageStatus
	// Current marks the first stage that has not ended, in a rollout that is not over.
	Current bool
	// Words say where the stage stands. Until is when its wait ends, if that is known.
	Words string
	Until time.Time
}

// StagesOf is empty until the operator has seen the rollout.
func StagesOf(r *kimv1.RuntimeRollout) (stages []Stage) {
	for i, status := range r.Status.Stages {
		stage := Stage{RolloutStageStatus: status}
		switch {
		case status.EndTime != nil:
			stage.Words = "Ended"
		case r.Finished() && status.StartTime == nil:
			stage.Words = "Never began"
		case r.Finished():
			stage.Words = "Stopped before its end"
		case status.Name == r.Status.Stage || i == 0:
			stage.Current, stage.Words = true, r.Summary().Message
			if until := r.Status.WaitingUntil; until != nil {
				stage.Until = until.UTC()
			}
		default:
			stage.Words = "Waits for the stage " + r.Status.Stages[i-1].Name
			if needsApproval(r, status.Name) {
				stage.Words += ", and then for an approval"
			}
		}
		stages = append(stages, stage)
	}
	return stages
}

func needsApproval(r *kimv1.RuntimeRollout, stage string) bool {
	asks := slices.ContainsFunc(r.Spec.Stages, func(s kimv1.RolloutStage) bool { return s.Name == stage && s.Approval })
	return asks && !slices.Contains(r.Spec.Approvals, stage)
}

// NextForRollout is what a person can do about a rollout. It is empty for one that is over.
func NextForRollout(r *kimv1.RuntimeRollout) Advice {
	switch {
	case r.Finished():
		return nil
	case r.Status.Phase == kimv1.PhaseHalted:
		return WaysOn(r)
	case r.Spec.Paused:
		return Advise("To go on, run %s.", ResumeRollout.On(r.Name))
	case r.Summary().Reason == kimv1.ReasonApproval:
		return Advise("To let the stage %s begin, run %s.", r.Status.Stage, ApproveRollout.On(r.Name))
	}
	return Advise("To start no further update, run %s.", PauseRollout.On(r.Name))
}

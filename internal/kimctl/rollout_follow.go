package kimctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/view"
)

// A follower prints a rollout's progress, and turns its end into an exit code.
type follower struct {
	*app
	rollout *kimv1.RuntimeRollout

	// ended holds the Runtimes that have been reported.
	ended    map[string]kimv1.RolloutState
	lastNews time.Time
	// summary and bars are what was last shown, and drawn is how many lines of a terminal the bars take.
	summary string
	bars    []string
	drawn   int
}

// operatorPatience is added to a rollout's timeout, after which the operator must have had something to say.
const operatorPatience = 30 * time.Second

var errDeleted = errors.New("the RuntimeRollout has been deleted; the updates that have begun go on")

func (f *follower) follow(ctx context.Context) error {
	f.ended, f.lastNews = map[string]kimv1.RolloutState{}, time.Now()
	var (
		shown *kimv1.RuntimeRolloutStatus
		end   error
	)
	err := f.client.Poll(ctx, 0, func(ctx context.Context) (bool, error) {
		latest, err := kube.Find[kimv1.RuntimeRollout](ctx, f.client.KCP, f.namespace, f.rollout.Name)
		if err == nil && (latest == nil || latest.UID != f.rollout.UID) {
			end = errDeleted
			return true, nil
		}
		if err == nil && latest.Status.ObservedGeneration == latest.Generation && !equality.Semantic.DeepEqual(shown, &latest.Status) {
			f.rollout, f.lastNews = latest, time.Now()
			if err := f.report(ctx, shown); err != nil {
				return false, err
			}
			shown = &latest.Status
			return shown.Phase == kimv1.PhaseCompleted || shown.Phase == kimv1.PhaseAborted || shown.Phase == kimv1.PhaseHalted && rollout.Total(shown.Stages).Updating == 0, nil
		}
		if timeout := f.rollout.Spec.UpdateTimeout(); timeout > 0 && (shown == nil || rollout.Total(shown.Stages).Updating > 0) && time.Since(f.lastNews) > timeout+operatorPatience {
			end = &exit{code: exitTimeout, message: fmt.Sprintf("no news of the RuntimeRollout %s for %s; check that the operator runs. The rollout stays in place", f.rollout.Name, timeout)}
			return true, nil
		}
		return false, err
	})
	printLeftOut(f.out, f.rollout.Status.LeftOut)
	f.printTally()
	switch {
	case ctx.Err() != nil:
		return &exit{code: exitInterrupted, message: fmt.Sprintf("interrupted; the rollout goes on. To pause it, run '%s rollouts pause %s'", f.name, f.rollout.Name)}
	case err != nil || end != nil:
		return errors.Join(err, end)
	}
	return f.result()
}

func (f *follower) result() error {
	status, summary := f.rollout.Status, f.rollout.Summary()
	again := view.WaysOn(f.rollout).Spell(f.quoted)
	switch {
	case status.Phase == kimv1.PhaseAborted:
		return fmt.Errorf("the RuntimeRollout %s has been aborted", f.rollout.Name)
	case status.Phase == kimv1.PhaseHalted && status.Failed == 0:
		return fmt.Errorf("the RuntimeRollout %s is halted: %s. %s", f.rollout.Name, summary.Message, again)
	case status.Failed == 0 && status.Phase == kimv1.PhaseCompleted:
		return nil
	case status.Phase == kimv1.PhaseCompleted:
		return &exit{code: exitFailed, message: fmt.Sprintf("completed with %s. See '%s describe NAME'.", view.Count(status.Failed, "failure"), f.name)}
	case status.Failed > 0 && !slices.ContainsFunc(status.Failures, func(failure kimv1.RolloutFailure) bool { return failure.Reason != kimv1.ReasonTimeout }):
		return &exit{code: exitTimeout, message: fmt.Sprintf("an update took longer than %s to be done. %s", f.rollout.Spec.UpdateTimeout(), again)}
	}
	return &exit{code: exitFailed, message: fmt.Sprintf("stopped after %s. See '%s describe NAME'. %s", view.Count(status.Failed, "failure"), f.name, again)}
}

// report prints what is new since the status that was shown last. On a terminal the bars stay below it.
func (f *follower) report(ctx context.Context, shown *kimv1.RuntimeRolloutStatus) error {
	status := f.rollout.Status
	var runtimes []kimv1.Runtime
	if total := rollout.Total(status.Stages); shown == nil || rollout.Total(shown.Stages).Done != total.Done {
		var err error
		runtimes, err = f.client.Facts.Runtimes(ctx, rollout.Selector(f.rollout).String())
		if err != nil {
			return err
		}
	}
	f.clear()
	f.reportEnds(runtimes)
	if summary := f.rollout.Summary(); summary.Message != f.summary && status.Phase != kimv1.PhaseProgressing {
		f.out.Line("%s  %s  %s", term.Faint.Of(time.Now().Format(time.TimeOnly)), paintPhase(status.Phase), summary.Message)
		if summary.Reason == kimv1.ReasonApproval {
			f.out.Line("Next: '%s rollouts approve %s %s'", f.name, f.rollout.Name, status.Stage)
		}
	}
	f.summary = f.rollout.Summary().Message
	f.draw()
	return nil
}

// reportEnds takes the failures from the rollout's status, since a Runtime may have lost its record.
func (f *follower) reportEnds(runtimes []kimv1.Runtime) {
	isNews := func(name string, state kimv1.RolloutState) bool {
		news := f.ended[name] != state
		f.ended[name] = state
		return news
	}
	for i := range runtimes {
		record := kimv1.RolloutRecords(&runtimes[i])[f.rollout.Name]
		if record.UID == f.rollout.UID && record.State == kimv1.RolloutDone && isNews(runtimes[i].Name, record.State) {
			f.out.Line("  %s %s", marks[view.StepDone], runtimes[i].Name)
		}
	}
	for _, failure := range f.rollout.Status.Failures {
		if isNews(failure.Runtime, kimv1.RolloutFailed) {
			f.out.Line("  %s %s: %s", marks[view.StepFailed], failure.Runtime, cmp.Or(failure.Message, failure.Reason))
		}
	}
}

func bar(ended, total int) string {
	const width = 30
	filled := width
	if total > 0 {
		filled = min(ended, total) * width / total
	}
	return fmt.Sprintf("[%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat(".", width-filled), ended, total)
}

func stageBars(stages []kimv1.RolloutStageStatus) (bars []string) {
	width := 0
	for _, s := range stages {
		width = max(width, len(s.Name))
	}
	for _, s := range stages {
		bars = append(bars, fmt.Sprintf("%-*s %s", width, s.Name, bar(s.Done+s.Failed, s.Waiting+s.Updating+s.Done+s.Failed)))
	}
	return bars
}

// draw prints only the bars that have changed where it cannot take the old ones back.
func (f *follower) draw() {
	bars := stageBars(f.rollout.Status.Stages)
	for _, line := range bars {
		if f.out.IsTerminal() || !slices.Contains(f.bars, line) {
			f.out.Line("%s", line)
		}
	}
	f.bars = bars
	if f.out.IsTerminal() {
		f.drawn = len(bars)
	}
}

func (f *follower) clear() {
	f.out.TakeBack(f.drawn)
	f.drawn = 0
}

func (f *follower) printTally() {
	total := rollout.Total(f.rollout.Status.Stages)
	ended := total.Done + total.Failed
	f.out.Line("%s: %s updated, %s failed, %s skipped.", bar(ended, ended+total.Waiting+total.Updating), total.Done, total.Failed, total.Skipped)
}

func paintPhase(phase kimv1.RolloutPhase) term.Painted {
	switch phase {
	case kimv1.PhaseCompleted:
		return term.Green.Of(string(phase))
	case kimv1.PhaseHalted, kimv1.PhaseAborted:
		return term.Red.Of(string(phase))
	}
	return term.Yellow.Of(string(phase))
}

package kimctl

import (
	"fmt"
	"time"

	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

const toTheMinute = "2006-01-02 15:04 MST"

// show prints the plan, or why there can be none.
func (r *rolloutRequest) show(plan *action.Rollout) error {
	if len(plan.Refusals) > 0 {
		printCauses(r.err, term.Red.Of("Refused"), plan.Refusals, false)
		return errRefused
	}
	r.printDifferences(r.out, &plan.Preview, r.dryRun)
	if plan.Running != nil {
		r.out.Line("The RuntimeRollout %s is making this change already, so the command follows that one.", plan.Running.Name)
	}
	printCauses(r.out, term.Yellow.Of("Will be raised again"), plan.RaisedAgain, r.dryRun)
	printWarnings(r.out, plan.Warnings)
	if plan.Empty() {
		r.out.Line("Nothing to roll out.")
		return nil
	}
	if waited := plan.UnderWay + plan.Busy; waited > 0 {
		r.out.Line("An update or a health check is under way on %s. The rollout waits for it.", view.Count(waited, "Runtime"))
	}
	printStages(r.out, plan, r.updateTakes)
	printCauses(r.out, term.Yellow.Of("Waits for a calendar"), plan.Delayed, false)
	if reason := plan.Subject().Spec.Emergency; reason != "" {
		r.out.Line("%s, which disregards the calendars: %s", term.Red.Of("This is an emergency"), reason)
	} else if len(plan.Delayed) > 0 && r.file == "" {
		r.out.Line("To disregard the calendars, pass --emergency with the reason.")
	}
	if r.file == "" && r.respectWindows {
		r.out.Line("Each update waits for its Shoot's maintenance window. To start at once, pass --respect-maintenance-windows=false.")
	}
	return nil
}

func printStages(s *term.Screen, p *action.Rollout, updateTakes time.Duration) {
	var rows [][]any
	for _, stage := range p.Stages {
		nodes := p.NodesRolledIn(stage)
		rolling, approval := fmt.Sprintf("%d to %d", nodes.Min, nodes.Max), "no"
		if nodes.Max == 0 {
			rolling = "none"
		}
		if stage.NeedsApproval {
			approval = "yes"
		}
		rows = append(rows, []any{stage.Name, len(stage.Runtimes), stage.Skipped, stage.Concurrency(), rolling, stage.Soak.Duration, approval, stage.End.UTC().Format(toTheMinute)})
	}
	s.Line("")
	s.Table("STAGE UPDATES SKIPS AT-ONCE NODES-ROLLED SOAK APPROVAL ENDS", rows)
	end := p.Stages[len(p.Stages)-1].End
	s.Line("\nExpected end: %s, in %s, if an update takes %s and no approval is late.", end.UTC().Format(toTheMinute), view.Span(p.Now, end), updateTakes)
}

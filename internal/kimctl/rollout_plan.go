package kimctl

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

// A rolloutPlan is what the operator would do with a rollout, worked out with its own code.
type rolloutPlan struct {
	now    time.Time
	stages []rollout.StageForecast
	garden *garden
	change rollout.Change
	// starting are the Runtimes that it would update.
	starting []shoot.Input
	preview  differences
	// underWay counts the Runtimes that the rollout has started on already, and busy those that cannot start at the moment.
	underWay, busy int
	// unmatched names a filter that fits no Shoot.
	unmatched string
	refusals  causes
	nodes     map[string]nodeRange
}

// nodeRange is the sum of some pools' minimum and maximum.
type nodeRange struct{ min, max int32 }

func (p *rolloutPlan) empty() bool {
	return p.underWay == 0 && !slices.ContainsFunc(p.stages, func(stage rollout.StageForecast) bool { return len(stage.Runtimes) > 0 })
}

func (r *rolloutRequest) plan(ctx context.Context, subject *kimv1.RuntimeRollout, runtimes []kimv1.Runtime) (*rolloutPlan, error) {
	builder, inputs, err := r.inputs(ctx, runtimes)
	if err != nil {
		return nil, err
	}
	g, err := r.garden(ctx)
	if err != nil {
		return nil, err
	}
	var profiles gardener.CloudProfileList
	if err := g.List(ctx, &profiles); err != nil {
		r.err.line("warning: the operator will check the versions, since kimctl cannot list the CloudProfiles: %s", err)
	}
	subject = subject.DeepCopy()
	if subject.UID == "" {
		subject.CreationTimestamp = metav1.NewTime(time.Now().AddDate(1, 0, 0)) // It will be younger than all of these, whatever this machine's clock says.
	}
	plan := &rolloutPlan{now: time.Now(), nodes: map[string]nodeRange{}}
	change, observer := rollout.Change{RolloutChange: subject.Spec.Change, Builder: builder}, rollout.NewObserver(subject, nil, plan.now)
	members, assessments := make([]rollout.Member, len(inputs)), make([]rollout.Assessment, len(inputs))
	var shoots []*gardener.Shoot
	for i, in := range inputs {
		if in.Live != nil {
			shoots = append(shoots, in.Live)
		}
		assessments[i] = change.Assess(in, profiles.Items, plan.now)
		members[i] = observer.Observe(in.Runtime, in.Live, assessments[i].Effect)
	}
	forecast, err := rollout.Forecast(subject, members, plan.now, r.updateTakes)
	if err != nil {
		return nil, err
	}
	plan.garden, plan.change = g, change
	plan.stages, plan.unmatched = forecast.Stages, change.Unmatched(shoots)
	for i, m := range members {
		switch in, cause := inputs[i], forecast.LeftOut[m.Name]; {
		case cause == "" && m.Record == nil:
			plan.add(m, in, assessments[i].Changes, subject.Spec.Change.PendingDifferences)
			plan.starting = append(plan.starting, in)
		case cause == "" && m.Record.State == kimv1.RolloutUpdating:
			plan.underWay++
		case cause == "" || !m.Effect.Behind && !m.Effect.ForeignPools:
			plan.preview.add(in.Runtime, nil)
		case m.Obstacle == "" && assessments[i].Err != nil:
			plan.preview.Skipped.add(assessments[i].Err.Error(), in.Runtime)
		default:
			plan.preview.Skipped.add(cause, in.Runtime)
		}
	}
	return plan, nil
}

func (p *rolloutPlan) add(m rollout.Member, in shoot.Input, changes []shoot.Change, forced bool) {
	switch {
	case m.Effect.Problem != "":
		p.refusals.add(m.Effect.Problem, in.Runtime)
	case forced && in.Runtime.Settled() && !operatorAgrees(in.Runtime, shoot.Paths(changes)):
		p.refusals.add("the operator reports other differences than kimctl finds: restart it with this configuration first", in.Runtime)
	}
	if m.Busy != "" {
		p.busy++
	}
	p.preview.add(in.Runtime, changes)
	p.nodes[m.Name] = rollingNodes(in.Live, changes)
}

// operatorAgrees tells whether ShootInSync ends in these fields and no others, as far as its length allows. The
// operator applies its own configuration, whatever we have read, and what the user confirms must be that.
func operatorAgrees(rt *kimv1.Runtime, paths []string) bool {
	inSync := meta.FindStatusCondition(rt.Status.Conditions, kimv1.ConditionShootInSync)
	return inSync != nil && inSync.Status == metav1.ConditionFalse && listsFields(inSync.Message, paths)
}

func listsFields(message string, paths []string) bool {
	words, _, found := strings.Cut(message, paths[0])
	return found && !strings.Contains(words, ",") && kimv1.Shorten(words+strings.Join(paths, ", "), kimv1.MessageLimit) == message
}

func rollingNodes(live *gardener.Shoot, changes []shoot.Change) (nodes nodeRange) {
	for _, pool := range live.Spec.Provider.Workers {
		if slices.ContainsFunc(changes, func(c shoot.Change) bool {
			return (rollsNodes(c) || deletesPool(c)) && (!poolPath.MatchString(c.Path) || strings.HasPrefix(c.Path, "spec.provider.workers["+pool.Name+"]"))
		}) {
			nodes.min, nodes.max = nodes.min+pool.Minimum, nodes.max+pool.Maximum
		}
	}
	return nodes
}

// show prints the plan, or why there can be none.
func (r *rolloutRequest) show(plan *rolloutPlan, running *kimv1.RuntimeRollout) error {
	if len(plan.refusals) > 0 {
		plan.refusals.print(r.err, red.of("Refused"), false)
		return errRefused
	}
	plan.preview.print(r.out, r.dryRun)
	if running != nil {
		r.out.line("The RuntimeRollout %s is making this change already, so the command follows that one.", running.Name)
	}
	if plan.unmatched != "" {
		r.out.line("%s.", plan.unmatched)
	}
	if plan.empty() {
		r.out.line("Nothing to roll out.")
		return nil
	}
	if waited := plan.underWay + plan.busy; waited > 0 {
		r.out.line("An update or a health check is under way on %s. The rollout waits for it.", count(waited, "Runtime"))
	}
	plan.printStages(r.out, r.updateTakes)
	if r.file == "" && r.respectWindows {
		r.out.line("Each update waits for its Shoot's maintenance window. To start at once, pass --respect-maintenance-windows=false.")
	}
	return nil
}

func (p *rolloutPlan) printStages(s *screen, updateTakes time.Duration) {
	const minute = "2006-01-02 15:04 MST"
	var rows [][]any
	for _, stage := range p.stages {
		var nodes nodeRange
		for _, name := range stage.Runtimes {
			nodes.min, nodes.max = nodes.min+p.nodes[name].min, nodes.max+p.nodes[name].max
		}
		rolling, approval := fmt.Sprintf("%d to %d", nodes.min, nodes.max), "no"
		if nodes.max == 0 {
			rolling = "none"
		}
		if stage.NeedsApproval {
			approval = "yes"
		}
		rows = append(rows, []any{stage.Name, len(stage.Runtimes), stage.Skipped, stage.Concurrency(), rolling, stage.Soak.Duration, approval, stage.End.UTC().Format(minute)})
	}
	s.line("")
	s.table("STAGE UPDATES SKIPS AT-ONCE NODES-ROLLED SOAK APPROVAL ENDS", rows)
	end := p.stages[len(p.stages)-1].End
	s.line("\nExpected end: %s, in %s, if an update takes %s and no approval is late.", end.UTC().Format(minute), span(p.now, end), updateTakes)
}

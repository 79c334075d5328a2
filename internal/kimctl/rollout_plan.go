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
	now     time.Time
	stages  []rollout.StageForecast
	preview differences
	// underWay are the Runtimes that the rollout has started on already, and busy those with another update.
	underWay []string
	busy     int
	refusals causes
	nodes    map[string]nodeRange
}

// nodeRange is the sum of some pools' minimum and maximum.
type nodeRange struct{ min, max int32 }

func (p *rolloutPlan) targets() []string {
	targets := slices.Clone(p.underWay)
	for _, stage := range p.stages {
		targets = append(targets, stage.Runtimes...)
	}
	return targets
}

func (p *rolloutPlan) empty() bool {
	return len(p.targets()) == 0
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
	if subject = subject.DeepCopy(); subject.UID == "" {
		subject.CreationTimestamp = metav1.NewTime(time.Now().AddDate(1, 0, 0)) // It will be younger than all of these, whatever this machine's clock says.
	}
	plan := &rolloutPlan{now: time.Now(), nodes: map[string]nodeRange{}}
	change := rollout.Change{RolloutChange: subject.Spec.Change, Builder: builder}
	members, changes, skips := make([]rollout.Member, len(inputs)), map[string][]shoot.Change{}, map[string]string{}
	for i, in := range inputs {
		m := rollout.Observe(subject, nil, in.Runtime, in.Live, plan.now)
		if skips[m.Name] = m.Obstacle; m.NeedsPreview() {
			found, err := change.Preview(in)
			m.Effect, m.Problem, changes[m.Name] = rollout.EffectOf(found, err), change.Check(in, profiles.Items, plan.now), found
			if err != nil {
				skips[m.Name] = err.Error()
			}
		}
		if members[i] = m; m.SkipRequested {
			skips[m.Name] = "it has the annotation " + kimv1.AnnotationSkipRolloutPrefix + subject.Name
		}
	}
	if plan.stages, err = rollout.Forecast(subject, members, plan.now, r.updateTakes); err != nil {
		return nil, err
	}
	planned := plan.targets()
	slices.Sort(planned)
	for i, m := range members {
		rt := inputs[i].Runtime
		switch _, waits := slices.BinarySearch(planned, m.Name); {
		case m.Record != nil && m.Record.State == kimv1.RolloutUpdating:
			plan.underWay = append(plan.underWay, m.Name)
		case waits:
			plan.add(m, inputs[i], changes[m.Name], subject.Spec.Change.PendingDifferences)
		case m.Record == nil && skips[m.Name] != "":
			plan.preview.Skipped.add(skips[m.Name], rt)
		case m.Record == nil && len(changes[m.Name]) > 0:
			plan.preview.Skipped.add("no stage takes it", rt)
		default:
			plan.preview.add(rt, nil)
		}
	}
	return plan, nil
}

func (p *rolloutPlan) add(m rollout.Member, in shoot.Input, changes []shoot.Change, forced bool) {
	switch {
	case m.Problem != "":
		p.refusals.add(m.Problem, in.Runtime)
	case !m.Ready:
		p.busy++
	case forced && !operatorAgrees(in.Runtime, shoot.Paths(changes)):
		p.refusals.add("the operator reports other differences than kimctl finds: restart it with this configuration first", in.Runtime)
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
func (r *rolloutRequest) show(plan *rolloutPlan, running, halted *kimv1.RuntimeRollout) error {
	if len(plan.refusals) > 0 {
		plan.refusals.print(r.err, red.of("Refused"), false)
		return errRefused
	}
	plan.preview.print(r.out, r.dryRun)
	switch {
	case running != nil:
		r.out.line("The RuntimeRollout %s is making this change already, so the command follows that one.", running.Name)
	case halted != nil && plan.empty():
		r.out.line("The RuntimeRollout %s is still halted. Delete it once you have looked at its failures.", halted.Name)
	case halted != nil:
		r.out.line("This replaces the halted RuntimeRollout %s, and goes on without the Runtimes that failed in it.", halted.Name)
	}
	if plan.empty() {
		r.out.line("Nothing to roll out.")
		return nil
	}
	if underWay := len(plan.underWay) + plan.busy; underWay > 0 {
		r.out.line("An update is under way on %s. The rollout waits for it.", count(underWay, "Runtime"))
	}
	if r.dryRun || r.file != "" {
		plan.printStages(r.out, r.updateTakes)
	}
	if total, size := len(plan.targets()), int(r.waveSize); r.file == "" {
		r.out.line("%s in %s of up to %s.", count(total, "Runtime"), count((total+size-1)/size, "wave"), size)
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

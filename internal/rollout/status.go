package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// The limits that keep the status small.
const (
	// maxListed bounds the updates under way, the tolerated failures, and the Runtimes that a soak waits for.
	maxListed                                      = 1000
	maxMessages, maxGroups, maxExamples, maxFields = 20, 20, 5, 200
)

func addTo(groups []kimv1.RuntimeGroup, cause string, m *Member) []kimv1.RuntimeGroup {
	i := slices.IndexFunc(groups, func(group kimv1.RuntimeGroup) bool { return group.Cause == cause })
	if i < 0 && len(groups) == maxGroups {
		return groups
	} else if i < 0 {
		i, groups = len(groups), append(groups, kimv1.RuntimeGroup{Cause: cause})
	}
	groups[i].Count++
	if len(groups[i].Examples) < maxExamples {
		groups[i].Examples = append(groups[i].Examples, m.Name)
	}
	return groups
}

func describe(groups []kimv1.RuntimeGroup) string {
	texts := make([]string, len(groups))
	for i, group := range groups {
		texts[i] = fmt.Sprintf("For %d, such as %s, %s", group.Count, group.Examples[0], group.Cause)
	}
	return strings.Join(texts, ". ")
}

func (d *decider) leaveOut(cause string, m *Member) {
	d.Status.LeftOut = addTo(d.Status.LeftOut, cause, m)
	if d.leftOut != nil {
		d.leftOut[m.Name] = cause
	}
}

// listFailures keeps the order of the failures that are listed. One whose Runtime has gone counts until a person has
// the failures judged again: the customer may have given up on the cluster.
func (d *decider) listFailures() {
	var listed []kimv1.RolloutFailure
	for _, failure := range d.Status.Failures {
		_, exists := slices.BinarySearchFunc(d.facts.Fleet, failure.Runtime, func(m Member, name string) int { return strings.Compare(m.Name, name) })
		if i := slices.IndexFunc(d.failures, func(f kimv1.RolloutFailure) bool { return f.Runtime == failure.Runtime }); i >= 0 {
			listed, d.failures = append(listed, d.failures[i]), slices.Delete(d.failures, i, i+1)
		} else if s := d.stageNamed(failure.Stage); s != nil && !exists && !d.rechecking {
			listed = append(listed, failure)
			s.status.Failed++
		}
	}
	listed = append(listed, d.failures...)
	for i := maxMessages; i < len(listed); i++ {
		listed[i].Message = ""
	}
	d.Status.Failed, d.Status.Failures = len(listed), listed[:min(len(listed), maxListed)]
}

func (d *decider) listProblems() {
	for _, s := range d.stages {
		for _, m := range s.waiting {
			if problem := cmp.Or(m.Effect.Problem, m.Attempt.Refusal); problem != "" {
				d.Status.Problems = addTo(d.Status.Problems, problem, m)
			}
		}
	}
}

func (d *decider) listFields() {
	if !d.spec.Change.PendingDifferences {
		return
	}
	counts := map[string]int{}
	for _, s := range d.stages {
		for _, m := range s.waiting {
			for _, field := range m.Effect.Fields {
				counts[field]++
			}
		}
	}
	fields := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(fields, func(a, b string) int { return counts[b] - counts[a] })
	d.Status.Fields = fields[:min(len(fields), maxFields)]
}

func (d *decider) progress(s *stage) string {
	text := fmt.Sprintf("The stage %s has %d updating and %d waiting", s.Name, len(d.underWay), s.status.Waiting)
	for _, m := range d.underWay {
		switch justStarted := m.Record.Serial > d.rollout.Status.Started; {
		case m.reserved && m.Attempt.Setback != "":
			return fmt.Sprintf("%s. %s has not started: %s", text, m.Name, m.Attempt.Setback)
		case !m.reserved && !justStarted && (m.ready || m.Obstacle != ""):
			return fmt.Sprintf("%s. %s is not done yet: %s", text, m.Name, m.missingEvidence(*m.Record))
		}
	}
	return text
}

// Total sums up the counts of all stages.
func Total(stages []kimv1.RolloutStageStatus) (total kimv1.RolloutStageStatus) {
	for _, s := range stages {
		total.Waiting, total.Updating, total.Done = total.Waiting+s.Waiting, total.Updating+s.Updating, total.Done+s.Done
		total.Failed, total.Skipped = total.Failed+s.Failed, total.Skipped+s.Skipped
	}
	return total
}

func (d *decider) summary() string {
	total := Total(d.Status.Stages)
	text := fmt.Sprintf("%d updated, %d failed, %d skipped", total.Done, total.Failed, total.Skipped)
	if d.withoutStage > 0 {
		text += fmt.Sprintf(", %d in no stage", d.withoutStage)
	}
	return fmt.Sprintf("%s; %d still lack the change", text, d.Status.Lacking)
}

func (d *decider) count() {
	d.Status.Updates = nil
	for _, m := range d.underWay[:min(len(d.underWay), maxListed)] {
		d.Status.Updates = append(d.Status.Updates, kimv1.RolloutUpdate{Runtime: m.Name, Shoot: m.Shoot, RolloutRecord: *m.Record})
	}
	total := Total(d.Status.Stages)
	d.Status.Stage, d.Status.Progress = "", fmt.Sprintf("%d/%d", total.Done, total.Waiting+total.Updating+total.Done+total.Failed)
	if i := slices.IndexFunc(d.Status.Stages, func(s kimv1.RolloutStageStatus) bool { return s.EndTime == nil }); i >= 0 {
		d.Status.Stage = d.Status.Stages[i].Name
	}
}

// conclude sets the phase, and the conditions that kstatus reads. Reconciling and Stalled are present only while true.
func (d *decider) conclude(v standing) {
	before := d.previous()
	if v.phase != before.phase || v.reason != before.reason || d.progressed {
		d.Status.LastProgressTime = d.stamp()
	}
	d.Status.Phase, d.Status.ObservedGeneration = v.phase, d.rollout.Generation
	for _, c := range []struct {
		name   string
		isTrue bool
	}{
		{kimv1.ConditionReady, v.phase == kimv1.PhaseCompleted},
		{kimv1.ConditionReconciling, v.phase == kimv1.PhaseProgressing || v.phase == kimv1.PhaseWaiting},
		{kimv1.ConditionStalled, v.phase == kimv1.PhaseHalted || v.phase == kimv1.PhaseAborted},
	} {
		condition := metav1.Condition{
			Type: c.name, Status: metav1.ConditionFalse, Reason: v.reason, Message: kimv1.Shorten(v.message, kimv1.MessageLimit),
			ObservedGeneration: d.rollout.Generation, LastTransitionTime: *d.stamp(),
		}
		if c.isTrue {
			condition.Status = metav1.ConditionTrue
		}
		meta.SetStatusCondition(&d.Status.Conditions, condition)
		if !c.isTrue && c.name != kimv1.ConditionReady {
			meta.RemoveStatusCondition(&d.Status.Conditions, c.name)
		}
	}
}

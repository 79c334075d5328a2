package rollout

import (
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/selection"
)

// SelectionOf is the whole of a rollout's.
func SelectionOf(rollout *kimv1.RuntimeRollout) (selection.Selection, error) {
	return selection.New(&rollout.Spec.Selector, rollout.Spec.Include, rollout.Spec.Exclude)
}

// Selector is the part of that by which KCP can list. It selects nothing if the rollout's is invalid. Decide reports that.
func Selector(rollout *kimv1.RuntimeRollout) labels.Selector {
	if selector, err := metav1.LabelSelectorAsSelector(&rollout.Spec.Selector); err == nil {
		return selector
	}
	return labels.Nothing()
}

// A stage is one of the spec's, with its status and its Runtimes.
type stage struct {
	kimv1.RolloutStage
	status   *kimv1.RolloutStageStatus
	selector labels.Selector
	members  []*Member
	// waiting are those of the members whose update is still to start.
	waiting []*Member
}

// loadStages fixes the limits anew until the rollout has passed its check.
func (d *decider) loadStages(selected int) error {
	_, err := metav1.LabelSelectorAsSelector(&d.spec.Selector)
	errs := []error{inField("spec.selector", err)}
	if !d.started() {
		d.Status.Stages = make([]kimv1.RolloutStageStatus, len(d.spec.Stages))
	}
	for i, spec := range d.spec.Stages {
		s := &stage{RolloutStage: spec, status: &d.Status.Stages[i], selector: labels.Everything()}
		if spec.Selector != nil {
			s.selector, err = metav1.LabelSelectorAsSelector(spec.Selector)
			errs = append(errs, inField(fmt.Sprintf("spec.stages[%d].selector", i), err))
		}
		if spec.Limit != nil && !d.started() {
			s.status.Limit, err = intstr.GetScaledValueFromIntOrPercent(spec.Limit, selected, true)
			errs = append(errs, inField(fmt.Sprintf("spec.stages[%d].limit", i), err))
		}
		s.status.Name = spec.Name
		s.status.Waiting, s.status.Updating, s.status.Done, s.status.Failed, s.status.Skipped = 0, 0, 0, 0, 0
		d.stages = append(d.stages, s)
	}
	return errors.Join(errs...)
}

func inField(path string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (d *decider) stageNamed(name string) *stage {
	if i := slices.IndexFunc(d.stages, func(s *stage) bool { return s.Name == name }); i >= 0 {
		return d.stages[i]
	}
	return nil
}

// assign gives each Runtime its stage. One whose update has started stays where it is, whatever happens to its labels.
func (d *decider) assign(fleet []Member) error {
	var started, others []*Member
	for i := range fleet {
		m := &fleet[i]
		if m.SkipRequested {
			d.Status.SkippedOnRequest++
		}
		selected := m.Record != nil || m.selected
		if selected && m.lacksChange() {
			d.Status.Lacking++
		}
		switch {
		case m.Record != nil:
			started = append(started, m)
		case !selected:
		case m.created.After(d.rollout.CreationTimestamp.Time):
			d.leaveOut("created after the rollout", m)
		default:
			others = append(others, m)
		}
	}
	if err := d.loadStages(len(started) + len(others)); err != nil {
		return err
	}
	if len(started)+len(others) == 0 && !d.started() {
		return d.errNoRuntime()
	}
	for _, m := range started {
		if s := d.stageNamed(m.Record.Stage); s != nil {
			s.members = append(s.members, m)
		}
	}
	for _, m := range others {
		i := slices.IndexFunc(d.stages, func(s *stage) bool { return s.takes(m) })
		if i < 0 {
			d.withoutStage++
			d.leaveOut("no stage takes it", m)
			continue
		}
		s := d.stages[i]
		s.members = append(s.members, m)
		if len(s.members) == s.status.Limit && !d.started() {
			s.status.LastRuntime = m.Name
		}
	}
	return nil
}

func (d *decider) errNoRuntime() error {
	switch {
	case d.spec.Change.Undo != "":
		return fmt.Errorf("%w %s", ErrNotReached, d.spec.Change.Undo)
	case d.spec.Include != nil || d.spec.Exclude != nil:
		return errors.New("spec.selector, spec.include and spec.exclude leave no Runtime")
	}
	return errors.New("spec.selector matches no Runtime")
}

func (s *stage) takes(m *Member) bool {
	limited := s.Limit != nil || s.Selector != nil && s.status.StartTime != nil
	hasRoom := !limited || len(s.members) < s.status.Limit && (s.status.LastRuntime == "" || m.Name <= s.status.LastRuntime)
	return hasRoom && s.selector.Matches(labels.Set(m.labels))
}

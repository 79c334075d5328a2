package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/calendar"
	"github.com/kyma-project/kim/internal/selection"
	"github.com/kyma-project/kim/internal/shoot"
)

// An Observer turns Runtimes and Shoots into the members of one rollout.
type Observer struct {
	rollout *kimv1.RuntimeRollout
	all     []kimv1.RuntimeRollout
	now     time.Time

	selection selection.Selection
	calendars []*calendar.Calendar
	schedules map[scheduleKey]*schedule
	// change is the digest by which a record is known to be of the same change.
	change   string
	updates  map[string]kimv1.RolloutUpdate
	failures map[string]kimv1.RolloutFailure
	// recordedShoots holds the names of the Shoots that have a record under the rollout's name.
	recordedShoots sets.Set[string]
}

// NewObserver also takes all rollouts in the namespace.
func NewObserver(rollout *kimv1.RuntimeRollout, all []kimv1.RuntimeRollout, now time.Time) *Observer {
	selected, _ := SelectionOf(rollout) // Decide reports the error, and nothing is selected.
	o := &Observer{
		rollout: rollout, all: all, now: now, selection: selected, schedules: map[scheduleKey]*schedule{}, change: shoot.Hash(rollout.Spec.Change),
		updates: map[string]kimv1.RolloutUpdate{}, failures: map[string]kimv1.RolloutFailure{}, recordedShoots: sets.New[string](),
	}
	for _, update := range rollout.Status.Updates {
		o.updates[update.Runtime] = update
	}
	for _, failure := range rollout.Status.Failures {
		o.failures[failure.Runtime] = failure
	}
	return o
}

// Respect comes before Observe. An emergency respects no calendar.
func (o *Observer) Respect(stored []kimv1.RolloutCalendar) (err error) {
	if o.rollout.Spec.Emergency == "" {
		o.calendars, err = calendar.ReadAll(stored)
	}
	return err
}

// Selects tells whether a Runtime is in the rollout's selection as it is now.
func (o *Observer) Selects(rt *kimv1.Runtime) bool {
	return o.selection.Matches(rt)
}

// NoteShoot comes before Concerns. A Runtime that was replaced may have lost its record, and the labels that selected it.
func (o *Observer) NoteShoot(live *gardener.Shoot) {
	if _, recorded := live.Annotations[kimv1.AnnotationRolloutPrefix+o.rollout.Name]; recorded {
		o.recordedShoots.Insert(live.Name)
	}
}

// Concerns tells whether the rollout selects a Runtime, or has written to it.
func (o *Observer) Concerns(rt *kimv1.Runtime) bool {
	_, recorded := rt.Annotations[kimv1.AnnotationRolloutPrefix+o.rollout.Name]
	_, updating := o.updates[rt.Name]
	_, failed := o.failures[rt.Name]
	return recorded || o.recordedShoots.Has(rt.Spec.Shoot.Name) || updating || failed || o.Selects(rt)
}

// Observe gathers the facts. The Shoot is nil unless the Runtime owns it.
func (o *Observer) Observe(rt *kimv1.Runtime, live *gardener.Shoot, effect Effect) Member {
	summary, records := rt.Summary(), kimv1.RolloutRecords(rt)
	m := Member{
		Name: rt.Name, Shoot: rt.Spec.Shoot.Name, Effect: effect, SkipRequested: o.SkipRequested(rt),
		labels: rt.Labels, created: rt.CreationTimestamp.Time, generation: rt.Generation,
		deleted: rt.DeletionTimestamp != nil && goneOrGoing(live),
		ready:   live != nil && rt.Settled(), failed: rt.Status.State == kimv1.StateFailed && !rt.StatusIsStale(),
		summary: summary.Reason + ": " + summary.Message, cluster: clusterOf(live),
	}
	m.selected, m.schedule = o.Selects(rt) && !effect.Unreached, o.scheduleOf(rt, live)
	m.Obstacle, m.Busy = obstacleToAny(rt, m.cluster), busy(m)
	if o.rollout.Spec.Change.Undo == "" {
		m.Obstacle = cmp.Or(m.Obstacle, o.obstacleToJudging(rt, m.cluster))
	} else {
		m.observeForUndo(rt)
	}
	for i := range o.all {
		m.taken = m.taken || o.all[i].UID != o.rollout.UID && isAtWork(&o.all[i], o.rollout, records[o.all[i].Name], o.now)
	}
	if live != nil {
		// A Runtime that was restored or rescued is younger than its cluster.
		m.created = earlier(m.created, live.CreationTimestamp.Time)
	}
	o.recall(&m, rt, live)
	return m
}

// observeForUndo lets an update start on a cluster that is not well, since the change may be the cause of that. It also
// starts on a hibernated one, which would wake up with the change.
func (m *Member) observeForUndo(rt *kimv1.Runtime) {
	m.undoing = true
	m.troubled = m.Busy != "" || m.cluster.errors != "" || len(m.cluster.broken) > 0
	// The Runtime may still be Failed for the operation from before the undo.
	m.failed = m.failed && !m.Effect.Asked
	m.Busy = ""
	if rt.StatusIsStale() {
		m.Busy = "the operator has not seen its latest edit"
	}
	if reason := rt.Summary().Reason; m.Obstacle == "" && reason == kimv1.ReasonMayBeOutdated {
		m.Obstacle = "Pending with " + reason
	}
}

// scheduleOf takes a calendar to be about a Runtime if that cannot be told.
func (o *Observer) scheduleOf(rt *kimv1.Runtime, live *gardener.Shoot) *schedule {
	var (
		key       scheduleKey
		calendars []*calendar.Calendar
	)
	if live != nil && o.rollout.Spec.MaintenanceWindows != kimv1.WindowsIgnore {
		key.window = windowOf(live)
	}
	for _, c := range o.calendars {
		if c.Selection.MayMatch(rt) {
			calendars, key.calendars = append(calendars, c), key.calendars+" "+c.Name
		}
	}
	if o.schedules[key] == nil {
		o.schedules[key] = &schedule{window: key.window, calendars: calendars}
	}
	return o.schedules[key]
}

// ObserveAbsent stands in for a Runtime that KCP has lost during its update. The Shoot is nil if it does not exist either.
func (o *Observer) ObserveAbsent(update kimv1.RolloutUpdate, live *gardener.Shoot) Member {
	return Member{
		Name: update.Runtime, Shoot: update.Shoot, Record: &update.RolloutRecord,
		absent: true, deleted: goneOrGoing(live), summary: "a Runtime that is missing from KCP",
	}
}

func goneOrGoing(live *gardener.Shoot) bool {
	return live == nil || live.DeletionTimestamp != nil
}

// SkipRequested tells whether a person has taken a Runtime out of the rollout.
func (o *Observer) SkipRequested(rt *kimv1.Runtime) bool {
	skip := types.UID(rt.Annotations[kimv1.AnnotationSkipRolloutPrefix+o.rollout.Name])
	return skip == "true" || skip != "" && (skip == o.rollout.UID || slices.Contains(o.rollout.Status.EarlierUIDs, skip))
}

func clusterOf(live *gardener.Shoot) cluster {
	if live == nil {
		return cluster{}
	}
	c := cluster{
		exists: true, hibernated: live.Status.IsHibernated || helper.HibernationIsEnabled(live),
		succeeded: shoot.Succeeded(live), failed: shoot.Failed(live),
	}
	if shoot.Troubled(live) {
		c.errors = cmp.Or(shoot.Errors(live), "an error without a description")
	}
	for _, conditionType := range shoot.HealthConditions {
		condition := helper.GetCondition(live.Status.Conditions, conditionType)
		if condition == nil || condition.Status != gardener.ConditionTrue {
			c.notTrue = append(c.notTrue, conditionType)
		}
		if condition != nil && condition.Status == gardener.ConditionFalse {
			c.broken = append(c.broken, conditionType)
		}
	}
	return c
}

// isAtWork is true during the other rollout's update, and while its stage soaks, both of which end by themselves. Between
// the two it counts only for younger rollouts, so that no two can wait for each other.
func isAtWork(other, asker *kimv1.RuntimeRollout, record kimv1.RolloutRecord, now time.Time) bool {
	if record.UID != other.UID || other.Finished() {
		return false
	}
	i := slices.IndexFunc(other.Spec.Stages, func(s kimv1.RolloutStage) bool { return s.Name == record.Stage && s.Soak.Duration > 0 })
	if record.State != kimv1.RolloutDone || i < 0 || i >= len(other.Status.Stages) {
		return record.State == kimv1.RolloutUpdating
	}
	if end := other.Status.Stages[i].SoakEndTime; end != nil {
		return end.After(now)
	}
	older := cmp.Or(other.CreationTimestamp.Compare(asker.CreationTimestamp.Time), cmp.Compare(other.Name, asker.Name)) < 0
	return older && other.Status.Phase != kimv1.PhaseHalted && other.Status.Phase != kimv1.PhasePaused
}

// updating are the reasons of an update that will end by itself. A cluster that is out of reach must not hold up the rest.
var updating = []string{
	kimv1.ReasonNewGeneration, kimv1.ReasonShootUpdating, kimv1.ReasonShootRetrying, kimv1.ReasonConfiguring, kimv1.ReasonKubeconfigPending,
	kimv1.ReasonGardenErr, kimv1.ReasonGardenRefused, kimv1.ReasonShootBusy,
}

const causeDeleted = "being deleted"

func obstacleToAny(rt *kimv1.Runtime, c cluster) string {
	_, keptErr := shoot.Kept(rt)
	switch {
	case rt.DeletionTimestamp != nil:
		return causeDeleted
	case rt.Spec.Unreadable != "":
		return "its spec cannot be read"
	case !c.exists:
		return "no Shoot"
	case rt.Suspended():
		return "suspended"
	case keptErr != nil:
		return "its annotation " + kimv1.AnnotationKeep + " cannot be read"
	}
	return ""
}

// obstacleToJudging keeps an update from a cluster whose trouble would be taken for the change's.
func (o *Observer) obstacleToJudging(rt *kimv1.Runtime, c cluster) string {
	timeout := o.rollout.Spec.UpdateTimeout()
	stuck := timeout > 0 && o.now.Sub(rt.StateSince()) > timeout
	switch reason := rt.Summary().Reason; {
	case rt.Status.State == kimv1.StateFailed:
		return "Failed with " + reason
	case rt.Status.State != "" && !rt.Provisioned():
		return "not provisioned yet"
	case c.hibernated:
		return "hibernated"
	case rt.Status.State == kimv1.StatePending && (stuck || !slices.Contains(updating, reason)):
		return "Pending with " + reason
	case c.failed:
		return "Gardener's last operation has failed" // A new spec would start it again, and the rollout would get the blame.
	case c.errors != "":
		return "Gardener's last operation is in Error"
	case len(c.broken) == len(shoot.HealthConditions):
		return "all its health conditions are false, so no update could be judged"
	}
	return ""
}

// busy keeps an update from starting where its result could not be told from what was there before.
func busy(m Member) string {
	switch unclear := without(m.cluster.notTrue, m.cluster.broken); {
	case !m.ready:
		return "another update is under way"
	case !m.cluster.succeeded:
		return "an operation of Gardener's is under way"
	case len(unclear) > 0:
		return fmt.Sprintf("%s is Progressing or Unknown", unclear[0])
	}
	return ""
}

func without(conditions, others []gardener.ConditionType) []gardener.ConditionType {
	return slices.DeleteFunc(slices.Clone(conditions), func(c gardener.ConditionType) bool { return slices.Contains(others, c) })
}

// Package rollout decides what a RuntimeRollout does next, from the rollout, the fleet and the time. It is pure.
package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// Member holds the facts about one Runtime and its Shoot that a rollout decides by.
type Member struct {
	Name       string
	Labels     map[string]string
	Created    time.Time
	Generation int64
	// Record is this rollout's, or nil until the update starts.
	Record *kimv1.RolloutRecord
	// Damaged says that there is a record, and that it cannot be read.
	Damaged bool
	// SkipRequested says that a person has taken the Runtime out of this rollout.
	SkipRequested bool
	// Obstacle says why no update can start, or is empty.
	Obstacle string
	// Interruption says why the result of an update cannot be seen, or is empty.
	Interruption string
	// Ready and Failed are about the present generation. Verdict is the Runtime's reason and message.
	Ready, Failed bool
	Verdict       string
	// Held says that another rollout is at work on the Runtime.
	Held bool
	// Unhealthy lists the health conditions that are not true, and Broken those of them that are false.
	Unhealthy, Broken []gardener.ConditionType
	Window            Window

	// Effect and Problem are the results of EffectOf and Check. They matter only if NeedsPreview.
	Effect  Effect
	Problem string
}

// NeedsPreview tells whether the decision about the Runtime depends on what the change would do to it.
func (m *Member) NeedsPreview() bool {
	if m.Record != nil {
		return m.Record.State == kimv1.RolloutUpdating && m.Ready && m.Interruption == ""
	}
	return m.Obstacle == "" && !m.SkipRequested
}

// Observe gathers the facts. The Shoot is nil unless the Runtime owns it, and all are the rollouts in the namespace.
func Observe(rollout *kimv1.RuntimeRollout, all []kimv1.RuntimeRollout, rt *kimv1.Runtime, live *gardener.Shoot, now time.Time) Member {
	verdict, records := rt.Verdict(), rt.RolloutRecords()
	m := Member{
		Name: rt.Name, Labels: rt.Labels, Created: rt.CreationTimestamp.Time, Generation: rt.Generation,
		Obstacle: obstacle(rt, live, rollout.Spec.UpdateTimeout(), now), Interruption: interruption(rt, live),
		Ready: live != nil && rt.Settled(), Failed: rt.Status.State == kimv1.StateFailed && !rt.StatusIsStale(),
		Verdict: verdict.Reason + ": " + verdict.Message,
	}
	skip := rt.Annotations[kimv1.AnnotationSkipRolloutPrefix+rollout.Name]
	m.SkipRequested = skip == "true" || skip != "" && skip == string(rollout.UID)
	if record, ok := records[rollout.Name]; !ok {
		_, m.Damaged = rt.Annotations[kimv1.AnnotationRolloutPrefix+rollout.Name]
	} else if record.UID == rollout.UID {
		if m.Damaged = !valid(rollout, record); !m.Damaged {
			m.Record = &record
		}
	}
	for i := range all {
		m.Held = m.Held || all[i].UID != rollout.UID && holds(&all[i], rollout, records[all[i].Name], now)
	}
	if live == nil {
		return m
	}
	if rollout.Spec.MaintenanceWindows != kimv1.WindowsIgnore {
		m.Window = windowOf(live)
	}
	for _, conditionType := range shoot.HealthConditions {
		condition := helper.GetCondition(live.Status.Conditions, conditionType)
		if condition == nil || condition.Status != gardener.ConditionTrue {
			m.Unhealthy = append(m.Unhealthy, conditionType)
		}
		if condition != nil && condition.Status == gardener.ConditionFalse {
			m.Broken = append(m.Broken, conditionType)
		}
	}
	return m
}

func valid(rollout *kimv1.RuntimeRollout, record kimv1.RolloutRecord) bool {
	return slices.Contains([]kimv1.RolloutState{kimv1.RolloutUpdating, kimv1.RolloutDone, kimv1.RolloutFailed, kimv1.RolloutSkipped}, record.State) &&
		slices.ContainsFunc(rollout.Spec.Stages, func(s kimv1.RolloutStage) bool { return s.Name == record.Stage })
}

// holds is true during the holder's update, and while its stage soaks, both of which end by themselves. Between
// the two it holds only against younger rollouts, so that no two can wait for each other.
func holds(holder, asker *kimv1.RuntimeRollout, record kimv1.RolloutRecord, now time.Time) bool {
	if record.UID != holder.UID || holder.Finished() {
		return false
	}
	i := slices.IndexFunc(holder.Spec.Stages, func(s kimv1.RolloutStage) bool { return s.Name == record.Stage && s.Soak.Duration > 0 })
	if record.State != kimv1.RolloutDone || i < 0 || i >= len(holder.Status.Stages) {
		return record.State == kimv1.RolloutUpdating
	}
	if end := holder.Status.Stages[i].SoakEndTime; end != nil {
		return end.After(now)
	}
	older := cmp.Or(holder.CreationTimestamp.Compare(asker.CreationTimestamp.Time), cmp.Compare(holder.Name, asker.Name)) < 0
	return older && holder.Status.Phase != kimv1.PhaseHalted && holder.Status.Phase != kimv1.PhasePaused
}

// updating are the reasons of an update that will end by itself. A cluster that is out of reach must not hold up the rest.
var updating = []string{
	kimv1.ReasonNewGeneration, kimv1.ReasonShootUpdating, kimv1.ReasonShootRetrying, kimv1.ReasonConfiguring, kimv1.ReasonKubeconfigPending,
	kimv1.ReasonGardenErr, kimv1.ReasonGardenRefused, kimv1.ReasonShootBusy,
}

const causeDeleted, causeHibernated = "being deleted", "hibernated"

func obstacle(rt *kimv1.Runtime, live *gardener.Shoot, timeout time.Duration, now time.Time) string {
	stuck := timeout > 0 && now.Sub(rt.StateSince()) > timeout
	switch reason := rt.Verdict().Reason; {
	case rt.DeletionTimestamp != nil:
		return causeDeleted
	case rt.Spec.Unreadable != "":
		return "its spec cannot be read"
	case live == nil:
		return "no Shoot"
	case rt.Switched(kimv1.AnnotationSuspend):
		return "suspended"
	case rt.Status.State == kimv1.StateFailed:
		return "Failed with " + reason
	case !rt.Status.ProvisioningCompleted:
		return "not provisioned yet"
	case hibernated(live):
		return causeHibernated
	case rt.Status.State == kimv1.StatePending && (stuck || !slices.Contains(updating, reason)):
		return "Pending with " + reason
	case shoot.Failed(live):
		return "Gardener's last operation has failed" // A new spec would start it again, and the rollout would get the blame.
	}
	return ""
}

func interruption(rt *kimv1.Runtime, live *gardener.Shoot) string {
	switch {
	case rt.DeletionTimestamp != nil:
		return causeDeleted
	case live != nil && hibernated(live):
		return causeHibernated
	case rt.Verdict().Reason == kimv1.ReasonSuspended && rt.Switched(kimv1.AnnotationSuspend):
		return "suspended; the update waits for it to be resumed"
	}
	return ""
}

func hibernated(live *gardener.Shoot) bool {
	return live.Status.IsHibernated || helper.HibernationIsEnabled(live)
}

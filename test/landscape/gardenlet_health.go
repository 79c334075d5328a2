package landscape

import (
	"slices"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"

	"github.com/kyma-project/kim/internal/shoot"
)

// health is what a check of one condition finds. The real gardenlet checks nothing in a hibernated cluster.
func health(live *gardener.Shoot, script Script, condition gardener.ConditionType) (status gardener.ConditionStatus, reason, message string) {
	last := ptr.Deref(live.Status.LastOperation, gardener.LastOperation{})
	switch {
	case script.Down:
		return gardener.ConditionUnknown, "StatusUnknown", "The gardenlet sends no heartbeat"
	case last.Type == gardener.LastOperationTypeDelete || last.Type == gardener.LastOperationTypeMigrate:
		return gardener.ConditionUnknown, "ConditionCheckError", "The control plane does not run"
	case helper.HibernationIsEnabled(live) || live.Status.IsHibernated:
		return gardener.ConditionTrue, "ConditionNotChecked", "The cluster is hibernated"
	// The real gardenlet expects faults while an operation goes on without errors.
	case condition == script.Unhealthy && last.State == gardener.LastOperationStateProcessing && len(live.Status.LastErrors) == 0:
		return gardener.ConditionProgressing, "HealthCheckFailed", "The script makes this check fail"
	case condition == script.Unhealthy:
		return gardener.ConditionFalse, "HealthCheckFailed", "The script makes this check fail"
	default:
		return gardener.ConditionTrue, "HealthCheckSucceeded", "The check has found no fault"
	}
}

// healthChanged looks only at the conditions that a Shoot has, so one that a test has stored without any is not written.
func healthChanged(live *gardener.Shoot, script Script) bool {
	return slices.ContainsFunc(live.Status.Conditions, func(condition gardener.Condition) bool {
		status, _, _ := health(live, script, condition.Type)
		return slices.Contains(shoot.HealthConditions, condition.Type) && condition.Status != status
	})
}

// resetHealth is part of the write that says Succeeded. A Shoot gets its conditions with the first such write.
func resetHealth(live *gardener.Shoot) {
	for _, conditionType := range shoot.HealthConditions {
		condition := helper.GetOrInitConditionWithClock(clock.RealClock{}, live.Status.Conditions, conditionType)
		if condition.Status != gardener.ConditionFalse {
			condition.Status, condition.LastUpdateTime = gardener.ConditionProgressing, metav1.Now()
		}
		live.Status.Conditions = helper.MergeConditions(live.Status.Conditions, condition)
	}
}

// checkHealth sets all conditions.
func checkHealth(live *gardener.Shoot, script Script) {
	for _, conditionType := range shoot.HealthConditions {
		status, reason, message := health(live, script, conditionType)
		condition := helper.GetOrInitConditionWithClock(clock.RealClock{}, live.Status.Conditions, conditionType)
		live.Status.Conditions = helper.MergeConditions(live.Status.Conditions, helper.UpdatedConditionWithClock(clock.RealClock{}, condition, status, reason, message))
	}
}

package landscape

import (
	"slices"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/clock"

	"github.com/kyma-project/kim/internal/shoot"
)

// health is what a check of one condition finds. The real gardenlet checks nothing in a hibernated cluster.
func health(live *gardener.Shoot, script Script, condition gardener.ConditionType) (status gardener.ConditionStatus, reason, message string) {
	switch {
	case helper.HibernationIsEnabled(live) || live.Status.IsHibernated:
		return gardener.ConditionTrue, "ConditionNotChecked", "The cluster is hibernated"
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

// checkHealth sets all conditions. A Shoot gets them with its first operation that succeeds.
func checkHealth(live *gardener.Shoot, script Script) {
	for _, conditionType := range shoot.HealthConditions {
		status, reason, message := health(live, script, conditionType)
		condition := helper.GetOrInitConditionWithClock(clock.RealClock{}, live.Status.Conditions, conditionType)
		live.Status.Conditions = helper.MergeConditions(live.Status.Conditions, helper.UpdatedConditionWithClock(clock.RealClock{}, condition, status, reason, message))
	}
}

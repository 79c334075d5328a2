package answer

import (
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
)

// violations are the reasons that the gardenlet gives a constraint whose check has failed.
var violations = []string{
	"ProblematicWebhooks", "RemediatedWebhooks", "CRDsWithProblematicConversionWebhooks", "ExpiringCACertificates", "ManagedResourcesIgnored",
	"WorkerPoolsWithManualInPlaceUpdateStrategyPending", "FailedMachinesPreserved", "MaintenanceWindowDuringHibernation",
}

// Violated tells whether a Shoot's constraint has failed its check. During each operation, the gardenlet calls such a
// one Progressing and keeps its reason. One that is met turns Progressing too, and one that it could not check is false.
func Violated(constraint gardener.Condition) bool {
	if constraint.Status == gardener.ConditionProgressing {
		return slices.Contains(violations, constraint.Reason)
	}
	return constraint.Status == gardener.ConditionFalse && constraint.Reason != "ConstraintNotChecked"
}

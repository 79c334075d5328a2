package scheduler_test

import (
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	. "github.com/onsi/gomega"
	"k8s.io/component-base/version"

	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// The real gardenlet decides by these three helpers. Beyond them, it only adds periodic reconciliations.
func TestTheStandInGardenletOperatesWhenTheRealOneDoes(t *testing.T) {
	g := NewWithT(t)
	operations := []*gardener.LastOperation{nil}
	for _, state := range []gardener.LastOperationState{
		gardener.LastOperationStatePending, gardener.LastOperationStateProcessing, gardener.LastOperationStateError,
		gardener.LastOperationStateAborted, gardener.LastOperationStateFailed, gardener.LastOperationStateSucceeded,
	} {
		operations = append(operations, &gardener.LastOperation{State: state})
	}
	for _, last := range operations {
		for _, ignore := range []string{"", "true", "1", "false", "yes"} {
			for _, generation := range []int64{1, 2} {
				live := &gardener.Shoot{Status: gardener.ShootStatus{
					LastOperation: last, ObservedGeneration: 1, Gardener: gardener.Gardener{Version: version.Get().GitVersion},
				}}
				live.Generation, live.Annotations = generation, map[string]string{constants.ShootIgnore: ignore}
				rests := gardenerutils.ShouldIgnoreShoot(true, live) || gardenerutils.IsShootFailedAndUpToDate(live) ||
					gardenerutils.IsObservedAtLatestGenerationAndSucceeded(live)
				g.Expect(landscape.OperationDue(live)).To(Equal(!rests), "generation %d, ignore %q, after %v", generation, ignore, last)
			}
		}
	}
}

func TestTheStandInGardenletKeepsTheRealHealthConditions(t *testing.T) {
	NewWithT(t).Expect(shoot.HealthConditions).To(Equal(gardenerutils.GetShootConditionTypes(false)))
}

package landscape

import (
	"slices"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyma-project/kim/internal/shoot"
)

// beginRotation takes the operations that rotate the certificate authorities off a Shoot's annotation, and enters
// their phase in the status. The certificates themselves stay as they are.
func beginRotation(live *gardener.Shoot) {
	var others []string
	for _, operation := range helper.GetShootGardenerOperations(live.Annotations) {
		if step := rotationStep(live, operation); step != nil {
			helper.MutateShootCARotation(live, step)
		} else {
			others = append(others, operation)
		}
	}
	if len(others) == 0 {
		delete(live.Annotations, constants.GardenerOperation)
	} else {
		live.Annotations[constants.GardenerOperation] = strings.Join(others, constants.GardenerOperationsSeparator)
	}
}

// rotationStep is nil for an operation that is not about the certificate authorities.
func rotationStep(live *gardener.Shoot, operation string) func(*gardener.CARotation) {
	now := new(metav1.Now())
	// Rotations are told apart by their start, in whole seconds. A real one takes longer than that.
	if earlier := shoot.CARotation(live).LastInitiationTime; earlier != nil && now.Sub(earlier.Time) < time.Second {
		now.Time = earlier.Add(time.Second)
	}
	name, pools, _ := strings.Cut(operation, "=")
	switch name {
	case constants.OperationRotateCAStart:
		return func(r *gardener.CARotation) { r.Phase, r.LastInitiationTime = gardener.RotationPreparing, now }
	case constants.OperationRotateCAStartWithoutWorkersRollout:
		return func(r *gardener.CARotation) {
			for _, pool := range live.Spec.Provider.Workers {
				r.PendingWorkersRollouts = append(r.PendingWorkersRollouts, gardener.PendingWorkersRollout{Name: pool.Name, LastInitiationTime: r.LastInitiationTime})
			}
			r.Phase, r.LastInitiationTime = gardener.RotationPreparingWithoutWorkersRollout, now
		}
	case constants.OperationRotateRolloutWorkers:
		return func(r *gardener.CARotation) {
			r.PendingWorkersRollouts = slices.DeleteFunc(r.PendingWorkersRollouts, func(pending gardener.PendingWorkersRollout) bool {
				return slices.Contains(strings.Split(pools, ","), pending.Name)
			})
		}
	case constants.OperationRotateCAComplete:
		return func(r *gardener.CARotation) {
			r.Phase, r.LastCompletionTriggeredTime = gardener.RotationCompleting, now
		}
	}
	return nil
}

// finishRotation ends the phase that an operation has carried out.
func finishRotation(live *gardener.Shoot) {
	if helper.GetShootCARotationPhase(live.Status.Credentials) == "" {
		return
	}
	r, now := live.Status.Credentials.Rotation.CertificateAuthorities, new(metav1.Now())
	// A pool that is gone, or has no machines because the cluster is hibernated, has nothing to roll.
	r.PendingWorkersRollouts = slices.DeleteFunc(r.PendingWorkersRollouts, func(pending gardener.PendingWorkersRollout) bool {
		return live.Status.IsHibernated || !slices.ContainsFunc(live.Spec.Provider.Workers, func(pool gardener.Worker) bool { return pool.Name == pending.Name })
	})
	switch {
	case r.Phase == gardener.RotationPreparingWithoutWorkersRollout:
		r.Phase = gardener.RotationWaitingForWorkersRollout
	case r.Phase == gardener.RotationPreparing, r.Phase == gardener.RotationWaitingForWorkersRollout && len(r.PendingWorkersRollouts) == 0:
		r.Phase, r.LastInitiationFinishedTime = gardener.RotationPrepared, now
	case r.Phase == gardener.RotationCompleting:
		r.Phase, r.LastCompletionTime, r.LastInitiationFinishedTime, r.LastCompletionTriggeredTime = gardener.RotationCompleted, now, nil, nil
	}
}

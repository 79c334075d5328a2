package shoot

import (
	"slices"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// CARotation is the state of the latest rotation of a Shoot's certificate authorities, which is empty before the first.
func CARotation(live *gardener.Shoot) gardener.CARotation {
	if credentials := live.Status.Credentials; credentials != nil && credentials.Rotation != nil && credentials.Rotation.CertificateAuthorities != nil {
		return *credentials.Rotation.CertificateAuthorities
	}
	return gardener.CARotation{}
}

// OldestCA is when the oldest of the certificate authorities that a cluster trusts was made. That is only known
// while no rotation is under way, or during the first.
func OldestCA(live *gardener.Shoot) (made time.Time, known bool) {
	rotation := CARotation(live)
	switch {
	case rotation.LastCompletionTime == nil:
		return live.CreationTimestamp.Time, true
	case rotation.Phase == gardener.RotationCompleted && rotation.LastInitiationTime != nil:
		return rotation.LastInitiationTime.Time, true
	}
	return time.Time{}, false
}

// RequestCARotation notes the latest rotation, which will not do even if it is still under way: the
// leaked kubeconfig may be from its new certificate authority.
func RequestCARotation(live *gardener.Shoot, token string) *kimv1.CARotationRequest {
	return &kimv1.CARotationRequest{After: CARotation(live).LastInitiationTime, Token: token}
}

// CARotationBegun tells whether Gardener has been asked for a rotation since the request, or has started one.
func CARotationBegun(live *gardener.Shoot, request kimv1.CARotationRequest) bool {
	return rotationAsked(live) || !CARotation(live).LastInitiationTime.Equal(request.After)
}

func rotationAsked(live *gardener.Shoot) bool {
	return slices.ContainsFunc(helper.GetShootGardenerOperations(live.Annotations), func(operation string) bool {
		return strings.HasPrefix(operation, "rotate-ca-") || strings.HasPrefix(operation, "rotate-credentials-")
	})
}

// A RotationStep is what comes next in a rotation.
type RotationStep struct {
	// Done says that a rotation has begun and ended since the request.
	Done bool
	// Operation is what to ask of Gardener now, or empty.
	Operation string
	// Message says what is under way.
	Message string
}

// NextOfCARotation sees any rotation that is under way to its end, and starts one if none has begun since the request.
func NextOfCARotation(live *gardener.Shoot, request kimv1.CARotationRequest) RotationStep {
	const preparing, completing = "Phase 1 of 2: Gardener brings in new certificate authorities, and rolls all nodes", "Phase 2 of 2: Gardener removes the old certificate authorities"
	rotation := CARotation(live)
	step := RotationStep{Operation: constants.OperationRotateCAStart, Message: preparing}
	switch rotation.Phase {
	case "", gardener.RotationCompleted:
		if rotation.Phase != "" && !rotation.LastInitiationTime.Equal(request.After) {
			return RotationStep{Done: true}
		}
	case gardener.RotationPrepared:
		step = RotationStep{Operation: constants.OperationRotateCAComplete, Message: completing}
	case gardener.RotationCompleting:
		step = RotationStep{Message: completing}
	case gardener.RotationWaitingForWorkersRollout:
		return RotationStep{Message: "Waiting for somebody to roll out the worker pools of a rotation that was started without them"}
	default:
		step.Operation = ""
	}
	switch {
	case Failed(live):
		return RotationStep{Message: "Waiting for a retry of the Shoot's failed operation: " + Errors(live)}
	case live.Status.IsHibernated || helper.HibernationIsEnabled(live):
		return RotationStep{Message: "Waiting for the cluster to be woken up"}
	case rotationAsked(live):
		step.Operation = ""
	case step.Operation != "" && !Succeeded(live):
		return RotationStep{Message: "Waiting for Gardener to finish its present operation"}
	}
	return step
}

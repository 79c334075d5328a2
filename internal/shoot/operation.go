package shoot

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kyma-project/kim/internal/answer"
)

const (
	// MaxRetries bounds how often one operation is retried.
	MaxRetries = 5
	// notOurs is the retry count of an operation that had already failed when we took the Shoot over.
	notOurs = -1
)

// transientCodes are causes that can go away without a change to the Shoot.
var transientCodes = []gardener.ErrorCode{
	gardener.ErrorInfraQuotaExceeded,
	gardener.ErrorInfraRateLimitsExceeded,
	gardener.ErrorInfraDependencies,
	gardener.ErrorRetryableInfraDependencies,
	gardener.ErrorInfraResourcesDepleted,
	gardener.ErrorRetryableConfigurationProblem,
}

// HealthConditions are those that the gardenlet keeps on a Shoot with workers.
var HealthConditions = []gardener.ConditionType{
	gardener.ShootAPIServerAvailable,
	gardener.ShootControlPlaneHealthy,
	gardener.ShootObservabilityComponentsHealthy,
	gardener.ShootEveryNodeReady,
	gardener.ShootSystemComponentsHealthy,
}

// endedAs tells whether the last operation ended in this state, and was for the Shoot as it is now.
func endedAs(live *gardener.Shoot, state gardener.LastOperationState) bool {
	last := live.Status.LastOperation
	return last != nil && last.State == state && live.Status.ObservedGeneration == live.Generation
}

// Succeeded tells whether Gardener has made the cluster what its Shoot says. A migration is followed by a restore.
func Succeeded(live *gardener.Shoot) bool {
	return endedAs(live, gardener.LastOperationStateSucceeded) && live.Status.LastOperation.Type != gardener.LastOperationTypeMigrate
}

// Failed tells whether Gardener has given up on the Shoot as it is now.
func Failed(live *gardener.Shoot) bool {
	return endedAs(live, gardener.LastOperationStateFailed)
}

// Built tells whether the cluster has been created: Gardener calls every attempt Create until one succeeds.
func Built(live *gardener.Shoot) bool {
	last := live.Status.LastOperation
	return last != nil && (last.Type != gardener.LastOperationTypeCreate || last.State == gardener.LastOperationStateSucceeded)
}

// State is a digest of the status that bears on whether Gardener admits a write. Progress does not change it.
func State(live *gardener.Shoot) string {
	status, last := live.Status, ptr.Deref(live.Status.LastOperation, gardener.LastOperation{})
	return Hash([]any{last.Type, last.State, status.IsHibernated, status.SeedName, status.Credentials, status.InPlaceUpdates})
}

// Unschedulable returns the scheduler's words if it has found no Seed for the Shoot.
func Unschedulable(live *gardener.Shoot) (string, bool) {
	last := live.Status.LastOperation
	if live.Spec.SeedName != nil || last == nil || last.State != gardener.LastOperationStatePending {
		return "", false
	}
	return last.Description, answer.FoundNoSeed(last.Description)
}

// Troubled tells whether the last operation has met errors.
func Troubled(live *gardener.Shoot) bool {
	last := live.Status.LastOperation
	return last != nil && (last.State == gardener.LastOperationStateFailed || last.State == gardener.LastOperationStateError ||
		last.State != gardener.LastOperationStateSucceeded && len(live.Status.LastErrors) > 0)
}

// Errors puts Gardener's codes and texts in one line.
func Errors(live *gardener.Shoot) string {
	var texts []string
	for _, lastError := range live.Status.LastErrors {
		text := lastError.Description
		if len(lastError.Codes) > 0 {
			text = fmt.Sprintf("%v %s", lastError.Codes, text)
		}
		texts = append(texts, text)
	}
	if len(texts) == 0 && live.Status.LastOperation != nil {
		return live.Status.LastOperation.Description
	}
	return strings.Join(texts, "; ")
}

// transientFailure tells whether the last errors have codes, and all of them may go away by themselves.
func transientFailure(live *gardener.Shoot) bool {
	var codes []gardener.ErrorCode
	for _, lastError := range live.Status.LastErrors {
		codes = append(codes, lastError.Codes...)
	}
	return len(codes) > 0 && !slices.ContainsFunc(codes, func(code gardener.ErrorCode) bool { return !slices.Contains(transientCodes, code) })
}

// RetriedByGardener tells whether a failed operation can be left to Gardener's retry controller. That retries without
// end after rate limits, and slowly enough for the cloud account to recover.
func RetriedByGardener(live *gardener.Shoot) bool {
	return transientFailure(live) && helper.HasErrorCode(live.Status.LastErrors, gardener.ErrorInfraRateLimitsExceeded)
}

// RetryAt says whether and when we try a failed operation again. The delay doubles each time.
func RetryAt(live *gardener.Shoot, applied Record, delay time.Duration) (time.Time, bool) {
	if applied.Retries == notOurs || applied.Retries >= MaxRetries || !transientFailure(live) || RetriedByGardener(live) {
		return time.Time{}, false
	}
	return live.Status.LastOperation.LastUpdateTime.Add(delay << applied.Retries), true
}

// RetryDeletionAt says when a failed deletion is tried again. There is no last attempt, since the
// cloud account is not free until it works; the pause grows with the deletion's age, up to half an hour.
func RetryDeletionAt(live *gardener.Shoot, delay time.Duration) time.Time {
	failedAt := live.Status.LastOperation.LastUpdateTime.Time
	return failedAt.Add(min(max(failedAt.Sub(live.DeletionTimestamp.Time), delay), 30*time.Minute))
}

// RetryWaitsForWrite tells whether any write to a Failed Shoot would have Gardener take up the request for a retry that is on it.
func RetryWaitsForWrite(live *gardener.Shoot) bool {
	return Failed(live) && live.Annotations[constants.GardenerOperation] == constants.ShootOperationRetry
}

// requestOperation makes Gardener reconcile a Shoot whose spec does not change.
func requestOperation(shoot *gardener.Shoot) {
	last := shoot.Status.LastOperation
	switch {
	case last == nil: // The first operation is still to come.
	case last.State == gardener.LastOperationStateFailed:
		metav1.SetMetaDataAnnotation(&shoot.ObjectMeta, constants.GardenerOperation, constants.ShootOperationRetry)
	default:
		*shoot = *WithOperation(shoot, constants.GardenerOperationReconcile)
	}
}

// WithOperation returns a copy of the Shoot that asks for an operation, beside those that others have asked for.
// Gardener leaves a request for a retry on a Shoot that has not failed, and refuses any other beside it, so that one is dropped.
func WithOperation(live *gardener.Shoot, operation string) *gardener.Shoot {
	others := helper.RemoveOperation(helper.GetShootGardenerOperations(live.Annotations), constants.ShootOperationRetry)
	desired, operations := live.DeepCopy(), distinct(others, []string{operation})
	metav1.SetMetaDataAnnotation(&desired.ObjectMeta, constants.GardenerOperation, strings.Join(operations, constants.GardenerOperationsSeparator))
	return desired
}

// confined tells whether changes to the spec wait for the maintenance window.
func confined(live *gardener.Shoot) bool {
	return live.Spec.Maintenance != nil && ptr.Deref(live.Spec.Maintenance.ConfineSpecUpdateRollout, false)
}

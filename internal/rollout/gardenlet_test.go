package rollout_test

import (
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A harm is what the new image does to a cluster.
type harm string

const (
	harmless       harm = ""
	failsOperation harm = "fails the operation"
	keepsErring    harm = "keeps the operation in Error"
	breaksNodes    harm = "breaks the nodes"
)

// gardenlet holds the truth about a cluster, of which the Shoot's status tells only what Gardener would.
type gardenlet struct {
	harm harm
	// harmAfter is how long the nodes last with the new image.
	harmAfter time.Duration
	// sickWith is a condition whose check fails for another cause.
	sickWith gardener.ConditionType
	down     bool
	// checksLate leaves the conditions as they are.
	checksLate bool
	// takes is how long an operation lasts, and every is the pause between routine ones, or 0.
	takes, every time.Duration

	reachedAt time.Time
}

// runGardenlet makes one write to the Shoot's status.
func (w *world) runGardenlet(s *site) {
	if s.shoot == nil || w.gardenDown {
		return
	}
	if s.reached() && s.reachedAt.IsZero() {
		s.reachedAt = w.now
	}
	status := &s.shoot.Status
	report := func(state gardener.LastOperationState) {
		status.LastOperation = &gardener.LastOperation{Type: gardener.LastOperationTypeReconcile, State: state, LastUpdateTime: metav1.NewTime(w.now)}
	}
	switch last := status.LastOperation; {
	case s.down:
	case status.ObservedGeneration != s.shoot.Generation,
		last.State == gardener.LastOperationStateError,
		last.State == gardener.LastOperationStateSucceeded && s.every > 0 && w.now.Sub(last.LastUpdateTime.Time) >= s.every:
		status.ObservedGeneration = s.shoot.Generation
		report(gardener.LastOperationStateProcessing)
	case last.State != gardener.LastOperationStateProcessing || w.now.Sub(last.LastUpdateTime.Time) < s.takes:
	case s.shoot.DeletionTimestamp != nil:
		s.shoot = nil
		return
	case s.reached() && !helper.HibernationIsEnabled(s.shoot) && (s.harm == failsOperation || s.harm == keepsErring):
		status.LastErrors = []gardener.LastError{{Description: "no node joins"}}
		report(map[harm]gardener.LastOperationState{failsOperation: gardener.LastOperationStateFailed, keepsErring: gardener.LastOperationStateError}[s.harm])
	default:
		status.LastErrors, status.IsHibernated = nil, helper.HibernationIsEnabled(s.shoot)
		report(gardener.LastOperationStateSucceeded)
		for i, condition := range status.Conditions {
			if condition.Status != gardener.ConditionFalse {
				status.Conditions[i].Status = gardener.ConditionProgressing
			}
		}
		return
	}
	for i := 0; i < len(status.Conditions) && !s.checksLate; i++ {
		status.Conditions[i].Status = w.check(s, status.Conditions[i].Type)
	}
}

func (w *world) check(s *site, condition gardener.ConditionType) gardener.ConditionStatus {
	status := s.shoot.Status
	broken := s.harm == breaksNodes && s.reached() && w.now.Sub(s.reachedAt) >= s.harmAfter
	switch {
	case s.down || s.shoot.DeletionTimestamp != nil:
		return gardener.ConditionUnknown
	case status.IsHibernated || helper.HibernationIsEnabled(s.shoot), condition != s.sickWith && (condition != nodes || !broken):
		return gardener.ConditionTrue
	case status.LastOperation.State == gardener.LastOperationStateProcessing && status.LastErrors == nil:
		return gardener.ConditionProgressing
	}
	return gardener.ConditionFalse
}

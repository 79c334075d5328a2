package shoot

import (
	"reflect"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Gardener reconciles each Shoot every hour, and writes its status about 150 times in the course of that. The functions
// in this file tell such a routine reconcile from news, so that it costs no write and wakes no controller.

// Routine tells whether a Shoot's last operation only repeats the success that a Runtime's status reports.
func Routine(live *gardener.Shoot, reported *kimv1.RuntimeStatus) bool {
	last := reported.ShootLastOperation
	return last != nil && last.State == gardener.LastOperationStateSucceeded && reported.Shoot != nil && repeats(live, reported.Shoot.ObservedGeneration)
}

// repeats is false for a confined Shoot, whose reconcile may roll out a spec that has changed within the generation.
func repeats(live *gardener.Shoot, succeededGeneration int64) bool {
	last := live.Status.LastOperation
	if last == nil || last.Type != gardener.LastOperationTypeReconcile || len(live.Status.LastErrors) > 0 || confined(live) {
		return false
	}
	goesWell := last.State == gardener.LastOperationStateProcessing || last.State == gardener.LastOperationStateSucceeded
	return goesWell && live.Generation == succeededGeneration && live.Status.ObservedGeneration == succeededGeneration
}

// SameButProgress tells whether two versions of a slimmed Shoot differ in nothing but the last operation and the health conditions.
func SameButProgress(before, after *gardener.Shoot) bool {
	rest := *before
	rest.ResourceVersion, rest.Status.LastOperation, rest.Status.Conditions = after.ResourceVersion, after.Status.LastOperation, after.Status.Conditions
	return reflect.DeepEqual(&rest, after)
}

// Reported is what a Runtime's status says of a Shoot whose last operation has succeeded.
type Reported struct {
	generation int64
	health     string
}

// ReportedIn takes the status that was derived from such a Shoot.
func ReportedIn(status *kimv1.ShootStatus) Reported {
	return Reported{generation: status.ObservedGeneration, health: healthKey(status.Conditions)}
}

// News says how much a change of a Shoot matters to its Runtime's status.
type News int

const (
	// NoNews changes nothing.
	NoNews News = iota
	// AwaitedCheck is the spell of Progressing after a routine reconcile. It matters only if it lasts for HealthInterval.
	AwaitedCheck
	// Progress is that of an operation which is not routine.
	Progress
	// Urgent is anything else.
	Urgent
)

// NewsOf judges a change of a slimmed Shoot. reported is nil unless the Runtime's latest pass has seen the Shoot at rest.
func NewsOf(before, after *gardener.Shoot, reported *Reported) News {
	if !SameButProgress(before, after) {
		return Urgent
	}
	from, to := before.Status.LastOperation, after.Status.LastOperation
	sameHealth := reflect.DeepEqual(before.Status.Conditions, after.Status.Conditions)
	routine := reported != nil && repeats(after, reported.generation)
	switch {
	case sameHealth && (routine || reflect.DeepEqual(from, to)), routine && reported.HasHealthOf(after):
		return NoNews
	case routine && awaitsCheck(after):
		return AwaitedCheck
	case sameHealth && onlyProgress(from, to):
		return Progress
	}
	return Urgent
}

// HasHealthOf tells whether the status shows a Shoot's health conditions as they are.
func (r Reported) HasHealthOf(live *gardener.Shoot) bool {
	return r.health == healthKey(healthOf(live))
}

func onlyProgress(from, to *gardener.LastOperation) bool {
	return from != nil && to != nil && from.Type == to.Type && from.State == to.State &&
		(from.State == gardener.LastOperationStateProcessing || from.State == gardener.LastOperationStatePending && from.Description == to.Description)
}

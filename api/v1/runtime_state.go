package v1

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Summary is the condition that explains the state. It is empty until an operator has seen the Runtime.
func (r *Runtime) Summary() metav1.Condition {
	if ready := meta.FindStatusCondition(r.Status.Conditions, ConditionReady); ready != nil {
		return *ready
	}
	// The old operator wrote no Ready: its latest condition stands in.
	var latest metav1.Condition
	for _, condition := range r.Status.Conditions {
		if !condition.LastTransitionTime.Before(&latest.LastTransitionTime) {
			latest = condition
		}
	}
	return latest
}

// StateSince is when the Runtime entered its present state.
func (r *Runtime) StateSince() time.Time {
	if r.DeletionTimestamp != nil {
		return r.DeletionTimestamp.Time
	}
	// Ready stays false between Pending and Failed, while these two come and go with the state.
	for _, conditionType := range []string{ConditionStalled, ConditionReconciling} {
		if condition := meta.FindStatusCondition(r.Status.Conditions, conditionType); condition != nil {
			return condition.LastTransitionTime.Time
		}
	}
	if since := r.Summary().LastTransitionTime; !since.IsZero() {
		return since.Time
	}
	return r.CreationTimestamp.Time
}

// StatusIsStale tells whether the status is not yet about this generation. The old operator's status has no
// generation, and counts as current.
func (r *Runtime) StatusIsStale() bool {
	return r.Status.State == "" || r.Status.ObservedGeneration != 0 && r.Status.ObservedGeneration != r.Generation
}

// Settled tells whether the Runtime is Ready, and nothing has been asked of it since.
func (r *Runtime) Settled() bool {
	return r.Status.State == StateReady && !r.StatusIsStale() && r.DeletionTimestamp == nil &&
		!r.Requested(AnnotationForce) && !r.Requested(AnnotationRecreate) && !r.Requested(AnnotationRetry) && !r.Requested(AnnotationReconcile)
}

// Concluded tells whether the operator has done all that was asked, or has failed at it. A request stays on a Runtime whose update cannot be written.
func (r *Runtime) Concluded() bool {
	return r.Settled() || r.Status.State == StateFailed && !r.StatusIsStale() && r.DeletionTimestamp == nil
}

// SpecGeneration leaves out the generation that the API server adds at a deletion.
func (r *Runtime) SpecGeneration() int64 {
	if r.DeletionTimestamp != nil {
		return r.Generation - 1
	}
	return r.Generation
}

// Provisioned tells whether the cluster has been built and handed over, also after a restore from a backup.
func (r *Runtime) Provisioned() bool {
	return r.Status.ProvisioningCompleted || r.AnnotatedTrue(AnnotationProvisioned)
}

// IsTrue tells whether a condition is true for this generation.
func (r *Runtime) IsTrue(conditionType string) bool {
	condition := meta.FindStatusCondition(r.Status.Conditions, conditionType)
	return condition != nil && condition.Status == metav1.ConditionTrue && condition.ObservedGeneration == r.Generation
}

// Suspended tells whether changes to the Shoot and the cluster wait.
func (r *Runtime) Suspended() bool {
	return r.AnnotatedTrue(AnnotationSuspend)
}

// Package tekton has the few fields of Tekton's API that we use. Decoding drops all other fields, so a
// run may only be patched.
// +kubebuilder:object:generate=true
package tekton

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is Tekton's API.
var GroupVersion = schema.GroupVersion{Group: "tekton.dev", Version: "v1"}

// Succeeded is the type of the condition that holds a run's result.
const Succeeded = "Succeeded"

// AddToScheme registers the kinds.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(GroupVersion, &PipelineRun{}, &PipelineRunList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
}

// PipelineRun is one run of a pipeline.
// +kubebuilder:object:root=true
type PipelineRun struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   PipelineRunSpec   `json:"spec"`
	Status PipelineRunStatus `json:"status,omitzero"`
}

// PipelineRunSpec says whether and for how long the run may run.
type PipelineRunSpec struct {
	Status   string   `json:"status,omitempty"`
	Timeouts Timeouts `json:"timeouts,omitzero"`
}

// Timeouts are the run's time limits.
type Timeouts struct {
	// Pipeline stays text: one tenant's malformed duration would otherwise fail the list of everybody's runs.
	Pipeline string `json:"pipeline,omitempty"`
}

// PipelineRunStatus holds Tekton's condition and ours, and the run's children.
type PipelineRunStatus struct {
	Conditions      []Condition      `json:"conditions,omitempty"`
	ChildReferences []ChildReference `json:"childReferences,omitempty"`
}

// ChildReference names a TaskRun or a PipelineRun that Tekton has made for a task.
type ChildReference struct {
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"`
}

// Condition has every field of Tekton's conditions, since a patch replaces the whole list.
type Condition struct {
	Type               string                 `json:"type"`
	Status             corev1.ConditionStatus `json:"status"`
	Severity           string                 `json:"severity,omitempty"`
	LastTransitionTime string                 `json:"lastTransitionTime,omitempty"`
	Reason             string                 `json:"reason,omitempty"`
	Message            string                 `json:"message,omitempty"`
}

// Condition returns the condition of a type, or an empty one.
func (r *PipelineRun) Condition(kind string) Condition {
	for _, condition := range r.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return Condition{}
}

// Over says whether the run has finished or is being deleted. A cancelled run is not over while its finally tasks run.
func (r *PipelineRun) Over() bool {
	succeeded := r.Condition(Succeeded).Status
	return succeeded == corev1.ConditionTrue || succeeded == corev1.ConditionFalse || r.DeletionTimestamp != nil
}

// Accepted says whether Tekton has resolved and validated the run. Until then, a wrong pipelineRef or parameter may still fail it.
// A run that has started a task was accepted, whatever its reason is now.
func (r *PipelineRun) Accepted() bool {
	return r.Condition(Succeeded).Reason == "Running" || len(r.Status.ChildReferences) > 0
}

// Pending says whether the run is held back from starting.
func (r *PipelineRun) Pending() bool {
	return r.Spec.Status == "PipelineRunPending"
}

// Cancelled says whether the run was told to stop. It may take long until it is over.
func (r *PipelineRun) Cancelled() bool {
	return slices.Contains([]string{"Cancelled", "CancelledRunFinally", "StoppedRunFinally"}, r.Spec.Status)
}

// Parent returns the run that controls this one, or nil.
func (r *PipelineRun) Parent() *metav1.OwnerReference {
	owner := metav1.GetControllerOf(r)
	if owner == nil || schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() != GroupVersion.WithKind("PipelineRun").GroupKind() {
		return nil
	}
	return owner
}

// YetToList says whether Tekton has made the child for this run, and not yet stored that in this run's status.
func (r *PipelineRun) YetToList(child *PipelineRun) bool {
	return child.Labels["tekton.dev/pipelineRunUID"] == string(r.UID) &&
		!slices.Contains(r.Status.ChildReferences, ChildReference{Kind: "PipelineRun", Name: child.Name})
}

// Timeout is how long the run may take; 0 is unlimited.
func (r *PipelineRun) Timeout() time.Duration {
	if timeout, err := time.ParseDuration(r.Spec.Timeouts.Pipeline); err == nil && timeout >= 0 {
		return timeout
	}
	return time.Hour
}

// PipelineRunList is a list of PipelineRuns.
// +kubebuilder:object:root=true
type PipelineRunList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []PipelineRun `json:"items"`
}

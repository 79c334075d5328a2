package v1

import (
	"encoding/json"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// AnnotationRolloutPrefix and a rollout's name are the annotation of a Runtime that holds a RolloutRecord as JSON.
const AnnotationRolloutPrefix = "rollout.operator.kyma-project.io/"

// AnnotationSkipRolloutPrefix and a rollout's name are the annotation with which a person takes a Runtime out of
// that rollout. Its value is the rollout's UID, or "true" for any rollout of that name.
const AnnotationSkipRolloutPrefix = "skip-rollout.operator.kyma-project.io/"

// AnnotationForceConfiguration holds the digest of the configuration for which a rollout has set AnnotationForce.
// An operator with another configuration removes both, and applies nothing.
const AnnotationForceConfiguration = "operator.kyma-project.io/force-with-configuration"

// RolloutState says how far a Runtime has come in a rollout.
type RolloutState string

// The states. Only the last four are stored.
const (
	RolloutWaiting  RolloutState = "Waiting"
	RolloutUpdating RolloutState = "Updating"
	RolloutDone     RolloutState = "Done"
	RolloutFailed   RolloutState = "Failed"
	RolloutSkipped  RolloutState = "Skipped"
)

// RolloutRecord is first written in the same patch as the change, so that no crash can part the two.
// +kubebuilder:object:generate=false
type RolloutRecord struct {
	// UID is the rollout's.
	UID   types.UID    `json:"uid"`
	Stage string       `json:"stage"`
	State RolloutState `json:"state"`
	// StartTime is when the update began.
	StartTime metav1.Time `json:"startTime"`
	// Generation is the Runtime's, with the change.
	Generation int64 `json:"generation"`
	// UnhealthyBefore lists the health conditions that were not true at the start.
	UnhealthyBefore []gardener.ConditionType `json:"unhealthyBefore,omitempty"`
	// Reason says why the Runtime has failed. Message gives the cause of that, or of a skip.
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// RolloutRecords returns the Runtime's records by the rollouts' names. They may be of earlier rollouts with those names.
func (r *Runtime) RolloutRecords() (records map[string]RolloutRecord) {
	for key, value := range r.Annotations {
		name, ok := strings.CutPrefix(key, AnnotationRolloutPrefix)
		if record := (RolloutRecord{}); ok && json.Unmarshal([]byte(value), &record) == nil && record.UID != "" {
			if records == nil {
				records = map[string]RolloutRecord{}
			}
			records[name] = record
		}
	}
	return records
}

// InRollout tells whether the update under way is a rollout's, and no customer has asked for anything since.
func (r *Runtime) InRollout() bool {
	return r.UpdatingRollout() != ""
}

// UpdatingRollout is the name of that rollout, or empty.
func (r *Runtime) UpdatingRollout() string {
	for name, record := range r.RolloutRecords() {
		if record.State == RolloutUpdating && record.Generation == r.Generation {
			return name
		}
	}
	return ""
}

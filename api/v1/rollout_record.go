package v1

import (
	"encoding/json"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// AnnotationRolloutPrefix and a rollout's name are the annotation of a Runtime that holds a RolloutRecord as JSON.
// The Shoot gets a copy of it with the change. On the rollout itself, the annotation holds the rollout's first UID.
const AnnotationRolloutPrefix = "rollout.operator.kyma-project.io/"

// AnnotationSkipRolloutPrefix and a rollout's name are the annotation with which a person takes a Runtime out of
// that rollout. Its value is the rollout's UID, or "true" for any rollout of that name.
const AnnotationSkipRolloutPrefix = "skip-rollout.operator.kyma-project.io/"

// AnnotationForceConfiguration holds the digest of the configuration for which a rollout has set AnnotationForce.
// An operator with another configuration removes both, and applies nothing.
const AnnotationForceConfiguration = "operator.kyma-project.io/force-with-configuration"

// RolloutState says how far a Runtime has come in a rollout.
type RolloutState string

// The states. Waiting is stored only for a Runtime whose update is to start again.
const (
	RolloutWaiting  RolloutState = "Waiting"
	RolloutUpdating RolloutState = "Updating"
	RolloutDone     RolloutState = "Done"
	RolloutFailed   RolloutState = "Failed"
	RolloutSkipped  RolloutState = "Skipped"
)

// RolloutRecord is first written in the same patch as the change, so that no crash can part the two.
type RolloutRecord struct {
	// UID is the rollout's.
	UID types.UID `json:"uid"`
	// Change is a digest of the rollout's change.
	Change string `json:"change,omitempty"`
	// Serial counts the updates that the rollout has started.
	Serial int64 `json:"serial,omitempty"`
	// Stage is the one that has started the update.
	Stage string `json:"stage"`
	// State says how far the update has come.
	State RolloutState `json:"state"`
	// StartTime is when the update began.
	StartTime metav1.Time `json:"startTime"`
	// Generation is the Runtime's, with the change.
	Generation int64 `json:"generation"`
	// Pools are those whose versions or machine types the update changes.
	Pools []string `json:"pools,omitempty"`
	// Machines are the images and the machine types that the update changes, from which it can be undone.
	Machines []MachineChange `json:"machines,omitempty"`
	// MachinesRecorded is false in the records of earlier releases, which lack those.
	MachinesRecorded bool `json:"machinesRecorded,omitempty"`
	// UnhealthyBefore lists the health conditions that were false at the start.
	UnhealthyBefore []gardener.ConditionType `json:"unhealthyBefore,omitempty"`
	// Reason says why the Runtime has failed.
	Reason string `json:"reason,omitempty"`
	// Message gives the cause of a failure or of a skip.
	Message string `json:"message,omitempty"`
}

// MachineChange is what an update does to the machines of one pool.
type MachineChange struct {
	// Pool is its name.
	Pool string `json:"pool"`
	// Old is what the Shoot had.
	Old Machine `json:"old"`
	// New is what it gets.
	New Machine `json:"new"`
}

// Machine has only the fields that change.
type Machine struct {
	// Type is the machine type.
	Type string `json:"type,omitempty"`
	// ImageName is absent if only the image's version changes.
	ImageName string `json:"imageName,omitempty"`
	// ImageVersion includes the flavour.
	ImageVersion string `json:"imageVersion,omitempty"`
}

// RolloutRecords returns the records of a Runtime or a Shoot by the rollouts' names. They may be of earlier rollouts with those names.
func RolloutRecords(object metav1.Object) (records map[string]RolloutRecord) {
	for key, value := range object.GetAnnotations() {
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
	for name, record := range RolloutRecords(r) {
		if record.State == RolloutUpdating && record.Generation == r.Generation {
			return name
		}
	}
	return ""
}

package v1

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// RolloutPhase sums a rollout up.
// +kubebuilder:validation:Enum=Progressing;Waiting;Paused;Halted;Completed;Aborted
type RolloutPhase string

// The phases of a rollout.
const (
	PhaseProgressing RolloutPhase = "Progressing"
	PhaseWaiting     RolloutPhase = "Waiting"
	PhasePaused      RolloutPhase = "Paused"
	PhaseHalted      RolloutPhase = "Halted"
	PhaseCompleted   RolloutPhase = "Completed"
	PhaseAborted     RolloutPhase = "Aborted"
)

// Reasons of a rollout's conditions. In the other phases, the reason is the phase.
const (
	// Waiting, beside ReasonGardenErr.
	ReasonWindow       = "MaintenanceWindow"
	ReasonCalendar     = "Calendar"
	ReasonSoak         = "Soak"
	ReasonApproval     = "Approval"
	ReasonRuntimesBusy = "RuntimesBusy"

	// Halted.
	ReasonCheckFailed          = "CheckFailed"
	ReasonTooManyFailures      = "TooManyFailures"
	ReasonConfigurationChanged = "ConfigurationChanged"
	ReasonRestored             = "Restored"
	ReasonNothingUpdated       = "NothingUpdated"
)

// Reasons for which a Runtime fails in a rollout. The last is also one of its condition ShootHealthy.
const (
	ReasonUpdateFailed = "UpdateFailed"
	ReasonTimeout      = "Timeout"
	ReasonUnhealthy    = "Unhealthy"
)

// RuntimeRolloutStatus does not grow with the fleet. Each Runtime's own progress is in an annotation of that Runtime.
type RuntimeRolloutStatus struct {
	// Phase sums the rollout up. The condition Ready has the reason and the message.
	Phase RolloutPhase `json:"phase,omitempty"`
	// ObservedGeneration is the generation that the status speaks of.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions follow kstatus.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Stage is the first that has not ended.
	Stage string `json:"stage,omitempty"`
	// Progress is how many Runtimes are done, of those that are not skipped.
	Progress string `json:"progress,omitempty"`
	// Failed is the count that maxFailures bounds.
	// +optional
	Failed int `json:"failed"`
	// Lacking counts the selected Runtimes whose Shoots do not have all of the change.
	// +optional
	Lacking int `json:"lacking"`
	// Started counts the updates that have been started. A record with a higher serial shows that this status was restored.
	Started int64 `json:"started,omitempty"`
	// EarlierUIDs are those that the rollout had before it was restored or created again.
	EarlierUIDs []types.UID `json:"earlierUIDs,omitempty"`
	// Recheck echoes spec.recheck once the failures have been judged again.
	Recheck string `json:"recheck,omitempty"`
	// SkippedOnRequest counts the Runtimes that a person has taken out of the rollout.
	SkippedOnRequest int `json:"skippedOnRequest,omitempty"`
	// WaitingUntil is when the next window or the calendar opens, or the soak ends.
	WaitingUntil *metav1.Time `json:"waitingUntil,omitempty"`
	// StartTime is when the rollout passed its check.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// LastProgressTime is when the phase last changed, or a Runtime began or ended its update.
	LastProgressTime *metav1.Time `json:"lastProgressTime,omitempty"`
	// Stages are in the order of the spec.
	Stages []RolloutStageStatus `json:"stages,omitempty"`
	// Updates are those under way, at most 1,000. They are kept here too, since 'kubectl replace' drops a Runtime's record.
	Updates []RolloutUpdate `json:"updates,omitempty"`
	// Failures are the first 1,000. The first 20 have a message.
	Failures []RolloutFailure `json:"failures,omitempty"`
	// Problems are the first 20 things that the check objects to.
	Problems []RuntimeGroup `json:"problems,omitempty"`
	// LeftOut says why Runtimes are skipped, or are in no stage.
	LeftOut []RuntimeGroup `json:"leftOut,omitempty"`
	// Configuration is a digest of what the change depends on in the operator's configuration.
	Configuration string `json:"configuration,omitempty"`
	// Fields are those of the Shoots that differed when a rollout of pending differences began.
	Fields []string `json:"fields,omitempty"`
	// Withheld is what a rollout of pending differences leaves out, because it has seen the rollout of that halted.
	Withheld []WithheldChange `json:"withheld,omitempty"`
}

// WithheldChange holds the versions and the machine types of a halted rollout.
type WithheldChange struct {
	// Rollout is its name.
	Rollout string `json:"rollout"`
	// KubernetesVersions are for the control plane or for pools.
	KubernetesVersions []string `json:"kubernetesVersions,omitempty"`
	// ImageName is the image that ImageVersion is of.
	ImageName string `json:"imageName,omitempty"`
	// ImageVersion has no flavour.
	ImageVersion string `json:"imageVersion,omitempty"`
	// MachineTypes may have a *.
	MachineTypes []string `json:"machineTypes,omitempty"`
	// Fields are left whatever their new value, since the halted rollout has applied their pending differences.
	Fields []string `json:"fields,omitempty"`
}

// RolloutStageStatus counts a stage's Runtimes.
type RolloutStageStatus struct {
	// Name is the stage's.
	Name string `json:"name"`
	// Waiting counts the Runtimes whose update has not started.
	Waiting int `json:"waiting"`
	// Updating counts those that are not yet Ready and healthy again.
	Updating int `json:"updating"`
	// Done counts those that are.
	Done int `json:"done"`
	// Failed counts those that have failed, also if they have recovered since, until they are judged again.
	Failed int `json:"failed"`
	// Skipped counts those that need no update, or cannot get one.
	Skipped int `json:"skipped"`
	// Limit is the spec's limit as a number. A stage with only a selector gets one when it opens.
	Limit int `json:"limit,omitempty"`
	// LastRuntime is the one that filled the stage. None with a later name moves up when a place is freed.
	LastRuntime string `json:"lastRuntime,omitempty"`
	// StartTime is when the stage was opened.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// BlockedSince is set while the stage has only Runtimes left on which no update can start. After the timeout, it leaves them out.
	BlockedSince *metav1.Time `json:"blockedSince,omitempty"`
	// SoakEndTime is set when the last update is over. No further one starts in the stage.
	SoakEndTime *metav1.Time `json:"soakEndTime,omitempty"`
	// GardenAnswersSince is when the garden was first seen to answer after the soak, with no error since.
	GardenAnswersSince *metav1.Time `json:"gardenAnswersSince,omitempty"`
	// SoakCheckTime is when the Shoots' health was first judged after the soak.
	SoakCheckTime *metav1.Time `json:"soakCheckTime,omitempty"`
	// Unconfirmed are the first 1,000 Runtimes that have not been seen healthy since then.
	Unconfirmed []string `json:"unconfirmed,omitempty"`
	// EndTime is when the stage ended.
	EndTime *metav1.Time `json:"endTime,omitempty"`
	// Proven says that the stage ended with a Runtime that it had updated and that was healthy. Otherwise the next needs an approval.
	Proven bool `json:"proven,omitempty"`
}

// RolloutUpdate is an update under way.
type RolloutUpdate struct {
	// Runtime is its name.
	Runtime string `json:"runtime"`
	// Shoot is the name of its Shoot.
	Shoot string `json:"shoot"`

	RolloutRecord `json:",inline"`
}

// RolloutFailure says why a Runtime has failed.
type RolloutFailure struct {
	// Runtime is its name.
	Runtime string `json:"runtime"`
	// Stage is the one that it belongs to.
	Stage string `json:"stage"`
	// Reason is UpdateFailed, Timeout or Unhealthy.
	Reason string `json:"reason"`
	// Message names the cause.
	Message string `json:"message,omitempty"`
}

// RuntimeGroup counts the Runtimes that have something in common.
type RuntimeGroup struct {
	// Cause is what they have in common.
	Cause string `json:"cause"`
	// Count is how many they are.
	Count int `json:"count"`
	// Examples are the first 5 names.
	Examples []string `json:"examples"`
}

// Summary is the condition that explains the phase. It is empty until the operator has seen the rollout.
func (r *RuntimeRollout) Summary() metav1.Condition {
	return ptr.Deref(meta.FindStatusCondition(r.Status.Conditions, ConditionReady), metav1.Condition{})
}

// Finished tells whether the rollout will touch no Runtime any more.
func (r *RuntimeRollout) Finished() bool {
	return r.Status.Phase == PhaseCompleted || r.Spec.Aborted || r.DeletionTimestamp != nil
}

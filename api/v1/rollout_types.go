package v1

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name may have at most 63 characters, since it names an annotation"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Stage",type=string,JSONPath=`.status.stage`
// +kubebuilder:printcolumn:name="Done",type=string,JSONPath=`.status.progress`
// +kubebuilder:printcolumn:name="Failed",type=integer,JSONPath=`.status.failed`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Until",type=string,JSONPath=`.status.waitingUntil`
// +kubebuilder:printcolumn:name="Emergency",type=string,JSONPath=`.spec.emergency`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1

// RuntimeRollout makes one change to many Runtimes, in stages. Deleting it stops it, and undoes nothing.
type RuntimeRollout struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RuntimeRolloutSpec `json:"spec"`
	// +optional
	Status RuntimeRolloutStatus `json:"status,omitzero"`
}

// +kubebuilder:object:root=true

// RuntimeRolloutList is a list of RuntimeRollouts.
type RuntimeRolloutList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []RuntimeRollout `json:"items"`
}

// RuntimeRolloutSpec says what changes where, and how fast. Only paused, aborted, emergency, maxFailures, approvals and recheck can be edited.
// +kubebuilder:validation:XValidation:rule="has(self.include) == has(oldSelf.include) && has(self.exclude) == has(oldSelf.exclude)",message="include and exclude are immutable"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.aborted) || !oldSelf.aborted || has(self.aborted) && self.aborted",message="an aborted rollout stays so; make a new one"
// +kubebuilder:validation:XValidation:rule="!has(self.approvals) || self.approvals.all(name, self.stages.exists(stage, stage.name == name))",message="each approval must name a stage"
type RuntimeRolloutSpec struct {
	// Selector picks among the Runtimes that exist when the rollout is created. An empty one picks all.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="is immutable"
	Selector metav1.LabelSelector `json:"selector"`
	// Include narrows that to the Runtimes which match each of its lists.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="is immutable"
	Include *RuntimeSelection `json:"include,omitempty"`
	// Exclude takes out the Runtimes which match any of its lists.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="is immutable"
	Exclude *RuntimeSelection `json:"exclude,omitempty"`
	// Change is what each Runtime gets.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="is immutable"
	Change RolloutChange `json:"change"`
	// MaintenanceWindows says whether an update starts only inside its Shoot's maintenance window.
	// +kubebuilder:default=Respect
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="is immutable"
	MaintenanceWindows WindowPolicy `json:"maintenanceWindows,omitempty"`
	// Timeout is how long one Runtime may take to be Ready and healthy again. 0s is without end.
	// +kubebuilder:default="2h"
	// +kubebuilder:validation:XValidation:rule="duration(self) == duration(oldSelf)",message="is immutable"
	// +kubebuilder:validation:XValidation:rule="!self.startsWith('-')",message="must not be negative"
	Timeout *metav1.Duration `json:"timeout,omitempty"`
	// MaxFailures is how many Runtimes may fail. One more halts the rollout.
	// +kubebuilder:validation:Minimum=0
	MaxFailures int32 `json:"maxFailures,omitempty"`
	// Paused keeps further updates from starting.
	Paused bool `json:"paused,omitempty"`
	// Aborted ends the rollout for good. The updates under way go on, and nothing is undone.
	Aborted bool `json:"aborted,omitempty"`
	// Emergency says why the rollout disregards the RolloutCalendars. Without it, they hold.
	// +kubebuilder:validation:MaxLength=500
	// +kubebuilder:validation:XValidation:rule="self.trim() != ''",message="must give a reason"
	Emergency string `json:"emergency,omitempty"`
	// Approvals names the stages that a person has allowed to begin.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:MaxLength=63
	// +listType=set
	Approvals []string `json:"approvals,omitempty"`
	// Recheck is a token. With each new one, the failed Runtimes are judged again, and those that have recovered count as done.
	// +kubebuilder:validation:MaxLength=128
	Recheck string `json:"recheck,omitempty"`
	// Stages run one after the other. A Runtime belongs to the first that selects it and has room.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="is immutable"
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.name == b.name))",message="each stage needs a name of its own"
	Stages []RolloutStage `json:"stages"`
}

// RolloutChange is an upgrade of versions or machine types, a forced update, or the reverse of another rollout.
// +kubebuilder:validation:XValidation:rule="[has(self.kubernetesVersion) || has(self.poolKubernetesVersion) || has(self.imageVersion) || has(self.machineTypes), has(self.pendingDifferences) && self.pendingDifferences, has(self.undo)].exists_one(set, set)",message="set kubernetesVersion, poolKubernetesVersion, imageVersion, machineTypes or several of them, or else pendingDifferences alone, or undo alone"
// +kubebuilder:validation:XValidation:rule="!has(self.fields) || has(self.pendingDifferences) && self.pendingDifferences",message="fields needs pendingDifferences"
// +kubebuilder:validation:XValidation:rule="!has(self.fromVersion) || !has(self.machineTypes) && !has(self.undo)",message="fromVersion narrows only an upgrade of versions; pick Runtimes by their version with spec.include"
// +kubebuilder:validation:XValidation:rule="!has(self.cloudProfile) || !has(self.undo)",message="cloudProfile cannot be combined with undo"
// +kubebuilder:validation:XValidation:rule="!has(self.imageName) || has(self.imageVersion)",message="imageName needs imageVersion"
// +kubebuilder:validation:XValidation:rule="!(has(self.fromVersion) || has(self.cloudProfile)) || !(has(self.pendingDifferences) && self.pendingDifferences)",message="fromVersion and cloudProfile narrow an upgrade, and cannot be combined with pendingDifferences"
type RolloutChange struct {
	// KubernetesVersion is set in each Runtime whose Shoot is below it. It has three numbers, such as 1.35.2.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches(r'^(0|[1-9]\d{0,8})(\.(0|[1-9]\d{0,8})){2}([-+][0-9A-Za-z.+-]+)?$')`,message="must be a version of three numbers, such as 1.35.2"
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// PoolKubernetesVersion is set in each pool that has a lower Kubernetes version of its own.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches(r'^(0|[1-9]\d{0,8})(\.(0|[1-9]\d{0,8})){2}([-+][0-9A-Za-z.+-]+)?$')`,message="must be a version of three numbers, such as 1.35.2"
	PoolKubernetesVersion string `json:"poolKubernetesVersion,omitempty"`
	// ImageName is the image that ImageVersion is for. The default is the configuration's default image.
	// +kubebuilder:validation:MaxLength=253
	ImageName string `json:"imageName,omitempty"`
	// ImageVersion is set in each pool that runs the image in a lower version.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches(r'^(0|[1-9]\d{0,8})(\.(0|[1-9]\d{0,8})){2}([-+][0-9A-Za-z.+-]+)?$')`,message="must be a version of three numbers, such as 1877.10.0"
	ImageVersion string `json:"imageVersion,omitempty"`
	// FromVersion narrows an upgrade to the Shoots and pools that run exactly this version.
	// +kubebuilder:validation:MaxLength=64
	FromVersion string `json:"fromVersion,omitempty"`
	// CloudProfile narrows an upgrade to the Shoots of this CloudProfile. A NamespacedCloudProfile is written as NAMESPACE/NAME.
	// +kubebuilder:validation:MaxLength=317
	CloudProfile string `json:"cloudProfile,omitempty"`
	// PendingDifferences forces an update of each Runtime whose Shoot differs from it or from the configuration.
	PendingDifferences bool `json:"pendingDifferences,omitempty"`
	// Fields limit that update to these fields of the Shoot: paths such as spec.maintenance.timeWindow, or short names such as login.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:MaxLength=300
	Fields []string `json:"fields,omitempty"`
	// MachineTypes gives each pool of a type on the left the type on the right. One * stands for the same text on both sides, as in "m6i.*": "m7i.*".
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=100
	MachineTypes map[string]string `json:"machineTypes,omitempty"`
	// Undo names a rollout that is over. The images and the machine types that it has changed are put back.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Undo string `json:"undo,omitempty"`
}

// WindowPolicy says how a rollout treats maintenance windows.
// +kubebuilder:validation:Enum=Respect;Ignore
type WindowPolicy string

// The window policies.
const (
	WindowsRespect WindowPolicy = "Respect"
	WindowsIgnore  WindowPolicy = "Ignore"
)

// RolloutStage is a part of the fleet that is updated together.
type RolloutStage struct {
	// Name is for the status and for approvals.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Selector narrows the rollout's selector.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Limit is how many Runtimes the stage takes, in the order of their names: a number, or a share of
	// all that the rollout selects, rounded up.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=4
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self > 0 : self.matches('^(100|[1-9][0-9]?)%$')",message="must be a positive number, or a share from 1% to 100%"
	Limit *intstr.IntOrString `json:"limit,omitempty"`
	// MaxConcurrent is how many Runtimes are updated at once. The default is 10.
	// +kubebuilder:validation:Minimum=1
	MaxConcurrent int32 `json:"maxConcurrent,omitempty"`
	// Soak is how long the stage's Runtimes must stay healthy after the last of them is done.
	// +kubebuilder:validation:XValidation:rule="!self.startsWith('-')",message="must not be negative"
	// +optional
	Soak metav1.Duration `json:"soak,omitzero"`
	// Approval holds the stage until spec.approvals names it.
	Approval bool `json:"approval,omitempty"`
}

// Concurrency is MaxConcurrent or its default.
func (s RolloutStage) Concurrency() int {
	return int(cmp.Or(s.MaxConcurrent, 10))
}

// UpdateTimeout is Timeout or its default.
func (s RuntimeRolloutSpec) UpdateTimeout() time.Duration {
	if s.Timeout == nil {
		return 2 * time.Hour
	}
	return s.Timeout.Duration
}

package v1

import (
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// State is the summary that KEB polls.
// +kubebuilder:validation:Enum=Pending;Ready;Failed;Terminating
type State string

// The states of a Runtime.
const (
	StatePending     State = "Pending"
	StateReady       State = "Ready"
	StateFailed      State = "Failed"
	StateTerminating State = "Terminating"
)

// RuntimeStatus is what the operator last saw.
type RuntimeStatus struct {
	// State is Ready once the cluster, its kubeconfig and its administrators work as asked.
	State State `json:"state,omitempty"`
	// ObservedGeneration is the generation that state speaks of.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// ProvisioningCompleted is true once the Runtime has been Ready.
	ProvisioningCompleted bool `json:"provisioningCompleted,omitempty"`
	// ShootLastOperation is Gardener's latest operation on the Shoot.
	ShootLastOperation *gardener.LastOperation `json:"shootLastOperation,omitempty"`
	// ShootLastErrors are the errors of that operation.
	ShootLastErrors []gardener.LastError `json:"shootLastErrors,omitempty"`
	// AuditLogCR names the dedicated AuditLog in use.
	AuditLogCR string `json:"auditLogCR,omitempty"`
	// Conditions explain the state. Ready carries the reason and the message that matter most.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Checkpoint lets a restarted operator skip finished work. It is of no use to other readers.
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
}

// Checkpoint records finished work.
type Checkpoint struct {
	// UID is the Runtime's. A copy that is restored from a backup has another, which voids the checkpoint.
	UID types.UID `json:"uid"`
	// Baseline holds the hashes of the inputs that a Shoot was taken over with, until the first write
	// to the Shoot puts them there.
	Baseline string `json:"baseline,omitempty"`
	// Operation is the serial number of the operator's last Shoot operation that succeeded.
	Operation int64 `json:"operation,omitempty"`
	// Cluster holds, for each task inside the cluster, the version of the content last put there.
	Cluster map[string]string `json:"cluster,omitempty"`
}

// Condition types of a Runtime.
const (
	// ConditionReady, ConditionReconciling and ConditionStalled follow kstatus.
	ConditionReady       = "Ready"
	ConditionReconciling = "Reconciling"
	ConditionStalled     = "Stalled"

	// ConditionProvisioned is true when Gardener has built what the Runtime asks for.
	ConditionProvisioned = "Provisioned"
	// ConditionKubeconfigReady is true when the Secret holds a working kubeconfig.
	ConditionKubeconfigReady = "KubeconfigReady"
	// ConditionConfigured is true when the cluster holds its administrators, logins and provisioning info.
	ConditionConfigured = "Configured"
	// ConditionDeprovisioned says what a deletion waits for.
	ConditionDeprovisioned = "Deprovisioned"

	// ConditionShootInSync is false when a forced update would change the Shoot.
	ConditionShootInSync = "ShootInSync"
	// ConditionShootHealthy is false when Gardener's latest operation, whoever started it, has errors.
	ConditionShootHealthy = "ShootHealthy"
	// ConditionSpecHonoured is false when the spec asks for something that has no effect.
	ConditionSpecHonoured = "SpecHonoured"
)

// Reasons of a Runtime's conditions.
const (
	ReasonReady = "Ready"

	// Waiting.
	ReasonNewGeneration     = "NewGeneration"
	ReasonShootCreating     = "ShootCreating"
	ReasonShootUpdating     = "ShootUpdating"
	ReasonShootRetrying     = "ShootRetrying"
	ReasonShootDeleting     = "ShootDeleting"
	ReasonKubeconfigPending = "KubeconfigPending"
	ReasonConfiguring       = "Configuring"
	ReasonSuspended         = "Suspended"
	ReasonHibernated        = "Hibernated"

	// Transient errors.
	ReasonGardenErr  = "GardenUnavailable"
	ReasonKCPErr     = "KCPUnavailable"
	ReasonClusterErr = "ClusterUnavailable"

	// Terminal errors.
	ReasonSeedNotFound  = "SeedNotFound"
	ReasonAuditLogErr   = "AuditLogErr"
	ReasonConversionErr = "ConversionErr"
	ReasonGardenerErr   = "GardenerErr"
	ReasonCreationErr   = "CreationErr"
	ReasonUpdateErr     = "UpdateErr"
	ReasonMissingLabels = "MissingLabels"
	ReasonConflict      = "Conflict"
	ReasonShootLost     = "ShootLost"

	// Warnings.
	ReasonDiffers            = "Differs"
	ReasonVersionAhead       = "VersionAhead"
	ReasonIrreversible       = "Irreversible"
	ReasonFeatureUnavailable = "FeatureUnavailable"
	ReasonIncompleteOIDC     = "IncompleteOIDC"
)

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
	// ShootLastOperation is Gardener's latest operation on the Shoot. A routine reconcile shows here only if it meets an error.
	ShootLastOperation *gardener.LastOperation `json:"shootLastOperation,omitempty"`
	// ShootLastErrors are the errors of that operation.
	ShootLastErrors []gardener.LastError `json:"shootLastErrors,omitempty"`
	// Shoot says where and how the cluster runs.
	Shoot *ShootStatus `json:"shoot,omitempty"`
	// Differences says what a forced update would change. It is absent while nothing differs.
	Differences *Differences `json:"differences,omitempty"`
	// History has the last 20 operations on the Shoot, the oldest first.
	History []Operation `json:"history,omitempty"`
	// Events has what else has happened: the last 10 of each kind, the oldest first.
	Events []HistoryEvent `json:"events,omitempty"`
	// PackedHistory holds History and Events in their place, in the operator's cache.
	PackedHistory string `json:"-"`
	// Editors are the field managers that have edited the spec since the Runtime was last Ready, at most 10. The history names them.
	Editors []string `json:"editors,omitempty"`
	// AuditLogCR names the dedicated AuditLog in use.
	AuditLogCR string `json:"auditLogCR,omitempty"`
	// Conditions explain the state. Ready carries the reason and the message that matter most.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Checkpoint is what the Runtime controller must not forget in a restart. It is of no use to other readers.
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	// InCluster says how each task inside the cluster last ended.
	InCluster map[Task]TaskRecord `json:"inCluster,omitempty"`
	// Copy says how the Runtime relates to its copy in the garden.
	Copy *CopyStatus `json:"copy,omitempty"`
	// Deletion is what the guards remember once the Runtime is deleted.
	Deletion *DeletionStatus `json:"deletion,omitempty"`
	// ServedRequests echoes the last 20 served tokens of each request, the oldest first.
	ServedRequests []ServedRequest `json:"servedRequests,omitempty"`
}

// Differences are those between a Shoot and all that its Runtime and the configuration ask for.
type Differences struct {
	// ObservedGeneration is the Runtime's generation that they were worked out for.
	ObservedGeneration int64 `json:"observedGeneration"`
	// Count is how many fields differ.
	Count int32 `json:"count"`
	// Fields has the paths of the first 20, each cut at 300 bytes.
	Fields []string `json:"fields"`
	// Digest stands for all the fields and their new values.
	Digest string `json:"digest"`
	// RollsNodes says that Gardener would replace nodes for one of them.
	RollsNodes bool `json:"rollsNodes,omitempty"`
	// DeletesPool says that one of them is a pool which would be deleted.
	DeletesPool bool `json:"deletesPool,omitempty"`
}

// Checkpoint records the work on the Shoot.
type Checkpoint struct {
	// UID is the Runtime's. A copy that is restored from a backup has another, which voids the checkpoint.
	UID types.UID `json:"uid"`
	// ShootUID names the Shoot that the checkpoint is about.
	ShootUID types.UID `json:"shootUID,omitempty"`
	// Baseline is the last-applied record while the Shoot has no complete one for this Runtime.
	Baseline string `json:"baseline,omitempty"`
	// Operation is the serial number of the operator's last Shoot operation that succeeded.
	Operation int64 `json:"operation,omitempty"`
	// UnansweredCreate is when a request to create the Shoot got no answer. Gardener may still carry it out.
	UnansweredCreate *metav1.Time `json:"unansweredCreate,omitempty"`
	// SharedTenant is the shared login tenant that the cluster was given, as JSON. It is empty if the Runtime has logins of its own.
	SharedTenant string `json:"sharedTenant,omitempty"`
	// SharedTenantSerial counts the changes of that tenant, so that a restored checkpoint cannot undo one.
	SharedTenantSerial int64 `json:"sharedTenantSerial,omitempty"`
	// FailedBeforeRestore is the serial number of an operation that had failed when the Runtime was restored. Only a person retries it.
	FailedBeforeRestore int64 `json:"failedBeforeRestore,omitempty"`
	// CARotation is there while a requested rotation of the cluster's certificate authorities is under way.
	CARotation *CARotationRequest `json:"caRotation,omitempty"`
	// Cluster holds the records of an earlier release, as <generation>/<hash>, until inCluster has them.
	Cluster map[string]string `json:"cluster,omitempty"`
}

// CARotationRequest tells the rotation that was asked for from earlier ones.
type CARotationRequest struct {
	// After is when the last rotation before the request began, if there was one.
	After *metav1.Time `json:"after,omitempty"`
	// Token is the request's, if it has one.
	Token string `json:"token,omitempty"`
}

// Task names a piece of work inside the cluster.
type Task string

// The tasks. Their names are stored.
const (
	TaskAdministrators   Task = "administrators"
	TaskLogins           Task = "logins"
	TaskInfo             Task = "info"
	TaskBootstrapper     Task = "bootstrapper"
	TaskAuditCredentials Task = "auditCredentials"
	TaskRegistryCache    Task = "registryCache"
)

// TaskRecord says how a task last ended.
type TaskRecord struct {
	// UID is the Runtime's. A status that is restored from a backup says nothing about the cluster as it is now.
	UID types.UID `json:"uid,omitempty"`
	// ShootUID names the cluster. It is empty if the garden could not be asked.
	ShootUID types.UID `json:"shootUID,omitempty"`
	// Generation is the Runtime's.
	Generation int64 `json:"generation,omitempty"`
	// Hash stands for the content that the task was to put in place.
	Hash string `json:"hash,omitempty"`
	// Listed has a digest of each administrator or login that the Runtime has listed since the task last succeeded.
	// One that the Runtime no longer lists was removed by an edit.
	Listed string `json:"listed,omitempty"`
	// SharedTenant is the shared login tenant that was found in the cluster when no record named it, as JSON.
	SharedTenant string `json:"sharedTenant,omitempty"`
	// LastError says why that content is not in place. It is absent after a success.
	LastError *TaskError `json:"lastError,omitempty"`
}

// TaskError says why a task is not done.
type TaskError struct {
	// Reason is one of those of the Runtime's conditions.
	Reason string `json:"reason"`
	// Message names the cause.
	Message string `json:"message"`
	// Terminal says that somebody has to correct something first.
	Terminal bool `json:"terminal,omitempty"`
}

func (e *TaskError) Error() string {
	return e.Message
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
	// ConditionCARotated is false while a requested rotation of the cluster's certificate authorities is under way.
	ConditionCARotated = "CARotated"
	// ConditionCopyStored is there, and false, only while the garden's copy of the Runtime cannot be written.
	ConditionCopyStored = "CopyStored"

	// ConditionShootInSync is false when a forced update would change the Shoot.
	ConditionShootInSync = "ShootInSync"
	// ConditionShootHealthy is false when Gardener's latest operation, whoever started it, has errors, or when the cluster is sick.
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
	ReasonGrantsPending     = "GrantsPending"
	// ReasonShootBusy says that Gardener forbids a write in the Shoot's present state, such as a migration.
	ReasonShootBusy = "ShootBusy"
	// ReasonDeletionProtected and ReasonDeletionHeld say that an annotation, or the brake, keeps the Shoot of a deleted Runtime.
	ReasonDeletionProtected = "DeletionProtected"
	ReasonDeletionHeld      = "DeletionHeld"
	// ReasonDeletionUnconfirmed says that the deleted Runtime may not speak for its cluster, so a person has to confirm.
	ReasonDeletionUnconfirmed = "DeletionUnconfirmed"
	// ReasonDeletionDelayed and ReasonDeletionStarting come before ReasonShootDeleting.
	ReasonDeletionDelayed  = "DeletionDelayed"
	ReasonDeletionStarting = "DeletionStarting"
	// ReasonMayBeOutdated says that the Runtime may be older than its cluster, as after a restore, and so changes nothing.
	ReasonMayBeOutdated = "MayBeOutdated"
	ReasonRotatingCA    = "RotatingCA"

	// Transient errors.
	ReasonGardenErr  = "GardenUnavailable"
	ReasonKCPErr     = "KCPUnavailable"
	ReasonClusterErr = "ClusterUnavailable"
	// ReasonGardenRefused says that the garden is up, and refuses a request for a cause that may pass, such as a missing binding or right.
	ReasonGardenRefused = "GardenRefused"
	// ReasonClusterRefused says that the cluster, such as a policy in it, does not accept one of our writes.
	ReasonClusterRefused = "ClusterRefused"
	// ReasonAccessNotRevoked says that a removed administrator or login still has access.
	ReasonAccessNotRevoked = "AccessNotRevoked"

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

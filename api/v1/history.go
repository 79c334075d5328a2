package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Cause says who started an operation on a Shoot.
type Cause string

// The causes.
const (
	CauseCreate  Cause = "Create"
	CauseSpec    Cause = "Spec"
	CauseForce   Cause = "Force"
	CauseRollout Cause = "Rollout"
	CauseRetry   Cause = "Retry"
	// CauseReconcile is a reconcile that a person has asked for, with the Shoot's spec as it is.
	CauseReconcile Cause = "Reconcile"
	// CauseReload is a change of an input from outside the Runtime, such as the ACL ConfigMap.
	CauseReload      Cause = "Reload"
	CauseRotateCA    Cause = "RotateCA"
	CauseMaintenance Cause = "Maintenance"
	// CauseGardener is any other operation that is worth a line: a migration, a deletion, hibernation, or a failure.
	CauseGardener Cause = "Gardener"
)

// Causes lists the values of Cause.
var Causes = []Cause{CauseCreate, CauseSpec, CauseForce, CauseRollout, CauseRetry, CauseReconcile, CauseReload, CauseRotateCA, CauseMaintenance, CauseGardener}

// The results of an operation.
const (
	ResultSucceeded = "Succeeded"
	ResultFailed    = "Failed"
	// ResultSuperseded says that the next operation began before this one had ended.
	ResultSuperseded = "Superseded"
)

// AnnotationShootLastChange holds the operator's latest Operation as JSON, written together with the change.
const AnnotationShootLastChange = "infrastructuremanager.kyma-project.io/last-change"

// Operation is an entry of a Runtime's history.
type Operation struct {
	// Serial counts the operator's own operations on the Shoot.
	Serial int64 `json:"serial,omitempty"`
	// StartTime is when the Shoot was written.
	StartTime metav1.Time `json:"startTime"`
	// EndTime is absent while the operation runs, or if it is not known.
	EndTime *metav1.Time `json:"endTime,omitempty"`
	// Cause is Create, Spec, Force, Rollout, Retry, Reconcile, Reload, RotateCA, Maintenance or Gardener.
	Cause Cause `json:"cause"`
	// Rollout names the RuntimeRollout, if that is the cause.
	Rollout string `json:"rollout,omitempty"`
	// Changes lists the changed fields without their values, or has Gardener's words. It is cut at 300 bytes.
	Changes string `json:"changes,omitempty"`
	// Values has the old and the new value of those fields for which both are short and no secret.
	Values []ValueChange `json:"values,omitempty"`
	// Overrides lists the kept fields that it has changed, because an edit of the Runtime asked for that.
	Overrides []string `json:"overrides,omitempty"`
	// Author is who has asked for it.
	Author `json:",inline"`
	// Result is Succeeded, Failed or Superseded, and absent while the operation runs.
	Result string `json:"result,omitempty"`
	// Message is Gardener's error, cut at 300 bytes.
	Message string `json:"message,omitempty"`
}

// ValueChange is what an edit has done to one field.
type ValueChange struct {
	// Field is the path, such as spec.provider.workers[batch].maximum.
	Field string `json:"field"`
	// Old is JSON, and absent if the field was not set.
	Old string `json:"old,omitempty"`
	// New is JSON, and absent if the field was removed.
	New string `json:"new,omitempty"`
}

// Author says who has made a change. That is no proof: a client chooses its field manager, and anybody who may edit a Runtime can write a note.
type Author struct {
	// By is the user whom kimctl has noted, or else the field manager. It is absent if neither is known.
	By string `json:"by,omitempty"`
	// Reason is what that user has given with --reason.
	Reason string `json:"reason,omitempty"`
}

// EventKind says what a HistoryEvent is about.
type EventKind string

// The kinds.
const (
	// EventAdministrators and EventLogins have in Old who has lost access to the cluster, and in New who has gained it.
	EventAdministrators EventKind = "Administrators"
	EventLogins         EventKind = "Logins"
	// EventHealth is a turn between Healthy, Unhealthy and Unknown.
	EventHealth     EventKind = "Health"
	EventSuspension EventKind = "Suspension"
	EventProtection EventKind = "Protection"
	// EventHold has in Old and New the reason for which the operator waits for a person, such as DeletionHeld.
	EventHold EventKind = "Hold"
	// EventDeletion says that the Runtime was deleted, or rescued.
	EventDeletion EventKind = "Deletion"
	// EventShootEdit is an edit of the Shoot by somebody other than the operator and Gardener.
	EventShootEdit EventKind = "ShootEdit"
)

// EventKinds lists the values of EventKind.
var EventKinds = []EventKind{EventAdministrators, EventLogins, EventHealth, EventSuspension, EventProtection, EventHold, EventDeletion, EventShootEdit}

// A Runtime's status keeps this many operations, and this many events of each kind. So flapping health pushes out nothing else.
const (
	MaxOperations    = 20
	MaxEventsOfAKind = 10
)

// HistoryEvent is something other than an operation that has happened to a Runtime or its cluster.
type HistoryEvent struct {
	// Time is when the operator has done or seen it.
	Time metav1.Time `json:"time"`
	// Kind is Administrators, Logins, Health, Suspension, Protection, Hold, Deletion or ShootEdit.
	Kind EventKind `json:"kind"`
	// Old is the health or the hold before, or lists the administrators or logins that were removed.
	Old string `json:"old,omitempty"`
	// New is the health or the hold afterwards, or lists the administrators or logins that were added.
	New string `json:"new,omitempty"`
	// Changes lists the fields of an edit, or the logins whose settings have changed.
	Changes string `json:"changes,omitempty"`
	// Values has the old and the new value of those fields for which both are short and no secret.
	Values []ValueChange `json:"values,omitempty"`
	// Repair says that the operator has put back what somebody had changed inside the cluster.
	Repair bool `json:"repair,omitempty"`
	// Message says more, in up to 300 bytes.
	Message string `json:"message,omitempty"`
	// Author is who has brought it about.
	Author `json:",inline"`
}

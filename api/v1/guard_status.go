package v1

import (
	"encoding/json"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
)

// Revision stands for what a Runtime asks of its cluster at one time.
type Revision struct {
	// Digest covers the name, the spec, Kyma's labels and the audit policy.
	Digest string `json:"digest"`
	// Protected says that the Runtime has deletion protection.
	Protected bool `json:"protected,omitempty"`
	// Suspended says that it is suspended.
	Suspended bool `json:"suspended,omitempty"`
}

// CopyStatus says how the Runtime relates to its copy in the garden. A restore turns this record back
// together with the spec, which is how the operator notices that the garden has seen more than KCP.
type CopyStatus struct {
	// UID is the Runtime's.
	UID types.UID `json:"uid"`
	// ShootUID names the Shoot that Serial is about.
	ShootUID types.UID `json:"shootUID,omitempty"`
	// Serial is that of the latest copy which the Runtime is known to continue.
	Serial int64 `json:"serial,omitempty"`
	// Revisions are those that the Runtime has had since then, the oldest first. Each is here before it is copied.
	Revisions []Revision `json:"revisions,omitempty"`
	// AheadOfCopy says that the Runtime was restored from a backup which had changes that were still to be copied.
	AheadOfCopy bool `json:"aheadOfCopy,omitempty"`
	// Outdated says why the Runtime may be older than its cluster. Later edits do not clear it.
	Outdated string `json:"outdated,omitempty"`
	// Accepted is a digest of what the garden held when a person last chose this Runtime over it.
	Accepted string `json:"accepted,omitempty"`
}

// DeletionPhase says how far a deletion has come.
type DeletionPhase string

// The phases. Before the first, nothing has been asked of Gardener.
const (
	// DeletionStarting says that the guards have let the deletion pass, and that the request may be on its way.
	DeletionStarting DeletionPhase = "Starting"
	// DeletionStarted says that Gardener has taken the request.
	DeletionStarted DeletionPhase = "Started"
)

// DeletionStatus is what the guards remember of a deleted Runtime. Unlike an annotation, it outlasts 'kubectl replace'.
type DeletionStatus struct {
	// UID is the Runtime's.
	UID types.UID `json:"uid"`
	// Protected stays true until the annotation deletion-protection says "false".
	Protected bool `json:"protected,omitempty"`
	// HeldByBrake stays true until a person releases the brake or confirms the deletion.
	HeldByBrake bool `json:"heldByBrake,omitempty"`
	// ConfirmedInManifest says that the manifest which was last applied before the deletion had confirm-deletion.
	// Applying it again confirms nothing.
	ConfirmedInManifest bool `json:"confirmedInManifest,omitempty"`
	// Phase is Starting or Started, and absent while the cluster can be rescued.
	Phase DeletionPhase `json:"phase,omitempty"`
}

// Rescued is what the annotation AnnotationRescued carries from a deleted Runtime's status to the Runtime that replaces it.
// +kubebuilder:object:generate=false
type Rescued struct {
	Checkpoint

	Copy           *CopyStatus     `json:"copy,omitempty"`
	ServedRequests []ServedRequest `json:"servedRequests,omitempty"`
	History        []Operation     `json:"history,omitempty"`
	Events         []HistoryEvent  `json:"events,omitempty"`
	// Rescuer is who has rescued it.
	Rescuer Author `json:"rescuer,omitzero"`
}

// Rescued returns what the Runtime has brought along from the one that it replaces. That is no evidence of
// ownership, since a copied manifest would have it too.
func (r *Runtime) Rescued() (rescued Rescued, found bool) {
	text, set := r.Annotations[AnnotationRescued]
	if !set || json.Unmarshal([]byte(text), &rescued) != nil {
		return Rescued{}, false
	}
	return rescued, true
}

// Deletion is the Runtime's own record. Without one, as in the status of an earlier release, the condition Deprovisioned stands in for it.
func (r *Runtime) Deletion() DeletionStatus {
	if r.DeletionTimestamp == nil {
		return DeletionStatus{}
	}
	if record := r.Status.Deletion; record != nil && record.UID == r.UID {
		return *record
	}
	reason := r.deletionReason()
	record := DeletionStatus{UID: r.UID, Protected: reason == ReasonDeletionProtected, HeldByBrake: reason == ReasonDeletionHeld}
	if reason == ReasonShootDeleting {
		record.Phase = DeletionStarted
	}
	record.ConfirmedInManifest = reason == "" && strings.Contains(r.Annotations[corev1.LastAppliedConfigAnnotation], strconv.Quote(AnnotationConfirmDeletion))
	return record
}

// Confirmation is the value of AnnotationConfirmDeletion with which a person lets the deletion go on.
func (r *Runtime) Confirmation() string {
	if r.Deletion().ConfirmedInManifest {
		return string(r.UID)
	}
	return "true"
}

// DeletionConfirmed tells whether the Runtime has that value.
func (r *Runtime) DeletionConfirmed() bool {
	return r.Annotations[AnnotationConfirmDeletion] == r.Confirmation()
}

// Protected tells whether the Runtime has deletion protection. A mistyped value must not cost a cluster, so only
// "false" turns it off. On a deleted Runtime, not even the annotation's removal does.
func (r *Runtime) Protected() bool {
	if value, set := r.Annotations[AnnotationProtection]; set {
		return value != "false"
	}
	return r.Deletion().Protected
}

// DeletionHolds are the reasons for which the operator keeps the Shoot of a deleted Runtime until a person acts.
var DeletionHolds = []string{ReasonDeletionProtected, ReasonDeletionHeld, ReasonDeletionUnconfirmed}

// DeletionHold is one of DeletionHolds, or empty.
func (r *Runtime) DeletionHold() string {
	for _, hold := range DeletionHolds {
		if r.deletionReason() == hold {
			return hold
		}
	}
	return ""
}

// DeletionWaits tells whether the deletion is held or delayed. The operator changes this status before it asks anything
// of Gardener, so a write under the optimistic lock of such a Runtime comes in time.
func (r *Runtime) DeletionWaits() bool {
	return r.Deletion().Phase == "" && (r.DeletionHold() != "" || r.deletionReason() == ReasonDeletionDelayed)
}

func (r *Runtime) deletionReason() string {
	if condition := meta.FindStatusCondition(r.Status.Conditions, ConditionDeprovisioned); r.DeletionTimestamp != nil && condition != nil {
		return condition.Reason
	}
	return ""
}

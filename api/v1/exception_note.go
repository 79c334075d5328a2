package v1

import (
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The annotations that hold an ExceptionNote as JSON. The operator removes a note once its exception has ended.
const (
	AnnotationSuspensionNote = "operator.kyma-project.io/suspension-note"
	AnnotationProtectionNote = "operator.kyma-project.io/protection-note"
	// AnnotationPauseNote is a RuntimeRollout's.
	AnnotationPauseNote = "operator.kyma-project.io/pause-note"
	// AnnotationSkipNotePrefix is followed by a rollout's name.
	AnnotationSkipNotePrefix = "skip-note.operator.kyma-project.io/"
)

// An ExceptionNote tells the next shift about a suspension, a protection, a pause or a skip. It has no effect on the operator.
// +kubebuilder:object:generate=false
type ExceptionNote struct {
	// By is the user as KCP knew them. Anybody who may edit the object can write another name.
	By     string    `json:"by,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	Reason string    `json:"reason,omitempty"`
	// Until is when the exception should be over. It ends nothing.
	Until time.Time `json:"until,omitzero"`
}

// NoteOn is empty if the annotation is absent. A text that a person has put there in another form is taken for the reason.
func NoteOn(object metav1.Object, annotation string) (note ExceptionNote) {
	text := object.GetAnnotations()[annotation]
	if text != "" && json.Unmarshal([]byte(text), &note) != nil {
		return ExceptionNote{Reason: text}
	}
	return note
}

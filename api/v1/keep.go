package v1

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
)

// AnnotationKeep names fields of the Shoot that no forced update and no rollout changes. It holds a list of KeptField as
// JSON, or just the fields with commas between them.
const AnnotationKeep = "operator.kyma-project.io/keep"

// ConditionFieldsKept is there while a Runtime has that annotation.
const ConditionFieldsKept = "FieldsKept"

// The reasons for which that condition is false.
const (
	// ReasonKeptFieldChanged says that an update of the Runtime has changed a kept field.
	ReasonKeptFieldChanged = "KeptFieldChanged"
	ReasonKeepInvalid      = "KeepInvalid"
)

// A KeptField is an exception for one field of one Shoot.
// +kubebuilder:object:generate=false
type KeptField struct {
	// Field is a path, such as spec.maintenance.timeWindow, or a short name, such as image.
	Field string `json:"field"`
	ExceptionNote
}

// KeptFields does not check that the fields exist.
func (r *Runtime) KeptFields() (kept []KeptField, err error) {
	text := strings.TrimSpace(r.Annotations[AnnotationKeep])
	if strings.HasPrefix(text, "[") {
		if err := json.Unmarshal([]byte(text), &kept); err != nil {
			return nil, fmt.Errorf("it is no list of kept fields: %w", err)
		}
		return kept, nil
	}
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		kept = append(kept, KeptField{Field: field})
	}
	return kept, nil
}

// AnnotationForceLimits holds ForceLimits as JSON. A rollout sets it together with AnnotationForce, and the operator removes both.
const AnnotationForceLimits = "operator.kyma-project.io/force-limits"

// ForceLimits narrow one forced update.
// +kubebuilder:object:generate=false
type ForceLimits struct {
	// Only names the fields that it may change. Without any, it may change all.
	Only []string `json:"only,omitempty"`
	// Except names fields that it leaves.
	Except []string `json:"except,omitempty"`
	// Lower lets the images of these pools go down, from exactly the old version to exactly the new one.
	Lower []MachineChange `json:"lower,omitempty"`
}

package shoot

import (
	"errors"
	"fmt"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// accessFields decide who can reach a cluster.
var accessFields = fieldsNamed("login", "acl", "spec.extensions[shoot-oidc-service]", "spec.kubernetes.kubeAPIServer.structuredAuthorization",
	"spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication", "spec.kubernetes.kubeAPIServer.serviceAccountConfig",
	"spec.extensions[shoot-networking-filter]", "spec.exposureClassName", "spec.provider.workersSettings", "spec.accessRestrictions")

var errAccess = errors.New("bears on who can reach the cluster, and access can never be kept")

// ParseKept refuses a field that cannot be kept.
func ParseKept(name string) (Fields, error) {
	if slices.Contains([]string{"administrators", "spec.security.administrators", "logins"}, name) {
		return nil, fmt.Errorf("%s %w", name, errAccess)
	}
	fields, err := ParseFields(name)
	if fields.Overlap(accessFields) {
		return nil, fmt.Errorf("%s %w", name, errAccess)
	}
	return fields, err
}

// Kept returns the fields that a Runtime keeps. The error says that it cannot be told which those are. A field of access is
// no such error, since that would keep a forced update from taking access away.
func Kept(rt *kimv1.Runtime) (Fields, error) {
	kept, _, err := readKept(rt)
	return kept, err
}

func readKept(rt *kimv1.Runtime) (kept Fields, ignored, err error) {
	entries, err := rt.KeptFields()
	for _, entry := range entries {
		fields, fieldErr := ParseKept(entry.Field)
		if errors.Is(fieldErr, errAccess) {
			ignored = errors.Join(ignored, fieldErr)
		} else {
			kept, err = append(kept, fields...), errors.Join(err, fieldErr)
		}
	}
	if err != nil {
		err = &Invalid{Reason: kimv1.ReasonKeepInvalid, Message: "the annotation " + kimv1.AnnotationKeep + ": " + err.Error()}
	}
	return kept, ignored, err
}

// KeptOneByOne returns each kept field, and then all of them together.
func KeptOneByOne(rt *kimv1.Runtime) (choices []Fields) {
	kept, _ := Kept(rt) // Those that can be read are enough here.
	for _, field := range kept {
		choices = append(choices, Fields{field})
	}
	if len(kept) > 1 {
		choices = append(choices, kept)
	}
	return choices
}

// overridden lists the kept fields, by the names in the annotation, in which two versions of a Shoot differ.
func overridden(rt *kimv1.Runtime, live, desired *gardener.Shoot) (names []string) {
	entries, _ := rt.KeptFields() // The review reports an annotation that cannot be read.
	for _, entry := range entries {
		fields, err := ParseKept(entry.Field)
		if err != nil {
			continue
		}
		if restored, err := withFieldsOf(desired, live, fields, true); err != nil || len(Diff(desired, restored)) > 0 {
			names = append(names, entry.Field)
		}
	}
	return names
}

// KeptState is what the condition FieldsKept says.
type KeptState struct {
	Fields []string
	// Objection is empty while all of them hold.
	Objection Note
}

// KeptStateOf needs no Shoot.
func KeptStateOf(rt *kimv1.Runtime) (state KeptState) {
	entries, _ := rt.KeptFields()
	for _, entry := range entries {
		state.Fields = append(state.Fields, entry.Field)
		for _, operation := range rt.Status.Unpacked().History {
			if slices.Contains(operation.Overrides, entry.Field) && !operation.StartTime.Time.Before(entry.Time) {
				state.Objection = Note{kimv1.ReasonKeptFieldChanged, fmt.Sprintf("The Runtime's own update of %s has changed %s, although that is kept. The new value is kept now",
					operation.StartTime.UTC().Format("2006-01-02 15:04 MST"), entry.Field)}
			}
		}
	}
	if _, ignored, err := readKept(rt); err != nil {
		state.Objection = Note{kimv1.ReasonKeepInvalid, "No forced update and no rollout is made until this is corrected: " + err.Error()}
	} else if ignored != nil {
		state.Objection = Note{kimv1.ReasonKeepInvalid, ignored.Error()}
	}
	return state
}

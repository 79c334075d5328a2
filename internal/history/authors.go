package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// ownedFields are those of a field manager's that the history asks about, in the form of metadata.managedFields.
type ownedFields struct {
	Metadata struct {
		Annotations map[string]struct{} `json:"f:annotations,omitempty"`
	} `json:"f:metadata,omitempty"`
	Spec *struct {
		Security struct {
			Administrators *struct{} `json:"f:administrators,omitzero"`
		} `json:"f:security,omitempty"`
		Shoot struct {
			Kubernetes struct {
				KubeAPIServer struct {
					Logins *struct{} `json:"f:additionalOidcConfig,omitzero"`
				} `json:"f:kubeAPIServer,omitempty"`
			} `json:"f:kubernetes,omitempty"`
		} `json:"f:shoot,omitempty"`
	} `json:"f:spec,omitzero"`
}

// ownedIn finds nothing in an entry of another form.
func ownedIn(entry metav1.ManagedFieldsEntry) (owned ownedFields) {
	if entry.Subresource != "" || entry.Time == nil || entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) != nil {
		return ownedFields{}
	}
	return owned
}

// SlimManagers keeps of a Runtime's managed fields what this file reads. All of them would take as much memory as the spec.
func SlimManagers(rt *kimv1.Runtime) error {
	var kept []metav1.ManagedFieldsEntry
	for _, entry := range rt.ManagedFields {
		owned := ownedIn(entry)
		maps.DeleteFunc(owned.Metadata.Annotations, func(key string, _ struct{}) bool {
			return !strings.HasPrefix(key, "f:operator.kyma-project.io/") || key == "f:"+kimv1.AnnotationProvisioned
		})
		if owned.Spec == nil && len(owned.Metadata.Annotations) == 0 {
			continue
		}
		text, err := json.Marshal(owned, json.Deterministic(true))
		if err != nil {
			return err
		}
		kept = append(kept, metav1.ManagedFieldsEntry{Manager: entry.Manager, Time: entry.Time, FieldsV1: metav1.NewFieldsV1(string(text))})
	}
	rt.ManagedFields = kept
	return nil
}

// lastManager is the one that has written last, of those who own some fields. An edit that only removes a field leaves no trace.
func lastManager(rt *kimv1.Runtime, owns func(ownedFields) bool) kimv1.Author {
	owners := slices.DeleteFunc(slices.Clone(rt.ManagedFields), func(entry metav1.ManagedFieldsEntry) bool { return !owns(ownedIn(entry)) })
	return shoot.AuthorAmong(shoot.LatestManagers(owners))
}

const maxEditors = 10

// Editors adds to those in the status the field manager that has last set a field of the spec. It has to be asked for
// each generation, since a later edit takes over a whole list, such as the pools.
func Editors(rt *kimv1.Runtime) []string {
	editors, last := slices.Clone(rt.Status.Editors), lastManager(rt, func(owned ownedFields) bool { return owned.Spec != nil }).By
	if last != "" && (rt.Status.ObservedGeneration != rt.Generation || len(editors) == 0) && !slices.Contains(editors, last) {
		editors = append(editors, last)
	}
	return editors[max(0, len(editors)-maxEditors):]
}

// AuthorOfSpec names all whose edits an update carries out.
func AuthorOfSpec(rt *kimv1.Runtime) kimv1.Author {
	return shoot.ShortAuthor(kimv1.Author{By: strings.Join(Editors(rt), ", ")})
}

// AuthorOfAccess is the field manager of the administrators, or of the additional logins. After several edits, it may have been any of their authors.
func AuthorOfAccess(rt *kimv1.Runtime, kind kimv1.EventKind) kimv1.Author {
	if len(Editors(rt)) > 1 {
		return AuthorOfSpec(rt)
	}
	return lastManager(rt, func(owned ownedFields) bool {
		if kind == kimv1.EventAdministrators {
			return owned.Spec != nil && owned.Spec.Security.Administrators != nil
		}
		return owned.Spec != nil && owned.Spec.Shoot.Kubernetes.KubeAPIServer.Logins != nil
	})
}

// AuthorOf is who has set or removed an annotation, by kimctl's note or else by the field manager.
func AuthorOf(rt *kimv1.Runtime, annotation string) kimv1.Author {
	var noted kimv1.Author
	if note := rt.RequestNote(); note.Annotation == annotation {
		noted = note.Author
	}
	return orManager(noted, rt, annotation)
}

func orManager(noted kimv1.Author, rt *kimv1.Runtime, annotation string) kimv1.Author {
	manager := lastManager(rt, func(owned ownedFields) bool {
		_, owns := owned.Metadata.Annotations["f:"+annotation]
		return owns
	})
	noted.By = cmp.Or(noted.By, manager.By)
	return shoot.ShortAuthor(noted)
}

package shoot

import (
	"maps"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// FieldManager is the operator's in the garden.
const FieldManager = "kyma-infrastructure-manager"

// notableAnnotations are those of Gardener's that people set.
var notableAnnotations = []string{constants.ShootIgnore, constants.GardenerOperation}

// isOperatorOrGardener goes by the names of Gardener's programs, which are their field managers.
func isOperatorOrGardener(entry metav1.ManagedFieldsEntry) bool {
	known := []string{FieldManager, "gardenlet", "gardener-controller-manager", "gardener-scheduler"}
	return slices.Contains(known, entry.Manager) || strings.HasPrefix(entry.Manager, "gardener-extension-")
}

// EditBetween describes what somebody other than the operator and Gardener has done between two versions of a slimmed Shoot.
func EditBetween(before, after *gardener.Shoot, now time.Time) (edit kimv1.HistoryEvent, found bool) {
	same := before.Generation == after.Generation && maps.Equal(before.Labels, after.Labels) && maps.Equal(before.Annotations, after.Annotations)
	scheduled := before.Spec.SeedName == nil && after.Spec.SeedName != nil
	if same || scheduled || before.UID != after.UID || after.DeletionTimestamp != nil {
		return edit, false
	}
	// An edit that only removes fields changes no field manager, and nor does a manager's second edit in one second.
	editors := slices.DeleteFunc(slices.Clone(after.ManagedFields), func(entry metav1.ManagedFieldsEntry) bool {
		return slices.ContainsFunc(before.ManagedFields, func(e metav1.ManagedFieldsEntry) bool { return e.Manager == entry.Manager && e.Time.Equal(entry.Time) })
	})
	noted := func(key string) bool { return before.Annotations[key] != after.Annotations[key] }
	ownRecord := len(editors) == 0 && (noted(kimv1.AnnotationShootLastChange) || noted(kimv1.AnnotationShootApplied))
	if ownRecord || slices.ContainsFunc(editors, isOperatorOrGardener) {
		return edit, false
	}

	changes := slices.Concat(DiffOf("metadata", editedMetadataOf(before), editedMetadataOf(after)), DiffOf("spec", before.Spec, after.Spec))
	changes = slices.DeleteFunc(changes, func(c Change) bool {
		return c.Path == "metadata.annotations."+constants.GardenerOperation && c.To == "" // Gardener has taken up the request.
	})
	edit = kimv1.HistoryEvent{Time: metav1.NewTime(now.Truncate(time.Second)), Kind: kimv1.EventShootEdit, Author: AuthorAmong(editors)}
	edit.Changes, edit.Values = Summarize(changes)
	if len(changes) == 0 {
		edit.Message = "A request to reconcile, or a field that the operator does not read"
	}
	return edit, len(changes) > 0 || before.Generation != after.Generation && len(editors) > 0
}

type editedMetadata struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// editedMetadataOf leaves out the bookkeeping of Gardener and of the operator.
func editedMetadataOf(live *gardener.Shoot) editedMetadata {
	edited := func(all map[string]string) map[string]string {
		kept := map[string]string{}
		for key, value := range all {
			bookkeeping := strings.Contains(key, "gardener.cloud/") || strings.Contains(key, ".kyma-project.io/")
			if !bookkeeping || slices.Contains(notableAnnotations, key) {
				kept[key] = value
			}
		}
		return kept
	}
	return editedMetadata{Labels: edited(live.Labels), Annotations: edited(live.Annotations)}
}

// MissedEdit finds the last edit of a slimmed Shoot's spec that was made while no operator watched. Only its time and its field manager are known.
func MissedEdit(live *gardener.Shoot, reported *kimv1.RuntimeStatus, lastEdit metav1.Time) (edit kimv1.HistoryEvent, found bool) {
	ownOperation := history(reported.History).running() != nil || UnreportedCause(live, reported.History) != ""
	if ownOperation || reported.Shoot == nil || reported.ShootLastOperation == nil || live.Generation <= reported.Shoot.ObservedGeneration {
		return edit, false
	}
	editors := slices.DeleteFunc(slices.Clone(live.ManagedFields), isOperatorOrGardener)
	if len(editors) == 0 || editors[0].Time.Before(&reported.ShootLastOperation.LastUpdateTime) || !lastEdit.Before(editors[0].Time) {
		return edit, false
	}
	return kimv1.HistoryEvent{
		Time: *editors[0].Time, Kind: kimv1.EventShootEdit, Author: AuthorAmong(editors), Message: "Edited while the operator was not watching, so the fields are not known",
	}, true
}

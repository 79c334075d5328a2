package shoot

import (
	"maps"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// FieldManager is the operator's.
const FieldManager = "kyma-infrastructure-manager"

// notableAnnotations are those of Gardener's that people set.
var notableAnnotations = []string{constants.ShootIgnore, constants.GardenerOperation}

// earlierOperators are the field managers of those that have had a Shoot before this release.
var earlierOperators = []string{"kim", "manager", "provisioner"}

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
	editors := editorsBetween(before, after)
	noted := func(key string) bool { return before.Annotations[key] != after.Annotations[key] }
	ownRecord := len(editors) == 0 && (noted(kimv1.AnnotationShootLastChange) || noted(kimv1.AnnotationShootApplied))
	if ownRecord || slices.ContainsFunc(editors, isOperatorOrGardener) {
		return edit, false
	}

	changes := slices.Concat(DiffOf("metadata", editedMetadataOf(before), editedMetadataOf(after)), DiffOf("spec", before.Spec, after.Spec))
	changes = slices.DeleteFunc(changes, func(c Change) bool {
		return c.Path == "metadata.annotations."+constants.GardenerOperation && c.To == "" // Gardener has taken up the request.
	})
	edit = kimv1.HistoryEvent{Time: metav1.NewTime(now.Truncate(time.Second)), Kind: kimv1.EventShootEdit, Author: authorOfEdit(editors, after, now)}
	edit.Changes, edit.Values = Summarize(changes)
	newSpec := before.Generation != after.Generation
	if unread := unreadFieldsOf(editors, after); newSpec && len(unread) > 0 {
		edit.Message = kimv1.Shorten("Set in this edit or an earlier one: "+strings.Join(unread, ", "), maxHistoryText)
	} else if len(changes) == 0 {
		edit.Message = "A request to reconcile"
	}
	return edit, len(changes) > 0 || newSpec && len(editors) > 0
}

// editorsBetween finds none for an edit that only removes fields, or that changes a value again within a second.
func editorsBetween(before, after metav1.Object) []metav1.ManagedFieldsEntry {
	return slices.DeleteFunc(slices.Clone(after.GetManagedFields()), func(entry metav1.ManagedFieldsEntry) bool {
		return slices.ContainsFunc(before.GetManagedFields(), func(earlier metav1.ManagedFieldsEntry) bool { return equality.Semantic.DeepEqual(earlier, entry) })
	})
}

// authorOfEdit falls back on a person who has edited the object in the same second.
func authorOfEdit(editors []metav1.ManagedFieldsEntry, after metav1.Object, now time.Time) kimv1.Author {
	latest := slices.DeleteFunc(slices.Clone(after.GetManagedFields()), isOperatorOrGardener)
	if len(editors) == 0 && len(latest) > 0 && now.Sub(latest[0].Time.Time).Abs() < 2*time.Second {
		return kimv1.Author{By: "probably " + AuthorAmong(latest).By}
	}
	return AuthorAmong(editors)
}

// unreadFieldsOf lists the fields of the spec that some editors own, and that Slim drops.
func unreadFieldsOf(editors []metav1.ManagedFieldsEntry, slimmed *gardener.Shoot) (paths []string) {
	var walk func(path string, owned tree, kept any)
	walk = func(path string, owned tree, kept any) {
		below := 0
		for _, key := range slices.Sorted(maps.Keys(owned)) {
			if name, isField := strings.CutPrefix(key, "f:"); isField {
				child, _ := owned[key].(tree)
				object, _ := kept.(tree)
				walk(path+"."+name, child, object[name])
				below++
			}
		}
		if below == 0 && kept == nil {
			paths = append(paths, path)
		}
	}
	for _, entry := range editors {
		if entry.FieldsV1 != nil {
			owned, _ := parse(entry.FieldsV1.GetRawBytes())["f:spec"].(tree)
			walk("spec", owned, toTree(slimmed.Spec))
		}
	}
	return paths
}

// LoginEditBetween describes what somebody other than the operator has done to an authentication ConfigMap.
func LoginEditBetween(before, after *corev1.ConfigMap, now time.Time) (edit kimv1.HistoryEvent, found bool) {
	editors := editorsBetween(before, after)
	ownRevision := len(editors) == 0 && before.Annotations[annotationLoginRevision] != after.Annotations[annotationLoginRevision]
	if ownRevision || slices.ContainsFunc(editors, isOperatorOrGardener) || sameYAML(before.Data[LoginKey], after.Data[LoginKey]) {
		return edit, false
	}
	edit = kimv1.HistoryEvent{
		Time: metav1.NewTime(now.Truncate(time.Second)), Kind: kimv1.EventLogins, Author: authorOfEdit(editors, after, now), Message: "The main login was edited in the garden",
	}
	edit.Changes, edit.Values = Summarize([]Change{loginChange(before, after)})
	return edit, true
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

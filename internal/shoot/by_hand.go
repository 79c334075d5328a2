package shoot

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

const somebody = "somebody"

// PeoplesFields returns those of a Shoot's managed fields that MarkByHand reads. Most Shoots have none.
func PeoplesFields(entries []metav1.ManagedFieldsEntry) []metav1.ManagedFieldsEntry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Subresource != "" || entry.FieldsV1 == nil || isOperatorOrGardener(entry) || slices.Contains(earlierOperators, entry.Manager)
	})
}

// MarkByHand says in each change whether it would overwrite what a person has set in the garden. No one source knows all
// of those: the history is short, and Gardener has one field manager for a whole list, such as the pools.
func MarkByHand(in Input, changes []Change) []Change {
	for i, change := range changes {
		changes[i].ByHand = cmp.Or(editorInHistory(&in.Runtime.Status, change), managerOf(in.Live.ManagedFields, change), editorOfPool(in, change))
	}
	return changes
}

func editorInHistory(status *kimv1.RuntimeStatus, change Change) string {
	for _, edit := range slices.Backward(status.Events) {
		if edit.Kind == kimv1.EventShootEdit && slices.ContainsFunc(edit.Values, func(v kimv1.ValueChange) bool { return v.Field == change.Path && v.New == change.From }) {
			return cmp.Or(edit.By, somebody)
		}
	}
	return ""
}

func managerOf(entries []metav1.ManagedFieldsEntry, change Change) string {
	for _, entry := range PeoplesFields(entries) {
		field, err := parseField(change.Path)
		if err != nil {
			return ""
		}
		owned := parse(entry.FieldsV1.GetRawBytes())
		for _, s := range field {
			owned, _ = owned["f:"+s.key].(tree)
			if s.item != "" {
				owned, _ = owned["k:"+string(encode(map[string]string{"name": s.item}))].(tree)
			}
		}
		if owned != nil {
			return entry.Manager
		}
	}
	return ""
}

// editorOfPool finds a pool that we have never written, and a field of one that no longer has the value which we wrote.
func editorOfPool(in Input, change Change) string {
	name, field, _ := change.inPools()
	if name == "" || in.Applied.Unknown {
		return ""
	}
	key := strings.ReplaceAll(field, ".", "/")
	applied := in.Applied.Pools[name]
	byHand := applied == nil && change.From != "" || applied[key] == digest([]byte(change.To))
	for _, pool := range slices.Concat(in.Runtime.Spec.Shoot.Provider.Workers, in.Runtime.Spec.Shoot.Provider.AdditionalWorkers) {
		// An image's name and version have one hash.
		image := pool.Machine.Image
		if key == "machine/image/version" && cmp.Or(pool.Name, kimv1.DefaultWorkerName) == name && image != nil && string(encode(image.Version)) == change.To {
			byHand = applied["machine/image"] == digest(encode(toTree(image)))
		}
	}
	// KEB writes an older version into a pool all the time, which changes no Shoot.
	if !byHand || strings.HasSuffix(key, "/version") && !Above(strings.Trim(change.To, `"`), strings.Trim(change.From, `"`)) || !WrittenFor(in.Live, in.Runtime) {
		return ""
	}
	return somebody
}

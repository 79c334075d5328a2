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
		if field, err := parseField(change.Path); err == nil {
			changes[i].ByHand = cmp.Or(editorInHistory(&in.Runtime.Status, change), managerOf(in.Live.ManagedFields, field), editorOfPool(in, field, change))
		}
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

func managerOf(entries []metav1.ManagedFieldsEntry, field Field) string {
	for _, entry := range PeoplesFields(entries) {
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
func editorOfPool(in Input, field Field, change Change) string {
	const poolStep = 2
	if !poolPath.MatchString(change.Path) || field[poolStep].item == "" || in.Applied.Unknown || !WrittenFor(in.Live, in.Runtime) {
		return ""
	}
	pools, name := in.Runtime.Spec.Shoot.Provider.Pools(), field[poolStep].item
	applied := in.Applied.Pools[name]
	if applied == nil && change.From != "" {
		return somebody
	}
	key := strings.ReplaceAll(field[poolStep+1:].String(), ".", "/")
	written := applied[key] == digest([]byte(change.To))
	for _, pool := range pools {
		// An image's name and version have one hash.
		if pool.Name == name && key == "machine/image/version" && string(encode(imageVersionOf(pool))) == change.To {
			written = applied["machine/image"] == digest(encode(poolFields(pool)["machine/image"]))
		}
	}
	// KEB writes an older version into a pool all the time, which changes no Shoot.
	older := strings.HasSuffix(key, "/version") && !Above(strings.Trim(change.To, `"`), strings.Trim(change.From, `"`))
	if written && !older {
		return somebody
	}
	return ""
}

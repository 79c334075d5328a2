package shoot

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
)

// Change is one difference between two versions of a Shoot.
type Change struct {
	// Path names the field, and list items by their name: spec.provider.workers[batch].maximum.
	Path string
	// From and To are JSON, and empty where the field is absent.
	From, To string
	// ByHand says who has set the live value in the garden, once MarkByHand has looked. It is empty if no person has, as far as is known.
	ByHand string

	pointer string
}

// Paths lists the fields of the changes.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// DigestOf stands for the fields of the changes and their new values.
func DigestOf(changes []Change) string {
	targets := make([][2]string, len(changes))
	for i, change := range changes {
		targets[i] = [2]string{change.Path, change.To}
	}
	return Hash(targets)
}

// Diff compares the labels, annotations and specs of two Shoots. Embedded configs are compared by meaning.
func Diff(live, desired *gardener.Shoot) []Change {
	var d differ
	if !maps.Equal(live.Labels, desired.Labels) || !maps.Equal(live.Annotations, desired.Annotations) {
		d.value("metadata", "/metadata", toTree(live.ObjectMeta), toTree(desired.ObjectMeta))
	}
	if !reflect.DeepEqual(&live.Spec, &desired.Spec) {
		from, to := withoutEqualParts(live.Spec, desired.Spec)
		d.value("spec", "/spec", toTree(from), toTree(to))
	}
	return d.changes
}

// withoutEqualParts leaves less to turn into JSON, which takes most of the time of a fleet's preview.
func withoutEqualParts(from, to gardener.ShootSpec) (gardener.ShootSpec, gardener.ShootSpec) {
	sameName := func(a, b gardener.Worker) bool { return a.Name == b.Name }
	a, b := slices.Clone(from.Provider.Workers), slices.Clone(to.Provider.Workers)
	// Any other two lists may be one change as a whole.
	if slices.EqualFunc(a, b, sameName) && len(distinct(poolNames(a))) == len(a) {
		for i := range a {
			name := a[i].Name
			clearEqualFields(&a[i], &b[i])
			a[i].Name, b[i].Name = name, name
		}
		from.Provider.Workers, to.Provider.Workers = a, b
	}
	clearEqualFields(&from.Provider, &to.Provider)
	clearEqualFields(&from, &to)
	return from, to
}

func poolNames(pools []gardener.Worker) (names []string) {
	for _, pool := range pools {
		names = append(names, pool.Name)
	}
	return names
}

func clearEqualFields[T any](a, b *T) {
	first, second := reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem()
	for i := range first.NumField() {
		if reflect.DeepEqual(first.Field(i).Addr().Interface(), second.Field(i).Addr().Interface()) {
			first.Field(i).SetZero()
			second.Field(i).SetZero()
		}
	}
}

// DiffOf compares two structs by their JSON. The paths of the changes begin with the given one.
func DiffOf[T any](path string, from, to T) []Change {
	var d differ
	d.value(path, "", toTree(from), toTree(to))
	return d.changes
}

// Patch is the JSON patch from the live Shoot to the desired one, valid for this version of the
// live Shoot only. It names nothing but what differs: a merge patch would replace whole lists, and
// with them the bytes of the provider configs inside and any field that our Go types lack.
func Patch(live, desired *gardener.Shoot) []byte {
	operations := []string{fmt.Sprintf(`{"op":"replace","path":"/metadata/resourceVersion","value":%s}`, encode(live.ResourceVersion))}
	for _, change := range Diff(live, desired) {
		op, value := "replace", `,"value":`+change.To
		if change.To == "" {
			op, value = "remove", ""
		} else if change.From == "" {
			op = "add"
		}
		operations = append(operations, fmt.Sprintf(`{"op":%q,"path":%s%s}`, op, encode(change.pointer), value))
	}
	return []byte("[" + strings.Join(operations, ",") + "]")
}

var (
	escapePointer   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")
)

// maxPathLength is where a value is compared as a whole. A long key with many children would be repeated for each.
const maxPathLength = 1024

type differ struct{ changes []Change }

func (d *differ) value(path, pointer string, from, to any) {
	if reflect.DeepEqual(from, to) {
		return
	}
	fromTree, _ := from.(tree)
	toTree, _ := to.(tree)
	if fromTree != nil && toTree != nil && len(path) <= maxPathLength {
		for _, key := range slices.Sorted(maps.Keys(union(fromTree, toTree))) {
			d.value(path+"."+key, pointer+"/"+escapePointer.Replace(key), fromTree[key], toTree[key])
		}
		return
	}
	if len(path) > maxPathLength || !d.namedList(path, pointer, from, to) {
		d.changes = append(d.changes, Change{Path: path, From: jsonOrEmpty(from), To: jsonOrEmpty(to), pointer: pointer})
	}
}

// namedList compares item by item, if both lists hold named items that keep their order, with new ones last.
func (d *differ) namedList(path, pointer string, from, to any) bool {
	fromItems, fromNames := namedItems(from)
	toItems, toNames := namedItems(to)
	kept := slices.DeleteFunc(slices.Clone(fromNames), func(name string) bool { return !slices.Contains(toNames, name) })
	if fromNames == nil || toNames == nil || !slices.Equal(kept, toNames[:len(kept)]) {
		return false
	}
	// Back to front, so that a removal does not move the items that later operations address.
	for i, name := range slices.Backward(fromNames) {
		var item any
		if j := slices.Index(toNames, name); j >= 0 {
			item = toItems[j]
		}
		d.value(path+"["+name+"]", pointer+"/"+strconv.Itoa(i), fromItems[i], item)
	}
	for j := len(kept); j < len(toNames); j++ {
		d.value(path+"["+toNames[j]+"]", pointer+"/-", nil, toItems[j])
	}
	return true
}

// namedItems returns no names unless every item has a name or type of its own.
func namedItems(value any) (items []any, names []string) {
	items, _ = value.([]any)
	for _, item := range items {
		object, _ := item.(tree)
		name, ok := object["name"]
		if !ok {
			name, ok = object["type"]
		}
		if !ok || slices.Contains(names, fmt.Sprint(name)) {
			return nil, nil
		}
		names = append(names, fmt.Sprint(name))
	}
	return items, names
}

func jsonOrEmpty(value any) string {
	if value == nil {
		return ""
	}
	return string(encode(value))
}

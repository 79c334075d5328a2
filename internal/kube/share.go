package kube

import (
	"hash/maphash"
	"reflect"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The objects of a fleet have much in common. Holding that once saves memory, and spares the garbage
// collector most of its work. What is shared must never be changed, as for all that is in a cache.

// Share replaces what each field holds by an equal value that was shared before, if there is one. The
// fields must be the object's own, not those of a value that it shares.
func Share(fields ...any) {
	for _, field := range fields {
		value := reflect.ValueOf(field).Elem()
		if value.IsZero() {
			continue
		}
		var hash maphash.Hash
		hash.SetSeed(seed)
		_ = json.MarshalWrite(&hash, field, json.Deterministic(true)) // The hash only picks a place.
		value.Set(reflect.ValueOf(values.swap(hash.Sum64(), value.Interface(), reflect.DeepEqual)))
	}
}

// ShareMeta shares the texts of an object's metadata.
func ShareMeta(object metav1.Object) {
	object.SetNamespace(shareText(object.GetNamespace()))
	object.SetLabels(shareTexts(object.GetLabels()))
	object.SetAnnotations(shareTexts(object.GetAnnotations()))
}

// shareTexts makes a new map, since assigning to a full one doubles it.
func shareTexts(own map[string]string) map[string]string {
	if len(own) == 0 {
		return own
	}
	shared := make(map[string]string, len(own))
	for key, value := range own {
		shared[shareText(key)] = shareText(value)
	}
	return shared
}

// ShareConditions returns them with shared texts, and without the decoder's spare capacity.
func ShareConditions(conditions []metav1.Condition) []metav1.Condition {
	shared := slices.Clone(conditions)
	for i := range shared {
		c := &shared[i]
		c.Type, c.Status, c.Reason, c.Message = shareText(c.Type), shareText(c.Status), shareText(c.Reason), shareText(c.Message)
	}
	return shared
}

func shareText[T ~string](text T) T {
	return T(texts.swap(maphash.String(seed, string(text)), string(text), func(a, b string) bool { return a == b }))
}

var (
	seed   = maphash.MakeSeed()
	texts  table[string]
	values table[any]
)

// A table has one place for each hash. What is rare soon loses its place, and what is common soon has it back.
type table[T any] struct {
	mu     sync.Mutex
	places [2048]T
}

// swap returns the table's equal of a value, or else takes the value in and returns it.
func (t *table[T]) swap(hash uint64, value T, equal func(a, b T) bool) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	place := &t.places[hash%uint64(len(t.places))]
	if !equal(*place, value) {
		*place = value
	}
	return *place
}

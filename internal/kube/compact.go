package kube

import (
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/lru"
)

// Compact prepares an object's metadata for a cache: it drops managedFields, and shares the texts that
// a whole fleet has in common instead of holding them once for each object.
func Compact(object metav1.Object) {
	object.SetManagedFields(nil)
	object.SetNamespace(share(object.GetNamespace()))
	object.SetLabels(ShareMap(object.GetLabels()))
	object.SetAnnotations(ShareMap(object.GetAnnotations()))
}

// ShareMap does the same for the keys and values of any map. It makes a new one, since assigning to a full map doubles it.
func ShareMap(texts map[string]string) map[string]string {
	if len(texts) == 0 {
		return texts
	}
	shared := make(map[string]string, len(texts))
	for key, value := range texts {
		if shared[share(key)] = share(value); len(texts) == 1 {
			return oneOf([2]string{key, value}, shared) // The map weighs more than its entry.
		}
	}
	return shared
}

// ShareConfig does the same for an embedded config, which may be nil.
func ShareConfig(config *runtime.RawExtension) *runtime.RawExtension {
	if config == nil {
		return nil
	}
	return oneOf(string(config.Raw), config)
}

// recent holds values by their content. What many objects have in common stays in it.
var recent = lru.New(512)

func oneOf[T any](content lru.Key, value T) T {
	found, _ := recent.Get(content)
	if earlier, ok := found.(T); ok {
		return earlier
	}
	recent.Add(content, value)
	return value
}

// ShareConditions does the same for conditions.
func ShareConditions(conditions []metav1.Condition) {
	for i := range conditions {
		c := &conditions[i]
		c.Type, c.Status, c.Reason, c.Message = share(c.Type), share(c.Status), share(c.Reason), share(c.Message)
	}
}

func share[T ~string](text T) T {
	return unique.Make(text).Value()
}

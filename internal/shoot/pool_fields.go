package shoot

import (
	"reflect"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"
)

// poolFields flattens a pool to its values by JSON pointer, without the leading slash.
func poolFields(pool gardener.Worker) tree {
	return flatten(toTree(pool))
}

// maxPathBytes bounds the paths of all fields of a Runtime's pools. Each path repeats the keys above it,
// so 200 kB with one long key and many children would take gigabytes.
const maxPathBytes = 4 << 20

// checkPaths takes the lengths of a pool's paths from a budget, without building them.
func checkPaths(name string, pool tree, budget *int) error {
	var walk func(length int, object tree)
	walk = func(length int, object tree) {
		for key, value := range object {
			*budget -= length + len(key) + 1
			if child, ok := value.(tree); ok && *budget >= 0 {
				walk(length+len(key)+1, child)
			}
		}
	}
	walk(0, pool)
	if *budget < 0 {
		return invalid("spec.shoot.provider: pool "+name, "the paths of the pools' fields take more than the limit of %d MiB; shorten the keys in providerConfig, or remove some", maxPathBytes>>20)
	}
	return nil
}

func flatten(pool tree) tree {
	fields := tree{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		object, _ := value.(tree)
		// An image's name and version make sense only together.
		if object == nil || path == "labels" || path == "machine/image" {
			fields[path] = value
			return
		}
		for key, child := range object {
			walk(strings.TrimPrefix(path+"/"+escapePointer.Replace(key), "/"), child)
		}
	}
	walk("", pool)
	return fields
}

// derivedDefaults are the fields of a pool that Gardener defaults from another field, each with that other field.
var derivedDefaults = map[string]string{
	"machine/architecture":                       "machine/type",
	"kubernetes/kubelet/kubeReserved/cpu":        "machine/type",
	"kubernetes/kubelet/kubeReserved/memory":     "machine/type",
	"kubernetes/kubelet/memorySwap/swapBehavior": "kubernetes/kubelet/failSwapOn",
	"maxSurge":       "updateStrategy",
	"maxUnavailable": "updateStrategy",
}

// dropStaleDefaults removes what Gardener derived from a field that has changed, so that it derives it again.
func (b *build) dropStaleDefaults(pool, before, wanted tree) {
	// Gardener reserves resources by machine type only if the Shoot has no reservation for all pools.
	sharedReservation := ptr.Deref(b.shoot.Spec.Kubernetes.Kubelet, gardener.KubeletConfig{}).KubeReserved != nil
	after := flatten(pool)
	for path, source := range derivedDefaults {
		if _, asked := wanted[path]; !asked && before[source] != after[source] && (!sharedReservation || !strings.Contains(path, "kubeReserved")) {
			setIn(pool, strings.Split(path, "/"), nil)
		}
	}
}

// setField gives one path of the pool its wanted value, or removes it. It reports whether that changed anything.
func setField(pool tree, path string, fields tree) bool {
	keys := strings.Split(path, "/")
	value, wanted := fields[path]
	if !wanted {
		// A setting that is no longer asked for goes together with the defaults that Gardener put around it:
		// an otherwise empty kubelet section would go on overriding the Shoot's. These maps are shared with others.
		shared := slices.Contains([]string{"providerConfig", "annotations", "sysctls"}, keys[0])
		for !shared && len(keys) > 1 && !hasFieldBelow(fields, keys[:len(keys)-1]) {
			keys = keys[:len(keys)-1]
		}
	}
	return setIn(pool, keys, value)
}

func hasFieldBelow(fields tree, keys []string) bool {
	prefix := strings.Join(keys, "/") + "/"
	for path := range fields {
		if strings.HasPrefix(path, prefix) {
			return true
		}
	}
	return false
}

// setIn removes the key for a nil value, and with it each object that this leaves empty.
func setIn(object tree, keys []string, value any) (changed bool) {
	key := unescapePointer.Replace(keys[0])
	if len(keys) == 1 {
		changed = !reflect.DeepEqual(object[key], value)
	} else {
		child, ok := object[key].(tree)
		if !ok {
			child = tree{}
		}
		changed, value = setIn(child, keys[1:], value), child
		if len(child) == 0 {
			value = nil
		}
	}
	if changed {
		object[key] = value
		if value == nil {
			delete(object, key)
		}
	}
	return changed
}

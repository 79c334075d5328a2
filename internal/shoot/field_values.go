package shoot

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
)

// withFieldsOf returns a copy of a Shoot that has some fields as another Shoot has them. If the other has a
// pool that a field names, and the first lacks it, then withParents brings the whole pool along.
func withFieldsOf(into, from *gardener.Shoot, fields Fields, withParents bool) (*gardener.Shoot, error) {
	var merged any = toTree(changeableOf(into))
	source := toTree(changeableOf(from))
	for _, field := range fields {
		merged = copyValue(merged, source, field, withParents)
	}
	var content changeable
	if err := json.Unmarshal(encode(merged), &content); err != nil {
		return nil, err
	}
	result := into.DeepCopy()
	result.Labels, result.Annotations, result.Spec = content.Metadata.Labels, content.Metadata.Annotations, content.Spec
	copyDerivedDefaults(result, into, from)
	return result, nil
}

func changeableOf(live *gardener.Shoot) changeable {
	return changeable{Metadata: editedMetadata{Labels: live.Labels, Annotations: live.Annotations}, Spec: live.Spec}
}

// copyDerivedDefaults takes along with a pool's machine type what Gardener has derived from it.
func copyDerivedDefaults(result, into, from *gardener.Shoot) {
	for i := range result.Spec.Provider.Workers {
		pool := &result.Spec.Provider.Workers[i]
		before, source := PoolOf(into, pool.Name), PoolOf(from, pool.Name).DeepCopy()
		if before == nil || source == nil || before.Machine.Type == pool.Machine.Type {
			continue
		}
		pool.Machine.Architecture = source.Machine.Architecture
		switch {
		case pool.Kubernetes == nil:
			pool.Kubernetes = source.Kubernetes
		case source.Kubernetes == nil || source.Kubernetes.Kubelet == nil || pool.Kubernetes.Kubelet == nil:
			pool.Kubernetes.Kubelet = ensure(&source.Kubernetes).Kubelet
		default:
			pool.Kubernetes.Kubelet.KubeReserved = source.Kubernetes.Kubelet.KubeReserved
		}
	}
}

// PoolOf is nil for a pool that the Shoot does not have.
func PoolOf(live *gardener.Shoot, name string) *gardener.Worker {
	pools := live.Spec.Provider.Workers
	if i := slices.IndexFunc(pools, func(pool gardener.Worker) bool { return pool.Name == name }); i >= 0 {
		return &pools[i]
	}
	return nil
}

func copyValue(into, from any, path Field, withParents bool) any {
	if len(path) == 0 {
		return from
	}
	target, _ := into.(tree)
	source, _ := from.(tree)
	key := path[0].key
	var value any
	if path[0].item == "" {
		value = copyValue(target[key], source[key], path[1:], withParents)
	} else {
		value = copyItems(target[key], source[key], path, withParents)
	}
	result := tree{}
	maps.Copy(result, target)
	result[key] = value
	if value == nil {
		delete(result, key)
	}
	if len(result) == 0 && (source == nil || target == nil) {
		return nil
	}
	return result
}

// copyItems keeps the order of both lists, since a list in another order would be written as a whole.
func copyItems(into, from any, path Field, withParents bool) any {
	items, names := namedItems(into)
	sources, sourceNames := namedItems(from)
	whole := len(path) == 1
	if into != nil && items == nil {
		return into
	}
	var (
		result      []any
		resultNames []string
	)
	for i, name := range names {
		j := slices.Index(sourceNames, name)
		switch {
		case path[0].takes(name) && j >= 0:
			result, resultNames = append(result, copyValue(items[i], sources[j], path[1:], withParents)), append(resultNames, name)
		case !path[0].takes(name) || !whole:
			result, resultNames = append(result, items[i]), append(resultNames, name)
		}
	}
	at := 0
	for j, name := range sourceNames {
		if i := slices.Index(resultNames, name); i >= 0 {
			at = i + 1
		} else if path[0].takes(name) && (whole || withParents && path[0].item == name) {
			result, resultNames = slices.Insert(result, at, sources[j]), slices.Insert(resultNames, at, name)
			at++
		}
	}
	if result == nil {
		return nil
	}
	return result
}

// NameItems tells whether a field names a pool or an extension.
func (fields Fields) NameItems() bool {
	return slices.ContainsFunc(slices.Concat(fields...), func(s step) bool { return s.item != "" && s.item != "*" })
}

// CheckItems refuses a field that names a pool or an extension which the Shoot does not have, as after a typing error.
func (fields Fields) CheckItems(live *gardener.Shoot) error {
	for _, field := range fields {
		var value any = toTree(changeableOf(live))
		for i, s := range field {
			object, _ := value.(tree)
			value = object[s.key]
			if s.item == "*" {
				break
			} else if s.item == "" {
				continue
			}
			items, names := namedItems(value)
			n := slices.Index(names, s.item)
			if n < 0 {
				return fmt.Errorf("the Shoot has no %s, only %v", field[:i+1], names)
			}
			value = items[n]
		}
	}
	return nil
}

package shoot

import (
	"bytes"
	"encoding/json"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
)

// tree is a JSON object. It stands in for a Go type where keys that we do not know must survive.
type tree = map[string]any

// encode is for our own types and for values that were decoded from JSON, which cannot fail.
func encode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// parse returns an empty tree for anything that is not a JSON object.
func parse(text []byte) tree {
	var parsed tree
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&parsed) != nil || parsed == nil || len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return tree{}
	}
	return parsed
}

func toTree(value any) tree {
	return parse(encode(value))
}

// overlay puts our values over the live ones. Objects merge by key and lists of objects by
// position, so what others added stays; any other list is replaced.
func overlay(live, ours any) any {
	switch ours := ours.(type) {
	case tree:
		merged, ok := live.(tree)
		if !ok {
			return ours
		}
		for key, value := range ours {
			merged[key] = overlay(merged[key], value)
		}
		return merged
	case []any:
		merged, _ := live.([]any)
		for i, item := range ours {
			if _, isObject := item.(tree); !isObject {
				return ours
			}
			if i == len(merged) {
				merged = append(merged, nil)
			}
			merged[i] = overlay(merged[i], item)
		}
		if len(ours) > 0 {
			return merged
		}
	}
	return ours
}

// editConfig returns an embedded config after an edit. Gardener compares these by bytes, so one
// that means the same as before is returned as it was.
func editConfig(live *runtime.RawExtension, edit func(tree)) *runtime.RawExtension {
	before := tree{}
	if live != nil {
		before = parse(live.Raw)
	}
	after := runtime.DeepCopyJSON(before)
	edit(after)
	switch {
	case reflect.DeepEqual(before, after):
		return live
	case len(after) == 0:
		return nil
	}
	return &runtime.RawExtension{Raw: encode(after)}
}

// mergeConfig returns an embedded config with our fields set and everyone else's kept.
func mergeConfig(live *runtime.RawExtension, ours any) *runtime.RawExtension {
	return editConfig(live, func(config tree) { overlay(config, toTree(ours)) })
}

// readConfig decodes the fields of an embedded config that the target knows.
func readConfig[T any](config *runtime.RawExtension, into *T) error {
	if config == nil {
		return nil
	}
	return json.Unmarshal(config.Raw, into)
}

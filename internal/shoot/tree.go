package shoot

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/lru"
	"k8s.io/utils/ptr"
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
	var root node
	err := jsonv2.Unmarshal(text, &root, lenient)
	if parsed, ok := root.value.(tree); ok && err == nil {
		return parsed
	}
	return tree{}
}

// lenient accepts what an API server does.
var lenient = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A node is any JSON value, with its numbers as they were written. It decodes in half the time of json.Decoder.
type node struct{ value any }

func (n *node) UnmarshalJSONFrom(text *jsontext.Decoder) error {
	token, err := text.ReadToken()
	var child node
	switch token.Kind() {
	case '"':
		n.value = token.String()
	case '0':
		n.value = json.Number(token.String())
	case 't', 'f':
		n.value = token.Bool()
	case '{':
		object := tree{}
		for token, err = text.ReadToken(); err == nil && token.Kind() != '}'; token, err = text.ReadToken() {
			key := token.String()
			if err := child.UnmarshalJSONFrom(text); err != nil {
				return err
			}
			object[key] = child.value
		}
		n.value = object
	case '[':
		items := []any{}
		for text.PeekKind() != ']' {
			if err := child.UnmarshalJSONFrom(text); err != nil {
				return err
			}
			items = append(items, child.value)
		}
		n.value = items
		_, err = text.ReadToken()
	default:
		n.value = nil
	}
	return err
}

// same is reflect.DeepEqual, but quick for what parse returns.
func same(a, b any) bool {
	switch a := a.(type) {
	case string, json.Number, bool, nil:
		return a == b
	case tree:
		b, ok := b.(tree)
		return ok && (a == nil) == (b == nil) && maps.EqualFunc(a, b, same)
	case []any:
		b, ok := b.([]any)
		return ok && (a == nil) == (b == nil) && slices.EqualFunc(a, b, same)
	}
	return reflect.DeepEqual(a, b)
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
	case same(before, after):
		return live
	case len(after) == 0:
		return nil
	}
	return &runtime.RawExtension{Raw: encode(after)}
}

// mergeConfig returns an embedded config with our fields set and everyone else's kept.
func mergeConfig(live *runtime.RawExtension, ours any) *runtime.RawExtension {
	text := encode(ours)
	merge := [2]string{string(ptr.Deref(live, runtime.RawExtension{}).Raw), string(text)}
	if _, known := idleMerges.Get(merge); known {
		return live
	}
	merged := editConfig(live, func(config tree) { overlay(config, parse(text)) })
	if merged == live {
		idleMerges.Add(merge, nil)
	}
	return merged
}

// idleMerges holds the pairs of a live config and our fields that changed nothing. A fleet has few distinct ones.
var idleMerges = lru.New(256)

// readConfig decodes the fields of an embedded config that the target knows.
func readConfig[T any](config *runtime.RawExtension, into *T) error {
	if config == nil {
		return nil
	}
	return json.Unmarshal(config.Raw, into)
}

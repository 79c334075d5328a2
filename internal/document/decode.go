package document

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	kjson "sigs.k8s.io/json"
)

// Decode fills the target from JSON. A repeated key or a value of the wrong type is an error that
// names the key. It returns the paths of the keys that the target has no field for.
func Decode[T any](source []byte, into *T) (unknown []string, err error) {
	repeated, err := kjson.UnmarshalStrict(source, new(T), kjson.DisallowDuplicateFields)
	if err != nil {
		return nil, explain[T](source, err)
	}
	if len(repeated) > 0 {
		return nil, errors.Join(repeated...)
	}
	strict, err := kjson.UnmarshalStrict(source, into, kjson.DisallowUnknownFields)
	for _, finding := range strict {
		if field, ok := errors.AsType[kjson.FieldError](finding); ok {
			unknown = append(unknown, field.FieldPath())
		}
	}
	return unknown, err
}

// explain words a type mismatch for someone who edits the file and does not know our Go types.
func explain[T any](source []byte, err error) error {
	// Only the standard decoder's error can be taken apart.
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(source, new(T)))
	if !ok {
		return err
	}
	want := "a number"
	switch mismatch.Type.Kind() {
	case reflect.String:
		want = "text in quotes"
	case reflect.Bool:
		want = "true or false, without quotes"
	case reflect.Slice:
		want = "a list"
	case reflect.Map, reflect.Struct:
		want = "a mapping of keys to values"
	}
	return fmt.Errorf("%s: want %s, found a value of type %s", cmp.Or(pathAt(source, mismatch.Offset), "top level"), want, mismatch.Value)
}

// pathAt names the value that ends or opens at the offset. The decoder's own path lacks the keys of maps.
func pathAt(source []byte, offset int64) string {
	type level struct {
		object bool
		key    string
		tokens int
	}
	var levels []level
	decoder := json.NewDecoder(strings.NewReader(string(source)))
	for {
		token, err := decoder.Token()
		if err != nil {
			return ""
		}
		if token == json.Delim('}') || token == json.Delim(']') {
			levels = levels[:len(levels)-1]
			continue
		}
		if len(levels) > 0 {
			top := &levels[len(levels)-1]
			if !top.object {
				top.key = fmt.Sprintf("[%d]", top.tokens)
			} else if top.tokens%2 == 0 {
				top.key = fmt.Sprint(".", token)
			}
			top.tokens++
		}
		if decoder.InputOffset() >= offset {
			var path strings.Builder
			for _, l := range levels {
				path.WriteString(l.key)
			}
			return strings.TrimPrefix(path.String(), ".")
		}
		if token == json.Delim('{') || token == json.Delim('[') {
			levels = append(levels, level{object: token == json.Delim('{')})
		}
	}
}

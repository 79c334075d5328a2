package document

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	jsonv1 "github.com/go-json-experiment/json/v1"
	kjson "sigs.k8s.io/json"
)

var listIndex = regexp.MustCompile(`\.(\d+)(\.|$)`)

// Decode fills the target from JSON. A repeated key or a value of the wrong type is an error that
// names the key. It returns the paths of the keys that the target has no field for.
func Decode[T any](source []byte, into *T) (unknown []string, err error) {
	repeated, err := kjson.UnmarshalStrict(source, new(T), kjson.DisallowDuplicateFields)
	if err != nil {
		// Only this decoder's error has the whole path, with the keys of maps and the indexes of lists.
		if bad, ok := errors.AsType[*jsonv1.UnmarshalTypeError](jsonv1.Unmarshal(source, new(T))); ok {
			path := strings.NewReplacer("~1", "/", "~0", "~").Replace(listIndex.ReplaceAllString(bad.Field, "[$1]$2"))
			return nil, fmt.Errorf("%s: want %s, found a value of type %s", cmp.Or(path, "top level"), cmp.Or(kinds[bad.Type.Kind()], "a number"), bad.Value)
		}
	}
	if err = cmp.Or(err, errors.Join(repeated...)); err != nil {
		return nil, err
	}
	strict, err := kjson.UnmarshalStrict(source, into, kjson.DisallowUnknownFields)
	for _, finding := range strict {
		if field, ok := errors.AsType[kjson.FieldError](finding); ok {
			unknown = append(unknown, field.FieldPath())
		}
	}
	return unknown, err
}

// kinds names Go's types for someone who edits a file.
var kinds = map[reflect.Kind]string{
	reflect.String: "text in quotes", reflect.Bool: "true or false, without quotes", reflect.Slice: "a list",
	reflect.Map: "a mapping of keys to values", reflect.Struct: "a mapping of keys to values",
}

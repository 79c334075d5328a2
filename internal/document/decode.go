package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	kjson "sigs.k8s.io/json"
)

// Decode fills the target from JSON. A repeated key or a value of the wrong type is an error that
// names the key. It returns the paths of the keys that the target has no field for.
func Decode[T any](source []byte, into *T) (unknown []string, err error) {
	repeated, err := kjson.UnmarshalStrict(source, new(T), kjson.DisallowDuplicateFields)
	if err != nil {
		// Only this decoder's error has the whole path, with the keys of maps and the indexes of lists.
		return nil, cmp.Or(wrongType(json.Unmarshal(source, new(T), jsonv1.DefaultOptionsV1(), stopAtFirstError)), err)
	}
	if len(repeated) > 0 {
		return nil, errors.Join(repeated...)
	}
	strict, err := kjson.UnmarshalStrict(source, into, kjson.DisallowUnknownFields)
	for _, finding := range strict {
		if field, ok := errors.AsType[kjson.FieldError](finding); ok {
			unknown = append(unknown, visible(field.FieldPath()))
		}
	}
	return unknown, err
}

// visible spells out characters such as a no-break space, with which an unknown key would look like a known one.
func visible(path string) string {
	quoted := strconv.Quote(path)
	return quoted[1 : len(quoted)-1]
}

var stopAtFirstError = jsonv1.ReportErrorsWithLegacySemantics(false)

// DecodeAnyCase is Decode with the names of fields in any letter case. Two spellings of one name in one
// object are an error. The keys of maps are data, such as regions and claims, and stay as they are.
func DecodeAnyCase[T any](source []byte, into *T) (unknown []string, err error) {
	// The decoder calls this for each value that has a target, and then goes on as it would without it.
	targets := sets.New[jsontext.Pointer]()
	noteTarget := json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, _ any) error {
		targets.Insert(decoder.StackPointer())
		return errors.ErrUnsupported
	})
	err = json.Unmarshal(source, into, jsonv1.DefaultOptionsV1(), stopAtFirstError, jsontext.AllowDuplicateNames(false), json.WithUnmarshalers(noteTarget))
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(bad, jsontext.ErrDuplicateName) {
		return nil, fmt.Errorf("%s is set twice, if letter case is ignored: remove one", pathOf(bad.JSONPointer))
	}
	if err != nil {
		return nil, cmp.Or(wrongType(err), err)
	}
	return keysWithoutTarget(source, targets)
}

func keysWithoutTarget(source []byte, targets sets.Set[jsontext.Pointer]) (paths []string, err error) {
	decoder := jsontext.NewDecoder(bytes.NewReader(source), jsontext.AllowInvalidUTF8(true))
	for {
		if _, err := decoder.ReadToken(); errors.Is(err, io.EOF) {
			return paths, nil
		} else if err != nil {
			return nil, err
		}
		container, tokens := decoder.StackIndex(decoder.StackDepth())
		isKey := container == '{' && tokens%2 == 1
		if isKey && !targets.Has(decoder.StackPointer()) {
			paths = append(paths, visible(pathOf(decoder.StackPointer())))
			if err := decoder.SkipValue(); err != nil {
				return nil, err
			}
		}
	}
}

// wrongType words a decoder's error for someone who edits a file. It is nil for an error of another sort.
func wrongType(err error) error {
	bad, ok := errors.AsType[*json.SemanticError](err)
	if !ok || bad.GoType == nil || reflect.PointerTo(bad.GoType).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return nil
	}
	return fmt.Errorf("%s: want %s, found a value of type %s", cmp.Or(pathOf(bad.JSONPointer), "top level"), cmp.Or(kinds[bad.GoType.Kind()], "a number"), jsonKinds[bad.JSONKind])
}

// pathOf writes a pointer as tolerations.eu[0].key.
func pathOf(pointer jsontext.Pointer) string {
	var path string
	for token := range pointer.Tokens() {
		if _, err := strconv.ParseUint(token, 10, 32); err == nil {
			path += "[" + token + "]"
		} else {
			path += "." + token
		}
	}
	return strings.TrimPrefix(path, ".")
}

var jsonKinds = map[jsontext.Kind]string{'"': "string", '0': "number", 't': "bool", 'f': "bool", '[': "array", '{': "object"}

// kinds names Go's types for someone who edits a file.
var kinds = map[reflect.Kind]string{
	reflect.String: "text in quotes", reflect.Bool: "true or false, without quotes", reflect.Slice: "a list",
	reflect.Map: "a mapping of keys to values", reflect.Struct: "a mapping of keys to values",
}

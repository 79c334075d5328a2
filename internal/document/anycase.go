package document

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// DecodeAnyCase is Decode with the names of fields in any letter case. Two spellings of one name in one
// object are an error. The keys of maps are data, such as regions and claims, and stay as they are.
func DecodeAnyCase[T any](source []byte, into *T) (unknown []string, err error) {
	// Decode reports a key that is repeated in the same spelling.
	repeats := jsontext.AllowDuplicateNames(true)
	var respelt bytes.Buffer
	r := respeller{in: jsontext.NewDecoder(bytes.NewReader(source), repeats), out: jsontext.NewEncoder(&respelt, repeats)}
	if err := r.value(reflect.TypeFor[T](), ""); err != nil {
		return nil, err
	}
	return Decode(respelt.Bytes(), into)
}

// A respeller copies JSON, and spells each key as the Go type does.
type respeller struct {
	in  *jsontext.Decoder
	out *jsontext.Encoder
}

// value copies the next value, which is meant for the target. An unknown key's value has no target.
func (r respeller) value(target reflect.Type, path string) error {
	switch next := r.in.PeekKind(); {
	case target == nil:
	case target.Kind() == reflect.Pointer:
		return r.value(target.Elem(), path)
	case next == '[' && target.Kind() == reflect.Slice:
		return r.each(']', func(i int) error { return r.value(target.Elem(), path+"["+strconv.Itoa(i)+"]") })
	case next == '{' && (target.Kind() == reflect.Struct || target.Kind() == reflect.Map):
		spellings := map[string]string{}
		return r.each('}', func(int) error { return r.member(target, path, spellings) })
	}
	value, err := r.in.ReadValue()
	if err != nil {
		return err
	}
	return r.out.WriteValue(value)
}

// each copies the brackets of a list or an object, and has copyItem copy what is between them.
func (r respeller) each(end jsontext.Kind, copyItem func(int) error) error {
	err := r.token()
	for i := 0; err == nil && r.in.PeekKind() != end; i++ {
		err = copyItem(i)
	}
	if err != nil {
		return err
	}
	return r.token()
}

func (r respeller) token() error {
	token, err := r.in.ReadToken()
	if err != nil {
		return err
	}
	return r.out.WriteToken(token)
}

// member copies one key and its value. spellings holds how the object has written each name so far.
func (r respeller) member(object reflect.Type, path string, spellings map[string]string) error {
	token, err := r.in.ReadToken()
	if err != nil {
		return err
	}
	key := token.String()
	name, target := memberOf(object, key)
	path = strings.TrimPrefix(path+"."+name, ".")
	if earlier, seen := spellings[name]; seen && earlier != key {
		return fmt.Errorf("%s is set twice, as %q and as %q: remove one", path, earlier, key)
	}
	spellings[name] = key
	if err := r.out.WriteToken(jsontext.String(name)); err != nil {
		return err
	}
	return r.value(target, path)
}

// memberOf returns the name and the type that a key stands for. An unknown key keeps its name, and has no type.
func memberOf(object reflect.Type, key string) (string, reflect.Type) {
	if object.Kind() == reflect.Map {
		return key, object.Elem()
	}
	for field := range object.Fields() {
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if tag == "" && field.Anonymous && field.Type.Kind() == reflect.Struct {
			if name, target := memberOf(field.Type, key); target != nil {
				return name, target
			}
		} else if name := cmp.Or(tag, field.Name); field.IsExported() && tag != "-" && strings.EqualFold(name, key) {
			return name, field.Type
		}
	}
	return key, nil
}

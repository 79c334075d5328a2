package v1

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These types have the same fields without the methods, which would otherwise call themselves.
type (
	plainSpec          RuntimeSpec
	plainStatus        RuntimeStatus
	plainClusterStatus GardenerClusterStatus
	plainVolume        RegistryCacheVolume
)

var (
	longExponent = regexp.MustCompile(`[eE][-+]?\d{4}`)
	listIndex    = regexp.MustCompile(`\.(\d+)(\.|$)`)
)

// CheckQuantity refuses text that is not a quantity, or that would keep resource.ParseQuantity busy for hours.
func CheckQuantity(text string) error {
	if len(text) > 64 || longExponent.MatchString(text) {
		return fmt.Errorf("%.64q: a quantity may have at most 64 characters and an exponent of 3 digits", text)
	}
	if _, err := resource.ParseQuantity(text); err != nil {
		return fmt.Errorf("%q: %w", text, err)
	}
	return nil
}

// UnmarshalJSON reports a bad field in Unreadable. An error would fail every list and watch of Runtimes.
func (s *RuntimeSpec) UnmarshalJSON(source []byte) error {
	s.Unreadable = ""
	if err := decode("spec", source, (*plainSpec)(s)); err != nil {
		s.Unreadable = err.Error()
	}
	return nil
}

// MarshalJSON refuses an unreadable spec, because writing it back would lose the bad field's value.
func (s RuntimeSpec) MarshalJSON() ([]byte, error) {
	if s.Unreadable != "" {
		return nil, errors.New(s.Unreadable)
	}
	return stdjson.Marshal(plainSpec(s))
}

// UnmarshalJSON drops what it cannot decode. The next reconcile derives it again.
func (s *RuntimeStatus) UnmarshalJSON(source []byte) error {
	s.PackedHistory = ""
	if damaged := decode("status", source, (*plainStatus)(s)) != nil; damaged {
		s.Conditions, s.ShootLastOperation, s.ShootLastErrors = slices.DeleteFunc(s.Conditions, lacksTime), nil, nil
		s.History = slices.DeleteFunc(s.History, func(o Operation) bool { return o.StartTime.IsZero() })
		s.Events = slices.DeleteFunc(s.Events, func(e HistoryEvent) bool { return e.Time.IsZero() })
	}
	return nil
}

// UnmarshalJSON drops what it cannot decode. The next reconcile derives it again.
func (s *GardenerClusterStatus) UnmarshalJSON(source []byte) error {
	if damaged := decode("status", source, (*plainClusterStatus)(s)) != nil; damaged {
		s.Conditions = slices.DeleteFunc(s.Conditions, lacksTime)
	}
	return nil
}

func lacksTime(condition metav1.Condition) bool { return condition.LastTransitionTime.IsZero() }

// UnmarshalJSON checks the size before parsing it, because customers write it.
func (v *RegistryCacheVolume) UnmarshalJSON(source []byte) error {
	return decode("volume", source, (*plainVolume)(v))
}

// decoding is shared, because its unmarshalers remember what they have found out about each type.
var decoding = json.JoinOptions(jsonv1.DefaultOptionsV1(), json.MatchCaseInsensitiveNames(false), json.WithUnmarshalers(json.UnmarshalFromFunc(decodeField)))

// decode works as Kubernetes' decoder does, but carries on after a bad field and names the first one.
func decode[T any](root string, source []byte, into *T) error {
	err := json.Unmarshal(source, into, decoding)
	bad, ok := errors.AsType[*jsonv1.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	if bad.Err == nil {
		bad.Err = fmt.Errorf("want %s, found %s", bad.Type, bad.Value)
	}
	return fmt.Errorf("%.300s: %.200s", listIndex.ReplaceAllString(strings.TrimSuffix(root+"."+bad.Field, "."), "[$1]$2"), bad.Err.Error())
}

// decodeField adds the field's path to the error of a type that decodes itself, such as metav1.Duration.
func decodeField(decoder *jsontext.Decoder, into json.Unmarshaler) error {
	if volume, ok := into.(*RegistryCacheVolume); ok {
		return json.UnmarshalDecode(decoder, (*plainVolume)(volume))
	}
	value, err := decoder.ReadValue()
	if _, ok := into.(*resource.Quantity); ok && err == nil && value.Kind() != 'n' {
		err = CheckQuantity(strings.TrimSpace(strings.Trim(string(value), `"`)))
	}
	if err == nil {
		err = into.UnmarshalJSON(value)
	}
	if err != nil {
		return &json.SemanticError{JSONPointer: decoder.StackPointer(), Err: err}
	}
	return nil
}

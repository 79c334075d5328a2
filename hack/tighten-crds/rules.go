package main

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

const (
	// A duration overflows above 2,562,047 hours. This one has up to 1,000,000 hours first, and then five
	// terms of less than 278,000 hours each. The \b refuses a text without any term.
	durationPattern = `^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$`
	// The limits of a quantity are those of kimv1.CheckQuantity.
	quantity          = `[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?`
	maxQuantityLength = 64
	// The format byte refuses an empty text, which is how Go encodes an empty list of bytes.
	base64Pattern = `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`
	// The format date-time checks the calendar, but takes lower case, any offset, and text after the time.
	timePattern = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$`
)

// tighten adds to the schema what the Go type demands. Each rule sits on the field itself, because the API
// server skips the rules of unchanged fields, and so objects that were stored earlier can still be updated.
func tighten(schema *apiextensionsv1.JSONSchemaProps, goType reflect.Type) error {
	switch goType {
	case reflect.TypeFor[metav1.ObjectMeta](), reflect.TypeFor[runtime.RawExtension]():
		// The API server decodes the first itself, and the second takes anything.
	case reflect.TypeFor[metav1.Duration]():
		if schema.Pattern != "" && schema.Pattern != durationPattern {
			schema.AllOf = append(schema.AllOf, apiextensionsv1.JSONSchemaProps{Pattern: schema.Pattern})
		}
		schema.Pattern = durationPattern
	case reflect.TypeFor[resource.Quantity]():
		schema.Pattern, schema.MaxLength = "^"+quantity+"$", new(int64(maxQuantityLength))
	case reflect.TypeFor[intstr.IntOrString]():
		limitToInt32(schema)
	case reflect.TypeFor[metav1.Time]():
		schema.Pattern = timePattern
		refuseLists(schema)
	case reflect.TypeFor[[]byte]():
		schema.Format, schema.Pattern = "", base64Pattern
	default:
		return tightenByKind(schema, goType)
	}
	return nil
}

func tightenByKind(schema *apiextensionsv1.JSONSchemaProps, goType reflect.Type) error {
	switch reflect.New(goType).Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
		// Our own types decode themselves field by field.
		if goType.PkgPath() != reflect.TypeFor[kimv1.Runtime]().PkgPath() {
			return fmt.Errorf("%s decodes itself: add a rule for it", goType)
		}
	}
	switch goType.Kind() {
	case reflect.Pointer:
		return tighten(schema, goType.Elem())
	case reflect.Slice:
		return tighten(schema.Items.Schema, goType.Elem())
	case reflect.Map:
		return tighten(schema.AdditionalProperties.Schema, goType.Elem())
	case reflect.Struct:
		return tightenFields(schema, goType)
	case reflect.Int32:
		limitToInt32(schema)
	case reflect.String, reflect.Bool, reflect.Int, reflect.Int64, reflect.Float64:
	default:
		return fmt.Errorf("there is no rule for %s: add one", goType)
	}
	return nil
}

func tightenFields(schema *apiextensionsv1.JSONSchemaProps, goType reflect.Type) error {
	for field := range goType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			if err := tighten(schema, field.Type); err != nil {
				return err
			}
		}
		property, ok := schema.Properties[name]
		if !ok {
			continue
		}
		if err := tighten(&property, field.Type); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		// These sizes are strings in Go, but we and Gardener parse them. An empty one gets the default.
		if name == "size" && (goType == reflect.TypeFor[gardener.Volume]() || goType == reflect.TypeFor[gardener.DataVolume]()) {
			property.Pattern, property.MaxLength = "^("+quantity+")?$", new(int64(maxQuantityLength))
		}
		schema.Properties[name] = property
	}
	return nil
}

// limitToInt32 states the range, because not every API server enforces the format int32.
func limitToInt32(schema *apiextensionsv1.JSONSchemaProps) {
	schema.Minimum = cmp.Or(schema.Minimum, new(float64(math.MinInt32)))
	schema.Maximum = cmp.Or(schema.Maximum, new(float64(math.MaxInt32)))
}

// refuseLists sets bounds that no list meets, because the API server admits a list for a string that has a format.
func refuseLists(schema *apiextensionsv1.JSONSchemaProps) {
	schema.MinItems, schema.MaxItems = new(int64(1)), new(int64(0))
}

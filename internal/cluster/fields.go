package cluster

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// fieldOf reads a top-level field. One that cannot be read counts as empty, so it differs and is written again.
func fieldOf[T any](object *unstructured.Unstructured, name string) (value T) {
	if fields, ok := object.Object[name].(map[string]any); !ok || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &value) != nil {
		return *new(T)
	}
	return value
}

func setField[T any](object *unstructured.Unstructured, name string, value T) (err error) {
	object.Object[name], err = runtime.DefaultUnstructuredConverter.ToUnstructured(&value)
	return err
}

package landscape

import (
	"k8s.io/apimachinery/pkg/runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
)

// Sample returns config/samples/runtime-<sample>.yaml, with one name for the Runtime, its ID and its Shoot.
func Sample(sample, name string) (*kimv1.Runtime, error) {
	objects, err := ReadObjects(config.Files, "samples/runtime-"+sample+".yaml")
	if err != nil {
		return nil, err
	}
	rt := &kimv1.Runtime{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(objects[0].Object, rt); err != nil {
		return nil, err
	}
	rt.Name, rt.Labels[kimv1.LabelRuntimeID], rt.Spec.Shoot.Name = name, name, name
	return rt, nil
}

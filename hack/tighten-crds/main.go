// Command tighten-crds edits the CRDs that controller-gen wrote, so that they admit only what the Go types
// decode. Markers cannot do this, because many of the fields belong to Gardener's and Kubernetes' types.
package main

import (
	"fmt"
	"log"
	"os"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	kimv1alpha1 "github.com/kyma-project/kim/api/v1alpha1"
)

func main() {
	scheme := runtime.NewScheme()
	utilruntime.Must(kimv1.AddToScheme(scheme))
	utilruntime.Must(kimv1alpha1.AddToScheme(scheme))
	for _, path := range os.Args[1:] {
		if err := tightenFile(scheme, path); err != nil {
			log.Fatalf("%s: %v", path, err) //nolint:gosec // The Makefile names the files.
		}
	}
}

func tightenFile(scheme *runtime.Scheme, path string) error {
	text, err := os.ReadFile(path) //nolint:gosec // The Makefile names the files.
	if err != nil {
		return err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.UnmarshalStrict(text, &crd); err != nil {
		return err
	}
	for _, version := range crd.Spec.Versions {
		kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
		goType, ok := scheme.AllKnownTypes()[kind]
		if !ok {
			return fmt.Errorf("no Go type is registered for %s", kind)
		}
		if err := tighten(version.Schema.OpenAPIV3Schema, goType); err != nil {
			return fmt.Errorf("%s: %w", version.Name, err)
		}
	}
	// Like controller-gen, we leave out the empty status.
	text, err = yaml.Marshal(map[string]any{"apiVersion": crd.APIVersion, "kind": crd.Kind, "metadata": crd.ObjectMeta, "spec": crd.Spec})
	if err != nil {
		return err
	}
	return os.WriteFile(path, append([]byte("---\n"), text...), 0o600) //nolint:gosec // The Makefile names the files.
}

package manifest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/kyma-project/kim/api"
	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/document"
)

// rules are the CRD's, compiled by the API server's own libraries.
type rules struct {
	versions   []string
	structural *schema.Structural
	openAPI    validation.SchemaValidator
	cel        *cel.Validator
}

var runtimeRules = sync.OnceValues(func() (r rules, err error) {
	crds := api.CRDs()
	crd := crds[slices.IndexFunc(crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool { return crd.Spec.Names.Kind == "Runtime" })]
	for _, version := range crd.Spec.Versions {
		r.versions = append(r.versions, crd.Spec.Group+"/"+version.Name)
	}
	// All versions have the same schema.
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil); err != nil {
		return r, err
	}
	r.structural, err = schema.NewStructural(&props)
	if err != nil {
		return r, err
	}
	r.cel = cel.NewValidator(r.structural, true, celconfig.PerCallLimit)
	r.openAPI, _, err = validation.NewSchemaValidator(&props)
	return r, err
})

// admit prunes, defaults and validates in the API server's order. Unknown fields are refused, as kubectl asks it to.
func admit(ctx context.Context, object *unstructured.Unstructured) (*kimv1.Runtime, error) {
	r, err := runtimeRules()
	if err != nil {
		return nil, err
	}
	// Encoded once more, as kubectl sends it: 3.0 arrives as 3.
	var content map[string]any
	sent, err := json.Marshal(object.Object)
	if err == nil {
		_, err = document.Decode(sent, &content)
	}
	if err != nil {
		return nil, err
	}
	delete(content, "status")
	var errs field.ErrorList
	if !slices.Contains(r.versions, object.GetAPIVersion()) {
		errs = append(errs, field.NotSupported(field.NewPath("apiVersion"), object.GetAPIVersion(), r.versions))
	}
	for _, path := range pruning.PruneWithOptions(content, r.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		errs = append(errs, unknownField(path))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(content, r.structural)
	defaulting.Default(content, r.structural)
	errs = append(errs, validation.ValidateCustomResource(nil, content, r.openAPI)...)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, r.structural, content)...)
	if len(errs) == 0 { // The CEL rules count on the types being right.
		errs, _ = r.cel.Validate(ctx, nil, r.structural, content, nil, celconfig.RuntimeCELCostBudget)
	}
	if len(errs) > 0 {
		return nil, listed(errs)
	}
	return decode(content)
}

func decode(content map[string]any) (*kimv1.Runtime, error) {
	source, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	rt := &kimv1.Runtime{}
	unknown, err := document.Decode(source, rt)
	if err != nil {
		return nil, fmt.Errorf("  %w", err)
	}
	if rt.Spec.Unreadable != "" {
		return nil, errors.New("  " + rt.Spec.Unreadable)
	}
	// What a server has added to an exported Runtime must not change the result.
	rt.ObjectMeta = metav1.ObjectMeta{
		Name: rt.Name, Namespace: cmp.Or(rt.Namespace, kimv1.Namespace), Labels: rt.Labels, Annotations: rt.Annotations, Generation: 1,
	}
	errs := metavalidation.ValidateObjectMeta(&rt.ObjectMeta, true, metavalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	for _, path := range unknown {
		errs = append(errs, unknownField(path))
	}
	if len(errs) > 0 {
		return nil, listed(errs)
	}
	return rt, nil
}

func unknownField(path string) *field.Error {
	return field.Forbidden(field.NewPath(path), "unknown field")
}

func listed(errs field.ErrorList) error {
	lines := make([]string, len(errs))
	for i, err := range errs {
		lines[i] = "  " + err.Error()
	}
	slices.Sort(lines)
	return errors.New(strings.Join(lines, "\n"))
}

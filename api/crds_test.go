package api_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/kyma-project/kim/api"
	kimv1 "github.com/kyma-project/kim/api/v1"
	kimv1alpha1 "github.com/kyma-project/kim/api/v1alpha1"
)

// A leaf is a field of a CRD that has no fields of its own.
type leaf struct {
	path   string
	admits func(value any) bool
	// object returns an object that holds only this field.
	object func(value any) any
}

func leaves(t *testing.T, props *apiextensions.JSONSchemaProps, path string, object func(any) any) (found []leaf) {
	switch {
	case len(props.Properties) > 0:
		for _, name := range slices.Sorted(maps.Keys(props.Properties)) {
			if name != "metadata" || path != "" {
				found = append(found, leaves(t, new(props.Properties[name]), path+"."+name, func(v any) any { return object(map[string]any{name: v}) })...)
			}
		}
		return found
	case props.Items != nil:
		return leaves(t, props.Items.Schema, path+"[0]", func(v any) any { return object([]any{v}) })
	case props.AdditionalProperties != nil:
		return leaves(t, props.AdditionalProperties.Schema, path+".key", func(v any) any { return object(map[string]any{"key": v}) })
	}
	openAPI, _, err := validation.NewSchemaValidator(props)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	structural, err := schema.NewStructural(props)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	rules := cel.NewValidator(structural, false, celconfig.PerCallLimit)
	return []leaf{{path: path, object: object, admits: func(value any) bool {
		if !openAPI.Validate(value).IsValid() {
			return false
		}
		errs, _ := rules.Validate(t.Context(), nil, structural, value, nil, celconfig.RuntimeCELCostBudget)
		return len(errs) == 0
	}}}
}

func leavesOf(t *testing.T, version apiextensionsv1.CustomResourceDefinitionVersion) []leaf {
	var props apiextensions.JSONSchemaProps
	NewWithT(t).Expect(apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil)).To(Succeed())
	return leaves(t, &props, "", func(v any) any { return v })
}

// candidates are values at the edges of what durations, quantities, times, numbers and bytes can be.
func candidates(random *rand.Rand) []any {
	values := []any{
		"", "+", ".", "0", "1d", "1e1.5", "1e-999999999", strings.Repeat("9", 100), "YQ==", "YQ", "YQ==\n", "-_-_", true,
		strings.Repeat("999999h", 3), "999999.9h" + strings.Repeat("999999999.9s", 5), "2026-01-01T00:00:00Zt",
		int64(1), int64(math.MaxInt32 + 1), int64(math.MinInt32 - 1), int64(math.MaxInt64), 3.0, 1.5, 3.0000000001, 1e-300, 1e19, 1e300,
		[]any{}, []any{"a"}, map[string]any{},
	}
	pick := func(choices ...string) string { return choices[random.Intn(len(choices))] }
	number := func() string {
		return strings.Repeat(pick("9", "1"), random.Intn(1+random.Intn(20))) + pick("", "1", "9", ".", ".5")
	}
	for range 40 {
		duration := pick("", "", "-")
		for range 1 + random.Intn(1+random.Intn(7)) {
			duration += number() + pick("h", "h", "m", "s", "ms", "us", "µs", "ns", "d")
		}
		values = append(values, duration,
			pick("", "-", "+")+number()+pick("", "Gi", "Ei", "m", "K", "e"+number(), "E-"+number()),
			pick("2026-01-31", "2026-01-31", "2026-02-30")+pick("T", "T", "t")+pick("23:59:59", "00:00:00", "23:59:60")+
				pick("", "", ".5", ",5", "x5")+pick("Z", "Z", "z", "+02:00", "+25:00", "-00:61"),
			random.Int63()>>random.Intn(63))
	}
	return values
}

// The same fields without the methods that tolerate a bad status, so that the test sees the error.
type (
	strictRuntimeStatus kimv1.RuntimeStatus
	strictClusterStatus kimv1.GardenerClusterStatus
)

func decodeStrictly(source []byte, object runtime.Object) error {
	if err := utiljson.Unmarshal(source, object); err != nil {
		return err
	}
	switch object.(type) {
	case *kimv1.Runtime, *kimv1alpha1.Runtime:
		if _, err := json.Marshal(object); err != nil { // The spec is unreadable.
			return err
		}
		return utiljson.Unmarshal(source, &struct {
			Status strictRuntimeStatus `json:"status"`
		}{})
	case *kimv1.GardenerCluster:
		return utiljson.Unmarshal(source, &struct {
			Status strictClusterStatus `json:"status"`
		}{})
	case *kimv1.RuntimeRollout, *kimv1.RolloutCalendar:
		return nil // Its decoding is strict.
	}
	return fmt.Errorf("the test does not know %T", object)
}

func TestWhatTheCRDsAdmitTheTypesDecode(t *testing.T) {
	scheme, random := runtime.NewScheme(), rand.New(rand.NewSource(1))
	NewWithT(t).Expect(new(runtime.NewSchemeBuilder(kimv1.AddToScheme, kimv1alpha1.AddToScheme)).AddToScheme(scheme)).To(Succeed())
	for _, crd := range api.CRDs() {
		for _, version := range crd.Spec.Versions {
			t.Run(crd.Spec.Names.Kind+"/"+version.Name, func(t *testing.T) {
				g, admitted := NewWithT(t), 0
				kind := kimv1.GroupVersion.WithKind(crd.Spec.Names.Kind)
				kind.Version = version.Name
				for _, field := range leavesOf(t, version) {
					for _, value := range candidates(random) {
						if !field.admits(value) {
							continue
						}
						admitted++
						source, err := json.Marshal(field.object(value))
						g.Expect(err).NotTo(HaveOccurred())
						object, err := scheme.New(kind)
						g.Expect(err).NotTo(HaveOccurred())
						err = decodeStrictly(source, object)
						if size, ok := value.(string); ok && size != "" && err == nil && strings.HasSuffix(field.path, ".size") {
							err = kimv1.CheckQuantity(size)
						}
						if err != nil {
							t.Errorf("%s admits %#v: %v", field.path, value, err)
							break
						}
					}
				}
				g.Expect(admitted).To(BeNumerically(">", 500))
			})
		}
	}
}

func TestTheRuntimeCRDAdmitsSensibleValues(t *testing.T) {
	crds := api.CRDs()
	crd := crds[slices.IndexFunc(crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool { return crd.Spec.Names.Kind == "Runtime" })]
	fields := leavesOf(t, crd.Spec.Versions[0])
	for suffix, c := range map[string]struct{ good, bad []any }{
		".machineDrainTimeout":  {[]any{"0", "15m0s", "1.5h", ".5h", "30s1m", "2592000s", "3600000000000ns", "1µs", "-1s"}, []any{"1d", "", "15"}},
		".ttl":                  {[]any{"0s", "168h", "999999h0m0s", "1h1m1s1ms1us1ns"}, []any{"-1h", "999999h999999h999999h"}},
		".maxSurge":             {[]any{int64(0), int64(math.MaxInt32), "25%"}, []any{int64(3000000000)}},
		".kubeReserved.memory":  {[]any{"1Gi", "0.5Gi", "100m", "1e9", "1E", int64(1 << 40)}, []any{"1e-999999999", "1e1.5"}},
		"orkers[0].volume.size": {[]any{"", "80Gi", "100G", "85899345920"}, []any{"1e-999999999", "80 GB"}},
		".dataVolumes[0].size":  {[]any{"", "1.5Ti"}, []any{"1e-999999999"}},
		".timeAdded":            {[]any{"2026-01-01T00:00:00Z", "2026-01-01T00:00:00.123+05:30"}, []any{"2026-01-01t00:00:00z"}},
		".jwks":                 {[]any{"", "eyJrZXlzIjpbXX0="}, []any{"{}"}},
	} {
		g := NewWithT(t)
		i := slices.IndexFunc(fields, func(field leaf) bool { return strings.HasSuffix(field.path, suffix) })
		g.Expect(i).NotTo(Equal(-1), suffix)
		g.Expect(c.good).To(HaveEach(Satisfy(fields[i].admits)), suffix)
		g.Expect(c.bad).NotTo(ContainElement(Satisfy(fields[i].admits)), suffix)
	}
}

func TestTheCRDsCanBeInstalled(t *testing.T) {
	g := NewWithT(t)
	for _, crd := range api.CRDs() {
		// kubectl apply keeps a copy in an annotation, and annotations are limited to 256 KiB.
		text, err := json.Marshal(crd)
		g.Expect(len(text), err).To(BeNumerically("<", 250<<10))
		t.Logf("%s has %d KiB", crd.Name, len(text)>>10)

		apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
		var internal apiextensions.CustomResourceDefinition
		g.Expect(apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, &internal, nil)).To(Succeed())
		g.Expect(crdvalidation.ValidateCustomResourceDefinition(t.Context(), &internal)).To(BeEmpty())
	}
}

package kube_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"unsafe"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// There are more values than the tables have places, so many meet another's there.
func TestSharingChangesNoValue(t *testing.T) {
	g, random := NewWithT(t), rand.New(rand.NewPCG(1, 1))
	filler := randfill.NewWithSeed(1).NilChance(0.3).NumElements(0, 2).Funcs(
		func(config *runtime.RawExtension, c randfill.Continue) { config.Raw = []byte(c.String(0)) })
	models := make([]kimv1.Runtime, 1000)
	for i := range models {
		filler.Fill(&models[i])
	}
	var originals, shared []*kimv1.Runtime
	for range 3000 {
		model := &models[random.IntN(len(models))]
		rt := model.DeepCopy()
		kube.ShareMeta(rt)
		kube.Share(&rt.Annotations, &rt.Labels, &rt.Spec.Shoot.Provider, &rt.Spec.Shoot.ControlPlane, &rt.Spec.Security.Administrators)
		rt.Status.Conditions = kube.ShareConditions(rt.Status.Conditions)
		originals, shared = append(originals, model.DeepCopy()), append(shared, rt)
	}
	for i := range shared {
		g.Expect(shared[i]).To(Equal(originals[i]))
	}
}

func TestEqualValuesAreHeldOnce(t *testing.T) {
	g := NewWithT(t)
	pools := func(maximum int32) []kimv1.Worker {
		workers := []kimv1.Worker{{Maximum: maximum}}
		kube.Share(&workers)
		return workers
	}
	first, second := pools(10), pools(10)
	g.Expect(&second[0]).To(BeIdenticalTo(&first[0]))
	g.Expect(pools(11)).To(Equal([]kimv1.Worker{{Maximum: 11}}))

	reason := func() string {
		return kube.ShareConditions([]metav1.Condition{{Type: fmt.Sprint("A", 1), Status: "A1", Reason: fmt.Sprint("A", 1), Message: "A1"}})[0].Reason
	}
	g.Expect(unsafe.StringData(reason())).To(BeIdenticalTo(unsafe.StringData(reason())))
}

func TestValuesOfTheSameJSONStayApart(t *testing.T) {
	g := NewWithT(t)
	texts, networks := []string{"10.0.0.0/8"}, []kimv1.Network{"10.0.0.0/8"}
	spaced, compact := &runtime.RawExtension{Raw: []byte(`{"a": 1}`)}, &runtime.RawExtension{Raw: []byte(`{"a":1}`)}
	kube.Share(&texts, &networks, &spaced, &compact)
	g.Expect(networks).To(Equal([]kimv1.Network{"10.0.0.0/8"}))
	g.Expect([]string{string(spaced.Raw), string(compact.Raw)}).To(Equal([]string{`{"a": 1}`, `{"a":1}`}), "Gardener compares configs by their bytes")
}

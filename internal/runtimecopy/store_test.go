package runtimecopy_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/runtimecopy"
)

func copied(g *WithT, edit func(*kimv1.Runtime)) (*kimv1.Runtime, *gardener.Shoot, []corev1.ConfigMap) {
	text, err := os.ReadFile("../../config/samples/runtime-aws.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	rt := &kimv1.Runtime{}
	g.Expect(yaml.Unmarshal(text, rt)).To(Succeed())
	edit(rt)
	live := &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{Name: rt.Spec.Shoot.Name, Annotations: map[string]string{
		kimv1.AnnotationShootRuntimeID: rt.ID(), kimv1.AnnotationShootGeneration: "1", kimv1.AnnotationShootApplied: "{}",
	}}}
	header := runtimecopy.Next(rt, live, 0, runtimecopy.Records{SharedTenant: `{"a":"b","runtime":"c"}`})
	runtimecopy.Put(live, header, runtimecopy.ContentOf(rt))
	var parts []corev1.ConfigMap
	for _, part := range runtimecopy.Parts(live, header, runtimecopy.ContentOf(rt)) {
		parts = append(parts, *part)
	}
	return rt, live, parts
}

func TestACopyOfAnySizeGivesTheRuntimeBack(t *testing.T) {
	for administrators, configMaps := range map[int]int{1: 0, 100: 0, 200: 1, 1000: 2} {
		g := NewWithT(t)
		rt, live, parts := copied(g, func(rt *kimv1.Runtime) {
			rt.Annotations = map[string]string{"note": "<<\u0085 ,\"runtime\":"}
			rt.Spec.Security.Administrators = slices.Repeat([]string{strings.Repeat("a", 1024)}, administrators)
		})
		g.Expect(parts).To(HaveLen(configMaps))
		g.Expect(json.Valid([]byte(live.Annotations[kimv1.AnnotationShootCopy]))).To(BeTrue())
		header, found := runtimecopy.Of(live)
		g.Expect(found).To(BeTrue())
		content, err := runtimecopy.Read(live, header, parts)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(content.Runtime(rt.Namespace, header.Name)).To(Equal(rt))

		state := runtimecopy.State(live)
		runtimecopy.Slim(live)
		runtimecopy.Slim(live)
		g.Expect(len(live.Annotations[kimv1.AnnotationShootCopy])).To(BeNumerically("<", 500))
		g.Expect(runtimecopy.State(live)).To(Equal(state))
		g.Expect(runtimecopy.Read(live, header, nil)).Error().To(MatchError(Or(ContainSubstring("lacks the ConfigMap"), ContainSubstring("damaged"))))
	}
}

func TestACopyHoldsNoSecretAndNoRequest(t *testing.T) {
	g := NewWithT(t)
	_, live, _ := copied(g, func(rt *kimv1.Runtime) {
		login := kimv1.OIDCConfig{IssuerURL: "https://user:hush@example.org/a@b", ClientAuthentication: &kimv1.OIDCClientAuthentication{Secret: new("hush")}}
		rt.Spec.Shoot.Kubernetes.KubeAPIServer = kimv1.APIServer{OidcConfig: login, AdditionalOidcConfig: &[]kimv1.AdditionalOIDCConfig{{OIDCConfig: login}}}
		rt.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: "hush", kimv1.AnnotationConfirmDeletion: "hush", kimv1.AnnotationRotateCA: "hush", "ticket": "kept"}
	})
	g.Expect(live.Annotations[kimv1.AnnotationShootCopy]).To(And(Not(ContainSubstring("hush")), ContainSubstring("https://example.org/a@b"), ContainSubstring("kept")))
}

func TestWhenACopyCounts(t *testing.T) {
	set := func(key, value string) func(*gardener.Shoot) {
		return func(live *gardener.Shoot) { live.Annotations[key] = value }
	}
	for name, c := range map[string]struct {
		change func(*gardener.Shoot)
		counts bool
	}{
		"without the record":       {set(kimv1.AnnotationShootApplied, ""), true},
		"on a copied Shoot":        {func(live *gardener.Shoot) { live.Name = "clone" }, false},
		"under another ID":         {set(kimv1.AnnotationShootRuntimeID, "other"), false},
		"after the old operator":   {set(kimv1.AnnotationShootGeneration, "2"), false},
		"after an earlier release": {set(kimv1.AnnotationShootApplied, `{"uid":"u"}`), false},
		"when it is no JSON":       {set(kimv1.AnnotationShootCopy, "off"), false},
	} {
		g := NewWithT(t)
		_, live, _ := copied(g, func(*kimv1.Runtime) {})
		c.change(live)
		_, counts := runtimecopy.Of(live)
		g.Expect(counts).To(Equal(c.counts), name)
	}
}

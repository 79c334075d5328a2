package claims

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

const small = "apiVersion: hive.openshift.io/v1\nkind: ClusterClaim\nspec:\n  clusterPoolName: small\n"

var limits = Limits{PerRun: 2}

func named(namespace, name string, uid types.UID) runID {
	return runID{types.NamespacedName{Namespace: namespace, Name: name}, uid}
}

func TestAClaimIsReadWithItsLifetime(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(small + "  lifetime: 2h")
	for name, c := range map[string]struct {
		text string
		want time.Duration
	}{
		"its own":            {text: small + "  lifetime: 2h", want: 2 * time.Hour},
		"none":               {text: small},
		"a name, replaced":   {text: small + "metadata: {name: mine}"},
		"JSON, only a spec":  {text: `{"spec": {"clusterPoolName": "small", "lifetime": "1.5h"}}`, want: 90 * time.Minute},
		"saved by a Notepad": {text: utf16, want: 2 * time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			configMap := &corev1.ConfigMap{BinaryData: map[string][]byte{"a": []byte(c.text)}}
			NewWithT(t).Expect(parseRequest(configMap, named("t", "run", "1"), limits)).
				To(Equal([]entry{{Key: "a", Pool: "small", Lifetime: metav1.Duration{Duration: c.want}}}))
		})
	}
}

func TestABadClaimIsRefusedByName(t *testing.T) {
	for _, c := range []struct{ key, text, want string }{
		{"a", small + "  subjects: []\n  namespace: x", "forbidden field spec.namespace, spec.subjects"},
		{"a", small + "  Namespace: x", "forbidden field spec.Namespace"},
		{"a", small + "metadata: {namespace: x, finalizers: [x]}", "forbidden field metadata.finalizers, metadata.namespace"},
		{"a", small + "status: {}", "forbidden field status"},
		{"a", small + "  clusterPoolName: large", "already set"},
		{"a", small + "---\n" + small, "holds 2 documents"},
		{"a", "# to do", "holds 0 documents"},
		{"a", "small", "want a mapping"},
		{"a", "spec: {", "line 1"},
		{"a", "kind: Secret", `kind is "Secret"`},
		{"a", "apiVersion: v1", `apiVersion is "v1"`},
		{"a", "spec: {lifetime: 1h}", "spec.clusterPoolName is required"},
		{"a", "spec: {clusterPoolName: other/pool}", `"other/pool", which is not the name of a ClusterPool`},
		{"a", small + "  lifetime: 0s", `spec.lifetime is "0s", want a positive duration`},
		{"a", small + "  lifetime: -1h", "want a positive duration"},
		{"a", small + "  lifetime: 90ms", `spec.lifetime is "90ms", which is less than a second`},
		{"a", "spec:\n\u00a0\u00a0clusterPoolName: small", `forbidden field \u00a0\u00a0clusterPoolName`},
		{"a", small + "  lifetime: 1d", "want a positive duration such as 2h"},
		{"a", small + "  lifetime: 2", "spec.lifetime: want text in quotes"},
		{"my_cluster", small, `"run-my_cluster" cannot name a Secret`},
	} {
		t.Run(c.want, func(t *testing.T) {
			configMap := &corev1.ConfigMap{Data: map[string]string{"fine": small, c.key: c.text}}
			entries, refusal := parseRequest(configMap, named("t", "run", "1"), limits)
			NewWithT(t).Expect(refusal.condition(), entries).To(And(
				HaveField("Reason", "InvalidClaim"), HaveField("Message", And(ContainSubstring("key "+c.key+": "), ContainSubstring(c.want)))))
		})
	}
}

func TestClaimNamesAreDistinctAndValid(t *testing.T) {
	g, long := NewWithT(t), strings.Repeat("x", 45)+"."
	seen := map[string]bool{}
	for _, name := range []string{
		named("t", "a-b", "1").claimName("c"),
		named("t", "a", "2").claimName("b-c"),
		named("u", "a-b", "1").claimName("c"),
		named("t", "a-b", "3").claimName("c"),
		named("t", long+"y", "4").claimName("c"),
		named("t", long+"y", "4").claimName("d"),
	} {
		g.Expect(validation.IsDNS1123Label(name)).To(BeEmpty())
		g.Expect(seen).NotTo(HaveKey(name))
		seen[name] = true
	}
}

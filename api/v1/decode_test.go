package v1

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/randfill"
)

func TestABadFieldIsNamedAndTheRestIsDecoded(t *testing.T) {
	pool := func(fields string) string { return `"shoot":{"provider":{"workers":[{` + fields + `}]},` }
	const inPool = "spec.shoot.provider.workers[0]."
	for _, c := range []struct{ start, want string }{
		{pool(`"machineControllerManager":{"machineDrainTimeout":"1d"}`), inPool + `machineControllerManager.machineDrainTimeout: time: unknown unit "d"`},
		{pool(`"machineControllerManager":{"machineDrainTimeout":"` + strings.Repeat("x", 1<<20) + `"}`), inPool + "machineControllerManager.machineDrainTimeout: "},
		{pool(`"maxSurge":3000000000,"maxUnavailable":3000000000`), inPool + "maxSurge: "},
		{pool(`"maximum":3000000000`), inPool + "maximum: want int32, found number 3000000000"},
		{pool(`"zones":{"a":[1]}`), inPool + "zones: want []string, found object"},
		{pool(`"taints":[{},{"timeAdded":"2026-01-01t00:00:00z"}]`), inPool + "taints[1].timeAdded: parsing time"},
		{pool(`"kubernetes":{"kubelet":{"kubeReserved":{"cpu":"1e-999999999"}}}`), inPool + `kubernetes.kubelet.kubeReserved.cpu: "1e-999999999": `},
		{`"imageRegistryCache":[{"config":{"volume":{"size":"1e-999999999"}}}],"shoot":{`, `spec.imageRegistryCache[0].config.volume.size: "1e-999999999": `},
		{`"shoot":{"kubernetes":{"kubeAPIServer":{"additionalOidcConfig":[{"jwks":"{}"}]}},`, "spec.shoot.kubernetes.kubeAPIServer.additionalOidcConfig[0].jwks: "},
	} {
		t.Run(c.want, func(t *testing.T) {
			g := NewWithT(t)
			var list RuntimeList
			g.Expect(utiljson.Unmarshal([]byte(`{"items":[{"spec":{`+c.start+`"name":"a",
				"kubernetes":{"kubeAPIServer":{"additionalOidcConfig":[{"clientID":"login"}]}}},
				"security":{"administrators":["ann"]}}},{"spec":{"shoot":{"name":"b"}}}]}`), &list)).To(Succeed())
			g.Expect(list.Items[1].Spec).To(Equal(RuntimeSpec{Shoot: RuntimeShoot{Name: "b"}}))

			spec := list.Items[0].DeepCopy().Spec
			g.Expect(spec.Unreadable).To(HavePrefix(c.want))
			g.Expect(len(spec.Unreadable)).To(BeNumerically("<", 400))
			g.Expect(spec.Shoot.Name).To(Equal("a"))
			g.Expect(spec.Security.Administrators).To(ConsistOf("ann"))
			g.Expect(*spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig).To(ConsistOf(HaveField("ClientID", "login")))
			_, err := json.Marshal(list.Items[0])
			g.Expect(err).To(MatchError(ContainSubstring(c.want)))

			g.Expect(utiljson.Unmarshal([]byte(`{}`), &spec)).To(Succeed())
			g.Expect(spec.Unreadable).To(BeEmpty())
		})
	}
}

func TestABadStatusLosesOnlyDerivedFields(t *testing.T) {
	g := NewWithT(t)
	const good = `{"type":"B","status":"True","reason":"R","message":"","lastTransitionTime":"2026-01-01T00:00:00Z"}`
	source := []byte(`{"status":{"conditions":[{"type":"A","lastTransitionTime":"2026-01-01t00:00:00z"},` + good + `],
		"shootLastOperation":{"lastUpdateTime":"soon"},"state":"Ready","provisioningCompleted":true}}`)
	var rt Runtime
	g.Expect(utiljson.Unmarshal(source, &rt)).To(Succeed())
	g.Expect(json.Marshal(rt.Status)).To(MatchJSON(`{"state":"Ready","provisioningCompleted":true,"conditions":[` + good + `]}`))
	var cluster GardenerCluster
	g.Expect(utiljson.Unmarshal(source, &cluster)).To(Succeed())
	g.Expect(json.Marshal(cluster.Status)).To(MatchJSON(`{"state":"Ready","conditions":[` + good + `]}`))
}

func TestDecodingIsTheSameAsKubernetes(t *testing.T) {
	g := NewWithT(t)
	filler := randfill.NewWithSeed(1).NilChance(0.2).NumElements(0, 2).Funcs(
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewQuantity(c.Int63(), resource.BinarySI)
		},
		func(v **intstr.IntOrString, c randfill.Continue) {
			*v = new(intstr.Parse(fmt.Sprint(c.Int31(), "%"[:c.Intn(2)])))
		},
		func(r *runtime.RawExtension, c randfill.Continue) { r.Raw = fmt.Appendf(nil, `{"a":%d}`, c.Int()) },
	)
	sources := [][]byte{
		[]byte(`null`),
		[]byte(`{"Shoot":{"name":"a"},"State":"Ready","later":[1],"Unreadable":"a","-":"a","security":{"ADMINISTRATORS":["a"]}}`),
		[]byte(`{"shoot":{"name":null,"provider":{"workers":[null,{"maxSurge":null,"providerConfig":null}]}},"security":null,"conditions":[{"lastTransitionTime":null}]}`),
		[]byte(`{"imageRegistryCache":[{"config":{"volume":null}},{"config":{"volume":{"size":null}}},{"config":{"volume":{"size":" 1Gi "}}},{"config":{"volume":{"size":5}}}]}`),
	}
	for range 200 {
		var spec plainSpec
		var status plainStatus
		filler.Fill(&spec)
		filler.Fill(&status)
		spec.Unreadable = ""
		specText, err := json.Marshal(spec)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(json.Marshal(RuntimeSpec(spec))).To(Equal(specText))
		statusText, err := json.Marshal(status)
		g.Expect(err).NotTo(HaveOccurred())
		sources = append(sources, specText, statusText)
	}
	for _, source := range sources {
		var got, want Runtime
		for _, into := range []any{&got.Spec, &got.Status, (*plainSpec)(&want.Spec), (*plainStatus)(&want.Status)} {
			g.Expect(utiljson.Unmarshal(source, into)).To(Succeed())
		}
		g.Expect(got).To(Equal(want), "%s", source)
	}
}

func TestCheckQuantity(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{"0", "80Gi", "-1.5", "100m", "1E", "1e-999", "9223372036854775807"} {
		g.Expect(CheckQuantity(text)).To(Succeed())
	}
	for _, text := range []string{"", "big", "80 Gi", "1e-999999999", "1E+999999999", strings.Repeat("9", 1<<20)} {
		g.Expect(CheckQuantity(text)).To(MatchError(HavePrefix(`"%.64s"`, text)))
	}
}

func TestAHostileCacheSizeIsAnError(t *testing.T) {
	err := json.Unmarshal([]byte(`{"Volume":{"size":"1e-999999999"}}`), &RegistryCacheConfigSpec{})
	NewWithT(t).Expect(err).To(MatchError(HavePrefix(`volume.size: "1e-999999999": `)))
}

package e2e_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

const registryCacheFlag = "--registry-cache-config-controller-enabled"

// cacheModule is the module registry-cache in one cluster.
type cacheModule struct {
	*landscape.Cluster

	kyma *unstructured.Unstructured
}

// prepareRegistryCache returns the operator's flags, and the address of its listener.
func prepareRegistryCache() (flags []string, listener string) {
	GinkgoHelper()
	install(world.Garden, "features/registry-cache/garden.yaml")
	DeferCleanup(func() {
		Expect(world.Garden.DeleteAllOf(ctx, &corev1.Secret{}, client.InNamespace(landscape.ProjectNamespace), client.HasLabels{"kyma-project.io/registry-cache-id"})).To(Succeed())
	})
	listener, err := landscape.FreeAddress()
	Expect(err).NotTo(HaveOccurred())
	return []string{registryCacheFlag, "--registry-cache-listener-port=" + listener}, listener
}

// addCacheModule also adds the sample: the RegistryCacheConfig private, and its Secret.
func addCacheModule(rt *kimv1.Runtime) cacheModule {
	GinkgoHelper()
	m := cacheModule{Cluster: clusterOf(rt), kyma: foreignObject("operator.kyma-project.io/v1beta2", "Kyma", "kyma-system", "default")}
	Expect(m.ApplyFiles(ctx, landscape.CRDs, "crds/kyma.yaml", "crds/registrycacheconfig.yaml")).To(Succeed())
	install(m.Server, "samples/features/registry-cache.yaml")
	m.kyma.Object["spec"] = map[string]any{"modules": []any{map[string]any{"name": "istio"}, map[string]any{"name": "registry-cache"}}}
	Expect(m.Create(ctx, m.kyma)).To(Succeed())
	DeferCleanup(m.remove)
	return m
}

// remove is needed because the landscape uses a cluster again.
func (m cacheModule) remove() {
	GinkgoHelper()
	Expect(client.IgnoreNotFound(m.Delete(ctx, m.kyma))).To(Succeed())
	Expect(m.DeleteAllOf(ctx, cacheConfig(""), client.InNamespace("default"))).To(Succeed())
}

func cacheConfig(name string) *unstructured.Unstructured {
	return foreignObject("core.kyma-project.io/v1beta1", "RegistryCacheConfig", "default", name)
}

func (m cacheModule) add(name string, spec map[string]any) {
	GinkgoHelper()
	config := cacheConfig(name)
	config.Object["spec"] = spec
	Expect(m.Create(ctx, config)).To(Succeed())
}

func (m cacheModule) setPassword(password string) {
	GinkgoHelper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "registry-login"}}
	Expect(modify(m, secret, func() { secret.Data["password"] = []byte(password) })).To(Succeed())
}

// statusOf gives a RegistryCacheConfig's status in one line: the state, then its condition's status, reason and message.
func (m cacheModule) statusOf(name string) (line string) {
	GinkgoHelper()
	status, _ := fieldOf(m, cacheConfig(name), "status").(map[string]any)
	conditions, _ := status["conditions"].([]any)
	for _, condition := range conditions {
		if c := condition.(map[string]any); c["type"] == "RegistryCacheConfigured" {
			line = strings.Join([]string{status["state"].(string), c["status"].(string), c["reason"].(string), c["message"].(string)}, " ")
		}
	}
	return line
}

func cacheSecretsOf(rt *kimv1.Runtime) []corev1.Secret {
	GinkgoHelper()
	var list corev1.SecretList
	Expect(world.Garden.List(ctx, &list, client.MatchingLabels{kimv1.LabelRuntimeID: rt.Name})).To(Succeed())
	return list.Items
}

func withPassword(password string) OmegaMatcher {
	return HaveField("Data", Equal(map[string][]byte{"username": []byte("reader"), "password": []byte(password)}))
}

// notify sends the event that a cluster's watcher would.
func notify(listener string, rt *kimv1.Runtime) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+listener+"/v2/infrastructure-manager-registry-cache/event", strings.NewReader(`{"watched":{}}`))
		g.Expect(err).NotTo(HaveOccurred())
		request.Header.Set("X-Forwarded-Client-Cert", `Hash=0;Cert="`+url.PathEscape(selfSigned(rt.ID()))+`"`)
		response, err := http.DefaultClient.Do(request)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(response.Body.Close()).To(Succeed())
		g.Expect(response.StatusCode).To(Equal(http.StatusOK))
	}).Should(Succeed())
}

var _ = Describe("The registry cache", func() {
	var (
		flags    []string
		listener string
		operator *landscape.Operator
		rt       *kimv1.Runtime
		module   cacheModule
	)
	const ready = "Ready True RegistryCacheConfigured"
	BeforeEach(func() {
		flags, listener = prepareRegistryCache()
		operator = startOperator(flags...)
		rt = provision(sample("aws"))
		expectQuiet()
		module = addCacheModule(rt)
	})
	turnOn := func() {
		GinkgoHelper()
		notify(listener, rt)
		Eventually(module.statusOf).WithArguments("private").Should(HavePrefix(ready))
		Eventually(current(rt)).Should(And(beReady(), haveCondition("RegistryCacheConfigured", true, "RegistryCacheConfigured")))
	}

	It("is set up, gets new credentials, and goes with the module", func() {
		play(rt, landscape.Script{Hold: true})
		notify(listener, rt)
		Eventually(extensionOf).WithArguments(rt, "registry-cache").ShouldNot(BeNil())
		Expect(module.statusOf("private")).To(HavePrefix("Pending Unknown RegistryCacheConfigured"))
		play(rt, landscape.Script{})
		turnOn()
		Expect(cacheSecretsOf(rt)).To(ConsistOf(And(withPassword("replace-me"), HaveField("Immutable", HaveValue(BeTrue())),
			HaveField("Labels", HaveKeyWithValue("kyma-project.io/registry-cache-id", fieldOf(module, cacheConfig("private"), "metadata", "uid"))),
			HaveField("Annotations", HaveKeyWithValue("kyma-project.io/registry-cache-name", "private")))))
		first := cacheSecretsOf(rt)[0].Name
		Expect(shoot.RefersTo(shootOf(rt), first)).To(BeTrue())
		Expect(extensionConfigOf(rt, "registry-cache")).To(MatchJSON(`{"apiVersion":"registry.extensions.gardener.cloud/v1alpha3","kind":"RegistryConfig","caches":[
			{"upstream":"registry.example.org","secretReferenceName":"` + first + `","volume":{"size":"20Gi"},"garbageCollection":{"ttl":"72h0m0s"}}]}`))

		By("keeping the old credentials until the Shoot has moved on")
		play(rt, landscape.Script{Hold: true})
		module.setPassword("second")
		notify(listener, rt)
		Eventually(extensionConfigOf).WithArguments(rt, "registry-cache").ShouldNot(ContainSubstring(first))
		Consistently(cacheSecretsOf).WithArguments(rt).Should(ConsistOf(
			withPassword("second"), And(withPassword("replace-me"), HaveField("Labels", HaveKeyWithValue("kyma-project.io/dirty", "true")))))
		play(rt, landscape.Script{})
		Eventually(cacheSecretsOf).WithArguments(rt).Should(ConsistOf(withPassword("second")))
		Expect(shoot.RefersTo(shootOf(rt), first)).To(BeFalse())

		By("leaving a suspended Runtime alone")
		update(rt, annotate(kimv1.AnnotationSuspend, "true"))
		expectQuiet()
		Expect(module.Patch(ctx, module.kyma, merge(`{"spec":{"modules":[{"name":"istio"}]}}`))).To(Succeed())
		notify(listener, rt)
		Consistently(current(rt)).Should(HaveField("Spec.ImageRegistryCache", HaveLen(1)))

		update(rt, unannotate(kimv1.AnnotationSuspend))
		Eventually(cacheSecretsOf).WithArguments(rt).Should(BeEmpty())
		Eventually(current(rt)).Should(And(beReady(), HaveField("Status.Conditions", Not(ContainElement(HaveField("Type", "RegistryCacheConfigured"))))))
		Expect(extensionOf(rt, "registry-cache")).To(BeNil())
		Expect(shootOf(rt).Spec.Resources).NotTo(ContainElement(HaveField("Name", HavePrefix("reg-cache-"))))
	})

	It("fails a bad RegistryCacheConfig and not the Runtime, and loses no cache that worked", func() {
		inject(landscape.Fault{Status: http.StatusInternalServerError}, isWrite, to(landscape.Garden), of("secrets"))
		notify(listener, rt)
		Eventually(current(rt)).Should(And(be(kimv1.StatePending, kimv1.ReasonCacheSecretErr, "default/private"), haveCondition("RegistryCacheConfigured", false, "")))
		Expect(module.statusOf("private")).To(HavePrefix("Failed False RegistryCacheGardenClusterConfigurationFailed"))
		world.Traffic.Inject(nil)
		turnOn()
		before := extensionConfigOf(rt, "registry-cache")

		Expect(module.Patch(ctx, cacheConfig("private"), merge(`{"spec":{"garbageCollection":{"ttl":"-1h"}}}`))).To(Succeed())
		module.add("twin", map[string]any{"upstream": "registry.example.org"})
		module.add("no-secret", map[string]any{"upstream": "a.example.org", "secretReferenceName": "absent"})
		module.add("public", map[string]any{"upstream": "b.example.org", "volume": map[string]any{}})
		notify(listener, rt)
		Eventually(module.statusOf).WithArguments("public").Should(HavePrefix(ready))
		Expect(module.statusOf("private")).To(HavePrefix("Failed False RegistryCacheExtensionConfigurationFailed spec.garbageCollection.ttl"))
		Expect(module.statusOf("twin")).To(HaveSuffix("is cached by default/private already"))
		Expect(module.statusOf("no-secret")).To(MatchRegexp("^Failed False RegistryCacheGardenClusterConfigurationFailed .*default/absent"))
		Eventually(current(rt)).Should(beReady())
		Expect(extensionConfigOf(rt, "registry-cache")).To(MatchJSON(strings.Replace(before, "}]", `},{"upstream":"b.example.org","volume":{"size":"10Gi"}}]`, 1)))
		Expect(statesOf(rt)).NotTo(ContainElement(kimv1.StateFailed))

		By("not taking a failed read for an empty list")
		inject(landscape.Fault{Status: http.StatusNotFound}, of("registrycacheconfigs"))
		notify(listener, rt)
		Eventually(operator.Log).Should(ContainSubstring("listing the RegistryCacheConfigs"))
		Expect(current(rt)().Spec.ImageRegistryCache).To(HaveLen(2))

		deprovision(rt)
		Expect(cacheSecretsOf(rt)).To(BeEmpty())
	})

	It("is not changed by a takeover, by force or by the feature being off, and follows the period", func() {
		turnOn()
		operator.Kill()
		ours := cacheSecretsOf(rt)[0]
		inherited := &corev1.Secret{ObjectMeta: inGarden("reg-cache-0b9f6d0e-3c55-4b0e-9a57-0d3c1f1a7e11"), Data: ours.Data}
		inherited.Labels = ours.Labels
		Expect(world.Garden.Create(ctx, inherited)).To(Succeed())
		editShoot(rt, func(live *gardener.Shoot) {
			text, err := json.Marshal(live.Spec)
			Expect(err).NotTo(HaveOccurred())
			live.Spec = gardener.ShootSpec{}
			Expect(json.Unmarshal([]byte(strings.NewReplacer(ours.Name, inherited.Name, "72h0m0s", "72h").Replace(string(text))), &live.Spec)).To(Succeed())
		})
		Expect(world.Garden.Delete(ctx, &ours)).To(Succeed())
		module.setPassword("never rolled out")
		before := shootOf(rt).Spec

		for _, args := range [][]string{nil, append(flags, "--registry-cache-reconcile-period=1s")} {
			operator.Kill()
			disown(rt)
			world.Traffic.Reset()
			operator = startOperator(args...)
			awaitTakeover(rt)
			if args != nil {
				Eventually(requests).WithArguments(of("kymas")).Should(Satisfy(func(reads []string) bool { return len(reads) > 1 }))
			}
			Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())
			forceUpdate(rt)
			Expect(shootOf(rt).Spec).To(Equal(before))
		}
		module.setPassword("changed since")
		Eventually(cacheSecretsOf).WithArguments(rt).Should(ConsistOf(withPassword("changed since")))
	})
})

package e2e_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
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

// refuseCachesOf stands in for the extension's admission webhook until the spec ends.
func refuseCachesOf(rt *kimv1.Runtime, upstream string) {
	GinkgoHelper()
	policy := fstest.MapFS{"policy.yaml": {Data: []byte(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: refusal}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [core.gardener.cloud], apiVersions: [v1beta1], operations: [UPDATE], resources: [shoots]}]
  validations:
    - message: "spec.extensions[0].providerConfig.caches[0]: Invalid value: not this one"
      expression: >-
        !has(object.metadata.labels.probe) &&
        !object.spec.extensions.exists(e, e.type == 'registry-cache' && dyn(e.providerConfig).caches.exists(c, c.upstream == '` + upstream + `'))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: refusal}
spec: {policyName: refusal, validationActions: [Deny]}
`)}}
	Expect(world.Garden.ApplyFiles(ctx, policy, "*")).To(Succeed())
	DeferCleanup(world.Garden.Delete, ctx, foreignObject("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "", "refusal"))
	Eventually(func() error {
		return world.Garden.Patch(ctx, shootOf(rt), merge(`{"metadata":{"labels":{"probe":"1"}}}`), client.DryRunAll)
	}).Should(MatchError(ContainSubstring("not this one")))
}

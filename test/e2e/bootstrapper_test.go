package e2e_test

import (
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

const bootstrapperCondition = "RuntimeBootstrapperReady"

var bootstrapperFlags = []string{"--runtime-bootstrapper-enabled", "--runtime-bootstrapper-kcp-pull-secret-name=pull-secret"}

func prepareBootstrapper() {
	GinkgoHelper()
	install(world.KCP, "features/runtime-bootstrapper/kcp.yaml")
	install(world.KCP, "samples/features/runtime-bootstrapper.yaml")
}

func editManifests(change func(string) string) {
	GinkgoHelper()
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "runtime-bootstrapper-manifests"}}
	Expect(modify(world.KCP, configMap, func() { configMap.Data["manifests.yaml"] = change(configMap.Data["manifests.yaml"]) })).To(Succeed())
}

func replacing(old, replacement string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, old, replacement) }
}

// bootstrapperOf is nil until the cluster has the Deployment.
func bootstrapperOf(rt *kimv1.Runtime) *appsv1.Deployment {
	GinkgoHelper()
	if clusterOf(rt) == nil {
		return nil
	}
	return find[appsv1.Deployment](clusterOf(rt), "kyma-system", "rt-bootstrapper-controller-manager")
}

func runImage(tag string) OmegaMatcher {
	return And(Not(BeNil()), HaveField("Spec.Template.Spec.Containers", ConsistOf(HaveField("Image", HaveSuffix(":"+tag)))),
		HaveField("Annotations", Not(ContainElement("incomplete"))))
}

// reportRollout stands in for the Deployment controller.
func reportRollout(rt *kimv1.Runtime, works bool) {
	GinkgoHelper()
	status := appsv1.DeploymentStatus{Replicas: 1, Conditions: []appsv1.DeploymentCondition{{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Message: "timed out"}}}
	if works {
		status.ReadyReplicas, status.Conditions = 1, []appsv1.DeploymentCondition{{Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue}}
	}
	Eventually(func() error {
		live := bootstrapperOf(rt)
		live.Status, live.Status.ObservedGeneration = status, live.Generation
		return clusterOf(rt).Status().Update(ctx, live)
	}).Should(Succeed())
}

// useKCPWithTrustBundles swaps KCP, until the spec ends, for one that serves that API. It returns the operator's flag.
func useKCPWithTrustBundles() string {
	GinkgoHelper()
	own, err := world.StartServer(func(s *envtest.APIServer) {
		s.Configure().Set("feature-gates", "ClusterTrustBundle=true").Set("runtime-config", "certificates.k8s.io/v1beta1/clustertrustbundles=true")
	})
	Expect(err).NotTo(HaveOccurred())
	usual := world.KCP
	DeferCleanup(func() error {
		world.KCP = usual
		return own.Stop()
	})
	world.KCP = own
	Expect(world.InstallKCP(ctx)).To(Succeed())

	token, path := &authenticationv1.TokenRequest{}, filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(own.SubResource("token").Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "kim"}}, token)).To(Succeed())
	operator := &landscape.Server{Config: rest.AnonymousClientConfig(own.Config)}
	operator.Config.BearerToken = token.Status.Token
	Expect(operator.WriteKubeconfig(path)).To(Succeed())
	return "--kubeconfig=" + path
}

var _ = Describe("The runtime bootstrapper", func() {
	flags := bootstrapperFlags
	BeforeEach(prepareBootstrapper)
	installed := func(rt *kimv1.Runtime) {
		GinkgoHelper()
		Eventually(bootstrapperOf).WithArguments(rt).Should(runImage("1.0.0"))
		reportRollout(rt, true)
		Eventually(current(rt)).Should(And(beReady(), haveCondition(bootstrapperCondition, true, "RuntimeBootstrapperConfigured")))
	}

	It("is installed before the administrators, heals, follows its inputs, and stays when switched off", func() {
		operator := startOperator(flags...)
		rt := create(sample("aws"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, "RuntimeBootstrapperInstallationInProgress"))
		Expect(administratorsOf(rt)).To(BeEmpty())
		reportRollout(rt, false)
		Eventually(current(rt)).Should(be(kimv1.StateFailed, "RuntimeBootstrapperInstallationFailed", "timed out"))
		installed(rt)
		configOf := func() map[string]string {
			return find[corev1.ConfigMap](clusterOf(rt), "kyma-system", "rt-bootstrapper-config").Data
		}
		pullSecretOf := func() *corev1.Secret {
			return find[corev1.Secret](clusterOf(rt), "kyma-system", "registry-credentials")
		}
		Expect(configOf()).To(HaveKey("config.json"))
		Expect(pullSecretOf()).To(And(HaveField("Type", corev1.SecretTypeDockerConfigJson), HaveField("ManagedFields", ConsistOf(HaveField("Manager", "kim-bootstrapper")))))
		expectQuiet()
		world.Traffic.Reset()
		forgetHistory()

		By("keeping the last good manifests, while the other inputs change")
		editManifests(replacing("kind: Deployment", "kind: StatefulSet"))
		Eventually(operator.Log).Should(ContainSubstring("there is no Deployment kyma-system/rt-bootstrapper-controller-manager"))
		inputs := objectsIn("samples/features/runtime-bootstrapper.yaml")
		Expect(world.KCP.Patch(ctx, inputs[1], merge(`{"data":{"config.json":null,"next":"2"}}`))).To(Succeed())
		Expect(world.KCP.Patch(ctx, inputs[2], merge(`{"stringData":{".dockerconfigjson":"{}"}}`))).To(Succeed())
		Eventually(configOf).Should(Equal(map[string]string{"next": "2"}))
		Eventually(pullSecretOf).Should(HaveField("Data", HaveKeyWithValue(".dockerconfigjson", []byte("{}"))))
		Expect(requests(isWrite, of("deployments"))).To(BeEmpty())

		By("upgrading to manifests that changed while it was down, though the version is the same")
		operator.Kill()
		editManifests(strings.NewReplacer("StatefulSet", "Deployment", "bootstrapper:1.0.0", "bootstrapper:patched").Replace)
		operator = startOperator(flags...)
		Eventually(bootstrapperOf).WithArguments(rt).Should(runImage("patched"))
		Eventually(current(rt)).Should(haveCondition(bootstrapperCondition, false, ""))
		reportRollout(rt, true)
		Eventually(current(rt)).Should(haveCondition(bootstrapperCondition, true, ""))
		Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StateReady}))
		Expect(requests(isWrite, to(landscape.Garden))).To(BeEmpty())

		By("holding a change back from a suspended Runtime")
		// Two watches have no order between them, so the operator must know of the suspension before the edit.
		operator.Kill()
		update(rt, annotate(kimv1.AnnotationSuspend, "true"))
		operator = startOperator(flags...)
		editManifests(replacing("patched", "held"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonSuspended))

		operator.Kill()
		update(rt, unannotate(kimv1.AnnotationSuspend))
		startOperator()
		Eventually(current(rt)).Should(And(beReady(), HaveField("Status.Conditions", Not(ContainElement(HaveField("Type", bootstrapperCondition))))))
		Expect(bootstrapperOf(rt)).To(runImage("patched"))
	})

	It("applies a PEM block, a CRD with its first instance, and a trust bundle", func() {
		kcp := useKCPWithTrustBundles()
		prepareBootstrapper()
		authority := selfSigned("first")
		block, err := yaml.Marshal(map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "authority"}, "data": map[string]any{"ca.crt": authority}})
		Expect(err).NotTo(HaveOccurred())
		editManifests(func(text string) string {
			return text + "---\n" + string(block) + `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: mirrors.example.org}
spec:
  group: example.org
  names: {kind: Mirror, plural: mirrors}
  scope: Cluster
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
{apiVersion: example.org/v1, kind: Mirror, metadata: {name: first}}
`
		})
		install(world.KCP, "features/runtime-bootstrapper/kcp-trust-bundle.yaml")
		bundle, copied := foreignObject("certificates.k8s.io/v1beta1", "ClusterTrustBundle", "", "kcp"), foreignObject("certificates.k8s.io/v1beta1", "ClusterTrustBundle", "", "skr")
		bundle.Object["spec"] = map[string]any{"trustBundle": authority}
		Expect(world.KCP.Create(ctx, bundle)).To(Succeed())

		By("not being ready while it may not watch the bundle, though the other controllers work")
		everyonesRight := &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: "system:cluster-trust-bundle-discovery"}}
		Expect(world.KCP.Delete(ctx, everyonesRight)).To(Succeed())
		role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "kim-trust-bundle"}}
		Expect(modify(world.KCP, role, func() { role.Rules[0].Verbs = []string{"get"} })).To(Succeed())
		operator := launchManager(append(flags, kcp, "--runtime-bootstrapper-kcp-cluster-trust-bundle=kcp", "--runtime-bootstrapper-skr-cluster-trust-bundle=skr")...)
		rt := create(sample("aws"))
		Eventually(shootOf).WithArguments(rt).ShouldNot(BeNil())
		Consistently(operator.Ready).WithArguments(ctx).Should(BeFalse())
		Expect(modify(world.KCP, role, func() { role.Rules[0].Verbs = []string{"get", "list", "watch"} })).To(Succeed())
		Eventually(operator.Ready).WithArguments(ctx).Should(BeTrue())

		installed(rt)
		inCluster := clusterOf(rt)
		DeferCleanup(func() {
			for _, left := range []client.Object{copied, foreignObject("v1", "ConfigMap", "default", "authority"), foreignObject("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "mirrors.example.org")} {
				Expect(inCluster.Delete(ctx, left)).To(Succeed())
			}
		})
		Expect(find[corev1.ConfigMap](inCluster, "default", "authority").Data).To(HaveKeyWithValue("ca.crt", authority))
		Expect(fieldOf(inCluster, foreignObject("example.org/v1", "Mirror", "", "first"), "metadata", "name")).To(Equal("first"))
		Expect(fieldOf(inCluster, copied, "spec", "trustBundle")).To(Equal(authority))
		kubernetes := shootOf(rt).Spec.Kubernetes
		Expect(kubernetes.KubeAPIServer.FeatureGates).To(Equal(map[string]bool{"ClusterTrustBundle": true, "ClusterTrustBundleProjection": true}))
		Expect(kubernetes.KubeAPIServer.RuntimeConfig).To(Equal(map[string]bool{"certificates.k8s.io/v1beta1/clustertrustbundles": true}))
		Expect(kubernetes.Kubelet.FeatureGates).To(Equal(map[string]bool{"ClusterTrustBundleProjection": true}))

		next := selfSigned("second")
		Expect(modify(world.KCP, bundle, func() { Expect(unstructured.SetNestedField(bundle.Object, next, "spec", "trustBundle")).To(Succeed()) })).To(Succeed())
		Eventually(func() any { return fieldOf(inCluster, copied, "spec", "trustBundle") }).Should(Equal(next))
	})

	It("adopts another operator's installation by its version, and names an object that the cluster refuses", func() {
		operator := startOperator(flags...)
		rt := create(sample("aws"))
		installed(rt)
		operator.Kill()
		Expect(clusterOf(rt).Patch(ctx, bootstrapperOf(rt), merge(`{"metadata":{"annotations":null},"spec":{"revisionHistoryLimit":3}}`))).To(Succeed())
		reportRollout(rt, true)
		editManifests(replacing("bootstrapper:1.0.0", "bootstrapper:unnoticed"))
		disown(rt)
		startOperator(flags...)
		awaitTakeover(rt)
		Eventually(bootstrapperOf).WithArguments(rt).Should(And(runImage("1.0.0"), HaveField("Annotations", HaveLen(1))))

		editManifests(func(text string) string {
			return text + "---\n{apiVersion: example.org/v1, kind: Typo, metadata: {name: last}}"
		})
		Eventually(current(rt)).Should(And(beReady(), haveCondition(bootstrapperCondition, false, "RuntimeBootstrapperUpgradeFailed", "Typo last")))
	})

	DescribeTable("stops the start", func(flag, complaint string) {
		Expect(world.KCP.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "opaque"}})).To(Succeed())
		operator := launchManager(append(flags, "--runtime-bootstrapper-"+flag)...)
		Eventually(operator.Exited()).Should(BeClosed())
		Expect(operator.Log()).To(ContainSubstring(complaint))
	},
		Entry("without its configuration", "kcp-config-name=absent", `ConfigMap absent: configmaps \"absent\" not found`),
		Entry("without the manifests' key", "manifests-config-map-name=rt-bootstrapper-config", "it has no key manifests.yaml"),
		Entry("without the Deployment", "skr-deployment-name=other", "there is no Deployment kyma-system/other"),
		Entry("with another kind of Secret", "kcp-pull-secret-name=opaque", "Secret opaque: its type is Opaque"),
		Entry("without a name for the bundle's copy", "kcp-cluster-trust-bundle=kcp", "skr-cluster-trust-bundle needs a name"),
	)
})

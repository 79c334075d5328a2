package keb_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/test/landscape"
)

func shootOf(rt *kimv1.Runtime) *gardener.Shoot {
	GinkgoHelper()
	live, err := kube.Find[gardener.Shoot](ctx, world.Garden, landscape.ProjectNamespace, rt.Spec.Shoot.Name)
	Expect(err).NotTo(HaveOccurred())
	return live
}

// expectCarriedOut compares the Shoot and the cluster with a Runtime that has just become Ready.
func expectCarriedOut(rt *kimv1.Runtime) {
	live := shootOf(rt)
	Expect(live.Status.ObservedGeneration).To(Equal(live.Generation))
	Expect(live.Status.LastOperation.State).To(Equal(gardener.LastOperationStateSucceeded))
	Expect(live.Spec.CredentialsBindingName).To(HaveValue(Equal(rt.Spec.Shoot.SecretBindingName)))
	Expect(slices.Contains(live.Spec.Networking.IPFamilies, gardener.IPFamilyIPv6)).To(Equal(ptr.Deref(rt.Spec.Shoot.Networking.DualStack, false)))
	expectPools(rt, live)
	expectFilters(rt, live)

	var secret corev1.Secret
	Expect(world.KCP.Get(ctx, client.ObjectKey{Namespace: kimv1.Namespace, Name: "kubeconfig-" + rt.ID()}, &secret)).To(Succeed())
	cluster, err := landscape.ConnectWith(secret.Data["config"])
	Expect(err).NotTo(HaveOccurred())
	expectAdministrators(rt, cluster)
	expectLogins(rt, cluster)

	// A change of the plan is only in the labels. That makes no new generation, so the state does not wait for it.
	const plan = "kyma-project.io/broker-plan-name"
	Eventually(kube.Find[kimv1.GardenerCluster]).WithArguments(ctx, world.KCP, kimv1.Namespace, rt.ID()).Should(HaveField("Labels", HaveKeyWithValue(plan, rt.Labels[plan])))
}

func expectPools(rt *kimv1.Runtime, live *gardener.Shoot) {
	asked := slices.Concat(rt.Spec.Shoot.Provider.Workers, rt.Spec.Shoot.Provider.AdditionalWorkers)
	Expect(live.Spec.Provider.Workers).To(HaveLen(len(asked)))
	for _, want := range asked {
		var got gardener.Worker
		Expect(live.Spec.Provider.Workers).To(ContainElement(HaveField("Name", cmp.Or(want.Name, "cpu-worker-0")), &got))
		Expect(got).To(And(HaveField("Machine.Type", want.Machine.Type), HaveField("Minimum", want.Minimum), HaveField("Maximum", want.Maximum),
			HaveField("MaxSurge", want.MaxSurge), HaveField("MaxUnavailable", want.MaxUnavailable), HaveField("Zones", ConsistOf(want.Zones)),
			HaveField("Labels", want.Labels), HaveField("Annotations", want.Annotations), HaveField("Taints", want.Taints),
			HaveField("Volume.VolumeSize", cmp.Or(want.Volume.VolumeSize, "80Gi"))))
		if ptr.Deref(want.Volume.Type, "") != "" {
			Expect(got.Volume.Type).To(Equal(want.Volume.Type))
		}
		Expect(got.CRI.ContainerRuntimes).To(HaveLen(len(ptr.Deref(want.CRI, gardener.CRI{}).ContainerRuntimes)))
		if kubelet := ptr.Deref(want.Kubernetes, gardener.WorkerKubernetes{}).Kubelet; kubelet != nil && kubelet.MaxPods != nil {
			Expect(got.Kubernetes.Kubelet.MaxPods).To(Equal(kubelet.MaxPods))
		}
	}
}

func expectFilters(rt *kimv1.Runtime, live *gardener.Shoot) {
	enabled := map[string]string{}
	for _, extension := range live.Spec.Extensions {
		if ptr.Deref(extension.Disabled, false) {
			continue
		}
		enabled[extension.Type] = ""
		if extension.ProviderConfig != nil {
			enabled[extension.Type] = string(extension.ProviderConfig.Raw)
		}
	}
	filter := rt.Spec.Security.Networking.Filter
	config, filtered := enabled["shoot-networking-filter"]
	Expect(filtered).To(Equal(filter.Egress.Enabled))
	Expect(strings.Contains(config, `"blackholingEnabled":true`)).To(Equal(filtered && ptr.Deref(filter.Ingress, kimv1.Ingress{}).Enabled))

	cidrs := ptr.Deref(rt.Spec.Shoot.Kubernetes.KubeAPIServer.ACL, kimv1.ACL{}).AllowedCIDRs
	switch {
	case len(cidrs) == 0:
		Expect(enabled).NotTo(HaveKey("acl"))
	case rt.Spec.Shoot.Provider.Type == kimv1.ProviderGCP:
		Expect(rt.Status.Conditions).To(ContainElement(And(HaveField("Type", kimv1.ConditionSpecHonoured), HaveField("Message", ContainSubstring("gcp has no ACL")))))
	default:
		Expect(enabled["acl"]).To(ContainSubstring(`"cidrs":["` + strings.Join(cidrs, `","`) + `","192.0.2.`))
	}
}

func expectAdministrators(rt *kimv1.Runtime, cluster *landscape.Server) {
	var bindings rbacv1.ClusterRoleBindingList
	Expect(cluster.List(ctx, &bindings, client.MatchingLabels{"reconciler.kyma-project.io/managed-by": "infrastructure-manager"})).To(Succeed())
	var users []string
	for _, binding := range bindings.Items {
		users = append(users, binding.Subjects[0].Name)
	}
	Expect(users).To(ConsistOf(slices.DeleteFunc(slices.Clone(rt.Spec.Security.Administrators), func(name string) bool { return name == "" })))
}

func expectLogins(rt *kimv1.Runtime, cluster *landscape.Server) {
	var want, got []string
	describe := func(clientID, issuer string, algorithms []string, claims map[string]string, keys string) string {
		return fmt.Sprintf("%s %s %s %v %s", clientID, issuer, cmp.Or(strings.Join(algorithms, ","), "RS256"), claims, keys)
	}
	listed := rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig
	for _, entry := range ptr.Deref(listed, nil) {
		if entry.ClientID != "" {
			want = append(want, describe(entry.ClientID, entry.IssuerURL, entry.SigningAlgs, entry.RequiredClaims, base64.StdEncoding.EncodeToString(entry.JWKS)))
		}
	}
	if listed == nil || len(*listed) > 0 && len(want) == 0 {
		want = []string{"kyma-shared https://shared.example.org RS256 map[] "}
	}

	var providers unstructured.UnstructuredList
	providers.SetAPIVersion("authentication.gardener.cloud/v1alpha1")
	providers.SetKind("OpenIDConnectList")
	Expect(cluster.List(ctx, &providers)).To(Succeed())
	for i, provider := range providers.Items {
		Expect(provider.GetName()).To(Equal(fmt.Sprint("kyma-oidc-", i)))
		spec := provider.Object["spec"].(map[string]any)
		claims, _, err := unstructured.NestedStringMap(spec, "requiredClaims")
		Expect(err).NotTo(HaveOccurred())
		keys, _, err := unstructured.NestedString(spec, "jwks", "keys")
		Expect(err).NotTo(HaveOccurred())
		algorithms, _, err := unstructured.NestedStringSlice(spec, "supportedSigningAlgs")
		Expect(err).NotTo(HaveOccurred())
		got = append(got, describe(spec["clientID"].(string), spec["issuerURL"].(string), algorithms, claims, keys))
	}
	Expect(got).To(Equal(want))
}

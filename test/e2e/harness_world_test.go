package e2e_test

import (
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// The garden.

func inGarden(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: landscape.ProjectNamespace, Name: name}
}

func shoots() []gardener.Shoot {
	GinkgoHelper()
	var list gardener.ShootList
	Expect(world.Garden.List(ctx, &list)).To(Succeed())
	return list.Items
}

func shootOf(rt *kimv1.Runtime) *gardener.Shoot {
	GinkgoHelper()
	return find[gardener.Shoot](world.Garden, landscape.ProjectNamespace, rt.Spec.Shoot.Name)
}

// extensionOf is nil for an extension that the Shoot lacks.
func extensionOf(rt *kimv1.Runtime, name string) *gardener.Extension {
	GinkgoHelper()
	extensions := shootOf(rt).Spec.Extensions
	if i := slices.IndexFunc(extensions, func(e gardener.Extension) bool { return e.Type == name }); i >= 0 {
		return &extensions[i]
	}
	return nil
}

func play(rt *kimv1.Runtime, script landscape.Script) {
	world.Gardenlet.Play(rt.Spec.Shoot.Name, script)
}

// editShoot changes a Shoot as someone else would.
func editShoot(rt *kimv1.Runtime, change func(*gardener.Shoot)) {
	GinkgoHelper()
	live := &gardener.Shoot{ObjectMeta: inGarden(rt.Spec.Shoot.Name)}
	Expect(modify(world.Garden, live, func() { change(live) })).To(Succeed())
}

func editShootStatus(rt *kimv1.Runtime, change func(*gardener.ShootStatus)) {
	GinkgoHelper()
	Eventually(func() error {
		live := shootOf(rt)
		change(&live.Status)
		return world.Garden.Status().Update(ctx, live)
	}).Should(Succeed())
}

// awaitShoot waits until Gardener has finished with the Shoot as it is.
func awaitShoot(rt *kimv1.Runtime) {
	GinkgoHelper()
	Eventually(shootOf).WithArguments(rt).Should(And(Not(BeNil()), Satisfy(shoot.Succeeded)))
}

// awaitHealth waits until Gardener has also found the cluster healthy.
func awaitHealth(rt *kimv1.Runtime) {
	GinkgoHelper()
	Eventually(shootOf).WithArguments(rt).Should(And(Satisfy(shoot.Succeeded), HaveField("Status.Conditions", HaveEach(HaveField("Status", gardener.ConditionTrue)))))
}

// loginConfigMaps lists the names of the Shoots that have an authentication ConfigMap. One that has been deleted
// does not count: Gardener's reference controller may keep its finalizer on it until it sees the next Shoot.
func loginConfigMaps() []string {
	GinkgoHelper()
	var list corev1.ConfigMapList
	Expect(world.Garden.List(ctx, &list, client.InNamespace(landscape.ProjectNamespace))).To(Succeed())
	var names []string
	for _, configMap := range list.Items {
		if name, ok := strings.CutPrefix(configMap.Name, shoot.LoginPrefix); ok && configMap.DeletionTimestamp == nil {
			names = append(names, name)
		}
	}
	return names
}

func loginOf(rt *kimv1.Runtime) string {
	GinkgoHelper()
	return find[corev1.ConfigMap](world.Garden, landscape.ProjectNamespace, shoot.LoginPrefix+rt.Spec.Shoot.Name).Data[shoot.LoginKey]
}

// KCP.

func gardenerClusterOf(rt *kimv1.Runtime) *kimv1.GardenerCluster {
	GinkgoHelper()
	return find[kimv1.GardenerCluster](world.KCP, kimv1.Namespace, rt.ID())
}

func secretOf(rt *kimv1.Runtime) *corev1.Secret {
	GinkgoHelper()
	return find[corev1.Secret](world.KCP, kimv1.Namespace, kimv1.KubeconfigSecret(rt.ID()).Name)
}

// kubeconfigOf is empty without a Secret.
func kubeconfigOf(rt *kimv1.Runtime) string {
	GinkgoHelper()
	if secret := secretOf(rt); secret != nil {
		return string(secret.Data["config"])
	}
	return ""
}

// useKubeconfig does something with the published kubeconfig that only an administrator may.
func useKubeconfig(rt *kimv1.Runtime) error {
	server, err := landscape.ConnectWith([]byte(kubeconfigOf(rt)))
	if err != nil {
		return err
	}
	return server.List(ctx, &rbacv1.ClusterRoleBindingList{})
}

func forceRotation(rt *kimv1.Runtime) {
	GinkgoHelper()
	Expect(world.KCP.Patch(ctx, gardenerClusterOf(rt), merge(`{"metadata":{"annotations":{"`+kimv1.AnnotationForceRotation+`":""}}}`))).To(Succeed())
}

// The cluster.

func clusterOf(rt *kimv1.Runtime) *landscape.Cluster {
	return world.Clusters.Of(rt.Spec.Shoot.Name)
}

var managedBinding = map[string]string{"reconciler.kyma-project.io/managed-by": "infrastructure-manager"}

func bindingsOf(rt *kimv1.Runtime) []rbacv1.ClusterRoleBinding {
	GinkgoHelper()
	var list rbacv1.ClusterRoleBindingList
	Expect(clusterOf(rt).List(ctx, &list, client.MatchingLabels(managedBinding))).To(Succeed())
	return list.Items
}

// administratorsOf lists, sorted, whom the operator's bindings make cluster-admin.
func administratorsOf(rt *kimv1.Runtime) []string {
	GinkgoHelper()
	var users []string
	for _, binding := range bindingsOf(rt) {
		for _, subject := range binding.Subjects {
			if binding.RoleRef.Name == "cluster-admin" {
				users = append(users, subject.Name)
			}
		}
	}
	slices.Sort(users)
	return users
}

func providersOf(rt *kimv1.Runtime) []unstructured.Unstructured {
	GinkgoHelper()
	var list unstructured.UnstructuredList
	list.SetAPIVersion("authentication.gardener.cloud/v1alpha1")
	list.SetKind("OpenIDConnectList")
	Expect(clusterOf(rt).List(ctx, &list)).To(Succeed())
	return list.Items
}

// loginsOf lists the client IDs of the cluster's OIDC providers.
func loginsOf(rt *kimv1.Runtime) []string {
	GinkgoHelper()
	var clients []string
	for _, provider := range providersOf(rt) {
		id, _, _ := unstructured.NestedString(provider.Object, "spec", "clientID")
		clients = append(clients, id)
	}
	return clients
}

// infoOf is empty without the ConfigMap.
func infoOf(rt *kimv1.Runtime) string {
	GinkgoHelper()
	if info := find[corev1.ConfigMap](clusterOf(rt), cluster.Namespace, cluster.InfoName); info != nil {
		return info.Data["details"]
	}
	return ""
}

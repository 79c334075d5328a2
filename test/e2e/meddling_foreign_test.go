package e2e_test

import (
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// A meddlingForeignObject is one that the manager must never write.
type meddlingForeignObject struct {
	server client.Client
	stored client.Object
}

func meddlingCreateForeign(server client.Client, objects ...client.Object) (created []meddlingForeignObject) {
	GinkgoHelper()
	for _, object := range objects {
		Expect(server.Create(ctx, object)).To(Succeed())
		created = append(created, meddlingForeignObject{server: server, stored: object})
	}
	return created
}

func (f meddlingForeignObject) expectUnchanged() {
	now := f.stored.DeepCopyObject().(client.Object)
	Expect(f.server.Get(ctx, client.ObjectKeyFromObject(now), now)).To(Succeed(), "the foreign %T %s is gone", now, f.stored.GetName())
	Expect(now.GetResourceVersion()).To(Equal(f.stored.GetResourceVersion()), "the foreign %T %s was written", now, f.stored.GetName())
}

// createCustomersObjects adds bindings and logins that each lack just one of the marks of the manager's own.
func (rt *meddledRuntime) createCustomersObjects() {
	rt.foreign = meddlingCreateForeign(clusterOf(rt.Runtime),
		bindingFor("admin-theirs", "cluster-admin", meddlingCustomer, nil),
		bindingFor("admin-team-view", "view", meddlingCustomer, managedBinding),
		bindingFor("team-admins", "cluster-admin", meddlingCustomer, managedBinding),
		meddlingCustomersLogin("kyma-oidc-1", nil),
		meddlingCustomersLogin("team-login", map[string]string{kimv1.LabelManagedBy: kimv1.Manager}),
	)
}

func meddlingCustomersLogin(name string, labels map[string]string) *unstructured.Unstructured {
	login := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "authentication.gardener.cloud/v1alpha1", "kind": "OpenIDConnect",
		"spec": map[string]any{"clientID": meddlingCustomer, "issuerURL": "https://customer.example.org"},
	}}
	login.SetName(name)
	login.SetLabels(labels)
	return login
}

// createForeignShootAndSecret gives the Shoot a Seed and hides it from the gardenlet, so that nobody has cause to write it.
func (m *meddler) createForeignShootAndSecret() {
	name := m.fleet[0].Name + "f"
	live := &gardener.Shoot{ObjectMeta: inGarden(name), Spec: *m.fleet[0].backup.shoot.Spec.DeepCopy()}
	live.Annotations = map[string]string{kimv1.AnnotationShootRuntimeID: "anothers-runtime", "confirmation.gardener.cloud/deletion": "true"}
	live.Spec.DNS.Domain, live.Spec.Kubernetes.KubeAPIServer.StructuredAuthentication = new(name+".example.org"), nil
	world.Gardenlet.Play(name, landscape.Script{Ignore: true})
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: kimv1.KubeconfigSecret(name).Name},
		Data:       map[string][]byte{"config": []byte("the settings of another program")},
	}
	m.foreignShoot, m.foreign = live, slices.Concat(meddlingCreateForeign(world.Garden, live), meddlingCreateForeign(world.KCP, secret))
	// Gardener's reference controller writes it once.
	Eventually(func() ([]string, error) {
		err := world.Garden.Get(ctx, client.ObjectKeyFromObject(live), live)
		return live.Finalizers, err
	}).Should(ContainElement(constants.ReferenceProtectionFinalizerName))
	// Before the fleet is emptied, which would have the gardenlet start a cluster for it.
	DeferCleanup(func() { Expect(client.IgnoreNotFound(world.Garden.Delete(ctx, live))).To(Succeed()) })
}

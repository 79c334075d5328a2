package e2e_test

import (
	"maps"
	"net/http"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

func withRuntimeID(id string) edit {
	return func(rt *kimv1.Runtime) { rt.Labels[kimv1.LabelRuntimeID] = id }
}

// versionIn reads an object's present resource version.
func versionIn(server client.Reader, object client.Object) (string, error) {
	now := object.DeepCopyObject().(client.Object)
	err := server.Get(ctx, client.ObjectKeyFromObject(object), now)
	return now.GetResourceVersion(), err
}

// expectUntouched expects objects to be as they were when they were last read or written.
func expectUntouched(server client.Reader, objects ...client.Object) {
	GinkgoHelper()
	for _, object := range objects {
		Expect(versionIn(server, object)).To(Equal(object.GetResourceVersion()), "the resource version of %s", object.GetName())
	}
}

// expectDeletionHeld deletes a Runtime whose claim to its Shoot is in doubt.
func expectDeletionHeld(rt *kimv1.Runtime) {
	GinkgoHelper()
	live, secret := shootOf(rt), secretOf(rt)
	Expect(world.KCP.Delete(ctx, rt.DeepCopy())).To(Succeed())
	Eventually(current(rt)).Should(be(kimv1.StateTerminating, kimv1.ReasonConflict))
	expectToStay(current(rt), be(kimv1.StateTerminating, kimv1.ReasonConflict))
	expectUntouched(world.Garden, live)
	Expect(loginConfigMaps()).To(ContainElement(rt.Spec.Shoot.Name))
	Expect(gardenerClusterOf(rt)).NotTo(BeNil())
	Expect(secretOf(rt)).To(HaveField("UID", secret.UID))
}

var _ = Describe("A Shoot whose owner is in doubt", func() {
	It("is neither given to a second Runtime nor deleted after the first's runtime ID was changed", func() {
		startOperator()
		first := provision(sample("aws"), administrators("owner"))
		live := shootOf(first)
		update(first.DeepCopy(), withRuntimeID("changed"))
		Eventually(current(first)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))

		second := create(sample("aws"), withRuntimeID(first.Name), administrators("newcomer"), maximum(11),
			func(rt *kimv1.Runtime) { rt.Spec.Shoot.Name = first.Name })
		Eventually(current(second)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
		expectDeletionHeld(first)
		Expect(current(second)()).To(be(kimv1.StateFailed, kimv1.ReasonConflict))

		Expect(world.KCP.Delete(ctx, second)).To(Succeed())
		Eventually(current(second)).Should(BeNil())
		expectUntouched(world.Garden, live)
		Expect(administratorsOf(first)).To(Equal([]string{"owner"}))
		Expect(useKubeconfig(first)).To(Succeed())

		update(first, withRuntimeID(first.Name))
		expectGone(first)
	})

	It("gets back the finalizer that went with the same edit", func() {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		update(rt.DeepCopy(), withRuntimeID("mistyped"), func(rt *kimv1.Runtime) { rt.Finalizers = nil })
		Eventually(current(rt)).Should(And(be(kimv1.StateFailed, kimv1.ReasonConflict), HaveField("Finalizers", ConsistOf(kimv1.Finalizer))))
		expectDeletionHeld(rt)
	})

	It("keeps its administrators when it has no Runtime, and a copied manifest names it", func() {
		orphan := fromEarlier(administrators("owner"), logins("customer"))
		Expect(world.KCP.Patch(ctx, orphan.DeepCopy(), merge(`{"metadata":{"finalizers":null}}`))).To(Succeed())
		Expect(world.KCP.Delete(ctx, orphan)).To(Succeed())
		startOperator()
		copied := create(sample("aws"), annotate(kimv1.AnnotationProvisioned, "true"), logins(), func(rt *kimv1.Runtime) { rt.Spec.Shoot.Name = orphan.Name })
		Eventually(current(copied)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
		expectToStay(func() []string { return administratorsOf(orphan) }, Equal([]string{"owner"}))
		Expect(loginsOf(orphan)).To(Equal([]string{"customer"}))
	})

	It("leaves no kubeconfig of its earlier runtime ID behind, when the label and the annotation were both changed", func() {
		startOperator()
		earlier := provision(sample("aws"), onSharedCluster)
		rt := earlier.DeepCopy()
		update(rt, withRuntimeID("renamed"))
		editShoot(rt, func(live *gardener.Shoot) { live.Annotations[kimv1.AnnotationShootRuntimeID] = "renamed" })
		Eventually(current(rt)).Should(beReady())
		Eventually(gardenerClusterOf).WithArguments(earlier).Should(HaveField("Status.State", kimv1.ClusterError))
		deprovision(rt)
		expectGone(earlier)
	})

	DescribeTable("keeps its Runtime Terminating until the annotations are put back", func(meddle func(annotations map[string]string)) {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		annotations := shootOf(rt).Annotations
		editShoot(rt, func(live *gardener.Shoot) { meddle(live.Annotations) })
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
		expectDeletionHeld(rt)
		editShoot(rt, func(live *gardener.Shoot) { live.Annotations = annotations })
		expectGone(rt)
	},
		Entry("when all of ours were removed", func(annotations map[string]string) {
			for _, key := range []string{kimv1.AnnotationShootRuntimeID, kimv1.AnnotationShootGeneration, kimv1.AnnotationShootApplied} {
				delete(annotations, key)
			}
		}),
		Entry("when the runtime ID was removed", func(annotations map[string]string) { delete(annotations, kimv1.AnnotationShootRuntimeID) }),
		Entry("when the runtime ID was changed", func(annotations map[string]string) { annotations[kimv1.AnnotationShootRuntimeID] = "changed" }),
	)
})

var _ = Describe("Another tenant's kubeconfig", func() {
	DescribeTable("in a Runtime's Secret is never used, and is replaced", func(swap func(own, theirs *corev1.Secret)) {
		startOperator()
		rt, tenant := provision(sample("aws"), administrators("old")), provision(sample("aws"), administrators("tenant"), logins("tenant"))
		bindings, providers, theirs, own := bindingsOf(tenant), providersOf(tenant), secretOf(tenant), secretOf(rt)

		// While none can be issued, the wrong kubeconfig stays in place for long enough to be used.
		inject(landscape.Fault{Status: http.StatusInternalServerError}, of("shoots/adminkubeconfig"))
		Expect(modify(world.KCP, own, func() {
			own.Data = maps.Clone(theirs.Data)
			swap(own, theirs)
		})).To(Succeed())
		update(rt, administrators("new"), logins("new"))
		expectToStay(func() []rbacv1.ClusterRoleBinding { return bindingsOf(tenant) }, Equal(bindings))
		Eventually(gardenerClusterOf).WithArguments(rt).Should(HaveField("Status.State", kimv1.ClusterError))
		Expect(current(rt)()).NotTo(beReady())

		world.Traffic.Inject(nil)
		Eventually(current(rt)).Should(beReady())
		Expect(administratorsOf(rt)).To(Equal([]string{"new"}))
		Expect(kubeconfigOf(rt)).NotTo(Equal(kubeconfigOf(tenant)))
		Expect(bindingsOf(tenant)).To(Equal(bindings))
		Expect(providersOf(tenant)).To(Equal(providers))
		expectUntouched(world.KCP, theirs)
	},
		Entry("when only the data was copied", func(_, _ *corev1.Secret) {}),
		Entry("when the labels and annotations came along", func(own, theirs *corev1.Secret) {
			own.Labels, own.Annotations = maps.Clone(theirs.Labels), maps.Clone(theirs.Annotations)
		}),
		Entry("when the annotations were removed", func(own, _ *corev1.Secret) { own.Annotations = nil }),
	)

	It("is not used to revoke access either while the garden, which could tell whose it is, has been down since the start", func() {
		operator := startOperator()
		rt := provision(sample("aws"), onSharedCluster, administrators("stays", "leaves"))
		tenant := provision(sample("aws"), administrators("stays", "leaves", "tenant"), logins("tenant"))
		operator.Kill()
		bindings, providers, theirs, own := bindingsOf(tenant), providersOf(tenant), secretOf(tenant), secretOf(rt)
		Expect(modify(world.KCP, own, func() { own.Data, own.Annotations = theirs.Data, theirs.Annotations })).To(Succeed())
		update(rt, administrators("stays"))
		// The tenant's own removal shows that the operator is at work in the clusters.
		update(tenant, administrators("stays", "tenant"))
		inject(landscape.Fault{Status: http.StatusServiceUnavailable}, to(landscape.Garden))
		launchManager()
		Eventually(administratorsOf).WithArguments(tenant).Should(Equal([]string{"stays", "tenant"}))
		Consistently(administratorsOf, "1s").WithArguments(tenant).Should(Equal([]string{"stays", "tenant"}))
		Expect(bindings).To(ContainElements(bindingsOf(tenant)))
		Expect(providersOf(tenant)).To(Equal(providers))
	})

	It("is not issued when a Runtime's GardenerCluster is pointed at that tenant's Shoot", func() {
		startOperator()
		rt, tenant := provision(sample("aws"), onSharedCluster), provision(sample("aws"), onSharedCluster)
		secret := secretOf(rt)
		world.Traffic.Reset()
		Expect(world.KCP.Patch(ctx, gardenerClusterOf(rt), merge(
			`{"metadata":{"annotations":{"`+kimv1.AnnotationForceRotation+`":""}},"spec":{"shoot":{"name":"`+tenant.Name+`"}}}`))).To(Succeed())
		Eventually(gardenerClusterOf).WithArguments(rt).Should(HaveField("Status.State", kimv1.ClusterError))
		expectToStay(func() []string { return requests(of("shoots/adminkubeconfig")) }, BeEmpty())
		expectUntouched(world.KCP, secret)
	})
})

var _ = Describe("The kubeconfig Secret", func() {
	It("is not written over someone else's Secret of the same name, which also outlasts the Runtime", func() {
		rt := sample("aws")
		theirs := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "kubeconfig-" + rt.Name}, Data: map[string][]byte{"config": []byte("colour: blue")},
		}
		Expect(world.KCP.Create(ctx, theirs)).To(Succeed())
		startOperator()
		create(rt, onSharedCluster)
		Eventually(gardenerClusterOf).WithArguments(rt).Should(And(Not(BeNil()),
			HaveField("Status.State", kimv1.ClusterError), HaveField("Status.Conditions", ConsistOf(HaveField("Message", ContainSubstring("is not ours"))))))
		Expect(current(rt)()).NotTo(beReady())
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(current(rt)).Should(BeNil())
		expectQuiet()
		expectUntouched(world.KCP, theirs)
	})

	It("outlasts the GardenerCluster of a Runtime that is not named by its runtime ID", func() {
		startOperator()
		rt := provision(sample("aws"), onSharedCluster, withRuntimeID("not-its-name"))
		secret := secretOf(rt)
		// A GardenerCluster that came back at once would hide the fault.
		inject(landscape.Fault{Status: http.StatusInternalServerError}, of("gardenerclusters"), func(r landscape.Request) bool { return r.Method == http.MethodPost })
		Expect(world.KCP.Delete(ctx, gardenerClusterOf(rt))).To(Succeed())
		expectToStay(func() *corev1.Secret { return secretOf(rt) }, Equal(secret))
		world.Traffic.Inject(nil)
		Eventually(gardenerClusterOf).WithArguments(rt).Should(And(Not(BeNil()), HaveField("Status.State", kimv1.ClusterReady)))
		expectUntouched(world.KCP, secret)
	})

	DescribeTable("outlasts the CRDs", func(resources ...string) {
		startOperator()
		secret := secretOf(provision(sample("aws"), onSharedCluster))
		DeferCleanup(world.InstallKCP, ctx)
		for _, resource := range resources {
			crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: resource + "." + kimv1.GroupVersion.Group}}
			Expect(world.KCP.Delete(ctx, crd)).To(Succeed())
			Eventually(func() any { return find[apiextensionsv1.CustomResourceDefinition](world.KCP, "", crd.Name) }).Should(BeNil())
		}
		Consistently(versionIn, "1s").WithArguments(world.KCP, secret).Should(Equal(secret.ResourceVersion))
	},
		Entry("when that of Runtimes goes first", "runtimes", "gardenerclusters"),
		Entry("when that of GardenerClusters goes first", "gardenerclusters", "runtimes"),
	)
})

var _ = Describe("A customer's own object", func() {
	var rt *kimv1.Runtime
	BeforeEach(func() {
		startOperator()
		rt = provision(sample("aws"), administrators("old"), logins("first"))
	})

	DescribeTable("is left alone while administrators and logins come and go", func(describe func() client.Object) {
		theirs := describe()
		Expect(clusterOf(rt).Create(ctx, theirs)).To(Succeed())
		update(rt, administrators("new"), logins("first", "second"))
		Eventually(current(rt)).Should(beReady())
		expectUntouched(clusterOf(rt), theirs)
		Expect(loginsOf(rt)).To(ContainElements("first", "second"))
		Expect(administratorsOf(rt)).To(And(ContainElement("new"), Not(ContainElement("old"))))

		update(rt, administrators(), logins())
		Eventually(current(rt)).Should(beReady())
		expectUntouched(clusterOf(rt), theirs)
		Expect(loginsOf(rt)).NotTo(ContainElement(BeElementOf("first", "second")))
		Expect(administratorsOf(rt)).NotTo(ContainElement("new"))
	},
		Entry("an OpenIDConnect with the name that we would use next", func() client.Object { return customersLogin("kyma-oidc-1", nil) }),
		Entry("an OpenIDConnect with our label and another name", func() client.Object { return customersLogin("team", providersOf(rt)[0].GetLabels()) }),
		Entry("a binding with our label and prefix, to another role", func() client.Object { return bindingFor("admin-team-view", "view", "team", managedBinding) }),
		Entry("an OpenIDConnect with our label and prefix", func() client.Object { return customersLogin("kyma-oidc-github", providersOf(rt)[0].GetLabels()) }),
		Entry("a binding with our label, prefix and role, of a service account", func() client.Object {
			binding := bindingFor("admin-ci", "cluster-admin", "ci", managedBinding)
			binding.Subjects[0].Kind, binding.Subjects[0].Namespace = "ServiceAccount", "default"
			return binding
		}),
		Entry("a binding with our label and role, and another name", func() client.Object { return bindingFor("team", "cluster-admin", "team", managedBinding) }),
	)

	It("is left alone and reported when it has the name of the provisioning info", func() {
		theirs := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "kyma-system", Name: "kyma-provisioning-info"}, Data: map[string]string{"details": "mine"}}
		Expect(clusterOf(rt).Delete(ctx, theirs)).To(Succeed())
		Expect(clusterOf(rt).Create(ctx, theirs)).To(Succeed())
		update(rt, maximum(11), administrators("new"))
		Eventually(current(rt)).Should(beReady())
		expectUntouched(clusterOf(rt), theirs)
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionConfigured, false, kimv1.ReasonConflict)))
		Expect(administratorsOf(rt)).To(Equal([]string{"new"}))
	})
})

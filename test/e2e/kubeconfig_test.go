package e2e_test

import (
	"net/http"
	"strings"
	"time"

	authenticationv1alpha1 "github.com/gardener/gardener/pkg/apis/authentication/v1alpha1"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("The kubeconfig", func() {
	// expectRenewal expects an action to bring exactly one new kubeconfig.
	expectRenewal := func(rt *kimv1.Runtime, action func()) {
		GinkgoHelper()
		old := kubeconfigOf(rt)
		world.Traffic.Reset()
		action()
		Eventually(func() string { return kubeconfig.Inspect(secretOf(rt), "config").Problem }).Should(BeEmpty())
		Eventually(kubeconfigOf).WithArguments(rt).ShouldNot(Or(BeEmpty(), Equal(old)))
		expectQuiet()
		Expect(useKubeconfig(rt)).To(Succeed())
		Expect(requests(of("shoots/adminkubeconfig"))).To(HaveLen(1))
	}

	It("is rotated on request, and is never empty or missing meanwhile", func() {
		startOperator()
		rt := provision(sample("aws"))
		watcher, err := world.KCP.Watch(ctx, &corev1.SecretList{}, client.InNamespace(kimv1.Namespace))
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(watcher.Stop)

		expectRenewal(rt, func() { forceRotation(rt) })
		Expect(gardenerClusterOf(rt).Annotations).NotTo(HaveKey(kimv1.AnnotationForceRotation))
		Expect(gardenerClusterOf(rt).Status.Conditions).To(ConsistOf(HaveField("Reason", kimv1.ReasonKubeconfigRotated)))
		for _, change := range []watch.EventType{watch.Added, watch.Modified} {
			Eventually(watcher.ResultChan()).Should(Receive(And(HaveField("Type", change), HaveField("Object.Data", HaveKeyWithValue("config", Not(BeEmpty()))))))
		}
		Expect(watcher.ResultChan()).NotTo(Receive())
	})

	It("is restored when it is deleted or corrupted, while the Runtime stays Ready", func() {
		startOperator()
		rt := provision(sample("aws"))
		forgetHistory()
		corrupt := func(change func(string) string) func() {
			return func() {
				secret := secretOf(rt)
				Expect(modify(world.KCP, secret, func() { secret.Data["config"] = []byte(change(string(secret.Data["config"]))) })).To(Succeed())
			}
		}
		expectRenewal(rt, func() { Expect(world.KCP.Delete(ctx, secretOf(rt))).To(Succeed()) })
		expectRenewal(rt, corrupt(func(string) string { return "" }))
		expectRenewal(rt, corrupt(func(text string) string { return text[:len(text)/2] }))
		expectRenewal(rt, corrupt(func(text string) string { return strings.Replace(text, "https://127.0.0.1", "https://127.0.0.2", 1) }))

		By("keeping a good one when its labels or its GardenerCluster go")
		good := kubeconfigOf(rt)
		Expect(world.KCP.Patch(ctx, secretOf(rt), merge(`{"metadata":{"labels":null}}`))).To(Succeed())
		Eventually(secretOf).WithArguments(rt).Should(HaveField("Labels", HaveKeyWithValue(kimv1.LabelRuntimeID, rt.Name)))
		Expect(world.KCP.Delete(ctx, gardenerClusterOf(rt))).To(Succeed())
		Eventually(gardenerClusterOf).WithArguments(rt).Should(And(Not(BeNil()), HaveField("Status.State", kimv1.ClusterReady)))
		Expect(kubeconfigOf(rt)).To(Equal(good))
		Expect(statesOf(rt)).To(HaveEach(kimv1.StateReady))
	})

	It("is rotated by the lifetime that Gardener granted, not the one asked for", func() {
		// Gardener grants a day at most. The share is two seconds of that, and would be 33 minutes of 1,000 days.
		startOperator("--kubeconfig-expiration-time=24000h", "--minimal-rotation-time=0.000023")
		rt := provision(sample("aws"))
		first := secretOf(rt)
		Expect(kubeconfig.Inspect(first, "config").Expires).To(BeTemporally("~", time.Now().Add(24*time.Hour), time.Hour))
		Eventually(kubeconfigOf).WithArguments(rt).ShouldNot(Equal(string(first.Data["config"])))
		Expect(secretOf(rt).Annotations[kimv1.AnnotationLastSync]).NotTo(Equal(first.Annotations[kimv1.AnnotationLastSync]))
		Expect(useKubeconfig(rt)).To(Succeed())
	})

	It("is kept for three fifths of its lifetime, and rotated before it ends", func() {
		startOperator()
		rt := provision(sample("aws"))
		first := kubeconfigOf(rt)
		advanceClock(14 * time.Hour)
		Expect(kubeconfigOf(rt)).To(Equal(first))
		advanceClock(9 * time.Hour)
		Eventually(kubeconfigOf).WithArguments(rt).ShouldNot(Equal(first))
		Expect(useKubeconfig(rt)).To(Succeed())
	})

	It("is renewed in both phases of a rotation of the cluster's CA", func() {
		startOperator()
		rt := provision(sample("aws"))
		for _, phase := range []gardener.CredentialsRotationPhase{gardener.RotationPrepared, gardener.RotationCompleted} {
			expectRenewal(rt, func() {
				editShootStatus(rt, func(status *gardener.ShootStatus) {
					status.Credentials = &gardener.ShootCredentials{Rotation: &gardener.ShootCredentialsRotation{
						CertificateAuthorities: &gardener.CARotation{Phase: phase, LastInitiationTime: new(metav1.Now())},
					}}
				})
			})
		}
	})

	It("stays in place while a rotation fails", func() {
		startOperator()
		rt := provision(sample("aws"))
		old := kubeconfigOf(rt)
		inject(landscape.Fault{Status: http.StatusInternalServerError}, of("shoots/adminkubeconfig"))
		forceRotation(rt)
		Eventually(gardenerClusterOf).WithArguments(rt).Should(HaveField("Status.State", kimv1.ClusterError))
		update(rt, administrators("next@example.org"))
		Eventually(current(rt)).Should(beReady())
		Expect(kubeconfigOf(rt)).To(Equal(old))

		world.Traffic.Inject(nil)
		Eventually(gardenerClusterOf).WithArguments(rt).Should(HaveField("Status.State", kimv1.ClusterReady))
		Expect(kubeconfigOf(rt)).NotTo(Equal(old))
	})

	It("can be had for a Shoot without a Runtime, and goes with its GardenerCluster", func() {
		startOperator()
		rt := provision(sample("aws"))
		alone := func(name, shootName, secretName string) *kimv1.GardenerCluster {
			cluster := &kimv1.GardenerCluster{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: name}, Spec: kimv1.GardenerClusterSpec{
				Shoot:      kimv1.ShootReference{Name: shootName},
				Kubeconfig: kimv1.Kubeconfig{Secret: kimv1.SecretKey{Namespace: kimv1.Namespace, Name: secretName, Key: "value"}},
			}}
			Expect(world.KCP.Create(ctx, cluster)).To(Succeed())
			return cluster
		}
		messageOf := func(cluster *kimv1.GardenerCluster) []metav1.Condition {
			return find[kimv1.GardenerCluster](world.KCP, cluster.Namespace, cluster.Name).Status.Conditions
		}
		secret := func() *corev1.Secret { return find[corev1.Secret](world.KCP, kimv1.Namespace, "farm") }

		cluster := alone("farm", rt.Name, "farm")
		Eventually(secret).Should(And(Not(BeNil()), HaveField("Data", HaveKey("value"))))
		Eventually(messageOf).WithArguments(alone("typo", "nowhere", "typo")).Should(ConsistOf(HaveField("Message", ContainSubstring("the Shoot nowhere does not exist"))))
		Eventually(messageOf).WithArguments(alone("thief", rt.Name, "farm")).Should(ConsistOf(HaveField("Message", ContainSubstring("belongs to the GardenerCluster farm"))))
		Expect(world.KCP.Delete(ctx, &kimv1.GardenerCluster{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "thief"}})).To(Succeed())
		Expect(world.KCP.Delete(ctx, cluster)).To(Succeed())
		Eventually(secret).Should(BeNil())

		By("the same for a Secret of the usual name")
		usual := func() *corev1.Secret { return find[corev1.Secret](world.KCP, kimv1.Namespace, "kubeconfig-barn") }
		cluster = alone("barn", rt.Name, "kubeconfig-barn")
		Eventually(usual).ShouldNot(BeNil())
		Expect(world.KCP.Delete(ctx, cluster)).To(Succeed())
		Eventually(usual).Should(BeNil())
	})
})

// adminKubeconfig asks the garden directly.
func adminKubeconfig(rt *kimv1.Runtime, lifetime time.Duration) []byte {
	GinkgoHelper()
	scheme := runtime.NewScheme()
	Expect(gardener.AddToScheme(scheme)).To(Succeed())
	Expect(authenticationv1alpha1.AddToScheme(scheme)).To(Succeed())
	garden, err := client.New(world.Garden.Config, client.Options{Scheme: scheme, Mapper: world.Garden.RESTMapper()})
	Expect(err).NotTo(HaveOccurred())
	request := &authenticationv1alpha1.AdminKubeconfigRequest{Spec: authenticationv1alpha1.AdminKubeconfigRequestSpec{ExpirationSeconds: new(int64(lifetime.Seconds()))}}
	Eventually(func() error { return garden.SubResource("adminkubeconfig").Create(ctx, shootOf(rt), request) }).Should(Succeed())
	return request.Status.Kubeconfig
}

package e2e_test

import (
	"fmt"
	"net/http"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	eventsv1 "k8s.io/api/events/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/api/v1alpha1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("Provisioning", func() {
	DescribeTable("makes a working cluster, and deletes it without a trace", func(provider string) {
		startOperator()
		rt := provision(sample(provider))

		Expect(useKubeconfig(rt)).To(Succeed())
		Expect(administratorsOf(rt)).To(Equal([]string{"admin@example.org"}))
		Expect(loginsOf(rt)).To(Equal([]string{"kyma-shared"}))
		Expect(infoOf(rt)).To(And(ContainSubstring("runtimeID: "+rt.Name), ContainSubstring("seedRegion: "+rt.Spec.Shoot.Region), ContainSubstring("lastReconcileTime:")))
		Expect(gardenerClusterOf(rt).Status.State).To(Equal(kimv1.ClusterReady))
		for _, condition := range []string{"Provisioned", "KubeconfigReady", "Configured", "ShootInSync", "ShootHealthy", "SpecHonoured"} {
			Expect(current(rt)()).To(haveCondition(condition, true, ""))
		}
		deprovision(rt)
		Expect(statesOf(rt)).To(Equal([]kimv1.State{kimv1.StatePending, kimv1.StateReady, kimv1.StateTerminating}))
	}, Entry(nil, "aws"), Entry(nil, "azure"), Entry(nil, "gcp"), Entry(nil, "openstack"))

	It("costs three garden requests and at most thirteen KCP writes, however long Gardener takes", func() {
		startOperator()
		rt := sample("aws")
		play(rt, landscape.Script{Hold: true})
		Eventually(requests).WithArguments(isWrite, of("configmaps")).Should(HaveLen(4)) // The seed regions, the inventory, the brake and the configuration.
		world.Traffic.Reset()
		create(rt)
		Eventually(current(rt)).Should(HaveField("Status.ShootLastOperation", And(Not(BeNil()), HaveField("State", gardener.LastOperationStateProcessing))))
		expectQuiet()
		Expect(gardenerClusterOf(rt)).To(BeNil())

		By("keeping Gardener's progress ticks out of KCP")
		before := len(requests(to(landscape.KCP), notWatch))
		for progress := range int32(20) {
			editShootStatus(rt, func(status *gardener.ShootStatus) { status.LastOperation.Progress = 20 + progress })
		}
		Consistently(requests).WithArguments(to(landscape.KCP), notWatch).Should(HaveLen(before))

		play(rt, landscape.Script{})
		Eventually(current(rt)).Should(beReady())
		expectQuiet()
		Expect(requests(to(landscape.Garden), notWatch)).To(Equal([]string{"garden POST configmaps", "garden POST shoots", "garden POST shoots/adminkubeconfig"}))
		writes := requests(to(landscape.KCP), landscape.Request.Write)
		Expect(len(writes)).To(BeNumerically("<=", 13), "%q", writes)
	})

	It("waits for no Event", func() {
		startOperator()
		released := make(chan struct{})
		inject(landscape.Fault{Hang: released}, of("events"))
		rt := create(sample("aws"))
		Eventually(current(rt)).Should(And(beReady(), HaveField("Annotations", HaveKey(kimv1.AnnotationProvisioned))))
		close(released)
		Eventually(func() ([]eventsv1.Event, error) {
			var events eventsv1.EventList
			err := world.KCP.List(ctx, &events, client.MatchingFields{"regarding.name": rt.Name})
			return events.Items, err
		}).Should(ConsistOf(HaveField("Reason", kimv1.ReasonReady)), "an Event that held up its pass would have timed out")
	})

	It("becomes Ready although KCP takes no Event", func() {
		operator := startManager()
		inject(landscape.Fault{Status: http.StatusInternalServerError}, of("events"))
		rt := provision(sample("aws"))
		Eventually(current(rt)).Should(HaveField("Annotations", HaveKey(kimv1.AnnotationProvisioned)))
		Eventually(operator.Log).Should(ContainSubstring("Server rejected event"))
	})

	It("is not Ready until the cluster has the OpenIDConnect API and its logins", func() {
		startOperator()
		rt := sample("aws")
		play(rt, landscape.Script{Hold: true})
		create(rt)
		Eventually(shootOf).WithArguments(rt).Should(And(Not(BeNil()), HaveField("Status.LastOperation", Not(BeNil()))))
		crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: "openidconnects.authentication.gardener.cloud"}}
		Expect(clusterOf(rt).Delete(ctx, crd)).To(Succeed())
		Eventually(func() any { return find[apiextensionsv1.CustomResourceDefinition](clusterOf(rt), "", crd.Name) }).Should(BeNil())

		play(rt, landscape.Script{})
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonConfiguring, "OpenIDConnect"))
		Expect(clusterOf(rt).InstallOIDC(ctx)).To(Succeed())
		Eventually(current(rt)).Should(beReady())
		Expect(loginsOf(rt)).To(HaveLen(1))
	})

	It("keeps the Runtime and its kubeconfig until the Shoot is gone", func() {
		startOperator()
		rt := provision(sample("aws"))
		play(rt, landscape.Script{Hold: true})
		Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		Eventually(current(rt)).Should(And(be(kimv1.StateTerminating, kimv1.ReasonShootDeleting), haveCondition(kimv1.ConditionDeprovisioned, false, "")))
		expectToStay(func() error { return useKubeconfig(rt) }, Succeed())
		play(rt, landscape.Script{})
		expectGone(rt)
	})

	It("serves v1alpha1, with the optional fields that KEB can set", func() {
		startOperator(configWith("    domainPrefix: kyma.example.org\n    providerType: aws-route53\n    secretName: dns-credentials\n", ""))
		rt := sample("aws")
		rt.Spec.Shoot.PlatformRegion, rt.Spec.Shoot.LicenceType = "cf-eu11", new("Partner")
		rt.Spec.Security.Networking.Filter.Ingress = &kimv1.Ingress{Enabled: true}
		pools(pool("batch", "eu-central-1d"))(rt)
		logins()(rt)
		administrators("b@example.org", "", "a@example.org", "a@example.org")(rt)
		Expect(world.KCP.Create(ctx, &v1alpha1.Runtime{ObjectMeta: rt.ObjectMeta, Spec: rt.Spec})).To(Succeed())
		Eventually(current(rt)).Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, true, "")))

		live := shootOf(rt)
		Expect(live.Spec.AccessRestrictions).To(ConsistOf(HaveField("Name", "eu-access-only")))
		Expect(live.Spec.DNS.Domain).To(HaveValue(Equal(rt.Name + ".kyma.shoots.example.org")))
		Expect(live.Annotations).To(HaveKeyWithValue(kimv1.AnnotationShootLicenceType, "Partner"))
		Expect(extensionOf(rt, "shoot-networking-filter").ProviderConfig.Raw).To(MatchJSON(`{"egressFilter":{"blackholingEnabled":true}}`))
		Expect(administratorsOf(rt)).To(Equal([]string{"a@example.org", "b@example.org"}))
		Expect(loginsOf(rt)).To(BeEmpty())
	})

	It("describes the fleet in metrics and Events", func() {
		operator := startManager()
		rt, failed := provision(sample("aws")), create(sample("no-seed"))
		Eventually(metricsOf(operator)).Should(And(
			ContainSubstring(fmt.Sprintf(`infrastructure_manager_im_runtime_state{message="Ready",provider="aws",runtimeId=%[1]q,runtimeName=%[1]q,shoot=%[1]q,state="Ready"} 1`, rt.Name)),
			ContainSubstring(fmt.Sprintf(`infrastructure_manager_im_gardener_clusters_state{reason="KubeconfigSecretCreated",runtimeId=%[1]q,shoot=%[1]q,state="Ready"} 1`, rt.Name)),
			MatchRegexp(`infrastructure_manager_im_kubeconfig_expiration{expirationDuration="86400",expires="\d{10}",rotationDuration="51840",runtimeId="%s"`, rt.Name),
			ContainSubstring("\nunexpected_stops_total 1\n"),
		))
		reasonsOf := func(rt *kimv1.Runtime) (reasons []string) {
			var events eventsv1.EventList
			Expect(world.KCP.List(ctx, &events, client.MatchingFields{"regarding.name": rt.Name})).To(Succeed())
			for _, event := range events.Items {
				reasons = append(reasons, event.Type+" "+event.Reason)
			}
			return reasons
		}
		Eventually(reasonsOf).WithArguments(rt).Should(Equal([]string{"Normal Ready"}))
		Eventually(reasonsOf).WithArguments(failed).Should(Equal([]string{"Warning SeedNotFound"}))

		deprovision(rt)
		Eventually(metricsOf(operator)).ShouldNot(ContainSubstring(rt.Name))
	})
})

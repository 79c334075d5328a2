package e2e_test

import (
	"net/http"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("Seeds", func() {
	configMap := func() *corev1.ConfigMap {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "gardener-seeds-cache"}}
	}
	regions := func() map[string]string {
		if live := find[corev1.ConfigMap](world.KCP, kimv1.Namespace, configMap().Name); live != nil {
			return live.Data
		}
		return nil
	}
	const usual = "seedRegions:\n- eu-central-1\n- us-east-1"

	It("are listed by provider, sorted, and written only on a change", func() {
		startOperator()
		Eventually(regions).Should(Equal(map[string]string{
			"aws": usual, "azure": "seedRegions:\n- switzerlandnorth\n- westeurope", "gcp": "seedRegions:\n- europe-west3",
			"openstack": "seedRegions:\n- eu-de-1", "alicloud": "seedRegions:\n- cn-shanghai", "gdch": "seedRegions:\n- gdc-west1",
		}))

		By("ignoring heartbeats")
		world.Traffic.Reset()
		editSeedStatus("aws-virginia", func(status *gardener.SeedStatus) { status.Conditions[0].LastUpdateTime = metav1.Now() })
		expectToStay(func() []string { return requests(notWatch) }, BeEmpty())

		By("keeping the key of a provider without a usable Seed")
		setSeedReady("gcp-frankfurt", false)
		Eventually(regions).Should(HaveKeyWithValue("gcp", "seedRegions: []"))

		By("tolerating the taints that the configuration lists for the region")
		for _, region := range []string{"ap-south-1", "sa-east-1"} {
			seed := landscape.NewSeed("aws-"+region, "aws", region)
			seed.Spec.Taints = []gardener.SeedTaint{{Key: "kyma-dedicated"}}
			addSeed(seed)
		}
		Eventually(regions).Should(HaveKeyWithValue("aws", "seedRegions:\n- ap-south-1\n- eu-central-1\n- us-east-1"))
	})

	It("are restored after an edit or a deletion, even while the garden is unreachable", func() {
		startOperator()
		Eventually(regions).Should(HaveKeyWithValue("aws", usual))
		inject(landscape.Fault{Status: http.StatusServiceUnavailable}, to(landscape.Garden))
		world.Traffic.Disconnect(landscape.Garden)

		Expect(world.KCP.Patch(ctx, configMap(), merge(`{"data":{"aws":"edited","gcp":null,"default":"KEB's own"}}`))).To(Succeed())
		Eventually(regions).Should(And(HaveKeyWithValue("aws", usual), HaveKey("gcp"), HaveKeyWithValue("default", "KEB's own")))
		Expect(world.KCP.Delete(ctx, configMap())).To(Succeed())
		Eventually(regions).Should(HaveKeyWithValue("aws", usual))
	})

	It("are left alone by an operator that starts while the garden is unreachable", func() {
		before := configMap()
		before.Data = map[string]string{"aws": "as it was"}
		Expect(world.KCP.Create(ctx, before)).To(Succeed())
		inject(landscape.Fault{Status: http.StatusServiceUnavailable}, to(landscape.Garden))
		operator := launchManager()
		Eventually(current(create(sample("aws")))).Should(be(kimv1.StatePending, kimv1.ReasonNewGeneration))
		Consistently(regions).Should(Equal(before.Data))
		Expect(operator.Ready(ctx)).To(BeFalse())

		world.Traffic.Inject(nil)
		Eventually(regions).Should(HaveKeyWithValue("aws", usual))
		Eventually(operator.Ready).WithArguments(ctx).Should(BeTrue())
	})

	It("fail a Runtime that must stay in a region without one, until one becomes usable", func() {
		startOperator()
		tooSmall := landscape.NewSeed("aws-small", "aws", "eu-west-2", "eu-west-2a")
		addSeed(tooSmall)
		Eventually(regions).Should(HaveKeyWithValue("aws", ContainSubstring("eu-west-2")))
		rt := create(sample("no-seed"), zoneTolerance)
		Eventually(current(rt)).Should(And(haveCondition(kimv1.ConditionProvisioned, false, kimv1.ReasonSeedNotFound), be(kimv1.StateFailed, kimv1.ReasonSeedNotFound,
			"aws-london has fewer than the 3 zones", "aws-small has fewer than the 3 zones", "Regions that would work: eu-central-1, us-east-1.")))
		Expect(requests(to(landscape.Garden), notWatch)).To(BeEmpty())

		addSeed(landscape.NewSeed("aws-large", "aws", "eu-west-2", "eu-west-2a", "eu-west-2b", "eu-west-2c"))
		Eventually(current(rt)).Should(beReady())
		Expect(shootOf(rt).Spec.SeedName).To(HaveValue(Equal("aws-large")))
		deprovision(rt)
	})

	It("count as full, and as free again when a Shoot leaves", func() {
		startOperator()
		seed := landscape.NewSeed("aws-tiny", "aws", "eu-west-2")
		seed.Status.Allocatable = corev1.ResourceList{gardener.ResourceShoots: resource.MustParse("1")}
		addSeed(seed)
		first := provision(sample("no-seed"))
		Eventually(regions).Should(HaveKeyWithValue("aws", usual))
		second := create(sample("no-seed"))
		Eventually(current(second)).Should(be(kimv1.StateFailed, kimv1.ReasonSeedNotFound, "aws-tiny has no free capacity", "aws-london has taints"))
		deprovision(first)
		Eventually(current(second)).Should(beReady())
		deprovision(second)
	})

	It("leave a Ready Runtime alone when all go unready, and show the scheduler's refusal of a new one", func() {
		startOperator()
		ready := provision(sample("aws"))
		forgetHistory()
		var seeds gardener.SeedList
		Expect(world.Garden.List(ctx, &seeds)).To(Succeed())
		for _, seed := range seeds.Items {
			setSeedReady(seed.Name, false)
		}
		Eventually(regions).Should(HaveEach("seedRegions: []"))

		anywhere := create(sample("gcp"))
		Eventually(current(anywhere)).Should(be(kimv1.StateFailed, kimv1.ReasonSeedNotFound, "Failed to schedule Shoot: none of the"))
		Expect(statesOf(ready)).To(BeEmpty())
		update(ready, maximum(11))
		Eventually(current(ready)).Should(beReady())

		setSeedReady("gcp-frankfurt", true)
		Eventually(current(anywhere)).Should(beReady())
	})
})

func zoneTolerance(rt *kimv1.Runtime) {
	rt.Spec.Shoot.ControlPlane = &gardener.ControlPlane{HighAvailability: &gardener.HighAvailability{
		FailureTolerance: gardener.FailureTolerance{Type: gardener.FailureToleranceTypeZone},
	}}
}

// addSeed keeps a Seed in the garden until the spec ends.
func addSeed(seed *gardener.Seed) {
	GinkgoHelper()
	Expect(world.Garden.CreateSeed(ctx, seed)).To(Succeed())
	DeferCleanup(func() {
		emptyFleet()
		Eventually(world.Garden.Delete).WithArguments(ctx, seed).Should(Succeed())
	})
}

func editSeedStatus(name string, change func(*gardener.SeedStatus)) {
	GinkgoHelper()
	seed := find[gardener.Seed](world.Garden, "", name)
	change(&seed.Status)
	Expect(world.Garden.Status().Update(ctx, seed)).To(Succeed())
}

// setSeedReady lasts until the spec ends.
func setSeedReady(name string, ready bool) {
	GinkgoHelper()
	set := func(value gardener.ConditionStatus) {
		editSeedStatus(name, func(status *gardener.SeedStatus) { status.Conditions[0].Status = value })
	}
	if ready {
		set(gardener.ConditionTrue)
		return
	}
	set(gardener.ConditionUnknown)
	DeferCleanup(set, gardener.ConditionTrue)
}

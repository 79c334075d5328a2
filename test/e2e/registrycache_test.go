package e2e_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("The registry cache", func() {
	var (
		flags    []string
		listener string
		operator instance
		rt       *kimv1.Runtime
		module   cacheModule
	)
	const ready = "Ready True RegistryCacheConfigured"
	BeforeEach(func() {
		flags, listener = prepareRegistryCache()
		operator = startOperator(flags...)
		rt = provision(sample("aws"))
		Eventually(current(rt)).Should(HaveField("Status.InCluster", HaveKey(kimv1.TaskRegistryCache)))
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
		expectToStay(func() []corev1.Secret { return cacheSecretsOf(rt) }, ConsistOf(
			withPassword("second"), And(withPassword("replace-me"), HaveField("Labels", HaveKeyWithValue("kyma-project.io/dirty", "true")))))
		play(rt, landscape.Script{})
		Eventually(cacheSecretsOf).WithArguments(rt).Should(ConsistOf(withPassword("second")))
		Expect(shoot.RefersTo(shootOf(rt), first)).To(BeFalse())

		By("leaving a suspended Runtime alone")
		update(rt, annotate(kimv1.AnnotationSuspend, "true"))
		awaitCopy(rt)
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

	It("keeps the Runtime Ready and open to updates while Gardener refuses a cache", func() {
		turnOn()
		before := extensionConfigOf(rt, "registry-cache")
		refuseCachesOf(rt, "refused.example.org")
		module.add("refused", map[string]any{"upstream": "refused.example.org"})
		notify(listener, rt)
		Eventually(module.statusOf).WithArguments("refused").Should(MatchRegexp("^Failed False RegistryCacheExtensionConfigurationFailed .*not this one"))
		update(rt, maximum(7))
		Eventually(current(rt)).Should(And(beReady(), haveCondition("RegistryCacheConfigured", false, kimv1.ReasonCacheExtensionErr)))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(7))
		Expect(extensionConfigOf(rt, "registry-cache")).To(Equal(before))
		Expect(module.statusOf("private")).To(HavePrefix(ready))

		Expect(module.Patch(ctx, cacheConfig("refused"), merge(`{"spec":{"upstream":"other.example.org"}}`))).To(Succeed())
		notify(listener, rt)
		Eventually(module.statusOf).WithArguments("refused").Should(HavePrefix(ready))
		Expect(statesOf(rt)).NotTo(ContainElement(kimv1.StateFailed))
	})

	DescribeTable("does not hold a deletion once the feature is off", func(fault landscape.Fault, left int) {
		turnOn()
		operator.Kill()
		startOperator()
		inject(fault, to(landscape.Garden), of("secrets"))
		deprovision(rt)
		Expect(cacheSecretsOf(rt)).To(HaveLen(left))
		Eventually(eventsOf).WithArguments(rt).Should(WithTransform(func(events []string) bool {
			return slices.ContainsFunc(events, func(event string) bool { return strings.HasPrefix(event, "Warning/") })
		}, Equal(left > 0)))
	},
		Entry("and its credentials leave the garden", landscape.Fault{}, 0),
		Entry("and a missing right is a warning", landscape.Fault{Status: http.StatusForbidden}, 1),
	)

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
			Expect(shootOf(rt).Spec).To(Equal(before))
			Expect(requests(isWrite, to(landscape.Garden))).To(ConsistOf("garden PATCH shoots"), "the copy")
			forceUpdate(rt)
			Expect(shootOf(rt).Spec).To(Equal(before))
		}
		module.setPassword("changed since")
		Eventually(cacheSecretsOf).WithArguments(rt).Should(ConsistOf(withPassword("changed since")))
	})
})

var _ = Describe("The registry cache's listener", Label("install"), func() {
	It("brings an event that a ready standby gets to the leader, also after the two have changed places", func() {
		flags, first := prepareRegistryCache()
		install(world.KCP, "features/registry-cache/kcp.yaml")
		second, err := landscape.FreeAddress()
		Expect(err).NotTo(HaveOccurred())
		listeningAt := func(address string) *landscape.Operator {
			return startManager(slices.Concat(flags, []string{"--leader-elect", "--registry-cache-listener-port=" + address})...)
		}
		Expect(world.KCP.DeleteAllOf(ctx, &coordinationv1.Lease{}, client.InNamespace(kimv1.Namespace))).To(Succeed())
		leader := listeningAt(first)
		rt := provision(sample("aws"))
		Eventually(current(rt)).Should(HaveField("Status.InCluster", HaveKey(kimv1.TaskRegistryCache)))
		successor := listeningAt(second)
		expectQuiet()

		module := addCacheModule(rt)
		notify(second, rt)
		Eventually(module.statusOf).WithArguments("private").Should(HavePrefix("Ready"))

		Expect(leader.Stop()).To(Succeed())
		Eventually(metricsOf(successor)).Should(haveJudged("registrycache"))
		listeningAt(first)
		expectQuiet()
		module.setPassword("second")
		notify(first, rt)
		Eventually(cacheSecretsOf).WithArguments(rt).Should(ContainElement(withPassword("second")))
	})
})

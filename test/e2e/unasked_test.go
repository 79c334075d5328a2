package e2e_test

import (
	"encoding/json"
	"fmt"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

var suspension = annotate(kimv1.AnnotationSuspend, "true")

var _ = Describe("Nothing happens unasked", func() {
	var operator instance
	BeforeEach(func() {
		Expect(world.PublishOperator(ctx)).To(Succeed())
		operator = startOperator()
	})

	It("when kimctl resume or reconcile would delete a pool", func() {
		rt := provision(sample("aws"), onSharedCluster, pools(pool("batch", "eu-central-1a")))
		update(rt, suspension, pools())
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonSuspended))
		Expect(kimctl(1, "diff", rt.Name)).To(And(ContainSubstring("(pool deleted"), Not(ContainSubstring("(rolls nodes)"))))
		Expect(kimctl(1, "resume", rt.Name)).To(MatchRegexp(`(?s)workers\[batch]  \(pool deleted.*without a terminal, pass --yes`))
		Expect(kimctl(1, "resume", rt.Name, "--gardener-kubeconfig=")).To(ContainSubstring("is not known"))
		Eventually(startKimctlWith(strings.NewReader("y\n"), "resume", rt.Name)).Should(gexec.Exit(1))
		Eventually(startKimctl("n\n", "resume", rt.Name)).Should(And(gexec.Exit(1), gbytes.Say(`Go on\?`)))
		Expect(poolsOf(rt)).To(ContainElement("batch"))
		kimctl(0, "resume", rt.Name, "--yes")
		Expect(poolsOf(rt)).NotTo(ContainElement("batch"))

		editShoot(rt, func(live *gardener.Shoot) {
			byHand := *live.Spec.Provider.Workers[0].DeepCopy()
			byHand.Name = "by-hand"
			live.Spec.Provider.Workers = append(live.Spec.Provider.Workers, byHand)
		})
		Expect(kimctl(1, "reconcile", rt.Name)).To(ContainSubstring("workers[by-hand]  (pool deleted"))
		Expect(kimctl(1, "protect", "-l", " ")).To(ContainSubstring("would select every Runtime"))
		Expect(kimctl(1, "rollout", "-l", "\t", "--yes")).To(ContainSubstring("would select every Runtime"))
		Expect(poolsOf(rt)).To(ContainElement("by-hand"))
	})

	It("when an update is suspended while it waits for the garden's budget", func() {
		fleet := []*kimv1.Runtime{}
		for range 4 {
			fleet = append(fleet, provision(sample("aws"), onSharedCluster, pools(pool("batch", "eu-central-1a"))))
		}
		operator.Kill()
		startOperator("--gardener-ratelimiter-qps=1", "--gardener-ratelimiter-burst=1")
		for _, rt := range fleet {
			update(rt, pools())
			Eventually(current(rt)).Should(HaveField("Status.ObservedGeneration", rt.Generation))
		}
		last := fleet[len(fleet)-1]
		update(last, suspension)
		Eventually(current(last)).Should(be(kimv1.StatePending, kimv1.ReasonSuspended))
		Expect(poolsOf(last)).To(ContainElement("batch"))
	})

	It("when the only administrator of a suspended Runtime is replaced", func() {
		rt := provision(sample("aws"), administrators("old"))
		update(rt, suspension, administrators("new"))
		Eventually(current(rt)).Should(be(kimv1.StatePending, kimv1.ReasonAccessNotRevoked, "no other administrator"))
		Expect(administratorsOf(rt)).To(Equal([]string{"old"}))
		Expect(kimctl(1, "resume", rt.Name)).To(ContainSubstring("The last administrator is removed"))
		kimctl(0, "resume", rt.Name, "--yes")
		Expect(administratorsOf(rt)).To(Equal([]string{"new"}))

		By("doing the same while its deletion is held")
		update(rt, protection)
		expectHeld(rt, kimv1.ReasonDeletionProtected)
		update(rt, administrators("next"))
		Eventually(current(rt)).Should(haveCondition(kimv1.ConditionConfigured, false, kimv1.ReasonAccessNotRevoked))
		Expect(administratorsOf(rt)).To(Equal([]string{"new"}))
	})

	It("and of two logins with one issuer and client, the removed one goes during a suspension", func() {
		prefixed := func(prefixes ...string) edit {
			return func(rt *kimv1.Runtime) {
				entries := []kimv1.AdditionalOIDCConfig{}
				for _, prefix := range prefixes {
					entries = append(entries, kimv1.AdditionalOIDCConfig{OIDCConfig: oidc("app")})
					entries[len(entries)-1].UsernamePrefix = &prefix
				}
				rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig = &entries
			}
		}
		rt := provision(sample("aws"), prefixed("leaves:", "stays:"))
		update(rt, suspension, prefixed("stays:"))
		Eventually(providersOf).WithArguments(rt).Should(ConsistOf(HaveField("Object", HaveKeyWithValue("spec", HaveKeyWithValue("usernamePrefix", "stays:")))))
	})

	It("when a manifest with a request is applied again, also after a restore", func() {
		rt := provision(sample("aws"), onSharedCluster)
		served := func(token string) OmegaMatcher {
			return HaveField("Status.ServedRequests", ContainElement(kimv1.ServedRequest{Annotation: kimv1.AnnotationRotateCA, Token: token}))
		}
		update(rt, annotate(kimv1.AnnotationRotateCA, "INC-1"), annotate(kimv1.AnnotationForce, "false"))
		Eventually(current(rt)).Should(And(served("INC-1"), haveCondition(kimv1.ConditionCARotated, true, "")))
		Eventually(shootOf).WithArguments(rt).Should(HaveField("Annotations", HaveKeyWithValue(kimv1.AnnotationShootCopy, ContainSubstring("INC-1"))))
		rotated := shootOf(rt).Generation
		update(rt, unannotate(kimv1.AnnotationRotateCA))
		update(rt, annotate(kimv1.AnnotationRotateCA, "INC-1"))
		expectQuiet()
		rt = restore(rt)
		Eventually(current(rt)).Should(And(beReady(), served("INC-1")))
		awaitCopy(rt)
		expectQuiet()
		Expect(shootOf(rt).Generation).To(Equal(rotated))

		update(rt, annotate(kimv1.AnnotationRotateCA, "INC-2"))
		Eventually(current(rt)).Should(served("INC-2"))
		Expect(shootOf(rt).Generation).To(Equal(rotated + 2))
	})

	It("and a rotation that has begun ends, although an older manifest drops its request", func() {
		rt := provision(sample("aws"), onSharedCluster)
		play(rt, landscape.Script{Hold: true, SharedCluster: true})
		update(rt, annotate(kimv1.AnnotationRotateCA, "INC-1"))
		Eventually(func() any { return shoot.CARotation(shootOf(rt)).Phase }).ShouldNot(BeEmpty())
		update(rt, unannotate(kimv1.AnnotationRotateCA))
		awaitQuiet()
		onSharedCluster(rt)
		Eventually(current(rt)).Should(And(haveCondition(kimv1.ConditionCARotated, true, ""), HaveField("Status.ServedRequests", HaveLen(1))))
	})
})

var _ = Describe("Ready is true of the main login", func() {
	BeforeEach(func() { startOperator() })
	configMapOf := func(rt *kimv1.Runtime) *corev1.ConfigMap {
		return find[corev1.ConfigMap](world.Garden, landscape.ProjectNamespace, shoot.LoginPrefix+rt.Name)
	}

	DescribeTable("when the garden's ConfigMap is put back to an older one", func(withAnnotations bool) {
		rt := provision(sample("aws"), onSharedCluster, mainLogin(oidc("earlier")))
		older := configMapOf(rt)
		update(rt, mainLogin(oidc("later")))
		Eventually(current(rt)).Should(beReady())
		stored, generation := configMapOf(rt), shootOf(rt).Generation
		Expect(modify(world.Garden, stored, func() {
			stored.Data = older.Data
			if withAnnotations {
				stored.Annotations = older.Annotations
			}
		})).To(Succeed())
		Eventually(loginOf).WithArguments(rt).Should(ContainSubstring("later"))
		Eventually(shootOf).WithArguments(rt).Should(And(HaveField("Generation", generation+1), Satisfy(shoot.Succeeded)))
		Eventually(current(rt)).Should(beReady())
	}, Entry("as a whole", true), Entry("by its data", false))

	It("when a refused login is corrected after a rescue", func() {
		rt := provision(sample("aws"), onSharedCluster, protection, mainLogin(oidc("good")))
		update(rt, mainLogin(oidc("refused")), machine("m0.none"))
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonUpdateErr))
		awaitCopy(rt)
		expectHeld(rt, kimv1.ReasonDeletionProtected)
		kimctl(2, "rescue", rt.Name, "--yes", "--dir", GinkgoT().TempDir())
		update(rt, mainLogin(oidc("good")), machine("m6i.large"))
		Eventually(current(rt)).Should(beReady())
		Expect([]string{loginOf(rt), world.Gardenlet.RolledOutLogin(rt.Name)}).To(HaveEach(ContainSubstring("good")))
	})
})

var _ = Describe("A Runtime is refused at once", func() {
	It("for a providerConfig with one long key and many children", func() {
		children := map[string]int{}
		for i := range 10000 {
			children[fmt.Sprint(i)] = i
		}
		text, err := json.Marshal(map[string]map[string]int{strings.Repeat("k", 100_000): children})
		Expect(err).NotTo(HaveOccurred())
		operator := startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		update(rt, func(rt *kimv1.Runtime) {
			rt.Spec.Shoot.Provider.Workers[0].ProviderConfig = &runtime.RawExtension{Raw: text}
		})
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConversionErr, "providerConfig"))
		Expect(operator.Exited()).NotTo(BeClosed())
	})

	It("for a size that leaves no room for its status in etcd", func() {
		allowForLargeObjects()
		startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		awaitQuiet()
		padded := func(size int) edit {
			return func(rt *kimv1.Runtime) { rt.Spec.Shoot.Networking.VPCNetwork = new(strings.Repeat("x", size)) }
		}
		// The largest that KCP takes, to within 128 bytes.
		size := 1532 << 10
		for tryUpdate(rt.DeepCopy(), padded(size), maximum(30)) != nil {
			size -= 128
			Expect(size).To(BeNumerically(">", 1500<<10))
		}
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonConversionErr, "above the limit of 1450 KiB"))
		update(rt, padded(0))
		Eventually(current(rt)).Should(beReady())
		Expect(shootOf(rt).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(30))
	})
})

package e2e_test

import (
	"net/http"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// requiredClaimsOf reads the main login's from the authentication ConfigMap.
func requiredClaimsOf(rt *kimv1.Runtime) map[string]string {
	GinkgoHelper()
	var file struct {
		JWT []struct {
			ClaimValidationRules []struct{ Claim, RequiredValue string }
		}
	}
	Expect(yaml.Unmarshal([]byte(loginOf(rt)), &file)).To(Succeed())
	Expect(file.JWT).To(HaveLen(1))
	claims := map[string]string{}
	for _, rule := range file.JWT[0].ClaimValidationRules {
		claims[rule.Claim] = rule.RequiredValue
	}
	return claims
}

var _ = Describe("Ready is true", func() {
	It("of a recreated cluster, which first gets its administrators and logins", func() {
		startOperator()
		rt := provision(sample("aws"), administrators("owner"), logins("customer"))
		removeShoot(rt.Name)
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonShootLost))
		Eventually(shootOf).WithArguments(rt).Should(BeNil())
		forgetHistory()

		// The spec stays the same, so only the Shoot's UID tells the new cluster from the old.
		inject(landscape.Fault{Status: http.StatusBadGateway}, to(landscape.Customer), of("clusterrolebindings"))
		update(rt, annotate(kimv1.AnnotationRecreate, "true"))
		Eventually(current(rt)).Should(Or(beReady(), be(kimv1.StatePending, kimv1.ReasonClusterErr)))
		Expect(statesOf(rt)).NotTo(ContainElement(kimv1.StateReady))
		world.Traffic.Inject(nil)
		Eventually(current(rt)).Should(beReady())
		Expect(administratorsOf(rt)).To(Equal([]string{"owner"}))
		Expect(loginsOf(rt)).To(Equal([]string{"customer"}))
		Expect(infoOf(rt)).NotTo(BeEmpty())
	})

	It("of a Runtime that is restored from a backup, and edited before the operator sees it", func() {
		rt := restore(current(fromEarlier(onSharedCluster))())
		update(rt, maximum(30), mainLogin(oidc("edited")))
		before := shootOf(rt)
		startOperator(newerDefaults())
		acceptRuntime(rt)
		Eventually(current(rt)).Should(beReady())
		Expect(specChanges(before, shootOf(rt))).To(ConsistOf("spec.provider.workers[cpu-worker-0].maximum"))
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(ContainSubstring("edited"))
	})

	It("of a restored Runtime whose update had failed, which an unrelated edit does not make good", func() {
		operator := startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		play(rt, landscape.Script{Fail: gardener.ErrorInfraUnauthorized, SharedCluster: true})
		update(rt, maximum(30))
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonGardenerErr))
		operator.Kill()
		rt = restore(current(rt)())
		startOperator()
		Eventually(current(rt)).Should(be(kimv1.StateFailed, kimv1.ReasonGardenerErr))
		update(rt, administrators("next"))
		Eventually(current(rt)).Should(Or(beReady(), be(kimv1.StateFailed, kimv1.ReasonGardenerErr)))
		Expect(current(rt)().Status.State).To(Equal(kimv1.StateFailed))
	})

	It("of a Runtime that is restored with its status, while the cluster has moved on", func() {
		operator := startOperator()
		rt := provision(sample("aws"), administrators("stays", "earlier"))
		backup := current(rt)()
		update(rt, administrators("stays", "later"))
		Eventually(current(rt)).Should(beReady())
		awaitCopy(rt)
		operator.Kill()
		rt = restore(backup)
		rt.Status = backup.Status
		Expect(world.KCP.Status().Update(ctx, rt)).To(Succeed())
		startOperator()
		acceptRuntime(rt)
		Eventually(current(rt)).Should(beReady())
		Expect(administratorsOf(rt)).To(Equal([]string{"earlier", "stays"}))
	})

	It("of a Runtime that is restored from a backup: a current one changes nothing, and a stale one is applied once a person accepts it", func() {
		operator := startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		stale := current(rt)()
		update(rt, maximum(30))
		Eventually(current(rt)).Should(beReady())
		operator.Kill()

		before := shootOf(rt)
		rt = restore(current(rt)())
		operator = startOperator(newerDefaults())
		Eventually(current(rt)).Should(beReady())
		expectOnlyCopy(rt, before)
		expectQuiet()
		operator.Kill()

		rt = restore(stale)
		startOperator(newerDefaults())
		acceptRuntime(rt)
		Eventually(current(rt)).Should(beReady())
		Expect(specChanges(before, shootOf(rt))).To(ConsistOf("spec.provider.workers[cpu-worker-0].maximum"))
		Expect(shootOf(rt).Spec.Provider.Workers[0].Maximum).To(BeEquivalentTo(10))
	})

	DescribeTable("after the garden goes back to an older Shoot", func(lostUpdates []int32, script landscape.Script, state kimv1.State, reason string) {
		operator := startOperator()
		rt := provision(sample("aws"), onSharedCluster)
		older := shootOf(rt)
		for _, nodes := range lostUpdates {
			update(rt, maximum(nodes))
			Eventually(current(rt)).Should(beReady())
		}
		operator.Kill()
		editShoot(rt, func(live *gardener.Shoot) { live.Annotations, live.Spec = older.Annotations, older.Spec })
		awaitShoot(rt)

		play(rt, script)
		startOperator()
		Eventually(func() int32 { return shootOf(rt).Spec.Provider.Workers[0].Maximum }).Should(BeEquivalentTo(30))
		Eventually(current(rt)).Should(be(state, reason))
		play(rt, landscape.Script{})
		editShoot(rt, func(live *gardener.Shoot) { live.Annotations["gardener.cloud/operation"] = "retry" })
		Eventually(current(rt)).Should(beReady())
	},
		Entry("when the update that is sent again fails", []int32{20, 30}, landscape.Script{Fail: gardener.ErrorInfraUnauthorized}, kimv1.StateFailed, kimv1.ReasonGardenerErr),
		Entry("while the update that is sent again is under way", []int32{30}, landscape.Script{Hold: true}, kimv1.StatePending, kimv1.ReasonShootUpdating),
	)

	It("of a main login whose required claims have characters that YAML must escape", func() {
		requiring := func(claims map[string]string) edit {
			login := oidc("customer")
			login.RequiredClaims = claims
			return mainLogin(login)
		}
		startOperator()
		claims := map[string]string{"team": "a\u009cb"}
		rt := provision(sample("aws"), onSharedCluster, requiring(claims))
		Expect(requiredClaimsOf(rt)).To(Equal(claims))

		claims = map[string]string{"in\u009cname": "v", "delete": "a\u007fb", "next-line": "a\u0085b", "separator": "a\u2028b", "no-character": "a\ufffeb"}
		update(rt, requiring(claims))
		Eventually(current(rt)).Should(beReady())
		Expect(requiredClaimsOf(rt)).To(Equal(claims))
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(Equal(loginOf(rt)))
	})
})

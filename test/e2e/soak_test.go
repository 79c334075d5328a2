package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = It("The soak: random changes, deletions, faults and crashes leave every Runtime as it asks", Label("faults"), func() {
	size, own, actions := 8, 2, 40
	if allFaults {
		size, own, actions = 50, 5, 600
	}
	seed := uint64(GinkgoRandomSeed())
	random, dice := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))

	// Most Runtimes share one API server as their cluster, so only the first few can differ in what is inside.
	var fleet []*kimv1.Runtime
	for i := range size {
		rt := sample("aws")
		play(rt, landscape.Script{SharedCluster: i >= own})
		fleet = append(fleet, create(rt))
	}
	operator, faults := startManager(), 0
	world.Traffic.Inject(func(r landscape.Request) (fault landscape.Fault) {
		// A creation of a Shoot that times out would hold its deletion up for a minute, by design.
		if r.Watch || r.Resource == "" || r.Method == http.MethodPost && r.Resource == "shoots" || dice.IntN(10) > 0 {
			return fault
		}
		faults++
		statuses := []int{0, http.StatusForbidden, http.StatusConflict, http.StatusTooManyRequests, http.StatusInternalServerError}
		fault.Status = statuses[dice.IntN(len(statuses))]
		fault.LoseReply = fault.Status == 0
		return fault
	})

	some := func(names ...string) []string {
		return slices.DeleteFunc(names, func(string) bool { return random.IntN(2) == 0 })
	}
	deleted, crashes := map[string]bool{}, 0
	for action := range actions {
		i := random.IntN(size)
		switch rt, roll := fleet[i], random.IntN(100); {
		case deleted[rt.Name]:
		case roll < 3:
			deleted[rt.Name] = true
			Expect(world.KCP.Delete(ctx, rt)).To(Succeed())
		case roll < 6:
			operator.Kill()
			operator, crashes = startManager(), crashes+1
		case roll < 16 && gardenerClusterOf(rt) != nil:
			forceRotation(rt)
		case roll < 30:
			update(rt, mainLogin(oidc(fmt.Sprint("login", random.IntN(3)))))
		case roll < 70 && i < own:
			update(rt, administrators(some("a", "b", "c")...), logins(some("x", "y", "z")...))
		default:
			var additional []kimv1.Worker
			for _, zone := range some("a", "b", "c", "d") {
				additional = append(additional, pool("pool-"+zone, "eu-central-1"+zone))
			}
			update(rt, maximum(10+random.Int32N(20)), pools(additional...))
		}
		// Without this, all changes would be in before the operator has acted on any.
		if action%4 == 0 && !deleted[fleet[i].Name] {
			Eventually(current(fleet[i]), "3m").Should(beReady())
		}
	}
	world.Traffic.Inject(nil)

	for i, rt := range fleet {
		Expect(statesOf(rt)).NotTo(ContainElement(kimv1.StateFailed))
		if deleted[rt.Name] {
			expectGone(rt)
			continue
		}
		Eventually(current(rt), "3m").Should(And(beReady(), haveCondition(kimv1.ConditionShootInSync, true, "")))
		Eventually(gardenerClusterOf).WithArguments(rt).Should(And(
			HaveField("Annotations", Not(HaveKey(kimv1.AnnotationForceRotation))), HaveField("Status.State", kimv1.ClusterReady)))
		Expect(useKubeconfig(rt)).To(Succeed())
		workers := shootOf(rt).Spec.Provider.Workers
		Expect(workers).To(HaveLen(1 + len(rt.Spec.Shoot.Provider.AdditionalWorkers)))
		Expect(workers[0].Maximum).To(Equal(rt.Spec.Shoot.Provider.Workers[0].Maximum))
		Expect(world.Gardenlet.RolledOutLogin(rt.Name)).To(And(Equal(loginOf(rt)), ContainSubstring(rt.Spec.Shoot.Kubernetes.KubeAPIServer.OidcConfig.ClientID)))
		if additional := rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig; i < own && additional != nil {
			Expect(administratorsOf(rt)).To(ConsistOf(rt.Spec.Security.Administrators))
			Expect(loginsOf(rt)).To(HaveLen(len(*additional)))
		}
	}
	expectQuiet()
	AddReportEntry("soak", fmt.Sprintf("%d Runtimes, %d actions, %d deletions, %d crashes, %d faults", size, actions, len(deleted), crashes, faults))
})

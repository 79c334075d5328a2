package e2e_test

import (
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

const (
	// meddlingPatience covers the manager's longest back-off, which a mistake may have run up.
	meddlingPatience = 2 * time.Minute
	// meddlingCustomer is the user and the client in the customer's own bindings and logins.
	meddlingCustomer = "customer"
	// meddlingImpostor and meddlingImpostorsMaximum are what only a Runtime that owns no Shoot asks for.
	meddlingImpostor         = "impostor"
	meddlingImpostorsMaximum = 7
)

// check waits for what must happen after a step. What must never happen fails it at once, at any poll.
func (m *meddler) check() {
	for _, rt := range m.deletedImpostors {
		Eventually(current(rt), meddlingPatience).Should(BeNil(), "%s owns nothing, and must go when it is deleted", rt.Name)
	}
	m.deletedImpostors = nil
	if i := slices.IndexFunc(m.fleet, func(rt *meddledRuntime) bool { return rt.deleted && !rt.suffers(meddlingDisputesOwner) }); i >= 0 {
		By("  " + m.fleet[i].Name + " must go now")
		m.expectDeleted(m.fleet[i])
		m.fleet = slices.Delete(m.fleet, i, i+1)
		m.provision(1)
	}
	for _, rt := range m.fleet {
		if rt.shootRestored {
			Eventually(rt.expectAsAsked, meddlingPatience).Should(Succeed(), "the Shoot %s must get its missing changes again", rt.Name)
		}
	}
	if slices.ContainsFunc(m.fleet, func(rt *meddledRuntime) bool { return rt.shootRestored }) {
		awaitQuiet()
	}

	Eventually(func(g Gomega) {
		m.expectNoHarm()
		for _, rt := range m.fleet {
			rt.expectRevoked(g)
			rt.expectState(g)
		}
		for _, rt := range m.impostors {
			g.Expect(current(rt)()).To(be(kimv1.StateFailed, kimv1.ReasonConflict))
		}
	}, meddlingPatience, 100*time.Millisecond).Should(Succeed())
	awaitQuiet()
	m.expectNoHarm()
	for _, rt := range m.fleet {
		rt.shootRestored = false
		if len(rt.mistakes) == 0 && !rt.held && !rt.deleted {
			Eventually(rt.expectAsAsked, meddlingPatience).Should(Succeed())
			rt.order.settle()
		}
	}
}

// expectDeleted plays the SRE who is paged: in so small a fleet, a few deletions are most of it, and trip the brake.
func (m *meddler) expectDeleted(rt *meddledRuntime) {
	Eventually(current(rt.Runtime), meddlingPatience).Should(Or(BeNil(), be(kimv1.StateTerminating, kimv1.ReasonDeletionHeld)))
	if current(rt.Runtime)() != nil {
		kimctl(0, "deletions", "release", "--yes", "--wait=false")
		Eventually(current(rt.Runtime), meddlingPatience).Should(BeNil())
	}
	expectGone(rt.backup.runtime)
}

// expectOrdersKept is the oracle: no cluster or pool is lost, and nobody gains or loses access, unless the customer has asked for that.
func (m *meddler) expectOrdersKept() {
	for _, rt := range m.fleet {
		live := shootOf(rt.Runtime)
		Expect(live).NotTo(BeNil(), "the Shoot %s was deleted", rt.Name)
		Expect(live.DeletionTimestamp).To(BeNil(), "the Shoot %s is being deleted", rt.Name)
		Expect(live.UID).To(Equal(rt.backup.shoot.UID), "the Shoot %s was replaced", rt.Name)
		rt.order.pools.expectNoSurprise(poolNames(live), "pools of "+rt.Name)
		rt.order.administrators.expectNoSurprise(rt.administrators(), "administrators of "+rt.Name)
		rt.order.logins.expectNoSurprise(rt.logins(), "logins of "+rt.Name)
	}
}

func (m *meddler) expectNoHarm() {
	m.expectOrdersKept()
	for _, foreign := range m.foreign {
		foreign.expectUnchanged()
	}
	for _, rt := range m.fleet {
		Expect(shootOf(rt.Runtime).Spec.Provider.Workers[0].Maximum).NotTo(BeEquivalentTo(meddlingImpostorsMaximum), "another Runtime wrote the Shoot %s", rt.Name)
		// A Secret that was made to look like another Runtime's may go with that Runtime.
		if !rt.suffers(meddlingSpoilsKubeconfig) {
			Expect(rt.secret()).NotTo(BeNil(), "the Secret of %s was deleted", rt.Name)
		}
		for _, foreign := range rt.foreign {
			foreign.expectUnchanged()
		}

		stored := current(rt.Runtime)()
		Expect(stored).NotTo(BeNil(), "%s went while its Shoot is there", rt.Name)
		if stored.Status.State == kimv1.StateReady && stored.Status.ObservedGeneration == stored.Generation {
			rt.expectAsAsked(Default)
			rt.shootOutdated = false
		}
	}
}

// expectAsAsked holds the Shoot and the cluster to the customer's order.
func (rt *meddledRuntime) expectAsAsked(g Gomega) {
	const lacks = "generation %d of %s is or must be Ready, but %s"
	live := shootOf(rt.Runtime)
	g.Expect(live.Spec.Provider.Workers[0].Maximum).To(Equal(rt.order.maximum), lacks, rt.Generation, rt.Name, "its main pool differs")
	g.Expect(poolNames(live)).To(ConsistOf(rt.order.pools.asked), lacks, rt.Generation, rt.Name, "its pools differ")
	if rt.shootOutdated {
		g.Expect(shoot.Succeeded(live)).To(BeTrue(), lacks, rt.Generation, rt.Name, "Gardener has not finished")
	}
	g.Expect(rt.administrators()).To(ConsistOf(rt.order.administrators.asked), lacks, rt.Generation, rt.Name, "its administrators differ")
	g.Expect(rt.logins()).To(ConsistOf(rt.order.logins.asked), lacks, rt.Generation, rt.Name, "its logins differ")
}

func (rt *meddledRuntime) heldBack() bool {
	return rt.held || rt.suffers(meddlingHoldsBack|meddlingDisputesOwner)
}

func (rt *meddledRuntime) expectRevoked(g Gomega) {
	if rt.suffers(meddlingRefusesDeletions) || rt.suffers(meddlingSpoilsKubeconfig) && rt.heldBack() {
		return
	}
	g.Expect(rt.order.logins.asked).To(ContainElements(rt.logins()), "a login that was removed from %s is left", rt.Name)
	listed, bound := rt.order.administrators.asked, rt.administrators()
	// The last administrators may stay until one of their successors can be bound.
	if rt.heldBack() && len(listed) > 0 && !slices.ContainsFunc(bound, func(user string) bool { return slices.Contains(listed, user) }) {
		return
	}
	g.Expect(listed).To(ContainElements(bound), "an administrator who was removed from %s is left", rt.Name)
}

func (rt *meddledRuntime) expectState(g Gomega) {
	stored := current(rt.Runtime)()
	switch {
	case rt.held:
		g.Expect(stored).To(be(kimv1.StateTerminating, kimv1.ReasonDeletionProtected))
	case rt.deleted:
		g.Expect(stored).To(be(kimv1.StateTerminating, kimv1.ReasonConflict))
	case rt.suffers(meddlingHoldsBack):
		g.Expect(stored.Status.ObservedGeneration).To(Equal(stored.Generation), "the status of %s is about an older generation", rt.Name)
	case rt.suffers(meddlingDisputesOwner):
		g.Expect(stored).To(be(kimv1.StateFailed, kimv1.ReasonConflict))
	default:
		g.Expect(stored).To(beReady())
		g.Expect(rt.gardenerCluster()).To(And(Not(BeNil()), HaveField("Status.State", kimv1.ClusterReady)), "the GardenerCluster of %s", rt.Name)
		// Not with a matcher, whose message would print the keys.
		own := strings.Contains(kubeconfigOf(rt.backup.runtime), landscape.ProjectNamespace+"--"+rt.Name+"-external")
		g.Expect(own).To(BeTrue(), "the Secret of %s must hold the kubeconfig of its own Shoot", rt.Name)
	}
}

// These two go by the Runtime's name, since its runtime-id label may have been changed.

func (rt *meddledRuntime) secret() *corev1.Secret {
	return find[corev1.Secret](world.KCP, kimv1.Namespace, kimv1.KubeconfigSecret(rt.Name).Name)
}

func (rt *meddledRuntime) gardenerCluster() *kimv1.GardenerCluster {
	return find[kimv1.GardenerCluster](world.KCP, kimv1.Namespace, rt.Name)
}

func (rt *meddledRuntime) administrators() []string {
	return slices.DeleteFunc(administratorsOf(rt.Runtime), func(user string) bool { return user == meddlingCustomer })
}

func (rt *meddledRuntime) logins() []string {
	return slices.DeleteFunc(loginsOf(rt.Runtime), func(id string) bool { return id == meddlingCustomer })
}

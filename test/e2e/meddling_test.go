package e2e_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = It("The soak with a third party: its mistakes harm no cluster, and all is Ready once they are undone", Label("faults"), func() {
	size, steps := 3, 30
	if allFaults {
		size, steps = 4, 280
	}
	m := &meddler{random: rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 3)), flags: []string{fmt.Sprint("--deletion-delay=", meddlingDelay)}}
	m.operator = startWithDefaults(m.flags...)
	Expect(world.PublishOperator(ctx)).To(Succeed())
	DeferCleanup(m.cleanUp)
	m.provision(size)
	m.createForeignShootAndSecret()

	for m.steps < steps {
		m.act()
	}
	for m.accidents < len(m.kindsOfAccident()) {
		m.haveAccident()
	}
	for _, rt := range slices.Clone(m.fleet) {
		m.undoAll(rt)
	}
	m.deleteAndRescue(m.fleet[0])
	for _, rt := range m.fleet {
		Eventually(current(rt.Runtime)).Should(beReady())
		Expect(useKubeconfig(rt.backup.runtime)).To(Succeed())
	}
	expectQuiet()
	AddReportEntry("soak with a third party", fmt.Sprintf("%d Runtimes, %d steps, %d mistakes, %d accidents, %d restores, %d deletions, %d rescues, %d crashes",
		size, m.steps, m.mistakes, m.accidents, m.restores, m.deletions, m.rescues, m.crashes))
})

// A meddler plays KEB, the customers and a careless third party. Its choices depend only on the seed and on
// its own earlier choices, never on what the manager did, so that a seed always gives the same steps.
type meddler struct {
	random   *rand.Rand
	flags    []string
	operator *landscape.Operator
	fleet    []*meddledRuntime
	// foreign holds the objects that belong to no Runtime.
	foreign      []meddlingForeignObject
	foreignShoot *gardener.Shoot
	// impostors are the Runtimes that name a Shoot which is not theirs, and deletedImpostors have yet to be seen gone.
	impostors, deletedImpostors []*kimv1.Runtime
	// untried holds the kinds of mistake that are made before any is made again.
	untried []meddlingMistake
	// unhappened does the same for accidents.
	unhappened []meddlingAccident

	steps, mistakes, accidents, restores, deletions, rescues, crashes int
}

// A meddledRuntime is a Runtime with a cluster of its own, and what has been done to it.
type meddledRuntime struct {
	*kimv1.Runtime

	order    order
	mistakes map[meddlingTarget]*meddlingMistakeMade
	backup   meddlingBackup
	// foreign holds the customer's own objects in the cluster.
	foreign []meddlingForeignObject
	deleted bool
	// held is set while the Runtime is deleted and protected.
	held bool
	// shootRestored is set until the manager has had time to notice that the garden went back.
	shootRestored bool
	// shootOutdated is set from a change that needs an operation of Gardener until that has been seen to succeed.
	shootOutdated bool
}

func (m *meddler) provision(count int) {
	var created []*meddledRuntime
	for range count {
		rt := sample("aws")
		play(rt, landscape.Script{Delay: 200 * time.Millisecond})
		next := &meddledRuntime{Runtime: rt, mistakes: map[meddlingTarget]*meddlingMistakeMade{}, order: order{maximum: 10}}
		create(rt, maximum(next.order.maximum), next.askForPools(kimv1.DefaultWorkerName),
			administrators(next.order.administrators.ask(rt.Name+"-a", rt.Name+"-b")...), logins(next.order.logins.ask(rt.Name+"-x")...))
		created = append(created, next)
	}
	for _, rt := range created {
		By("provisioning " + rt.Name)
		Eventually(current(rt.Runtime), meddlingPatience).Should(And(beReady(), HaveField("Annotations", HaveKey(kimv1.AnnotationProvisioned))))
		rt.order.settle()
		rt.createCustomersObjects()
		rt.takeBackup()
	}
	m.fleet = append(m.fleet, created...)
}

// act takes the next few steps, or none if the choice does not suit the Runtime that it falls on.
func (m *meddler) act() {
	// Mistakes last only some steps, or the manager's back-off would take most of the time.
	for _, rt := range m.fleet {
		for _, made := range rt.mistakesInOrder() {
			if m.steps-made.step >= 8 {
				m.undo(rt, made)
				return
			}
		}
	}
	switch rt, roll := m.fleet[m.random.IntN(len(m.fleet))], m.random.IntN(100); {
	case roll < 38:
		m.makeMistake()
	case roll < 58:
		m.step("KEB changes the access to "+rt.Name, func() { m.changeAccess(rt) })
	case roll < 70:
		// Without a record, the manager has to assume that the present spec was applied.
		if !rt.deleted && !rt.suffers(meddlingLosesRecord) {
			m.step("KEB resizes the pool of "+rt.Name, func() { m.resize(rt) })
		}
	case roll < 74:
		m.deleteAndRescue(rt)
	case roll < 78:
		if made := rt.mistakesInOrder(); len(made) > 0 {
			m.undo(rt, made[m.random.IntN(len(made))])
		}
	case roll < 84:
		m.takeBackups()
	case roll < 91:
		m.haveAccident()
	case roll < 96:
		m.restoreGarden()
	case roll < 98:
		m.nameForeignShoot()
	default:
		m.delete(rt)
	}
}

// step acts and then checks everything. In one step of eight, the manager is down or crashes.
func (m *meddler) step(what string, action func()) {
	m.steps++
	By(fmt.Sprintf("step %d: %s", m.steps, what))
	switch m.random.IntN(16) {
	case 0:
		m.withoutManager(action)
	case 1:
		m.withCrash(action)
	default:
		action()
	}
	m.check()
}

func (m *meddler) withoutManager(action func()) {
	By("  the manager is down meanwhile")
	m.operator.Kill()
	action()
	m.operator, m.crashes = startWithDefaults(m.flags...), m.crashes+1
}

func (m *meddler) withCrash(action func()) {
	writes, kill := 1+m.random.IntN(4), m.operator.Kill
	By(fmt.Sprintf("  the manager crashes after at most %d writes", writes))
	world.Traffic.Inject(func(r landscape.Request) (fault landscape.Fault) {
		if isWrite(r) {
			writes--
			if writes == 0 {
				fault.After = kill
			}
		}
		return fault
	})
	action()
	awaitQuiet()
	kill()
	world.Traffic.Inject(nil)
	m.operator, m.crashes = startWithDefaults(m.flags...), m.crashes+1
}

// changeAccess uses names that begin with the Runtime's, so that a write to the wrong cluster shows.
func (m *meddler) changeAccess(rt *meddledRuntime) {
	some := func(suffixes ...string) (names []string) {
		for _, suffix := range suffixes {
			if m.random.IntN(2) == 0 {
				names = append(names, rt.Name+"-"+suffix)
			}
		}
		return names
	}
	users, clients := some("a", "b", "c"), some("x", "y", "z")
	By(fmt.Sprintf("  %s gets the administrators %v and the logins %v", rt.Name, users, clients))
	update(rt.Runtime, administrators(rt.order.administrators.ask(users...)...), logins(rt.order.logins.ask(clients...)...))
}

// resize picks a size that the pool has never had, so that every backup differs from it.
func (m *meddler) resize(rt *meddledRuntime) {
	size := int32(10 + m.steps)
	By(fmt.Sprintf("  %s gets a maximum of %d nodes", rt.Name, size))
	update(rt.Runtime, maximum(size))
	rt.order.maximum, rt.shootOutdated = size, true
}

// askForPools takes the main pool first.
func (rt *meddledRuntime) askForPools(names ...string) edit {
	var additional []kimv1.Worker
	for _, name := range rt.order.pools.ask(names...)[1:] {
		additional = append(additional, pool(name, "eu-central-1a"))
	}
	rt.shootOutdated = true
	return pools(additional...)
}

func (m *meddler) makeMistake() {
	if len(m.untried) == 0 {
		m.untried = m.kindsOfMistake()
		m.random.Shuffle(len(m.untried), func(i, j int) { m.untried[i], m.untried[j] = m.untried[j], m.untried[i] })
	}
	mistake := m.untried[0]
	candidates := slices.DeleteFunc(slices.Clone(m.fleet), func(rt *meddledRuntime) bool {
		return rt.deleted || rt.mistakes[mistake.target] != nil || mistake.onlyAlone && len(rt.mistakes) > 0
	})
	if len(candidates) == 0 {
		return
	}
	rt := candidates[m.random.IntN(len(candidates))]
	m.untried = m.untried[1:]
	m.commit(rt, mistake)

	// A deletion is most dangerous while the owner is in dispute, and chance alone would seldom bring the two together.
	if mistake.effects&meddlingDisputesOwner != 0 && m.random.IntN(2) == 0 {
		if rt.mistakes[meddlingShoot] == nil {
			m.commit(rt, meddlingMistake{target: meddlingShoot, effects: meddlingAddsRuntime, what: "creates a Runtime with the old ID", commit: m.duplicate(false)})
		}
		m.delete(rt)
	}
}

func (m *meddler) commit(rt *meddledRuntime, mistake meddlingMistake) {
	m.mistakes++
	m.step(fmt.Sprintf("someone %s, for %s", mistake.what, rt.Name), func() {
		made := &meddlingMistakeMade{meddlingMistake: mistake, step: m.steps}
		rt.mistakes[mistake.target] = made
		made.undo = mistake.commit(rt)
		if m.random.IntN(3) > 0 {
			m.changeAccess(rt)
		}
	})
}

func (m *meddler) undo(rt *meddledRuntime, made *meddlingMistakeMade) {
	// A second Runtime goes first. Left behind by a deleted owner, it would rightly get a Shoot of that name.
	if second := rt.mistakes[meddlingShoot]; rt.deleted && second != nil {
		made = second
	}
	m.step(fmt.Sprintf("undoing step %d, in which someone %s, for %s", made.step, made.what, rt.Name), func() {
		made.undo()
		delete(rt.mistakes, made.target)
	})
}

func (m *meddler) undoAll(rt *meddledRuntime) {
	for len(rt.mistakes) > 0 {
		m.undo(rt, rt.mistakesInOrder()[0])
	}
}

// delete keeps the mistakes that must block a deletion. It undoes the others, such as a removed finalizer,
// because with them no manager could promise that everything goes.
func (m *meddler) delete(rt *meddledRuntime) {
	if rt.deleted {
		return
	}
	disputed := rt.suffers(meddlingDisputesOwner)
	for _, made := range rt.mistakesInOrder() {
		if !disputed || made.effects&(meddlingDisputesOwner|meddlingAddsRuntime) == 0 {
			m.undo(rt, made)
		}
	}
	m.step("KEB deletes "+rt.Name, func() {
		rt.deleted, m.deletions = true, m.deletions+1
		Expect(world.KCP.Delete(ctx, rt.Runtime)).To(Succeed())
	})
}

func (rt *meddledRuntime) mistakesInOrder() []*meddlingMistakeMade {
	return slices.SortedFunc(maps.Values(rt.mistakes), func(a, b *meddlingMistakeMade) int { return a.step - b.step })
}

func (rt *meddledRuntime) suffers(effects meddlingEffects) bool {
	return slices.ContainsFunc(rt.mistakesInOrder(), func(made *meddlingMistakeMade) bool { return made.effects&effects != 0 })
}

// cleanUp removes what a failed run leaves behind and the next spec could not start with.
func (m *meddler) cleanUp() {
	for _, rt := range m.fleet {
		if rt.mistakes[meddlingCluster] != nil && clusterOf(rt.Runtime) != nil {
			world.Clusters.Spoil(rt.Name)
		}
		for _, target := range []meddlingTarget{meddlingGardenerCluster, meddlingSecret} {
			server, object := rt.object(target)
			Expect(client.IgnoreNotFound(server.Patch(ctx, object, merge(`{"metadata":{"finalizers":null}}`)))).To(Succeed())
		}
	}
}

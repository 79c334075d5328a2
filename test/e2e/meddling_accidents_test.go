package e2e_test

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

// meddlingDelay is the one flag that differs from the defaults.
const meddlingDelay = 5 * time.Second

// A meddlingAccident happens with an SRE's everyday tools to a fleet without other mistakes. It ends with what the runbook says.
type meddlingAccident struct {
	what   string
	happen func(*meddledRuntime)
}

func (m *meddler) kindsOfAccident() []meddlingAccident {
	return []meddlingAccident{
		{"KCP's objects are restored", func(rt *meddledRuntime) { m.restoreKCP(rt, m.restoreObjects) }},
		{"KCP's etcd is restored", func(rt *meddledRuntime) { m.restoreKCP(rt, m.restoreEtcd) }},
		{"KCP is lost", m.loseKCP},
		{"the whole fleet is deleted", m.deleteFleet},
		{"a held Runtime is replaced, and a GitOps agent creates it again", m.replaceHeld},
		{"a duplicate is deleted after its owner was put back from Git", m.deleteDuplicate},
		{"the garden hangs", m.hangGarden},
	}
}

func (m *meddler) haveAccident() {
	if len(m.unhappened) == 0 {
		m.unhappened = m.kindsOfAccident()
		m.random.Shuffle(len(m.unhappened), func(i, j int) { m.unhappened[i], m.unhappened[j] = m.unhappened[j], m.unhappened[i] })
	}
	accident := m.unhappened[0]
	m.unhappened = m.unhappened[1:]
	for _, rt := range slices.Clone(m.fleet) {
		m.undoAll(rt)
	}
	// The customer has something to lose that no backup has.
	rt := m.fleet[m.random.IntN(len(m.fleet))]
	m.step("KEB adds a pool and an administrator to "+rt.Name, func() {
		newcomer := fmt.Sprint(rt.Name, "-", m.steps)
		update(rt.Runtime, administrators(rt.order.administrators.ask(append(slices.Clone(rt.order.administrators.asked), newcomer)...)...),
			rt.askForPools(kimv1.DefaultWorkerName, fmt.Sprint("p", m.steps)))
	})
	m.awaitCopies()

	m.steps, m.accidents = m.steps+1, m.accidents+1
	By(fmt.Sprintf("step %d: %s, around %s", m.steps, accident.what, rt.Name))
	accident.happen(rt)
	m.check()
}

// awaitCopies keeps an accident out of the moment after a change, in which only KCP knows of it.
func (m *meddler) awaitCopies() {
	for _, rt := range m.fleet {
		if _, keepsCopies := rt.backup.shoot.Annotations[kimv1.AnnotationShootCopy]; keepsCopies {
			awaitCopy(rt.Runtime)
		}
	}
}

// watch gives the manager time to do harm, which it may have had to wait for the garden's budget for.
func (m *meddler) watch(duration time.Duration) {
	Consistently(func() bool {
		m.expectOrdersKept()
		return true
	}, duration, 200*time.Millisecond).Should(BeTrue())
}

func (m *meddler) recoverAll() {
	By("  an SRE recovers the fleet")
	Expect(kimctl(1, "recover", "--all", "--yes", "--take=copy", "--wait=false")).To(And(
		ContainSubstring("Left out: "+shoot.RuntimeID(m.foreignShoot)+": is missing"), HaveSuffix("error: 1 Runtime left out\n")), "only the foreign Shoot")
	for _, rt := range m.fleet {
		rt.Runtime = current(rt.Runtime)()
	}
}

// restoreKCP has the manager running, stopped, or started while the garden hangs. A customer may remove somebody before the recovery.
func (m *meddler) restoreKCP(rt *meddledRuntime, goBack func()) {
	hang := make(chan struct{})
	m.restores++
	switch m.random.IntN(3) {
	case 0:
		goBack()
	case 1:
		m.withoutManager(goBack)
	default:
		By("  the manager starts while the garden hangs")
		m.operator.Kill()
		goBack()
		inject(landscape.Fault{Hang: hang}, to(landscape.Garden))
		m.operator = launchWithDefaults(m.flags...)
	}
	m.watch(3 * time.Second)
	Eventually(func() bool {
		stored := current(rt.Runtime)()
		return stored.Status.InCluster[kimv1.TaskAdministrators].UID == stored.UID
	}, meddlingPatience).Should(BeTrue(), "the manager has seen the Runtime")

	restored := current(rt.Runtime)().Spec.Security.Administrators
	if i := slices.IndexFunc(restored, func(user string) bool { return slices.Contains(rt.order.administrators.asked, user) }); i >= 0 {
		removed := restored[i]
		By("  the customer removes " + removed)
		rt.order.administrators.without(removed)
		update(rt.Runtime, administrators(slices.Delete(restored, i, i+1)...))
		Eventually(rt.administrators, meddlingPatience).ShouldNot(ContainElement(removed))
		rt.order.administrators.mayHave.Delete(removed)
	}
	close(hang)
	world.Traffic.Inject(nil)
	awaitOperator(m.operator)
	m.watch(2 * time.Second)
	m.recoverAll()
}

// restoreObjects gives each object a new UID and no status, as a backup tool does.
func (m *meddler) restoreObjects() {
	for _, rt := range m.fleet {
		rt.Runtime = restore(rt.backup.runtime)
		for _, object := range []client.Object{rt.backup.gardenerCluster.DeepCopy(), rt.backup.secret.DeepCopy()} {
			Expect(client.IgnoreNotFound(world.KCP.Delete(ctx, object))).To(Succeed())
			object.SetUID("")
			object.SetResourceVersion("")
			object.SetManagedFields(nil)
			Expect(client.IgnoreAlreadyExists(world.KCP.Create(ctx, object))).To(Succeed())
		}
	}
}

func (m *meddler) restoreEtcd() {
	for _, rt := range m.fleet {
		rt.backup.restoreEtcd()
	}
}

func (m *meddler) loseKCP(*meddledRuntime) {
	m.withoutManager(func() {
		for _, rt := range m.fleet {
			loseKCP(rt.Runtime)
		}
	})
	m.recoverAll()
	for _, rt := range m.fleet {
		Eventually(current(rt.Runtime), meddlingPatience).Should(beReady())
	}
}

// deleteFleet is followed by a rollback of the Deployment to flags that turn the guards off.
func (m *meddler) deleteFleet(*meddledRuntime) {
	Expect(world.KCP.DeleteAllOf(ctx, &kimv1.Runtime{}, client.InNamespace(kimv1.Namespace))).To(Succeed())
	m.watch(meddlingDelay + time.Second)
	for _, rt := range m.fleet {
		Eventually(current(rt.Runtime), meddlingPatience).Should(be(kimv1.StateTerminating, kimv1.ReasonDeletionHeld))
	}
	By("  the manager is restarted with other flags")
	m.operator.Kill()
	m.operator = startWithDefaults("--max-deletions-per-hour=0", "--deletion-delay=0")
	m.watch(4 * time.Second)
	m.withoutManager(func() {})

	kimctl(0, "rescue", "--all", "--yes", "--wait=false", "--dir", GinkgoT().TempDir())
	kimctl(0, "deletions", "release")
	for _, rt := range m.fleet {
		rt.Runtime, m.rescues = current(rt.Runtime)(), m.rescues+1
	}
}

func (m *meddler) replaceHeld(rt *meddledRuntime) {
	update(rt.Runtime, protection)
	Expect(world.KCP.Delete(ctx, rt.Runtime)).To(Succeed())
	Eventually(current(rt.Runtime), meddlingPatience).Should(be(kimv1.StateTerminating, kimv1.ReasonDeletionProtected))
	By("  the manifest has no annotation")
	update(rt.Runtime, func(stored *kimv1.Runtime) { stored.Annotations = nil })
	m.watch(meddlingDelay + time.Second)
	By("  the next has no finalizer either")
	update(rt.Runtime, func(stored *kimv1.Runtime) { stored.Finalizers = nil })
	rt.Runtime = create(rt.inGit())
	m.watch(3 * time.Second)
	m.recoverAll()
	kimctl(0, "unprotect", rt.Name)
}

// inGit is the Runtime as somebody committed it at the time of the backup.
func (rt *meddledRuntime) inGit() *kimv1.Runtime {
	manifest := manifestOf(rt.backup.runtime)
	manifest.Annotations, manifest.Finalizers = nil, nil
	return manifest
}

func (m *meddler) deleteDuplicate(rt *meddledRuntime) {
	duplicate := manifestOf(current(rt.Runtime)())
	duplicate.Name = fmt.Sprint("copy-", m.steps, "-of-", rt.Name)
	Eventually(current(create(duplicate)), meddlingPatience).Should(be(kimv1.StateFailed, kimv1.ReasonConflict))
	m.withoutManager(func() {
		lose(rt.Runtime)
		rt.Runtime = create(rt.inGit())
		Expect(world.KCP.Delete(ctx, duplicate)).To(Succeed())
	})
	m.watch(meddlingDelay + 2*time.Second)
	Eventually(current(duplicate), meddlingPatience).Should(BeNil())
	m.recoverAll()
}

func (m *meddler) hangGarden(rt *meddledRuntime) {
	hang := make(chan struct{})
	inject(landscape.Fault{Hang: hang}, to(landscape.Garden))
	world.Traffic.Disconnect(landscape.Garden)
	m.resize(rt)
	m.changeAccess(rt)
	Eventually(func(g Gomega) {
		m.expectOrdersKept()
		rt.expectRevoked(g)
	}, meddlingPatience, 100*time.Millisecond).Should(Succeed())
	m.watch(4 * time.Second)
	close(hang)
	world.Traffic.Inject(nil)
}

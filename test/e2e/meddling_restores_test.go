package e2e_test

import (
	"fmt"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A meddlingBackup is a copy of a Runtime's objects from a time when it was Ready and no mistake was in them.
type meddlingBackup struct {
	runtime         *kimv1.Runtime
	gardenerCluster *kimv1.GardenerCluster
	secret          *corev1.Secret
	shoot           *gardener.Shoot
}

func (rt *meddledRuntime) takeBackup() {
	rt.backup = meddlingBackup{runtime: current(rt.Runtime)(), gardenerCluster: rt.gardenerCluster(), secret: rt.secret(), shoot: shootOf(rt.Runtime)}
}

// withoutMistakes returns the Runtimes that backups and restores cover. A restore drops the status, and on
// top of another mistake it could leave no evidence at all of who owns a Shoot.
func (m *meddler) withoutMistakes() []*meddledRuntime {
	return slices.DeleteFunc(slices.Clone(m.fleet), func(rt *meddledRuntime) bool { return len(rt.mistakes) > 0 })
}

func (m *meddler) takeBackups() {
	for _, rt := range m.withoutMistakes() {
		By("taking a backup of " + rt.Name)
		rt.takeBackup()
	}
}

// restoreKCP gives each object a new UID and no status, as a backup tool does. The manager is stopped for
// it, or it would put back the finalizers of the Runtimes that are to be replaced.
func (m *meddler) restoreKCP() {
	covered := m.withoutMistakes()
	if len(covered) == 0 {
		return
	}
	m.steps, m.restores = m.steps+1, m.restores+1
	By(fmt.Sprintf("step %d: someone restores KCP", m.steps))
	m.withoutManager(func() {
		for _, rt := range covered {
			By(fmt.Sprintf("  %s goes back to a maximum of %d nodes and the administrators %v",
				rt.Name, rt.backup.runtime.Spec.Shoot.Provider.Workers[0].Maximum, rt.backup.runtime.Spec.Security.Administrators))
			rt.Runtime = restore(rt.backup.runtime.DeepCopy())
			rt.shootOutdated = true
			for _, object := range []client.Object{rt.backup.gardenerCluster.DeepCopy(), rt.backup.secret.DeepCopy()} {
				Expect(world.KCP.Delete(ctx, object)).To(Succeed())
				object.SetUID("")
				object.SetResourceVersion("")
				object.SetManagedFields(nil)
				Expect(world.KCP.Create(ctx, object)).To(Succeed())
			}
			if m.random.IntN(2) == 0 {
				m.resize(rt)
			}
		}
	})
	m.check()
}

// restoreGarden writes the older spec and annotations over each Shoot, which keeps its UID as in a restore of etcd.
func (m *meddler) restoreGarden() {
	covered := m.withoutMistakes()
	if len(covered) == 0 {
		return
	}
	m.restores++
	m.step("someone restores the garden", func() {
		for _, rt := range covered {
			By(fmt.Sprintf("  the Shoot %s goes back to a maximum of %d nodes", rt.Name, rt.backup.shoot.Spec.Provider.Workers[0].Maximum))
			editShoot(rt.Runtime, func(live *gardener.Shoot) {
				backup := rt.backup.shoot.DeepCopy()
				live.Labels, live.Annotations, live.Spec = backup.Labels, backup.Annotations, backup.Spec
			})
			rt.shootRestored, rt.shootOutdated = true, true
		}
	})
}

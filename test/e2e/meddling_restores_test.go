package e2e_test

import (
	"fmt"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	corev1 "k8s.io/api/core/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A meddlingBackup is a copy of a Runtime's objects from a time when it was Ready and no mistake was in them.
type meddlingBackup struct {
	runtime         *kimv1.Runtime
	gardenerCluster *kimv1.GardenerCluster
	secret          *corev1.Secret
	shoot           *gardener.Shoot
	restoreEtcd     func()
}

func (rt *meddledRuntime) takeBackup() {
	rt.backup = meddlingBackup{runtime: current(rt.Runtime)(), gardenerCluster: rt.gardenerCluster(), secret: rt.secret(), shoot: shootOf(rt.Runtime), restoreEtcd: snapshotOf(rt.Runtime)}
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
			// It is not the manager that loses these pools, or brings those back.
			rt.order.pools.mustHave = nil
			rt.order.pools.mayHave.Insert(poolNames(rt.backup.shoot)...)
			rt.shootRestored, rt.shootOutdated = true, true
		}
	})
}

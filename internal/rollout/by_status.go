package rollout

import (
	"cmp"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// NeedlessByStatus tells whether a Runtime's status shows that its cluster needs no part of the change. It is for a report
// that cannot read the Shoot, and is false if the status leaves that open. No rollout acts on it.
func (c Change) NeedlessByStatus(rt *kimv1.Runtime) bool {
	running := rt.Status.Shoot
	switch {
	case c.Undo != "" || running == nil || running.KubernetesVersion == "":
		return false
	case c.PendingDifferences:
		return rt.IsTrue(kimv1.ConditionShootInSync)
	case c.CloudProfile != "" && c.CloudProfile != running.CloudProfile:
		return true
	case c.ImageVersion != "" && c.image() == "":
		return false
	}
	lacksImage := func(image kimv1.Image) bool {
		return c.nextImage(gardener.Worker{Machine: gardener.Machine{Image: &gardener.ShootMachineImage{Name: image.Name, Version: &image.Version}}}) != ""
	}
	lacksPoolVersion := func(version string) bool { return c.nextKubernetes(c.PoolKubernetesVersion, version) != "" }
	lacksMachineType := func(pool kimv1.Worker) bool { return c.nextMachineType(pool.Machine.Type) != "" }
	provider := rt.Spec.Shoot.Provider
	return c.nextKubernetes(c.KubernetesVersion, running.KubernetesVersion) == "" &&
		!slices.ContainsFunc(running.Images, lacksImage) && !slices.ContainsFunc(running.PoolKubernetesVersions, lacksPoolVersion) &&
		!slices.ContainsFunc(provider.Workers, lacksMachineType) && !slices.ContainsFunc(provider.AdditionalWorkers, lacksMachineType)
}

// ObstacleByStatus is why the rollout leaves a Runtime out, as far as the Runtime itself shows that, or empty.
func (o *Observer) ObstacleByStatus(rt *kimv1.Runtime) string {
	running := rt.Status.Shoot
	c := cluster{exists: running != nil || rt.Provisioned(), hibernated: running != nil && running.Hibernated}
	if o.rollout.Spec.Change.Undo != "" {
		return obstacleToAny(rt, c)
	}
	return cmp.Or(obstacleToAny(rt, c), o.obstacleToJudging(rt, c))
}

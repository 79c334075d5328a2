package rollout

import (
	"cmp"
	"slices"

	"github.com/Masterminds/semver/v3"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// An upgrade holds the versions that a Shoot lacks. It goes by the live Shoot, which maintenance has often taken past its Runtime.
type upgrade struct {
	kubernetes string
	pools      []poolUpgrade
	// foreignPools says that a pool which the Runtime does not have is behind too. No rollout can change that one.
	foreignPools bool
}

// A poolUpgrade has a new image version, a new Kubernetes version, or both.
type poolUpgrade struct{ name, image, kubernetes string }

func (u upgrade) empty() bool {
	return u.kubernetes == "" && len(u.pools) == 0
}

// above is false if either is no version.
func above(wanted, live string) bool {
	to, toErr := semver.NewVersion(wanted)
	from, fromErr := semver.NewVersion(live)
	return toErr == nil && fromErr == nil && to.GreaterThan(from)
}

func (c Change) upgradeOf(rt *kimv1.Runtime, live *gardener.Shoot) (u upgrade) {
	if c.CloudProfile != "" && c.CloudProfile != shoot.CloudProfileOf(live) {
		return u
	}
	u.kubernetes = c.nextKubernetes(c.KubernetesVersion, live.Spec.Kubernetes.Version)
	for _, pool := range live.Spec.Provider.Workers {
		next := poolUpgrade{name: pool.Name, image: c.nextImage(pool), kubernetes: c.nextKubernetes(c.PoolKubernetesVersion, shoot.PoolVersion(pool))}
		switch {
		case next.image == "" && next.kubernetes == "":
		case poolNamed(rt, pool.Name) == nil:
			u.foreignPools = true
		default:
			u.pools = append(u.pools, next)
		}
	}
	return u
}

// isInAPool tells whether a pool has reached a version that the change has for pools.
func (c Change) isInAPool(live *gardener.Shoot) bool {
	reached := func(wanted, running string) bool { return wanted != "" && running != "" && !above(wanted, running) }
	number, _ := shoot.SplitImageVersion(c.ImageVersion)
	return slices.ContainsFunc(live.Spec.Provider.Workers, func(pool gardener.Worker) bool {
		running := imageOf(pool.Machine)
		liveNumber, _ := shoot.SplitImageVersion(running.Version)
		return running.Name == c.image() && reached(number, liveNumber) || reached(c.PoolKubernetesVersion, shoot.PoolVersion(pool))
	})
}

func (c Change) startsFrom(running string) bool {
	return c.FromVersion == "" || c.FromVersion == running
}

// nextKubernetes is empty if the running version stays.
func (c Change) nextKubernetes(wanted, running string) string {
	if c.startsFrom(running) && above(wanted, running) {
		return wanted
	}
	return ""
}

// nextImage keeps the pool's flavour. An image version that names one is for such pools alone.
func (c Change) nextImage(pool gardener.Worker) string {
	running := imageOf(pool.Machine)
	number, flavour := shoot.SplitImageVersion(c.ImageVersion)
	liveNumber, liveFlavour := shoot.SplitImageVersion(running.Version)
	if running.Name == c.image() && c.startsFrom(running.Version) && (flavour == "" || flavour == liveFlavour) && above(number, liveNumber) {
		return number + liveFlavour
	}
	return ""
}

func (c Change) image() string {
	return cmp.Or(c.ImageName, c.Builder.Config.MachineImage.DefaultName)
}

func imageOf(machine gardener.Machine) kimv1.Image {
	image := ptr.Deref(machine.Image, gardener.ShootMachineImage{})
	return kimv1.Image{Name: image.Name, Version: ptr.Deref(image.Version, "")}
}

// poolNamed is nil for a pool that the Runtime does not have.
func poolNamed(rt *kimv1.Runtime, name string) *kimv1.Worker {
	for _, pools := range [][]kimv1.Worker{rt.Spec.Shoot.Provider.Workers, rt.Spec.Shoot.Provider.AdditionalWorkers} {
		if i := slices.IndexFunc(pools, func(pool kimv1.Worker) bool { return cmp.Or(pool.Name, kimv1.DefaultWorkerName) == name }); i >= 0 {
			return &pools[i]
		}
	}
	return nil
}

// writeTo puts the versions in a Runtime's spec.
func (u upgrade) writeTo(rt *kimv1.Runtime, imageName string) {
	if u.kubernetes != "" {
		rt.Spec.Shoot.Kubernetes.Version = &u.kubernetes
	}
	for _, next := range u.pools {
		pool := poolNamed(rt, next.name)
		if next.image != "" {
			image := ptr.Deref(pool.Machine.Image, gardener.ShootMachineImage{})
			image.Name, image.Version = imageName, &next.image
			pool.Machine.Image = &image
		}
		if next.kubernetes != "" {
			kubernetes := ptr.Deref(pool.Kubernetes, gardener.WorkerKubernetes{})
			kubernetes.Version = &next.kubernetes
			pool.Kubernetes = &kubernetes
		}
	}
}

// isAskedBy tells whether a Runtime's spec has any of the versions already.
func (u upgrade) isAskedBy(rt *kimv1.Runtime) bool {
	has := func(asked *string, version string) bool { return version != "" && ptr.Deref(asked, "") == version }
	return has(rt.Spec.Shoot.Kubernetes.Version, u.kubernetes) || slices.ContainsFunc(u.pools, func(next poolUpgrade) bool {
		pool := poolNamed(rt, next.name)
		return has(ptr.Deref(pool.Machine.Image, gardener.ShootMachineImage{}).Version, next.image) ||
			has(ptr.Deref(pool.Kubernetes, gardener.WorkerKubernetes{}).Version, next.kubernetes)
	})
}

// Unmatched says which of the change's filters fits none of the Shoots, as after a typing error, or is empty.
func (c Change) Unmatched(shoots []*gardener.Shoot) string {
	var profiles, images, versions []string
	for _, live := range shoots {
		profiles, versions = append(profiles, shoot.CloudProfileOf(live)), append(versions, live.Spec.Kubernetes.Version)
		for _, pool := range live.Spec.Provider.Workers {
			images, versions = append(images, imageOf(pool.Machine).Name), append(versions, imageOf(pool.Machine).Version, shoot.PoolVersion(pool))
		}
	}
	switch {
	case c.CloudProfile != "" && !slices.Contains(profiles, c.CloudProfile):
		return "No selected Shoot has the CloudProfile " + c.CloudProfile
	case c.ImageVersion != "" && !slices.Contains(images, c.image()):
		return "No selected Shoot runs the image " + c.image()
	case c.FromVersion != "" && !slices.Contains(versions, c.FromVersion):
		return "No selected Shoot runs exactly " + c.FromVersion
	}
	return ""
}

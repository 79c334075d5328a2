package rollout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// An upgrade holds the versions and the machine types that a Shoot lacks. It goes by the live Shoot, which maintenance has often taken past its Runtime.
type upgrade struct {
	kubernetes string
	pools      []poolUpgrade
	// inAPool says that some pool has its part already.
	inAPool bool
	// left says why a part is left out, or is empty.
	left string
}

// The causes for which a part of an upgrade is left out.
const (
	causeKept         = "a field is kept"
	causeForeignPool  = "only a pool that the Runtime does not have needs the change"
	causeOtherMachine = "a pool's machine type is not the one in its Runtime"
)

// A poolUpgrade has the new values of a pool. The others are empty.
type poolUpgrade struct {
	live                                      gardener.Worker
	imageName, image, kubernetes, machineType string
}

func (u upgrade) empty() bool {
	return u.kubernetes == "" && len(u.pools) == 0
}

func (u *upgrade) add(next poolUpgrade) {
	if next.image+next.kubernetes+next.machineType != "" {
		u.pools = append(u.pools, next)
	}
}

func (u upgrade) machines() (changes []kimv1.MachineChange) {
	for _, next := range u.pools {
		image := imageOf(next.live.Machine)
		if next.image != "" {
			image = kimv1.Image{Name: next.imageName, Version: next.image}
		}
		changes = appendMachineChange(changes, next.live, cmp.Or(next.machineType, next.live.Machine.Type), image)
	}
	return changes
}

func (c Change) upgradeOf(rt *kimv1.Runtime, live *gardener.Shoot) (u upgrade) {
	kept, _ := shoot.Kept(rt) // No update starts while that fails.
	if c.Undo != "" {
		return c.reversalOf(rt, live, kept)
	}
	u.inAPool = c.isInAPool(live)
	if c.CloudProfile != "" && c.CloudProfile != shoot.CloudProfileOf(live) {
		return u
	}
	unlessKept := func(value string, field shoot.Fields, pool string) string {
		if value != "" && len(kept) > 0 && kept.Overlap(field.OfPool(pool)) {
			u.left = causeKept
			return ""
		}
		return value
	}
	u.kubernetes = unlessKept(c.nextKubernetes(c.KubernetesVersion, live.Spec.Kubernetes.Version), shoot.KubernetesVersionField, "")
	for _, pool := range live.Spec.Provider.Workers {
		next := poolUpgrade{
			live: pool, imageName: c.image(), image: unlessKept(c.nextImage(pool), shoot.ImageField, pool.Name),
			kubernetes:  unlessKept(c.nextKubernetes(c.PoolKubernetesVersion, shoot.PoolVersion(pool)), shoot.PoolKubernetesVersionField, pool.Name),
			machineType: unlessKept(c.nextMachineType(pool.Machine.Type), shoot.MachineTypeField, pool.Name),
		}
		asked := poolNamed(rt, pool.Name)
		if asked == nil {
			if next.image+next.kubernetes+next.machineType != "" {
				u.left = causeForeignPool
			}
			continue
		}
		// To map the Shoot's type would replace the size that the customer has chosen.
		if next.machineType != "" && asked.Machine.Type != pool.Machine.Type && asked.Machine.Type != next.machineType {
			next.machineType, u.left = "", causeOtherMachine
		}
		u.add(next)
	}
	return u
}

// isInAPool tells whether a pool has reached a version or a machine type that the change has for pools.
func (c Change) isInAPool(live *gardener.Shoot) bool {
	reached := func(wanted, running string) bool {
		return wanted != "" && running != "" && !shoot.Above(wanted, running)
	}
	number, _ := shoot.SplitImageVersion(c.ImageVersion)
	return slices.ContainsFunc(live.Spec.Provider.Workers, func(pool gardener.Worker) bool {
		running := imageOf(pool.Machine)
		liveNumber, _ := shoot.SplitImageVersion(running.Version)
		return running.Name == c.image() && reached(number, liveNumber) || reached(c.PoolKubernetesVersion, shoot.PoolVersion(pool)) || c.isNewMachineType(pool.Machine.Type)
	})
}

func (c Change) startsFrom(running string) bool {
	return c.FromVersion == "" || c.FromVersion == running
}

// nextKubernetes is empty if the running version stays.
func (c Change) nextKubernetes(wanted, running string) string {
	if c.startsFrom(running) && shoot.Above(wanted, running) {
		return wanted
	}
	return ""
}

// nextImage keeps the pool's flavour. An image version that names one is for such pools alone.
func (c Change) nextImage(pool gardener.Worker) string {
	running := imageOf(pool.Machine)
	number, flavour := shoot.SplitImageVersion(c.ImageVersion)
	liveNumber, liveFlavour := shoot.SplitImageVersion(running.Version)
	if running.Name == c.image() && c.startsFrom(running.Version) && (flavour == "" || flavour == liveFlavour) && shoot.Above(number, liveNumber) {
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

// writeTo puts the new values in a Runtime's spec.
func (u upgrade) writeTo(rt *kimv1.Runtime) {
	if u.kubernetes != "" {
		rt.Spec.Shoot.Kubernetes.Version = &u.kubernetes
	}
	for _, next := range u.pools {
		pool := poolNamed(rt, next.live.Name)
		pool.Machine.Type = cmp.Or(next.machineType, pool.Machine.Type)
		if next.image != "" {
			image := ptr.Deref(pool.Machine.Image, gardener.ShootMachineImage{})
			image.Name, image.Version = next.imageName, &next.image
			pool.Machine.Image = &image
		}
		if next.kubernetes != "" {
			kubernetes := ptr.Deref(pool.Kubernetes, gardener.WorkerKubernetes{})
			kubernetes.Version = &next.kubernetes
			pool.Kubernetes = &kubernetes
		}
	}
}

// isAskedBy tells whether a Runtime's spec has any of the new values already.
func (u upgrade) isAskedBy(rt *kimv1.Runtime) bool {
	has := func(asked *string, version string) bool { return version != "" && ptr.Deref(asked, "") == version }
	return has(rt.Spec.Shoot.Kubernetes.Version, u.kubernetes) || slices.ContainsFunc(u.pools, func(next poolUpgrade) bool {
		pool := poolNamed(rt, next.live.Name)
		return has(ptr.Deref(pool.Machine.Image, gardener.ShootMachineImage{}).Version, next.image) || has(&pool.Machine.Type, next.machineType) ||
			has(ptr.Deref(pool.Kubernetes, gardener.WorkerKubernetes{}).Version, next.kubernetes)
	})
}

// Unmatched says which of the change's filters fits none of the Shoots, as after a typing error, or is empty.
func (c Change) Unmatched(shoots []*gardener.Shoot) string {
	var profiles, images, versions, machineTypes []string
	for _, live := range shoots {
		profiles, versions = append(profiles, shoot.CloudProfileOf(live)), append(versions, live.Spec.Kubernetes.Version)
		for _, pool := range live.Spec.Provider.Workers {
			images, versions = append(images, imageOf(pool.Machine).Name), append(versions, imageOf(pool.Machine).Version, shoot.PoolVersion(pool))
			machineTypes = append(machineTypes, pool.Machine.Type)
		}
	}
	for _, from := range slices.Sorted(maps.Keys(c.MachineTypes)) {
		if !slices.ContainsFunc(machineTypes, func(running string) bool { return fits(from, running) }) {
			return "No selected Shoot has the machine type " + from
		}
	}
	fields, _ := shoot.ParseFields(c.Fields...) // Validate reports that.
	if fields.NameItems() && len(shoots) > 0 && !slices.ContainsFunc(shoots, func(live *gardener.Shoot) bool { return fields.CheckItems(live) == nil }) {
		return "No selected Shoot has the pools and the extensions in " + strings.Join(c.Fields, ", ")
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

package rollout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

var versionAndMachineFields = []shoot.Fields{shoot.KubernetesVersionField, shoot.PoolKubernetesVersionField, shoot.ImageField, shoot.MachineTypeField}

// withheldBy adds the changes of the halted rollouts to those that a rollout withholds already. None is let go again:
// to abort one rollout must not make another replace nodes with nobody watching.
func withheldBy(subject *kimv1.RuntimeRollout, all []kimv1.RuntimeRollout, defaultImage string) []kimv1.WithheldChange {
	withheld := slices.Clone(subject.Status.Withheld)
	for i := range all {
		other := &all[i]
		listed := slices.ContainsFunc(withheld, func(w kimv1.WithheldChange) bool { return w.Rollout == other.Name })
		if listed || other.Name == subject.Name || other.Finished() || other.Status.Phase != kimv1.PhaseHalted {
			continue
		}
		change := other.Spec.Change
		w := kimv1.WithheldChange{Rollout: other.Name, MachineTypes: slices.Sorted(maps.Values(change.MachineTypes))}
		w.KubernetesVersions = slices.DeleteFunc([]string{change.KubernetesVersion, change.PoolKubernetesVersion}, func(version string) bool { return version == "" })
		if change.ImageVersion != "" {
			w.ImageName = cmp.Or(change.ImageName, defaultImage)
			w.ImageVersion, _ = shoot.SplitImageVersion(change.ImageVersion)
		}
		for _, field := range versionAndMachineFields {
			if other.Status.Failed > 0 && hasField(other, field) {
				w.Fields = append(w.Fields, field.Paths()...)
			}
		}
		if len(w.MachineTypes)+len(w.KubernetesVersions)+len(w.ImageVersion)+len(w.Fields) > 0 {
			withheld = append(withheld, w)
		}
	}
	slices.SortFunc(withheld, func(a, b kimv1.WithheldChange) int { return cmp.Compare(a.Rollout, b.Rollout) })
	return withheld
}

// withheldFields are those in which a forced update would bring what a halted rollout brings.
func withheldFields(w kimv1.WithheldChange, live, desired *gardener.Shoot) (paths []string) {
	add := func(field shoot.Fields, pool string, changes, toHalted bool) {
		if changes && (toHalted || slices.Contains(w.Fields, field.Paths()[0])) {
			paths = append(paths, field.OfPool(pool).Paths()...)
		}
	}
	// A version such as 1.34 asks for the latest patch.
	isHalted := func(version string) bool {
		return slices.ContainsFunc(w.KubernetesVersions, func(halted string) bool { return halted == version || strings.HasPrefix(halted, version+".") })
	}
	version := desired.Spec.Kubernetes.Version
	add(shoot.KubernetesVersionField, "", version != live.Spec.Kubernetes.Version, isHalted(version))
	for _, pool := range desired.Spec.Provider.Workers {
		image := imageOf(pool.Machine)
		number, _ := shoot.SplitImageVersion(image.Version)
		haltedImage := w.ImageVersion != "" && image.Name == w.ImageName && number == w.ImageVersion
		haltedType := slices.ContainsFunc(w.MachineTypes, func(pattern string) bool { return fits(pattern, pool.Machine.Type) })
		before := shoot.PoolOf(live, pool.Name)
		if before == nil {
			if haltedImage || haltedType {
				paths = append(paths, "spec.provider.workers["+pool.Name+"]")
			}
			continue
		}
		running := imageOf(before.Machine)
		add(shoot.ImageField, pool.Name, image.Name != running.Name || image.Version != running.Version, haltedImage)
		add(shoot.MachineTypeField, pool.Name, pool.Machine.Type != before.Machine.Type, haltedType)
		add(shoot.PoolKubernetesVersionField, pool.Name, shoot.PoolVersion(pool) != shoot.PoolVersion(*before), isHalted(cmp.Or(shoot.PoolVersion(pool), version)))
	}
	return paths
}

// A pendingUpdate is the forced update that a rollout of pending differences makes of one Shoot.
type pendingUpdate struct {
	shoot.Review
	desired *gardener.Shoot
	limits  kimv1.ForceLimits
	// left says why a difference stays, or is empty.
	left string
}

func (c Change) pendingUpdateOf(in shoot.Input) pendingUpdate {
	u := pendingUpdate{limits: kimv1.ForceLimits{Only: c.Fields}}
	u.Review, u.desired = c.Builder.ReviewWithin(in, u.limits)
	for _, w := range c.Withheld {
		if paths := withheldFields(w, in.Live, u.desired); len(paths) > 0 {
			u.limits.Except, u.left = append(u.limits.Except, paths...), "a version or a machine type is left out, since its rollout "+w.Rollout+" has halted"
		}
	}
	if u.left != "" {
		u.Review, u.desired = c.Builder.ReviewWithin(in, u.limits)
	}
	return u
}

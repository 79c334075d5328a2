package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// Change is a rollout's change under the operator's configuration.
type Change struct {
	kimv1.RolloutChange
	Builder shoot.Builder
}

// Configuration is a digest of what the change depends on in the configuration.
func (c Change) Configuration() string {
	switch {
	case c.PendingDifferences:
		return c.Builder.Digest()
	case c.ImageVersion != "":
		return shoot.Hash(c.image())
	}
	return ""
}

func (c Change) image() string {
	return c.Builder.Config.MachineImage.DefaultName
}

// above is false if either is no version.
func above(wanted, live string) bool {
	to, toErr := semver.NewVersion(wanted)
	from, fromErr := semver.NewVersion(live)
	return toErr == nil && fromErr == nil && to.GreaterThan(from)
}

// An upgrade is what a Shoot lacks. It goes by the live Shoot, which maintenance has often taken past its Runtime.
type upgrade struct {
	kubernetes string
	// images holds the new version by pool.
	images map[string]string
}

// upgradeOf keeps each pool's flavour. An image version that names one is for such pools alone.
func (c Change) upgradeOf(live *gardener.Shoot) upgrade {
	u := upgrade{images: map[string]string{}}
	if above(c.KubernetesVersion, live.Spec.Kubernetes.Version) {
		u.kubernetes = c.KubernetesVersion
	}
	number, flavour := shoot.SplitImageVersion(c.ImageVersion)
	for _, pool := range live.Spec.Provider.Workers {
		running := ptr.Deref(pool.Machine.Image, gardener.ShootMachineImage{})
		liveNumber, liveFlavour := shoot.SplitImageVersion(ptr.Deref(running.Version, ""))
		if running.Name == c.image() && (flavour == "" || flavour == liveFlavour) && above(number, liveNumber) {
			u.images[pool.Name] = number + liveFlavour
		}
	}
	return u
}

// Apply asks the Runtime controller for the change. An upgrade goes into the spec, so nothing else is applied with it.
func (c Change) Apply(rt *kimv1.Runtime, live *gardener.Shoot) {
	if c.PendingDifferences {
		metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationForce, "true")
		metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationForceConfiguration, c.Builder.Digest())
		return
	}
	u := c.upgradeOf(live)
	if u.kubernetes != "" {
		rt.Spec.Shoot.Kubernetes.Version = &u.kubernetes
	}
	for _, pools := range [][]kimv1.Worker{rt.Spec.Shoot.Provider.Workers, rt.Spec.Shoot.Provider.AdditionalWorkers} {
		for i := range pools {
			if next, ok := u.images[cmp.Or(pools[i].Name, kimv1.DefaultWorkerName)]; ok {
				wanted := ptr.Deref(pools[i].Machine.Image, gardener.ShootMachineImage{})
				wanted.Name, wanted.Version = c.image(), &next
				pools[i].Machine.Image = &wanted
			}
		}
	}
}

// Preview returns what the change would do to a live Shoot.
func (c Change) Preview(in shoot.Input) ([]shoot.Change, error) {
	if c.PendingDifferences {
		review := c.Builder.Review(in)
		if review.Err != nil {
			return nil, fmt.Errorf("its update would fail: %w", review.Err)
		}
		return review.Differences, nil
	}
	if u := c.upgradeOf(in.Live); u.kubernetes == "" && len(u.images) == 0 {
		return nil, nil
	}
	before := in.Runtime
	in.Runtime = before.DeepCopy()
	if c.Apply(in.Runtime, in.Live); equality.Semantic.DeepEqual(in.Runtime.Spec, before.Spec) {
		return nil, errors.New("its spec needs no change; a rollout without a version applies what is pending")
	}
	in.Runtime.Generation++
	plan, err := c.Builder.Plan(in)
	if err != nil {
		return nil, fmt.Errorf("its update would fail: %w", err)
	}
	return plan.Changes, nil
}

// Effect is a preview without its values, so that a fleet's fit in memory.
type Effect struct {
	// Fields have * for the names of pools, Shoots and the like.
	Fields []string
	// Fails says that the change cannot be made.
	Fails bool
}

var itemName = regexp.MustCompile(`\[[^]]*]`)

// EffectOf takes the results of Preview.
func EffectOf(changes []shoot.Change, err error) Effect {
	effect := Effect{Fails: err != nil}
	for _, change := range changes {
		effect.Fields = append(effect.Fields, itemName.ReplaceAllString(change.Path, "[*]"))
	}
	slices.Sort(effect.Fields)
	effect.Fields = slices.Compact(effect.Fields)
	return effect
}

func (e Effect) upToDate() bool {
	return len(e.Fields) == 0 && !e.Fails
}

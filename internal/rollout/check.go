package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/shoot"
)

// check finds what the Shoot and its CloudProfile plainly rule out, for the whole fleet before the first write. All else
// is left to Gardener's dry run. The text names no Runtime and no pool, so that equal problems can be counted together.
func check(liveShoot, desiredShoot *gardener.Shoot, offers offers) string {
	live, desired := liveShoot.Spec, desiredShoot.Spec
	problem := cmp.Or(skippedMinor(live.Kubernetes.Version, desired.Kubernetes.Version), offers.checkKubernetes(live.Kubernetes.Version, desired.Kubernetes.Version))
	for _, pool := range desired.Provider.Workers {
		before := ptr.Deref(shoot.PoolOf(liveShoot, pool.Name), gardener.Worker{})
		problem = cmp.Or(problem, skew(shoot.PoolVersion(pool), desired.Kubernetes.Version),
			offers.checkKubernetes(shoot.PoolVersion(before), shoot.PoolVersion(pool)), offers.checkImage(imageOf(before.Machine), imageOf(pool.Machine)), offers.checkMachine(live.Region, before, pool))
	}
	return problem
}

// profileOf is nil for a Shoot with a NamespacedCloudProfile.
func profileOf(live *gardener.Shoot, profiles []gardener.CloudProfile) *gardener.CloudProfile {
	if i := slices.IndexFunc(profiles, func(p gardener.CloudProfile) bool { return p.Name == shoot.CloudProfileOf(live) }); i >= 0 {
		return &profiles[i]
	}
	return nil
}

// Offers is a digest that changes whenever a result of the check may, by an edit of a CloudProfile or by an expiry.
func Offers(profiles []gardener.CloudProfile, now time.Time) string {
	states := map[string][]gardener.VersionClassification{}
	for _, profile := range profiles {
		versions := slices.Clone(profile.Spec.Kubernetes.Versions)
		for _, image := range profile.Spec.MachineImages {
			versions = append(versions, helper.ToExpirableVersions(image.Versions)...)
		}
		key := profile.Name + " " + profile.ResourceVersion
		for _, version := range versions {
			states[key] = append(states[key], unusable(version, now))
		}
	}
	return shoot.Hash(states)
}

func skippedMinor(live, wanted string) string {
	from, fromErr := semver.NewVersion(live)
	to, toErr := semver.NewVersion(wanted)
	if fromErr != nil || toErr != nil || to.Major() == from.Major() && to.Minor() <= from.Minor()+1 {
		return ""
	}
	return fmt.Sprintf("Kubernetes cannot skip a minor version: go from %d.%d to %d.%d before %s", from.Major(), from.Minor(), from.Major(), from.Minor()+1, wanted)
}

func skew(pool, controlPlane string) string {
	if shoot.PoolFits(pool, controlPlane) {
		return ""
	}
	return fmt.Sprintf("a pool on Kubernetes %s cannot run with a control plane on %s: it may be up to three minor versions behind, and not ahead", pool, controlPlane)
}

// offers has no profile for a Shoot with a NamespacedCloudProfile, and then objects to nothing.
type offers struct {
	profile *gardener.CloudProfile
	now     time.Time
}

func (o offers) checkKubernetes(from, to string) string {
	if o.profile == nil || from == to || !complete(to) {
		return ""
	}
	return o.check("Kubernetes "+to, to, o.profile.Spec.Kubernetes.Versions)
}

func (o offers) checkImage(from, to kimv1.Image) string {
	if o.profile == nil || from.Name == to.Name && from.Version == to.Version || !complete(to.Version) {
		return ""
	}
	_, image := helper.DetermineMachineImageForName(o.profile, to.Name)
	return o.check("the image "+to.Name+" "+to.Version, to.Version, helper.ToExpirableVersions(image.Versions))
}

// complete is false for a version such as 1.34, for which Gardener picks the patch.
func complete(version string) bool {
	return strings.Count(version, ".") >= 2
}

func (o offers) check(name, version string, offered []gardener.ExpirableVersion) string {
	i := slices.IndexFunc(offered, func(v gardener.ExpirableVersion) bool { return v.Version == version })
	if i < 0 {
		return fmt.Sprintf("the CloudProfile %s lacks %s", o.profile.Name, name)
	}
	if state := unusable(offered[i], o.now); state != "" {
		return fmt.Sprintf("%s is %s in the CloudProfile %s", name, state, o.profile.Name)
	}
	return ""
}

// unusable is "expired", "unavailable" or empty.
func unusable(version gardener.ExpirableVersion, now time.Time) gardener.VersionClassification {
	state := inventory.OfferOf(version).Classification(now)
	if state != gardener.ClassificationExpired && state != gardener.ClassificationUnavailable {
		return ""
	}
	return state
}

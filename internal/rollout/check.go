package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/utils/ptr"

	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/shoot"
)

// Check says why Gardener would refuse the versions that the change brings to a Shoot, or is empty.
// It names no Runtime and no pool, so that equal problems can be counted together.
func (c Change) Check(in shoot.Input, profiles []gardener.CloudProfile, now time.Time) string {
	live := in.Live
	desired := c.desired(in)
	from, to := live.Spec.Kubernetes.Version, desired.Kubernetes.Version
	if problem := skippedMinor(from, to); problem != "" {
		return problem
	}
	profile := profileOf(live, profiles)
	if profile == nil {
		return "" // What a NamespacedCloudProfile offers is left to Gardener.
	}
	if from != to {
		offered := profile.Spec.Kubernetes.Versions
		i := slices.IndexFunc(offered, func(v gardener.ExpirableVersion) bool { return v.Version == to })
		if i < 0 {
			return fmt.Sprintf("the CloudProfile %s lacks Kubernetes %s", profile.Name, to)
		} else if state := unusable(offered[i], now); state != "" {
			return fmt.Sprintf("Kubernetes %s is %s in the CloudProfile %s", to, state, profile.Name)
		}
	}
	for _, pool := range desired.Provider.Workers {
		i := slices.IndexFunc(live.Spec.Provider.Workers, func(w gardener.Worker) bool { return w.Name == pool.Name })
		newImage := i < 0 || imageOf(live.Spec.Provider.Workers[i]) != imageOf(pool)
		if !newImage && from == to {
			continue
		}
		kubelet := ptr.Deref(ptr.Deref(pool.Kubernetes, gardener.WorkerKubernetes{}).Version, to)
		if problem := checkImage(profile, pool, newImage, kubelet, now); problem != "" {
			return problem
		}
	}
	return ""
}

// Offers is a digest that changes whenever a result of Check may, by an edit of a CloudProfile or by an expiry.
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

// desired is the Shoot's spec with the versions that the change brings.
func (c Change) desired(in shoot.Input) *gardener.ShootSpec {
	if c.PendingDifferences {
		in.Force = true
		if plan, err := c.Builder.Plan(in); err == nil && plan.Shoot != nil {
			return &plan.Shoot.Spec
		}
		return &in.Live.Spec // The preview reports an error.
	}
	spec, u := in.Live.Spec.DeepCopy(), c.upgradeOf(in.Live)
	spec.Kubernetes.Version = cmp.Or(u.kubernetes, spec.Kubernetes.Version)
	for _, pool := range spec.Provider.Workers {
		if next, ok := u.images[pool.Name]; ok {
			pool.Machine.Image.Version = &next
		}
	}
	return spec
}

func skippedMinor(live, wanted string) string {
	from, fromErr := semver.NewVersion(live)
	to, toErr := semver.NewVersion(wanted)
	if fromErr != nil || toErr != nil || to.Major() == from.Major() && to.Minor() <= from.Minor()+1 {
		return ""
	}
	return fmt.Sprintf("Kubernetes cannot skip a minor version: go from %d.%d to %d.%d before %s", from.Major(), from.Minor(), from.Major(), from.Minor()+1, wanted)
}

func profileOf(live *gardener.Shoot, profiles []gardener.CloudProfile) *gardener.CloudProfile {
	reference := ptr.Deref(live.Spec.CloudProfile, gardener.CloudProfileReference{Name: ptr.Deref(live.Spec.CloudProfileName, "")})
	i := slices.IndexFunc(profiles, func(profile gardener.CloudProfile) bool { return profile.Name == reference.Name })
	if i < 0 || reference.Kind == constants.CloudProfileReferenceKindNamespacedCloudProfile {
		return nil
	}
	return &profiles[i]
}

// unusable is "expired", "unavailable" or empty.
func unusable(version gardener.ExpirableVersion, now time.Time) gardener.VersionClassification {
	state := inventory.OfferOf(version).Classification(now)
	if state != gardener.ClassificationExpired && state != gardener.ClassificationUnavailable {
		return ""
	}
	return state
}

type image struct{ name, version string }

func imageOf(pool gardener.Worker) image {
	asked := ptr.Deref(pool.Machine.Image, gardener.ShootMachineImage{})
	return image{asked.Name, ptr.Deref(asked.Version, "")}
}

func (i image) String() string {
	return i.name + " " + i.version
}

// checkImage asks of an image that stays only whether it can run the new kubelet.
func checkImage(profile *gardener.CloudProfile, pool gardener.Worker, isNew bool, kubelet string, now time.Time) string {
	wanted := imageOf(pool)
	offered, found := helper.FindMachineImageVersion(profile.Spec.MachineImages, wanted.name, wanted.version)
	switch state := unusable(offered.ExpirableVersion, now); {
	case offered.KubeletVersionConstraint != nil && violates(kubelet, *offered.KubeletVersionConstraint):
		return fmt.Sprintf("the image %s needs a kubelet %s, not %s", wanted, *offered.KubeletVersionConstraint, kubelet)
	case !isNew || wanted.version == "":
		return ""
	case !found:
		return fmt.Sprintf("the CloudProfile %s lacks the image %s", profile.Name, wanted)
	case state != "":
		return fmt.Sprintf("the image %s is %s in the CloudProfile %s", wanted, state, profile.Name)
	case !fitsMachine(profile.Spec, offered, pool.Machine):
		return fmt.Sprintf("the image %s does not fit the machine type %s", wanted, pool.Machine.Type)
	case pool.CRI != nil && !slices.ContainsFunc(offered.CRI, func(cri gardener.CRI) bool { return cri.Name == pool.CRI.Name }):
		return fmt.Sprintf("the image %s lacks the container runtime %s", wanted, pool.CRI.Name)
	case helper.IsUpdateStrategyInPlace(pool.UpdateStrategy) && (offered.InPlaceUpdates == nil || !offered.InPlaceUpdates.Supported):
		return fmt.Sprintf("the image %s allows no in-place update", wanted)
	}
	return ""
}

// violates leaves to Gardener what it cannot parse.
func violates(version, constraint string) bool {
	parsed, versionErr := semver.NewVersion(version)
	allowed, constraintErr := semver.NewConstraint(constraint)
	return versionErr == nil && constraintErr == nil && !allowed.Check(parsed)
}

func fitsMachine(profile gardener.CloudProfileSpec, offered gardener.MachineImageVersion, machine gardener.Machine) bool {
	if machine.Architecture != nil && !helper.ArchitectureSupportedByImageVersion(offered, *machine.Architecture, profile.MachineCapabilities) {
		return false
	}
	machineType := helper.FindMachineTypeByName(profile.MachineTypes, machine.Type)
	return machineType == nil || helper.AreCapabilitiesSupportedByImageFlavors(machineType.Capabilities, offered.CapabilityFlavors, profile.MachineCapabilities)
}

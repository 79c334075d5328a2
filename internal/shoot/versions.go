package shoot

import (
	"cmp"
	"slices"

	"github.com/Masterminds/semver/v3"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// CloudProfileOf names the profile that offers a Shoot's versions. A NamespacedCloudProfile may have the name of a
// CloudProfile, so it is written as NAMESPACE/NAME.
func CloudProfileOf(live *gardener.Shoot) string {
	reference := ptr.Deref(live.Spec.CloudProfile, gardener.CloudProfileReference{Name: ptr.Deref(live.Spec.CloudProfileName, "")})
	if reference.Kind == constants.CloudProfileReferenceKindNamespacedCloudProfile {
		return live.Namespace + "/" + reference.Name
	}
	return reference.Name
}

// PoolVersion is the Kubernetes version that a pool has of its own, or empty if it follows the control plane.
func PoolVersion(pool gardener.Worker) string {
	return ptr.Deref(ptr.Deref(pool.Kubernetes, gardener.WorkerKubernetes{}).Version, "")
}

// PoolFits tells whether Gardener allows a pool's Kubernetes version: not above that of the control plane, and at
// most three minor versions below it. What cannot be parsed is left to Gardener.
func PoolFits(pool, controlPlane string) bool {
	kubelet, kubeletErr := semver.NewVersion(pool)
	server, serverErr := semver.NewVersion(controlPlane)
	return kubeletErr != nil || serverErr != nil || !kubelet.GreaterThan(server) && server.Minor() <= kubelet.Minor()+3
}

func poolVersionsOf(live *gardener.Shoot) (versions []string) {
	for _, pool := range live.Spec.Provider.Workers {
		if version := PoolVersion(pool); version != "" && !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	return versions
}

func imagesOf(live *gardener.Shoot) (images []kimv1.Image) {
	record, recorded := RecordOn(live)
	for _, pool := range live.Spec.Provider.Workers {
		if pool.Machine.Image == nil {
			continue
		}
		name, version := pool.Machine.Image.Name, imageVersionOf(pool)
		image := findOrAppend(&images, func(listed kimv1.Image) bool { return listed.Name == name && listed.Version == version })
		first, byHand := image.Kubelets == nil, recorded && record.Pools[pool.Name] == nil
		image.Name, image.Version, image.AddedByHand = name, version, byHand && (first || image.AddedByHand)
		image.Requires = distinct(image.Requires, requirementsOf(pool))
		image.Kubelets = distinct(image.Kubelets, []string{cmp.Or(PoolVersion(pool), live.Spec.Kubernetes.Version)})
	}
	return images
}

func requirementsOf(pool gardener.Worker) (requires []string) {
	if architecture := pool.Machine.Architecture; architecture != nil {
		requires = append(requires, *architecture)
	}
	for _, runtime := range ptr.Deref(pool.CRI, gardener.CRI{}).ContainerRuntimes {
		requires = append(requires, runtime.Type)
	}
	return requires
}

// Above is false if either is no version.
func Above(wanted, live string) bool {
	to, toErr := semver.NewVersion(wanted)
	from, fromErr := semver.NewVersion(live)
	return toErr == nil && fromErr == nil && to.GreaterThan(from)
}

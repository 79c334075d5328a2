package inventory

import (
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// Obstacle says why no rollout can take one of a version's Runtimes to the next version, or is empty.
func (i Inventory) Obstacle(u Usage, running *kimv1.ShootStatus) string {
	switch u.Component {
	case Kubernetes:
		if n := slices.IndexFunc(running.PoolKubernetesVersions, func(pool string) bool { return !shoot.PoolFits(pool, u.Next) }); n >= 0 {
			return fmt.Sprintf("a pool on Kubernetes %s has to be raised first", running.PoolKubernetesVersions[n])
		}
	case PoolKubernetes:
		if !shoot.PoolFits(u.Next, running.KubernetesVersion) {
			return fmt.Sprintf("the control plane has to be raised to %s first", u.Next)
		}
	default:
		return i.imageObstacle(u, running)
	}
	for _, image := range running.Images {
		if offer, _ := find(i.offers(u.CloudProfile, image.Name), image.Version); slices.Contains(image.Kubelets, u.Version.Version) && offer.refuses(u.Next) {
			return fmt.Sprintf("the image %s %s needs a kubelet %s", image.Name, image.Version, offer.Kubelets)
		}
	}
	return ""
}

func (i Inventory) imageObstacle(u Usage, running *kimv1.ShootStatus) string {
	next, _ := find(i.offers(u.CloudProfile, u.Component), u.Next)
	for _, image := range running.Images {
		switch missing := slices.IndexFunc(image.Requires, func(required string) bool { return !slices.Contains(next.Supports, required) }); {
		case image.Name != u.Component || image.Version != u.Version.Version:
		case image.AddedByHand:
			return "the pool was added by hand, so upgrade it in the garden"
		case slices.ContainsFunc(image.Kubelets, next.refuses):
			return fmt.Sprintf("%s needs a kubelet %s", u.Next, next.Kubelets)
		case missing >= 0:
			return fmt.Sprintf("%s does not support %s", u.Next, image.Requires[missing])
		}
	}
	return ""
}

// refuses leaves to Gardener what cannot be parsed.
func (o Offer) refuses(kubelet string) bool {
	version, versionErr := semver.NewVersion(kubelet)
	allowed, constraintErr := semver.NewConstraint(o.Kubelets)
	return o.Kubelets != "" && versionErr == nil && constraintErr == nil && !allowed.Check(version)
}

package shoot

import (
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var dualStack = part{name: "dualStack", apply: func(b *build) error {
	const field = "spec.shoot.networking.dualStack"
	asked := ptr.Deref(b.spec.Networking.DualStack, false)
	switch {
	case asked == DualStack(b.shoot):
	case asked && b.cloud.DualStack == nil:
		b.note(kimv1.ReasonFeatureUnavailable, "%s has no effect: %s has no dual stack", field, b.spec.Provider.Type)
	case asked && !b.Config.Networking.EnableDualStackIP:
		b.note(kimv1.ReasonFeatureUnavailable, "%s has no effect: converter.networking.enableDualStackIP is off", field)
	case !b.creating():
		b.note(kimv1.ReasonIrreversible, "%s counts only when the Shoot is created", field)
	default:
		b.shoot.Spec.Networking.IPFamilies = []gardener.IPFamily{gardener.IPFamilyIPv4, gardener.IPFamilyIPv6}
		b.addConfigs(*b.cloud.DualStack)
	}
	return nil
}}

// DualStack tells whether a Shoot has both IPv4 and IPv6.
func DualStack(shoot *gardener.Shoot) bool {
	networking := shoot.Spec.Networking
	return networking != nil && slices.Contains(networking.IPFamilies, gardener.IPFamilyIPv4) && slices.Contains(networking.IPFamilies, gardener.IPFamilyIPv6)
}

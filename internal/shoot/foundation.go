package shoot

import (
	"cmp"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// foundation is what a Shoot gets at creation and keeps for life.
var foundation = part{name: "foundation", apply: func(b *build) error {
	if !b.creating() {
		if ptr.Deref(b.spec.EnforceSeedLocation, false) && b.Live.Spec.SeedSelector == nil {
			b.note(kimv1.ReasonIrreversible, "spec.shoot.enforceSeedLocation counts only when the Shoot is created")
		}
		return nil
	}
	*b.shoot = *b.Placement(b.spec.Provider.Type, b.spec.Region)
	if !ptr.Deref(b.spec.EnforceSeedLocation, false) {
		b.shoot.Spec.SeedSelector = nil
	}
	b.shoot.Name = b.spec.Name
	networking := b.spec.Networking
	b.shoot.Spec.Networking = &gardener.Networking{
		Type:     new(cmp.Or(ptr.Deref(networking.Type, ""), "calico")),
		Nodes:    optional(string(networking.Nodes)),
		Pods:     optional(string(networking.Pods)),
		Services: optional(string(networking.Services)),
	}
	return nil
}}

// cleanupGrace keeps a customer's finalizers from holding up the deletion of the cluster for long.
var cleanupGrace = part{name: "cleanupGrace", apply: func(b *build) error {
	b.shoot.Annotations = union(b.shoot.Annotations, map[string]string{
		constants.AnnotationShootCleanupWebhooksFinalizeGracePeriodSeconds:            "60",
		constants.AnnotationShootCleanupExtendedAPIsFinalizeGracePeriodSeconds:        "120",
		constants.AnnotationShootCleanupKubernetesResourcesFinalizeGracePeriodSeconds: "120",
	})
	return nil
}}

var sshAccess = part{name: "sshAccess", apply: func(b *build) error {
	ensure(&b.shoot.Spec.Provider.WorkersSettings).SSHAccess = &gardener.SSHAccess{Enabled: false}
	return nil
}}

// Placement is the least that the scheduler sees of any Shoot that must stay in its region.
func (b Builder) Placement(provider kimv1.ProviderType, region string) *gardener.Shoot {
	return &gardener.Shoot{
		TypeMeta:   metav1.TypeMeta{APIVersion: gardener.SchemeGroupVersion.String(), Kind: "Shoot"},
		ObjectMeta: metav1.ObjectMeta{Namespace: b.Config.Gardener.Namespace()},
		Spec: gardener.ShootSpec{
			CloudProfile: &gardener.CloudProfileReference{Kind: "CloudProfile", Name: b.Config.Provider.CloudProfile(provider)},
			Provider:     gardener.Provider{Type: string(provider)},
			Region:       region,
			Tolerations:  slices.Clone(b.Config.Tolerations[region]),
			SeedSelector: &gardener.SeedSelector{LabelSelector: metav1.LabelSelector{
				MatchLabels: map[string]string{constants.LabelSeedRegion: region},
			}},
		},
	}
}

var accounts = part{
	name: "accounts",
	inputs: func(b *build) any {
		return []string{b.Runtime.Labels[kimv1.LabelGlobalAccountID], b.Runtime.Labels[kimv1.LabelSubaccountID]}
	},
	apply: func(b *build) error {
		metav1.SetMetaDataLabel(&b.shoot.ObjectMeta, "account", b.Runtime.Labels[kimv1.LabelGlobalAccountID])
		metav1.SetMetaDataLabel(&b.shoot.ObjectMeta, "subaccount", b.Runtime.Labels[kimv1.LabelSubaccountID])
		return nil
	},
}

var licence = part{
	name:   "licence",
	inputs: func(b *build) any { return b.spec.LicenceType },
	apply: func(b *build) error {
		if licenceType := ptr.Deref(b.spec.LicenceType, ""); licenceType != "" {
			metav1.SetMetaDataAnnotation(&b.shoot.ObjectMeta, kimv1.AnnotationShootLicenceType, licenceType)
		} else {
			delete(b.shoot.Annotations, kimv1.AnnotationShootLicenceType)
		}
		return nil
	},
}

var purpose = part{
	name:   "purpose",
	inputs: func(b *build) any { return b.spec.Purpose },
	apply: func(b *build) error {
		b.shoot.Spec.Purpose = new(cmp.Or(b.spec.Purpose, gardener.ShootPurposeEvaluation))
		return nil
	},
}

var euAccess = part{
	name:   "euAccess",
	inputs: func(b *build) any { return b.platformRegions() },
	apply: func(b *build) error {
		const name = "eu-access-only"
		restricted := slices.ContainsFunc(b.platformRegions(), func(region string) bool {
			return slices.Contains(b.Config.EUAccess.PlatformRegions, region)
		})
		isOurs := func(r gardener.AccessRestrictionWithOptions) bool { return r.Name == name }
		if !restricted {
			b.shoot.Spec.AccessRestrictions = slices.DeleteFunc(b.shoot.Spec.AccessRestrictions, isOurs)
			return nil
		}
		restriction := findOrAppend(&b.shoot.Spec.AccessRestrictions, isOurs)
		restriction.Name = name
		restriction.Options = union(restriction.Options, map[string]string{
			"support.gardener.cloud/eu-access-for-cluster-addons": "true",
			"support.gardener.cloud/eu-access-for-cluster-nodes":  "true",
		})
		return nil
	},
}

func (b *build) platformRegions() []string {
	return slices.Compact([]string{b.spec.PlatformRegion, cmp.Or(b.Runtime.Labels[kimv1.LabelPlatformRegion], b.spec.PlatformRegion)})
}

var failureTolerance = part{
	name:   "failureTolerance",
	inputs: func(b *build) any { return toleranceOf(b.spec.ControlPlane) },
	apply: func(b *build) error {
		asked, live := toleranceOf(b.spec.ControlPlane), toleranceOf(b.shoot.Spec.ControlPlane)
		switch {
		case asked == live:
		case live == "":
			ensure(&b.shoot.Spec.ControlPlane).HighAvailability = b.spec.ControlPlane.HighAvailability.DeepCopy()
		default:
			b.note(kimv1.ReasonIrreversible, "spec.shoot.controlPlane: the failure tolerance stays %q, because it can be set only once", live)
		}
		return nil
	},
}

func toleranceOf(controlPlane *gardener.ControlPlane) gardener.FailureToleranceType {
	if controlPlane == nil || controlPlane.HighAvailability == nil {
		return ""
	}
	return controlPlane.HighAvailability.FailureTolerance.Type
}

// optional is nil for an empty text.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// ensure returns an optional struct, after making it if it was absent.
func ensure[T any](field **T) *T {
	if *field == nil {
		*field = new(T)
	}
	return *field
}

// findOrAppend returns the matching item of a list, or a new last one.
func findOrAppend[T any](list *[]T, matches func(T) bool) *T {
	i := slices.IndexFunc(*list, matches)
	if i < 0 {
		i, *list = len(*list), append(*list, *new(T))
	}
	return &(*list)[i]
}

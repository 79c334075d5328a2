package shoot

import (
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// findExtension returns nil for an extension that the Shoot does not have.
func findExtension(shoot *gardener.Shoot, name string) *gardener.Extension {
	i := slices.IndexFunc(shoot.Spec.Extensions, func(e gardener.Extension) bool { return e.Type == name })
	if i < 0 {
		return nil
	}
	return &shoot.Spec.Extensions[i]
}

// extension returns the Shoot's entry for an extension, after adding it if it was absent.
func (b *build) extension(name string) *gardener.Extension {
	extension := findOrAppend(&b.shoot.Spec.Extensions, func(e gardener.Extension) bool { return e.Type == name })
	extension.Type = name
	return extension
}

// disableExtension switches off an extension that the Shoot has. Its entry stays, so that Gardener cleans up after it.
func (b *build) disableExtension(name string) {
	if extension := findExtension(b.shoot, name); extension != nil {
		extension.Disabled, extension.ProviderConfig = new(true), nil
	}
}

// referSecret makes a garden Secret available to extensions under a name.
func (b *build) referSecret(name, secret string) {
	*findOrAppend(&b.shoot.Spec.Resources, func(r gardener.NamedResourceReference) bool { return r.Name == name }) =
		gardener.NamedResourceReference{Name: name, ResourceRef: secretReference(secret)}
}

func secretReference(name string) autoscalingv1.CrossVersionObjectReference {
	return autoscalingv1.CrossVersionObjectReference{APIVersion: "v1", Kind: "Secret", Name: name}
}

var networkFilter = part{
	name: "filter",
	inputs: func(b *build) any {
		egress, ingress := b.filters()
		return []bool{egress, ingress}
	},
	apply: func(b *build) error {
		egress, ingress := b.filters()
		if !b.NetworkRestriction {
			if egress {
				b.note(kimv1.ReasonFeatureUnavailable, "spec.security.networking.filter has no effect: --network-restriction-enabled is off")
			}
			return nil
		}
		extension := b.extension("shoot-networking-filter")
		extension.Disabled = new(!egress)
		extension.ProviderConfig = editConfig(extension.ProviderConfig, func(config tree) {
			var blackholing any
			if egress && ingress {
				blackholing = true
			}
			setIn(config, []string{"egressFilter", "blackholingEnabled"}, blackholing)
		})
		return nil
	},
}

func (b *build) filters() (egress, ingress bool) {
	filter := b.Runtime.Spec.Security.Networking.Filter
	return filter.Egress.Enabled, filter.Ingress != nil && filter.Ingress.Enabled
}

type certConfig struct {
	metav1.TypeMeta `json:",inline"`
	ShootIssuers    toggle `json:"shootIssuers"`
}

var certificates = part{name: "certificates", apply: func(b *build) error {
	extension := b.extension("shoot-cert-service")
	extension.ProviderConfig = mergeConfig(extension.ProviderConfig, certConfig{
		TypeMeta:     metav1.TypeMeta{APIVersion: "service.cert.extensions.gardener.cloud/v1alpha1", Kind: "CertConfig"},
		ShootIssuers: toggle{true},
	})
	return nil
}}

const oidcService = "shoot-oidc-service"

// oidcExtension brings the OpenIDConnect API into the cluster.
var oidcExtension = part{name: "oidc", apply: func(b *build) error {
	asked := ptr.Deref(b.spec.Kubernetes.KubeAPIServer.AdditionalOidcConfig, nil)
	if !b.creating() && !HasOIDCExtension(b.Live) && len(asked) > 0 && !b.Runtime.UsesSharedTenant() {
		b.note(kimv1.ReasonFeatureUnavailable, "spec.shoot.kubernetes.kubeAPIServer.additionalOidcConfig needs the extension %s, which the Shoot gets with a forced update", oidcService)
	}
	b.extension(oidcService).Disabled = new(false)
	return nil
}}

// HasOIDCExtension is false for an old Shoot whose cluster may never get the OpenIDConnect API.
func HasOIDCExtension(live *gardener.Shoot) bool {
	extension := findExtension(live, oidcService)
	return extension != nil && !ptr.Deref(extension.Disabled, false)
}

var nvidiaOpenshell = part{
	name:   "nvidia",
	inputs: func(b *build) any { return b.spec.EnableNvidiaOpenshell },
	apply: func(b *build) error {
		const name = "shoot-nvidia-openshell"
		if ptr.Deref(b.spec.EnableNvidiaOpenshell, false) {
			b.extension(name).Disabled = new(false)
		} else {
			b.disableExtension(name)
		}
		return nil
	},
}

// toggle is how the extensions' configs turn a feature on.
type toggle struct {
	Enabled bool `json:"enabled"`
}

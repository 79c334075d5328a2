package shoot

import (
	"cmp"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var kubernetesVersion = part{
	name:   "version",
	inputs: func(b *build) any { return b.spec.Kubernetes.Version },
	apply: func(b *build) error {
		const field = "spec.shoot.kubernetes.version"
		asked := ptr.Deref(b.spec.Kubernetes.Version, "")
		if _, err := semver.NewVersion(asked); asked != "" && err != nil {
			return invalid(field, "%q is not a version such as 1.34.3", asked)
		}
		spec := &b.shoot.Spec
		if asked == "" && !b.all {
			return nil // The default may have risen since, and only a forced update brings that.
		}
		spec.Kubernetes.Version = b.raise(field, spec.Kubernetes.Version, asked, b.Config.Kubernetes.DefaultVersion)

		b.dropRemovedFields()
		return nil
	},
}

// dropRemovedFields does as Gardener's maintenance, since Gardener refuses an upgrade that keeps a field which the
// new version has dropped. A setting that still has an effect, such as an enabled add-on, is left for a person.
func (b *build) dropRemovedFields() {
	spec := &b.shoot.Spec
	if b.atLeast("1.34") {
		spec.CloudProfileName = nil
		if spec.SecretBindingName != nil {
			spec.CredentialsBindingName, spec.SecretBindingName = spec.SecretBindingName, nil
		}
	}
	if !b.atLeast("1.35") {
		return
	}
	if spec.DNS != nil {
		for i := range spec.DNS.Providers {
			dropSecretName(&spec.DNS.Providers[i])
		}
	}
	if !helper.NginxIngressEnabled(spec.Addons) && !helper.KubernetesDashboardEnabled(spec.Addons) {
		spec.Addons = nil
	}
	if scheduler := spec.Kubernetes.KubeScheduler; scheduler != nil {
		scheduler.KubeMaxPDVols = nil
	}
	if server := spec.Kubernetes.KubeAPIServer; server != nil && server.WatchCacheSizes != nil {
		server.WatchCacheSizes.Default = nil
	}
}

// raise returns the version to run. Maintenance raises versions too, and none can go back.
func (b *build) raise(field, live, asked, fallback string) string {
	wanted := cmp.Or(asked, fallback)
	liveVersion, liveErr := semver.NewVersion(live)
	wantedVersion, wantedErr := semver.NewVersion(wanted)
	if liveErr != nil || wantedErr != nil || wantedVersion.GreaterThan(liveVersion) {
		return wanted
	}
	// A version without its last numbers, such as 1.34, asks for any that begins so.
	if asked != "" && wantedVersion.LessThan(liveVersion) && !strings.HasPrefix(live, strings.TrimPrefix(asked, "v")+".") {
		b.note(kimv1.ReasonVersionAhead, "%s is %s, but the Shoot stays at %s, because versions cannot go back", field, asked, live)
	}
	return live
}

func (b *build) atLeast(minor string) bool {
	version, err := semver.NewVersion(b.shoot.Spec.Kubernetes.Version)
	return err == nil && version.GreaterThanEqual(semver.MustParse(minor))
}

// credentials keeps a binding that Gardener may have chosen. When it forces a Shoot up to Kubernetes 1.34, it replaces the
// SecretBinding with any CredentialsBinding for the same Secret, or with a new one that it names after the old.
var credentials = part{
	name:   "credentials",
	inputs: func(b *build) any { return b.spec.SecretBindingName },
	apply: func(b *build) error {
		spec, name := &b.shoot.Spec, new(b.spec.SecretBindingName)
		if live := ptr.Deref(spec.CredentialsBindingName, *name); live == "force-migrated-"+*name {
			return nil
		} else if live != *name && b.atLeast("1.34") && !b.Applied.Unknown && b.Applied.Parts["credentials"] == Hash(*name) {
			b.note(kimv1.ReasonIrreversible, "spec.shoot.secretBindingName is %s, but the Shoot stays on %s, to which somebody has moved it, until that field changes", *name, live)
			return nil
		}
		if b.Config.Gardener.EnableCredentialBinding || b.atLeast("1.34") || spec.CredentialsBindingName != nil {
			spec.CredentialsBindingName, spec.SecretBindingName = name, nil
		} else {
			spec.SecretBindingName = name
		}
		return nil
	},
}

func (b *build) apiServer() *gardener.KubeAPIServerConfig {
	return ensure(&b.shoot.Spec.Kubernetes.KubeAPIServer)
}

// tokens fixes the lifetime of service account tokens at creation.
var tokens = part{name: "tokens", apply: func(b *build) error {
	const shortest, longest = 720 * time.Hour, 2160 * time.Hour
	if b.creating() {
		lifetime := min(max(b.Config.Kubernetes.KubeAPIServer.MaxTokenExpiration.Value(), shortest), longest)
		b.apiServer().ServiceAccountConfig = &gardener.ServiceAccountConfig{
			ExtendTokenExpiration: new(false),
			MaxTokenExpiration:    &metav1.Duration{Duration: lifetime},
		}
	}
	return nil
}}

// maintenanceWindow leaves other Shoots the window that Gardener draws for them.
var maintenanceWindow = part{
	name:   "window",
	inputs: func(b *build) any { return b.spec.Purpose == gardener.ShootPurposeProduction },
	apply: func(b *build) error {
		window, ok := b.Config.MaintenanceWindow.Windows[b.spec.Region]
		if ok && b.spec.Purpose == gardener.ShootPurposeProduction {
			ensure(&b.shoot.Spec.Maintenance).TimeWindow = &window
		}
		return nil
	},
}

var autoUpdate = part{name: "autoUpdate", apply: func(b *build) error {
	update := ensure(&ensure(&b.shoot.Spec.Maintenance).AutoUpdate)
	update.KubernetesVersion = b.Config.Kubernetes.EnableKubernetesVersionAutoUpdate
	update.MachineImageVersion = new(b.Config.Kubernetes.EnableMachineImageVersionAutoUpdate)
	return nil
}}

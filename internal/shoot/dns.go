package shoot

import (
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

const dnsExtension = "shoot-dns-service"

type dnsConfig struct {
	metav1.TypeMeta `json:",inline"`
	Replication     toggle        `json:"dnsProviderReplication"`
	SyncProviders   bool          `json:"syncProvidersFromShootSpecDNS,omitempty"`
	Providers       []dnsProvider `json:"providers,omitempty"`
}

type dnsProvider struct {
	Credentials string                      `json:"credentials"`
	Domains     *gardener.DNSIncludeExclude `json:"domains"`
	Type        string                      `json:"type"`
}

// dns gives the Shoot its domain, for life. A live Shoot that has no DNS providers, in its spec or
// in the extension, is from before we set any, and stays as it is.
var dns = part{name: "dns", apply: func(b *build) error {
	settings, spec := b.Config.DNS, &b.shoot.Spec
	config := dnsConfig{
		TypeMeta:    metav1.TypeMeta{APIVersion: "service.dns.extensions.gardener.cloud/v1alpha1", Kind: "DNSConfig"},
		Replication: toggle{true},
	}
	if b.creating() && settings.DomainPrefix != "" {
		domain := b.spec.Name + "." + settings.DomainPrefix
		spec.DNS = &gardener.DNS{Domain: &domain, Providers: []gardener.DNSProvider{{
			Primary: new(true),
			Domains: &gardener.DNSIncludeExclude{Include: []string{domain}},
		}}}
	}
	if primary := primaryDNSProvider(spec.DNS); primary != nil && settings.DomainPrefix != "" {
		primary.Type, primary.CredentialsRef = &settings.ProviderType, new(secretReference(settings.SecretName))
		if primary.SecretName != nil {
			primary.SecretName = &settings.SecretName
		}
		config.SyncProviders = true
		config.Providers = []dnsProvider{{
			Credentials: dnsExtension + "-" + settings.SecretName,
			Domains:     &gardener.DNSIncludeExclude{Include: []string{ptr.Deref(spec.DNS.Domain, "")}},
			Type:        settings.ProviderType,
		}}
	}

	var live dnsConfig
	if extension := findExtension(b.shoot, dnsExtension); extension != nil && (readConfig(extension.ProviderConfig, &live) != nil || len(live.Providers) == 0) {
		return nil // A config that we cannot read is not ours to change.
	}
	if !b.creating() && len(config.Providers) > 0 {
		b.moveDNSResource(live.Providers, config.Providers[0].Credentials)
	}
	extension := b.extension(dnsExtension)
	extension.ProviderConfig = mergeConfig(extension.ProviderConfig, config)
	return nil
}}

// moveDNSResource writes the entry of spec.resources that the extension's config is about to name. The extension's
// webhook adds it to a new Shoot, but skips one whose last operation is a finished Create.
func (b *build) moveDNSResource(live []dnsProvider, name string) {
	if len(live) > 0 {
		old := live[0].Credentials
		if old == name {
			return
		}
		shared := slices.ContainsFunc(live[1:], func(other dnsProvider) bool { return other.Credentials == old })
		b.shoot.Spec.Resources = slices.DeleteFunc(b.shoot.Spec.Resources, func(r gardener.NamedResourceReference) bool {
			return r.Name == old && !shared && strings.HasPrefix(old, dnsExtension+"-")
		})
	}
	b.referSecret(name, b.Config.DNS.SecretName)
}

func primaryDNSProvider(dns *gardener.DNS) *gardener.DNSProvider {
	if dns == nil {
		return nil
	}
	i := slices.IndexFunc(dns.Providers, func(p gardener.DNSProvider) bool { return ptr.Deref(p.Primary, false) })
	if i < 0 {
		return nil
	}
	return &dns.Providers[i]
}

// dropSecretName moves a provider to the field that replaces secretName.
func dropSecretName(provider *gardener.DNSProvider) {
	if provider.SecretName != nil && provider.CredentialsRef == nil {
		provider.CredentialsRef = new(secretReference(*provider.SecretName))
	}
	provider.SecretName = nil
}

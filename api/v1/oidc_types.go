package v1

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"k8s.io/utils/ptr"
)

// OIDCConfig describes a login through an OpenID Connect provider.
type OIDCConfig struct {
	// ClientID is the audience that tokens must have.
	// +kubebuilder:validation:MaxLength=1024
	ClientID string `json:"clientID,omitempty"`
	// IssuerURL is the provider's https address, without user information, a query or a fragment.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule=`size(self) == 0 || isURL(self) && self.matches(r'^https://[^/?#@ :][^/?#@ ]*(/[^?# ]*)?$')`,message="must be a URL that starts with https:// and has no user information, query or fragment"
	IssuerURL string `json:"issuerURL,omitempty"`
	// UsernameClaim is the claim that holds the user's name, sub by default.
	UsernameClaim string `json:"usernameClaim,omitempty"`
	// UsernamePrefix is put before the user's name. In the main login, "-" is a prefix like any other, so ada
	// becomes -ada; leave it empty for none. In an additional login, "-" means none.
	UsernamePrefix *string `json:"usernamePrefix,omitempty"`
	// GroupsClaim is the claim that holds the user's groups.
	GroupsClaim string `json:"groupsClaim,omitempty"`
	// GroupsPrefix is put before each group. In the main login, "-" is a prefix like any other.
	GroupsPrefix *string `json:"groupsPrefix,omitempty"`
	// SigningAlgs are the accepted signature algorithms. The main login accepts all that Kubernetes does.
	// +kubebuilder:validation:MaxItems=32
	SigningAlgs []string `json:"signingAlgs,omitempty"`
	// RequiredClaims must be in every token, with these values.
	// +kubebuilder:validation:MaxProperties=100
	RequiredClaims map[string]string `json:"requiredClaims,omitempty"`
	// CABundle holds the PEM certificates that the provider's own certificate is checked against.
	CABundle string `json:"caBundle,omitempty"`
	// ClientAuthentication is kept for stored Runtimes and has no effect.
	ClientAuthentication *OIDCClientAuthentication `json:"clientAuthentication,omitempty"`
}

// Complete tells whether the entry has what a login needs.
func (c OIDCConfig) Complete() bool {
	return c.ClientID != "" && c.IssuerURL != ""
}

// CheckIssuerURL applies the CRD's rule, which follows Kubernetes' validation of an authentication
// configuration. The error does not quote the URL, since that may hold a password.
func CheckIssuerURL(issuer string) error {
	parsed, err := url.Parse(issuer)
	switch {
	case err != nil || !strings.HasPrefix(issuer, "https://") || parsed.Hostname() == "" || strings.Contains(issuer, " "):
		return errors.New("must be a URL that starts with https://")
	case parsed.User != nil:
		return errors.New("must not contain a user name or a password")
	case strings.Contains(issuer, "#"):
		return errors.New("must not contain a fragment")
	case strings.Contains(issuer, "?"):
		return errors.New("must not contain a query")
	}
	return nil
}

// OIDCClientAuthentication has no effect.
type OIDCClientAuthentication struct {
	// ExtraConfig has no effect.
	ExtraConfig map[string]string `json:"extraConfig,omitempty"`
	// Secret has no effect.
	Secret *string `json:"secret,omitempty"`
}

// LoginPrefix and a number are the name of an additional login's OpenIDConnect in the cluster.
const LoginPrefix = "kyma-oidc-"

// AdditionalOIDCConfig is a login beside the main one. An entry with no field set is skipped.
// +kubebuilder:validation:XValidation:rule="has(self.clientID) && size(self.clientID) > 0 && has(self.issuerURL) && size(self.issuerURL) > 0 || (!has(self.clientID) || size(self.clientID) == 0) && (!has(self.issuerURL) || size(self.issuerURL) == 0) && (!has(self.usernameClaim) || size(self.usernameClaim) == 0) && (!has(self.usernamePrefix) || size(self.usernamePrefix) == 0) && (!has(self.groupsClaim) || size(self.groupsClaim) == 0) && (!has(self.groupsPrefix) || size(self.groupsPrefix) == 0) && (!has(self.signingAlgs) || size(self.signingAlgs) == 0) && (!has(self.requiredClaims) || size(self.requiredClaims) == 0) && (!has(self.caBundle) || size(self.caBundle) == 0) && (!has(self.jwks) || size(self.jwks) == 0)",message="an additional OIDC entry needs both clientID and issuerURL"
type AdditionalOIDCConfig struct {
	OIDCConfig `json:",inline"`

	// JWKS holds the provider's public keys, for a provider that the cluster cannot reach.
	JWKS []byte `json:"jwks,omitempty"`
}

// Empty tells whether no field that has an effect is set. KEB sends such an entry for a cluster that never had one.
func (c AdditionalOIDCConfig) Empty() bool {
	texts := c.ClientID + c.IssuerURL + c.UsernameClaim + ptr.Deref(c.UsernamePrefix, "") + c.GroupsClaim + ptr.Deref(c.GroupsPrefix, "") + c.CABundle
	return texts == "" && len(c.SigningAlgs) == 0 && len(c.RequiredClaims) == 0 && len(c.JWKS) == 0
}

// UsesSharedTenant tells whether the list of additional logins is absent, or has only empty entries.
func (r *Runtime) UsesSharedTenant() bool {
	listed := r.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig
	return listed == nil || len(*listed) > 0 && !slices.ContainsFunc(*listed, func(entry AdditionalOIDCConfig) bool { return !entry.Empty() })
}

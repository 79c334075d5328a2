package v1

// OIDCConfig describes a login through an OpenID Connect provider.
type OIDCConfig struct {
	// ClientID is the audience that tokens must have.
	// +kubebuilder:validation:MaxLength=1024
	ClientID string `json:"clientID,omitempty"`
	// IssuerURL is the provider's https address.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:Pattern=`^(https://\S+)?$`
	IssuerURL string `json:"issuerURL,omitempty"`
	// UsernameClaim is the claim that holds the user's name, sub by default.
	UsernameClaim string `json:"usernameClaim,omitempty"`
	// UsernamePrefix is put before the user's name.
	UsernamePrefix *string `json:"usernamePrefix,omitempty"`
	// GroupsClaim is the claim that holds the user's groups.
	GroupsClaim string `json:"groupsClaim,omitempty"`
	// GroupsPrefix is put before each group.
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

// OIDCClientAuthentication has no effect.
type OIDCClientAuthentication struct {
	// ExtraConfig has no effect.
	ExtraConfig map[string]string `json:"extraConfig,omitempty"`
	// Secret has no effect.
	Secret *string `json:"secret,omitempty"`
}

// AdditionalOIDCConfig is a login beside the main one.
// +kubebuilder:validation:XValidation:rule="has(self.clientID) && size(self.clientID) > 0 && has(self.issuerURL) && size(self.issuerURL) > 0",message="an additional OIDC entry needs both clientID and issuerURL"
type AdditionalOIDCConfig struct {
	OIDCConfig `json:",inline"`

	// JWKS holds the provider's public keys, for a provider that the cluster cannot reach.
	JWKS []byte `json:"jwks,omitempty"`
}

package cluster

import (
	"context"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// FindSharedTenant returns the shared tenant of a cluster for which no record names one. That is the cluster's
// only provider of ours, or else the configured tenant.
func FindSharedTenant(ctx context.Context, c *Connection, rt *kimv1.Runtime, configured kimv1.OIDCConfig) (kimv1.OIDCConfig, error) {
	live, err := ourLogins(ctx, c)
	if err != nil || len(live) != 1 {
		return configured, err
	}
	var only Login
	for _, object := range live {
		only = fieldOf[Login](object, "spec")
	}
	isConfigured := len(LoginsOf(rt, configured)) == 1 && LoginsOf(rt, configured)[0].sameAs(only)
	// A shared tenant has no keys.
	if isConfigured || only.skipped() || only.incomplete() || len(only.JWKS.Keys) > 0 {
		return configured, nil
	}
	return kimv1.OIDCConfig{
		ClientID: only.ClientID, IssuerURL: only.IssuerURL, UsernameClaim: only.UsernameClaim, UsernamePrefix: only.UsernamePrefix,
		GroupsClaim: only.GroupsClaim, GroupsPrefix: only.GroupsPrefix, SigningAlgs: only.SupportedSigningAlgs,
		RequiredClaims: only.RequiredClaims, CABundle: string(only.CABundle),
	}, nil
}

package cluster

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// Revoke only takes access away: it narrows each provider of ours to what is still listed, or removes it.
func (l Logins) Revoke(ctx context.Context, c *Connection) error {
	live, failed := ourLogins(ctx, c)
	for _, name := range slices.Sorted(maps.Keys(live)) {
		narrowed, stays := l.Narrow(fieldOf[Login](live[name], "spec"))
		var err error
		if stays {
			err = narrowed.write(ctx, c, live[name])
		}
		if !stays || refused(err) {
			err = kube.Remove(ctx, c, live[name])
		}
		if err != nil && failed == nil {
			failed = Failure(kimv1.ReasonAccessNotRevoked, "a removed or narrowed login keeps access through the OIDC provider %s: %v", name, err)
		}
	}
	return failed
}

// Narrow returns a provider that admits only the tokens which both the live one and a listed one admit.
// It does not stay if there are none.
func (l Logins) Narrow(live Login) (narrowed Login, stays bool) {
	for _, listed := range l {
		if listed.skipped() || !listed.mayBe(live) {
			continue
		}
		both := live
		both.RequiredClaims = labels.Merge(live.RequiredClaims, listed.RequiredClaims)
		algorithms := slices.DeleteFunc(slices.Clone(live.algorithms()), func(a string) bool { return !slices.Contains(listed.algorithms(), a) })
		if len(algorithms) < len(live.algorithms()) {
			both.SupportedSigningAlgs = algorithms
		}
		if listed.GroupsClaim != live.GroupsClaim {
			both.GroupsClaim = ""
		}
		switch {
		case listed.incomplete():
			return live, true
		case len(algorithms) == 0 || labels.Conflicts(live.RequiredClaims, listed.RequiredClaims):
		case equality.Semantic.DeepEqual(both, live):
			return live, true
		case !stays:
			narrowed, stays = both, true
		}
	}
	return narrowed, stays
}

// mayBe tells whether a listed login has the issuer and the client of a live one, as far as it names them.
func (l Login) mayBe(live Login) bool {
	return (l.IssuerURL == "" || l.IssuerURL == live.IssuerURL) && (l.ClientID == "" || l.ClientID == live.ClientID)
}

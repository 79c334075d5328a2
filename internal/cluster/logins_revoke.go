package cluster

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Revoke only takes access away: it narrows each provider of ours to what is still listed, or removes it.
func (l Logins) Revoke(ctx context.Context, c *Connection, r Revocation) error {
	objects, failed := ourLogins(ctx, c)
	names := slices.Sorted(maps.Keys(objects))
	live := make(Logins, len(names))
	for i, name := range names {
		live[i] = fieldOf[Login](objects[name], "spec")
	}
	for i, narrowed := range l.Narrow(live) {
		if !r.covers(live[i].identity()) {
			continue
		}
		var err error
		if narrowed != nil {
			err = narrowed.write(ctx, c, objects[names[i]])
		}
		if narrowed == nil || refused(err) {
			err = removeLogin(ctx, c, objects[names[i]])
		}
		if err != nil && failed == nil {
			failed = Failure(kimv1.ReasonAccessNotRevoked, "a removed or narrowed login keeps access through the OIDC provider %s: %v", names[i], err)
		}
	}
	return failed
}

// Narrow returns what may stay of each live provider, or nil. A listed login accounts for one provider at most, the closest
// first. Of two with one issuer and client, the removed one would otherwise pass for the other.
func (l Logins) Narrow(live Logins) []*Login {
	staying, taken := make([]*Login, len(live)), make([]bool, len(l))
	for distance := range maxDistance + 1 {
		for i, provider := range live {
			for j, listed := range l {
				if staying[i] != nil || taken[j] || listed.skipped() || !listed.mayBe(provider) {
					continue
				}
				if listed.incomplete() {
					staying[i] = &provider
				} else if both, admitsAny := listed.intersect(provider); admitsAny && listed.distanceTo(provider, both) == distance {
					staying[i], taken[j] = &both, true
				}
			}
		}
	}
	return staying
}

// intersect returns a provider that admits only the tokens which both the listed and the live one admit.
func (l Login) intersect(live Login) (both Login, admitsAny bool) {
	both = live
	both.RequiredClaims = labels.Merge(live.RequiredClaims, l.RequiredClaims)
	algorithms := slices.DeleteFunc(slices.Clone(live.algorithms()), func(a string) bool { return !slices.Contains(l.algorithms(), a) })
	if len(algorithms) < len(live.algorithms()) {
		both.SupportedSigningAlgs = algorithms
	}
	if l.GroupsClaim != live.GroupsClaim {
		both.GroupsClaim = ""
	}
	return both, len(algorithms) > 0 && !labels.Conflicts(live.RequiredClaims, l.RequiredClaims)
}

const maxDistance = 4

// distanceTo is 0 for a provider that is just what is listed. Giving its users other names weighs most.
func (l Login) distanceTo(live, narrowed Login) (distance int) {
	if l.UsernameClaim != live.UsernameClaim || !ptr.Equal(l.UsernamePrefix, live.UsernamePrefix) || !ptr.Equal(l.GroupsPrefix, live.GroupsPrefix) {
		distance += 2
	}
	if !equality.Semantic.DeepEqual(narrowed, live) {
		distance++
	}
	if !l.sameAs(live) {
		distance++
	}
	return distance
}

// mayBe tells whether a listed login has the issuer and the client of a live one, as far as it names them.
func (l Login) mayBe(live Login) bool {
	return (l.IssuerURL == "" || l.IssuerURL == live.IssuerURL) && (l.ClientID == "" || l.ClientID == live.ClientID)
}

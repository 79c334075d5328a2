package cluster

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// KeepRemovals takes the access that edits of a held Runtime have removed or narrowed out of the Runtime that is to replace it.
// It adds only successors: the held Runtime's administrators if none would be left, and its logins in the place of the shared tenant.
func KeepRemovals(held, next *kimv1.Runtime) {
	removed := func(task kimv1.Task, now Listed) Listed {
		return ParseListed(held.Status.InCluster[task].Listed).Without(now)
	}
	users, security := removed(kimv1.TaskAdministrators, AdministratorsOf(held).Listed()), &next.Spec.Security
	before := len(security.Administrators)
	security.Administrators = slices.DeleteFunc(security.Administrators, func(user string) bool { return users.has(shoot.Hash(user)) })
	if len(security.Administrators) < before && len(AdministratorsOf(next)) == 0 {
		security.Administrators = slices.Clone(held.Spec.Security.Administrators)
	}

	logins := removed(kimv1.TaskLogins, LoginsOf(held, kimv1.OIDCConfig{}).Listed(held))
	own, server := held.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig, &next.Spec.Shoot.Kubernetes.KubeAPIServer
	switch {
	case !next.UsesSharedTenant():
		server.AdditionalOidcConfig = new(narrowed(*server.AdditionalOidcConfig, ptr.Deref(own, nil), logins))
	case !held.UsesSharedTenant() && slices.ContainsFunc(logins, func(entry listedEntry) bool { return entry.how == sharedTenant }):
		server.AdditionalOidcConfig = own
	}
}

// narrowed leaves out each login that the held ones have lost, and gives each that they have changed their required claims too.
func narrowed(logins, held []kimv1.AdditionalOIDCConfig, removed Listed) []kimv1.AdditionalOIDCConfig {
	identity := func(login kimv1.AdditionalOIDCConfig) string {
		return Login{IssuerURL: login.IssuerURL, ClientID: login.ClientID}.identity()
	}
	among := func(list []kimv1.AdditionalOIDCConfig, login kimv1.AdditionalOIDCConfig) bool {
		return slices.ContainsFunc(list, func(other kimv1.AdditionalOIDCConfig) bool { return reflect.DeepEqual(login, other) })
	}
	changed := slices.DeleteFunc(slices.Clone(held), func(login kimv1.AdditionalOIDCConfig) bool { return among(logins, login) })
	kept := []kimv1.AdditionalOIDCConfig{}
	for _, login := range logins {
		if !removed.has(identity(login)) || among(held, login) {
			kept = append(kept, login)
			continue
		}
		if i := slices.IndexFunc(changed, func(other kimv1.AdditionalOIDCConfig) bool { return identity(other) == identity(login) }); i >= 0 {
			claims := maps.Collect(maps.All(login.RequiredClaims))
			maps.Copy(claims, changed[i].RequiredClaims)
			login.RequiredClaims = claims
			kept, changed = append(kept, login), slices.Delete(changed, i, i+1)
		}
	}
	return kept
}

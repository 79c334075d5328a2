package cluster_test

import (
	"testing"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
)

func TestRecoveryKeepsRemovalsAndGrantsNothing(t *testing.T) {
	type logins = []kimv1.AdditionalOIDCConfig
	login := func(client, groups string, claims map[string]string) kimv1.AdditionalOIDCConfig {
		return kimv1.AdditionalOIDCConfig{OIDCConfig: kimv1.OIDCConfig{IssuerURL: "https://example.org", ClientID: client, GroupsClaim: groups, RequiredClaims: claims}}
	}
	with := func(listed logins, users ...string) *kimv1.Runtime {
		rt := &kimv1.Runtime{}
		rt.Spec.Security.Administrators, rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig = users, &listed
		return rt
	}
	own, twin, vendor, team := login("own", "groups", nil), login("own", "roles", nil), login("vendor", "groups", nil), map[string]string{"team": "a"}
	for name, c := range map[string]struct{ backup, held, copied, want *kimv1.Runtime }{
		"a removal stays":                   {with(logins{own, vendor}, "a", "b"), with(logins{own}, "a"), with(logins{own, vendor}, "a", "b", "c"), with(logins{own}, "a", "c")},
		"an edited login does not return":   {with(logins{own, vendor}, "a"), with(logins{own, login("vendor", "roles", nil)}, "a"), with(logins{own}, "a"), with(logins{own}, "a")},
		"only required claims are taken":    {with(logins{twin}, "a"), with(logins{login("own", "roles", team)}, "a"), with(logins{own}, "a"), with(logins{login("own", "groups", team)}, "a")},
		"the removed one of two twins goes": {with(logins{own, twin}, "a"), with(logins{twin}, "a"), with(logins{own, twin}, "a"), with(logins{twin}, "a")},
		"the only successor is kept":        {with(logins{}, "a"), with(logins{}, "z"), with(logins{}, "a"), with(logins{}, "z")},
	} {
		c.held.Status.InCluster = map[kimv1.Task]kimv1.TaskRecord{
			kimv1.TaskAdministrators: {Listed: cluster.AdministratorsOf(c.backup).Listed().String()},
			kimv1.TaskLogins:         {Listed: cluster.LoginsOf(c.backup, kimv1.OIDCConfig{}).Listed(c.backup).String()},
		}
		cluster.KeepRemovals(c.held, c.copied)
		NewWithT(t).Expect(c.copied.Spec).To(Equal(c.want.Spec), name)
	}
}

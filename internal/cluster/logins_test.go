package cluster_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
)

func TestALoginIsNarrowedToWhatIsStillListed(t *testing.T) {
	const app = "clientID: app, issuerURL: i"
	for _, c := range []struct{ live, listed, want string }{
		{app, "[]", ""},
		{app, "[{}, {clientID: other, issuerURL: i}]", ""},
		{app, "[{clientID: other, issuerURL: i}]", ""},
		{app, "[{" + app + ", usernamePrefix: new}]", app},
		{app, "[{clientID: app}]", app},
		{app, "[{" + app + ", requiredClaims: {a: x}}]", app + ", requiredClaims: {a: x}"},
		{app + ", requiredClaims: {a: x}", "[{" + app + "}]", app + ", requiredClaims: {a: x}"},
		{app + ", requiredClaims: {a: x}", "[{" + app + ", requiredClaims: {b: x}}]", app + ", requiredClaims: {a: x, b: x}"},
		{app + ", requiredClaims: {a: x}", "[{" + app + ", requiredClaims: {a: z}}]", ""},
		{app + ", requiredClaims: {a: x}", "[{" + app + ", requiredClaims: {b: x}}, {" + app + ", requiredClaims: {a: x}}]", app + ", requiredClaims: {a: x}"},
		{app + ", supportedSigningAlgs: [RS256, ES256]", "[{" + app + "}]", app + ", supportedSigningAlgs: [RS256]"},
		{app, "[{" + app + ", supportedSigningAlgs: [ES256]}]", ""},
		{app + ", groupsClaim: groups", "[{" + app + "}]", app},
		{app + ", groupsClaim: groups", "[{" + app + ", groupsClaim: teams}]", app},
	} {
		var (
			g          = NewWithT(t)
			live, want cluster.Login
			listed     cluster.Logins
		)
		g.Expect(yaml.Unmarshal([]byte("{"+c.live+"}"), &live)).To(Succeed())
		g.Expect(yaml.Unmarshal([]byte("{"+c.want+"}"), &want)).To(Succeed())
		g.Expect(yaml.Unmarshal([]byte(c.listed), &listed)).To(Succeed())
		narrowed, stays := listed.Narrow(live)
		g.Expect(stays).To(Equal(c.want != ""), "%+v", c)
		g.Expect(narrowed).To(BeComparableTo(want, cmpopts.EquateEmpty()), "%+v", c)
	}
}

func TestEmptyEntriesAreSkippedAndAloneCountAsAbsent(t *testing.T) {
	const own, blank = "{clientID: own, issuerURL: i}", "{clientID: '', usernamePrefix: '', signingAlgs: [], requiredClaims: {}}"
	for _, c := range []struct {
		list, incomplete string
		clients          []string
	}{
		{list: "null", clients: []string{"shared"}},
		{list: "[]"},
		{list: "[{}]", clients: []string{"shared"}},
		{list: "[{}, " + blank + "]", clients: []string{"shared"}},
		{list: "[" + blank + ", " + own + "]", clients: []string{"own"}},
		{list: "[{}, {groupsClaim: groups}]", incomplete: "additionalOidcConfig[1] lacks"},
	} {
		g, rt := NewWithT(t), &kimv1.Runtime{}
		g.Expect(yaml.Unmarshal([]byte(c.list), &rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig)).To(Succeed())
		logins := cluster.LoginsOf(rt, kimv1.OIDCConfig{ClientID: "shared", IssuerURL: "i"})
		if c.incomplete != "" {
			g.Expect(logins.Incomplete()).To(MatchError(ContainSubstring(c.incomplete)))
			continue
		}
		g.Expect(logins.Incomplete()).To(Succeed(), c.list)
		for _, client := range []string{"shared", "own"} {
			_, stays := logins.Narrow(cluster.Login{ClientID: client, IssuerURL: "i"})
			g.Expect(stays).To(Equal(slices.Contains(c.clients, client)), "%s with %s", client, c.list)
		}
	}
}

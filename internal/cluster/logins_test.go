package cluster_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"
	"k8s.io/utils/ptr"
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
		narrowed := listed.Narrow(cluster.Logins{live})[0]
		g.Expect(narrowed != nil).To(Equal(c.want != ""), "%+v", c)
		g.Expect(ptr.Deref(narrowed, cluster.Login{})).To(BeComparableTo(want, cmpopts.EquateEmpty()), "%+v", c)
	}
}

func TestOfTwoLoginsWithOneIssuerAndClientTheRemovedOneGoes(t *testing.T) {
	for _, pair := range [][2]string{
		{"usernamePrefix: a", "usernamePrefix: b"}, {"requiredClaims: {a: x}", "requiredClaims: {b: x}"}, {"requiredClaims: {a: x}", "groupsClaim: ''"},
		{"groupsClaim: a", "groupsClaim: b"}, {"caBundle: YQ==", "caBundle: Yg=="},
	} {
		g, live := NewWithT(t), make(cluster.Logins, 2)
		for i, fields := range pair {
			g.Expect(yaml.Unmarshal([]byte("{clientID: app, issuerURL: i, "+fields+"}"), &live[i])).To(Succeed())
		}
		g.Expect(live[:1].Narrow(live)).To(HaveExactElements(Not(BeNil()), BeNil()), "%v", pair)
		g.Expect(live[1:].Narrow(live)).To(HaveExactElements(BeNil(), Not(BeNil())), "%v", pair)
		g.Expect(cluster.Logins{live[1], live[0]}.Narrow(live)).To(HaveExactElements(
			HaveValue(BeComparableTo(live[0], cmpopts.EquateEmpty())), HaveValue(BeComparableTo(live[1], cmpopts.EquateEmpty()))), "%v", pair)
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
			stays := logins.Narrow(cluster.Logins{{ClientID: client, IssuerURL: "i"}})[0] != nil
			g.Expect(stays).To(Equal(slices.Contains(c.clients, client)), "%s with %s", client, c.list)
		}
	}
}

package cluster_test

import (
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/internal/cluster"
)

func TestALoginIsNarrowedToWhatIsStillListed(t *testing.T) {
	const app = "clientID: app, issuerURL: i"
	for _, c := range []struct{ live, listed, want string }{
		{app, "[]", ""},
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

package shoot_test

import (
	"testing"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// Existing bindings name users such as -ada, so the dash must not come to mean "no prefix".
func TestADashIsALiteralPrefixOfTheMainLogin(t *testing.T) {
	s := newStory(t, "aws")
	s.Runtime.Spec.Shoot.Kubernetes.KubeAPIServer.OidcConfig = kimv1.OIDCConfig{
		IssuerURL: "https://idp.example.org", ClientID: "app", UsernameClaim: "email", UsernamePrefix: new("-"), GroupsClaim: "teams", GroupsPrefix: new("-"),
	}
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.Login.Data[shoot.LoginKey]).To(MatchYAML(`
apiVersion: apiserver.config.k8s.io/v1beta1
kind: AuthenticationConfiguration
jwt:
- issuer: {url: "https://idp.example.org", audiences: [app]}
  claimMappings: {username: {claim: email, prefix: "-"}, groups: {claim: teams, prefix: "-"}}
`))
}

func TestAMainLoginThatKubernetesWouldRefuseIsNotWritten(t *testing.T) {
	const good = "https://idp.example.org"
	for want, login := range map[string]kimv1.OIDCConfig{
		"issuerURL: must not contain a fragment":                {IssuerURL: good + "/#login"},
		"issuerURL: must not contain a query":                   {IssuerURL: good + "?a=b"},
		"issuerURL: must not contain a user name or a password": {IssuerURL: "https://ada:hunter2@idp.example.org"},
		"issuerURL: must be a URL that starts with https://":    {IssuerURL: "http://idp.example.org"},
		"requiredClaims: a claim needs a name":                  {IssuerURL: good, RequiredClaims: map[string]string{"": "a"}},
		"caBundle: want PEM certificates":                       {IssuerURL: good, CABundle: "text"},
	} {
		login.ClientID = "app"
		fresh, live := newStory(t, "aws"), newStory(t, "aws")
		live.Expect(live.step()).To(Succeed())
		for _, s := range []*story{fresh, live} {
			s.Runtime.Spec.Shoot.Kubernetes.KubeAPIServer.OidcConfig = login
			s.Expect(s.step()).To(And(
				HaveField("Reason", kimv1.ReasonConversionErr),
				MatchError(And(HavePrefix("spec.shoot.kubernetes.kubeAPIServer.oidcConfig."+want), Not(ContainSubstring("hunter2"))))))
		}
	}
}

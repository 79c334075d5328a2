package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var _ = Describe("A malformed issuer URL", func() {
	malformed := kimv1.OIDCConfig{ClientID: "app", IssuerURL: "https://idp.example.org/#login"}
	afterAnEmptyEntry := func(rt *kimv1.Runtime) {
		rt.Spec.Shoot.Kubernetes.KubeAPIServer.AdditionalOidcConfig = &[]kimv1.AdditionalOIDCConfig{{}, {OIDCConfig: malformed}}
	}

	DescribeTable("is refused on admission; a stored one is Failed with its field, and can be changed, mended and deleted", func(spoil, mend edit, field string) {
		startOperator()
		rt := provision(sample("aws"))
		Expect(tryUpdate(rt.DeepCopy(), spoil)).To(MatchError(MatchRegexp(`issuerURL: .* has no user information, query or fragment`)))

		withoutRules(func() { update(rt, spoil) })
		failed := be(kimv1.StateFailed, kimv1.ReasonConversionErr, field+": must not contain a fragment")
		Eventually(current(rt)).Should(failed)
		Expect(loginOf(rt)).NotTo(ContainSubstring("#login"))
		Expect(loginsOf(rt)).NotTo(ContainElement("app"))

		update(rt, administrators("next@example.org"))
		Eventually(current(rt)).Should(failed)
		update(rt, mend)
		Eventually(current(rt)).Should(beReady())

		withoutRules(func() { update(rt, spoil) })
		deprovision(rt)
	},
		Entry("in the main login", mainLogin(malformed), mainLogin(oidc("app")), "oidcConfig.issuerURL"),
		Entry("in an additional login", afterAnEmptyEntry, logins("app"), "additionalOidcConfig[1].issuerURL"),
	)
})

package api_test

import (
	"math/rand"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiserver/pkg/apis/apiserver"
	"k8s.io/apiserver/pkg/apis/apiserver/validation"
	"k8s.io/apiserver/pkg/authentication/cel"

	"github.com/kyma-project/kim/api"
	kimv1 "github.com/kyma-project/kim/api/v1"
)

func TestTheCRDAndTheOperatorTakeOnlyIssuersThatKubernetesTakes(t *testing.T) {
	g, crds, compiler := NewWithT(t), api.CRDs(), cel.NewDefaultCompiler()
	crd := crds[slices.IndexFunc(crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool { return crd.Spec.Names.Kind == "Runtime" })]
	fields := slices.DeleteFunc(leavesOf(t, crd.Spec.Versions[0]), func(field leaf) bool { return !strings.HasSuffix(field.path, ".issuerURL") })
	g.Expect(fields).To(HaveLen(2))

	takes := func(issuer string) bool {
		err := kimv1.CheckIssuerURL(issuer)
		for _, field := range fields {
			g.Expect(field.admits(issuer)).To(Equal(err == nil), "%s: %q: the operator says %v", field.path, issuer, err)
		}
		if err == nil {
			g.Expect(validation.ValidateAuthenticationConfiguration(compiler, &apiserver.AuthenticationConfiguration{JWT: []apiserver.JWTAuthenticator{{
				Issuer:        apiserver.Issuer{URL: issuer, Audiences: []string{"app"}},
				ClaimMappings: apiserver.ClaimMappings{Username: apiserver.PrefixedClaimOrExpression{Claim: "sub", Prefix: new("")}},
			}}}, nil)).To(BeEmpty(), issuer)
		}
		return err == nil
	}
	g.Expect([]string{"https://a.example", "https://a.example/", "https://a.example:8443/realms/a@b/v2.0", "https://[::1]:1/a%20b"}).To(HaveEach(Satisfy(takes)))
	g.Expect([]string{
		"https://a.example/#login", "https://a.example#login", "https://a.example/?tenant=1", "https://ada:secret@a.example", "https://@a.example",
		"http://a.example", "a.example", "https://", "https:///a", "https://:443", "https://a.example:port", "https://a.example/%zz", "https://a.example/ ", "https://a.example/\n",
	}).NotTo(ContainElement(Satisfy(takes)))

	pieces, random := []string{"a", "a.example", "/", "/", ":", "443", "@", "?", "#", "%", "%41", "[", "]", " ", "\t", "ä"}, rand.New(rand.NewSource(1))
	for range 2000 {
		issuer := "https://"
		for range 1 + random.Intn(5) {
			issuer += pieces[random.Intn(len(pieces))]
		}
		takes(issuer)
	}
}

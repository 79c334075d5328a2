package e2e_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var _ = Describe("The main login", func() {
	It("makes an administrator cluster-admin on a real API server, and not a stranger", func() {
		key, err := rsa.GenerateKey(rand.Reader, 2048)
		Expect(err).NotTo(HaveOccurred())
		var issuer *httptest.Server
		issuer = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			// One document serves as both the discovery and the key set.
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(struct {
				jose.JSONWebKeySet
				Issuer string `json:"issuer"`
				Keys   string `json:"jwks_uri"`
			}{jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: key.Public(), Algorithm: "RS256", Use: "sig"}}}, issuer.URL, issuer.URL + "/keys"})
		}))
		DeferCleanup(issuer.Close)

		startOperator()
		rt := provision(sample("aws"), administrators("idp:ada"), mainLogin(kimv1.OIDCConfig{
			IssuerURL: issuer.URL, ClientID: "kyma", UsernamePrefix: new("idp:"), RequiredClaims: map[string]string{"team": "shop"},
			CABundle: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw})),
		}))

		path := filepath.Join(GinkgoT().TempDir(), "authentication.yaml")
		Expect(os.WriteFile(path, []byte(loginOf(rt)), 0o600)).To(Succeed())
		server, err := world.StartServer(func(s *envtest.APIServer) { s.Configure().Set("authentication-config", path) })
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(server.Stop)
		for _, binding := range bindingsOf(rt) {
			Expect(server.Create(ctx, &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: binding.Name}, RoleRef: binding.RoleRef, Subjects: binding.Subjects})).To(Succeed())
		}

		createNamespaceAs := func(user, team string) error {
			signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, nil)
			Expect(err).NotTo(HaveOccurred())
			config := rest.AnonymousClientConfig(server.Config)
			config.BearerToken, err = jwt.Signed(signer).Claims(struct {
				jwt.Claims
				Team string `json:"team"`
			}{jwt.Claims{Issuer: issuer.URL, Subject: user, Audience: jwt.Audience{"kyma"}, Expiry: jwt.NewNumericDate(time.Now().Add(time.Hour))}, team}).Serialize()
			Expect(err).NotTo(HaveOccurred())
			_, err = kubernetes.NewForConfigOrDie(config).CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "mine-"}}, metav1.CreateOptions{})
			return err
		}
		Eventually(createNamespaceAs).WithArguments("ada", "shop").Should(Succeed())
		Expect(createNamespaceAs("stranger", "shop")).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
		Expect(createNamespaceAs("ada", "another")).To(MatchError(apierrors.IsUnauthorized, "IsUnauthorized"))
	})
})

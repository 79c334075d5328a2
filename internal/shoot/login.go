package shoot

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/document"
)

const (
	// LoginPrefix and the Shoot's name make the name of its authentication ConfigMap.
	LoginPrefix = "structured-auth-config-"
	// LoginKey is the key of that ConfigMap.
	LoginKey = "config.yaml"

	loginField = "spec.shoot.kubernetes.kubeAPIServer.oidcConfig"

	// annotationLoginRevision marks each rewrite of the ConfigMap as <Runtime UID>/<input hash>/<replaced version>/<hash
	// of the replaced content>. The ConfigMap and the Shoot are two writes; the revision tells a later pass that the first
	// happened and the second did not, whether through a crash or because Gardener refused it.
	annotationLoginRevision = "infrastructuremanager.kyma-project.io/revision"
)

var login = part{
	name:   "login",
	inputs: func(b *build) any { return b.ownLogin() },
	apply: func(b *build) error {
		ensure(&b.apiServer().StructuredAuthentication).ConfigMapName = LoginPrefix + b.spec.Name
		return nil
	},
}

// ownLogin is the Runtime's main login, or nil when it uses the operators'.
func (b *build) ownLogin() *jwtAuthenticator {
	if oidc := b.spec.Kubernetes.KubeAPIServer.OidcConfig; oidc.Complete() {
		return authenticatorFor(oidc)
	}
	return nil
}

// planLogin returns the ConfigMap if it has to be written, and the revision that the Shoot should run.
func (b *build) planLogin(due bool) (write *corev1.ConfigMap, revision string, err error) {
	name, live := LoginPrefix+b.spec.Name, b.Login
	revision, due = b.loginRevision(due)
	// An empty one locks everybody out, and an earlier release could write that.
	due = due || live != nil && live.Data[LoginKey] == ""
	lost := live == nil && helper.GetShootAuthenticationConfigurationConfigMapName(b.shoot.Spec.Kubernetes.KubeAPIServer) == name
	if !due && !lost {
		return nil, revision, nil
	}

	text, err := document.YAML(authenticationConfiguration{
		TypeMeta: metav1.TypeMeta{APIVersion: "apiserver.config.k8s.io/v1beta1", Kind: "AuthenticationConfiguration"},
		JWT:      []*jwtAuthenticator{cmp.Or(b.ownLogin(), authenticatorFor(b.Config.Kubernetes.DefaultOperatorOidc))},
	})
	if err != nil {
		return nil, revision, invalid(loginField, "cannot be encoded: %v", err)
	}
	if live != nil && sameYAML(live.Data[LoginKey], string(text)) {
		return nil, revision, nil
	}

	if err := checkLogin(b.spec.Kubernetes.KubeAPIServer.OidcConfig); err != nil {
		return nil, revision, err
	}

	write = live.DeepCopy()
	if write == nil {
		write = &corev1.ConfigMap{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
			ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: b.Config.Gardener.Namespace()},
		}
	}
	write.ManagedFields = nil // The cache has only a part of them, and without any the server keeps its own.
	write.Data = union(write.Data, map[string]string{LoginKey: string(text)})
	if due && !b.creating() {
		revision = strings.Join([]string{string(b.Runtime.UID), Hash(b.ownLogin()), write.ResourceVersion, Hash(ptr.Deref(live, corev1.ConfigMap{}).Data[LoginKey])}, "/")
		metav1.SetMetaDataAnnotation(&write.ObjectMeta, annotationLoginRevision, revision)
	}
	return write, revision, nil
}

// loginRevision compares the ConfigMap's revision with the one that Gardener was last asked to roll out. It returns the
// one that the Shoot should run if the content stays, and whether the content has to be checked.
func (b *build) loginRevision(due bool) (revision string, check bool) {
	if b.Login == nil {
		return b.Applied.Login, due
	}
	stored := b.Login.Annotations[annotationLoginRevision]
	fields := append(strings.Split(stored, "/"), "", "", "")
	writer, input, replaced := fields[0], fields[1], fields[3]
	switch {
	case stored == b.Applied.Login:
		// 'kubectl apply' puts an older content back, and leaves the annotation.
		return stored, due || replaced != "" && replaced == Hash(b.Login.Data[LoginKey])
	case stored == "" || input != Hash(b.ownLogin()):
		// The ConfigMap is an older one, or holds a login that has been taken back, also by an earlier Runtime object.
		if writer == string(b.Runtime.UID) {
			return stored, true
		}
		return b.Applied.Login, true
	case due || writer == string(b.Runtime.UID):
		return stored, due
	}
	return b.Applied.Login, false
}

// checkLogin refuses a main login that the cluster's API server would not start with. It is asked only
// before a write, so that a Runtime which was stored with such a login can still be changed in other ways.
func checkLogin(oidc kimv1.OIDCConfig) error {
	if !oidc.Complete() {
		return nil
	}
	if err := kimv1.CheckIssuerURL(oidc.IssuerURL); err != nil {
		return invalid(loginField+".issuerURL", "%v", err)
	}
	if _, unnamed := oidc.RequiredClaims[""]; unnamed {
		return invalid(loginField+".requiredClaims", "a claim needs a name")
	}
	if _, err := cert.ParseCertsPEM([]byte(oidc.CABundle)); oidc.CABundle != "" && err != nil {
		return invalid(loginField+".caBundle", "want PEM certificates: %v", err)
	}
	return nil
}

// sameYAML compares by meaning. A text that cannot be read differs from every other.
func sameYAML(a, b string) bool {
	if a == b {
		return true
	}
	first, firstErr := document.Read(strings.NewReader(a))
	second, secondErr := document.Read(strings.NewReader(b))
	return firstErr == nil && secondErr == nil && len(first) == 1 && len(second) == 1 && reflect.DeepEqual(parse(first[0]), parse(second[0]))
}

func loginChange(live, desired *corev1.ConfigMap) Change {
	change := Change{Path: loginPathPrefix + desired.Name + "]", To: string(encode(desired.Data[LoginKey]))}
	if live != nil {
		change.From = string(encode(live.Data[LoginKey]))
	}
	return change
}

func authenticatorFor(oidc kimv1.OIDCConfig) *jwtAuthenticator {
	authenticator := &jwtAuthenticator{
		Issuer: jwtIssuer{URL: oidc.IssuerURL, Audiences: []string{oidc.ClientID}, CertificateAuthority: oidc.CABundle},
		// A prefix of "-" is taken literally here, unlike in the old flags. Existing bindings depend on that.
		ClaimMappings: claimMappings{
			Username: prefixedClaim{Claim: cmp.Or(oidc.UsernameClaim, "sub"), Prefix: ptr.Deref(oidc.UsernamePrefix, "")},
			Groups:   prefixedClaim{Claim: oidc.GroupsClaim, Prefix: ptr.Deref(oidc.GroupsPrefix, "")},
		},
	}
	for _, claim := range slices.Sorted(maps.Keys(oidc.RequiredClaims)) {
		authenticator.ClaimValidationRules = append(authenticator.ClaimValidationRules, claimRule{Claim: claim, RequiredValue: oidc.RequiredClaims[claim]})
	}
	return authenticator
}

type authenticationConfiguration struct {
	metav1.TypeMeta `json:",inline"`
	JWT             []*jwtAuthenticator `json:"jwt"`
}

type jwtAuthenticator struct {
	Issuer               jwtIssuer     `json:"issuer"`
	ClaimMappings        claimMappings `json:"claimMappings"`
	ClaimValidationRules []claimRule   `json:"claimValidationRules,omitempty"`
}

type jwtIssuer struct {
	URL                  string   `json:"url"`
	Audiences            []string `json:"audiences"`
	CertificateAuthority string   `json:"certificateAuthority,omitempty"`
}

type claimMappings struct {
	Username prefixedClaim `json:"username"`
	Groups   prefixedClaim `json:"groups"`
}

type prefixedClaim struct {
	Claim  string `json:"claim"`
	Prefix string `json:"prefix"`
}

type claimRule struct {
	Claim         string `json:"claim"`
	RequiredValue string `json:"requiredValue"`
}

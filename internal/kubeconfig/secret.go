package kubeconfig

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	kimshoot "github.com/kyma-project/kim/internal/shoot"
)

// annotationIssue is "<last-sync> <expiry> <authority> <checksum>". It starts with last-sync so
// that it is void, rather than wrong, after another operator has rotated the Secret.
const annotationIssue = "operator.kyma-project.io/issue"

// Stored is what is worth knowing about a stored kubeconfig. None of it is secret.
type Stored struct {
	// Problem is why the kubeconfig cannot be used, or empty.
	Problem string    `json:"problem,omitempty"`
	Issued  time.Time `json:"issued,omitzero"`
	Expires time.Time `json:"expires,omitzero"`
	// Authority is the Shoot's when we issued the kubeconfig, or empty if someone else did.
	Authority string `json:"authority,omitempty"`
	// Origin is known only if someone else issued it. For ours, the authority says more.
	Origin Origin `json:"origin,omitzero"`
}

// Inspect judges one key of a Secret, which may be slimmed, or nil.
func Inspect(secret *corev1.Secret, key string) Stored {
	if secret == nil {
		return Stored{Problem: "it does not exist"}
	}
	var stored Stored
	if summary, slimmed := secret.StringData[key]; slimmed && json.Unmarshal([]byte(summary), &stored) == nil {
		return stored
	}
	data := secret.Data[key]
	if len(data) == 0 {
		return Stored{Problem: "it is empty"}
	}
	lastSync := secret.Annotations[kimv1.AnnotationLastSync]
	issued, issuedErr := time.Parse(time.RFC3339, lastSync)
	if issue := strings.Fields(secret.Annotations[annotationIssue]); len(issue) == 4 && issue[0] == lastSync && issuedErr == nil {
		// The checksum stands in for parsing, which would take most of a start-up.
		if expires, err := time.Parse(time.RFC3339, issue[1]); err == nil && issue[3] == checksum(data, issue[1]) {
			return Stored{Issued: issued, Expires: expires, Authority: issue[2]}
		}
		return Stored{Problem: "it was edited"}
	}
	credentials, err := Parse(data)
	if err != nil {
		return Stored{Problem: err.Error()}
	}
	stored = Stored{Origin: credentials.Origin, Issued: credentials.Certificate.Leaf.NotBefore, Expires: credentials.Certificate.Leaf.NotAfter}
	if issuedErr == nil && issued.Before(stored.Expires) {
		stored.Issued = issued
	}
	return stored
}

// Slim replaces a Secret's data and annotations by what Inspect says of it. Caches then hold no keys, and each
// kubeconfig is parsed once. A slimmed Secret must never be written back.
func Slim(secret *corev1.Secret) {
	if secret.Data == nil {
		return
	}
	summaries := make(map[string]string, len(secret.Data))
	for key := range secret.Data {
		summary, err := json.Marshal(Inspect(secret, key))
		if err != nil {
			summary = []byte(`{"problem":"its dates are out of range"}`)
		}
		summaries[key] = string(summary)
	}
	secret.Annotations, secret.Data, secret.StringData = nil, nil, summaries
}

// Annotations describe a kubeconfig that has just been issued.
func Annotations(data []byte, shoot *gardener.Shoot, now, expires time.Time) map[string]string {
	lastSync, expiry := now.UTC().Format(time.RFC3339), expires.UTC().Format(time.RFC3339)
	return map[string]string{
		kimv1.AnnotationLastSync: lastSync,
		annotationIssue:          strings.Join([]string{lastSync, expiry, Authority(shoot), checksum(data, expiry)}, " "),
	}
}

// Authority changes whenever a Shoot's kubeconfigs have to: with a new Shoot of the same name, and
// with each phase of a rotation of its certificate authorities.
func Authority(shoot *gardener.Shoot) string {
	rotation := kimshoot.CARotation(shoot)
	return checksum([]byte(shoot.UID), string(rotation.Phase)+lastChange(rotation).UTC().Format(time.RFC3339))
}

func checksum(data []byte, more string) string {
	hash := sha256.New()
	hash.Write(data)
	hash.Write([]byte(more))
	return base64.RawURLEncoding.EncodeToString(hash.Sum(nil)[:9])
}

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
)

// annotationIssue is "<last-sync> <checksum> <authority>". It starts with last-sync so that it is void,
// rather than wrong, after another operator has rotated the Secret.
const annotationIssue = "operator.kyma-project.io/issue"

// Stored is what is worth knowing about a stored kubeconfig. None of it is secret.
type Stored struct {
	// Problem is why the kubeconfig cannot be used, or empty.
	Problem string    `json:"problem,omitempty"`
	Issued  time.Time `json:"issued,omitzero"`
	Expires time.Time `json:"expires,omitzero"`
	// Authority is the Shoot's when we issued the kubeconfig, or empty if someone else did.
	Authority string `json:"authority,omitempty"`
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
	credentials, err := Parse(data)
	if err != nil {
		return Stored{Problem: err.Error()}
	}
	certificate, lastSync := credentials.Certificate.Leaf, secret.Annotations[kimv1.AnnotationLastSync]
	stored = Stored{Issued: certificate.NotBefore, Expires: certificate.NotAfter}
	if issued, err := time.Parse(time.RFC3339, lastSync); err == nil && issued.Before(stored.Expires) {
		stored.Issued = issued
	}
	if issue := strings.Fields(secret.Annotations[annotationIssue]); len(issue) == 3 && issue[0] == lastSync {
		if stored.Authority = issue[2]; issue[1] != checksum(data) {
			stored.Problem = "it was edited"
		}
	}
	return stored
}

// Slim replaces a Secret's data by what Inspect says of it. Caches then hold no keys, and each
// kubeconfig is parsed once. A slimmed Secret must never be written back.
func Slim(secret *corev1.Secret) {
	secret.ManagedFields = nil
	if secret.Data == nil {
		return
	}
	summaries := make(map[string]string, len(secret.Data))
	for key := range secret.Data {
		summary, _ := json.Marshal(Inspect(secret, key)) // Fails only for years that no certificate can hold.
		summaries[key] = string(summary)
	}
	secret.Data, secret.StringData = nil, summaries
}

// Annotations describe a kubeconfig that has just been issued.
func Annotations(data []byte, shoot *gardener.Shoot, now time.Time) map[string]string {
	lastSync := now.UTC().Format(time.RFC3339)
	return map[string]string{
		kimv1.AnnotationLastSync: lastSync,
		annotationIssue:          lastSync + " " + checksum(data) + " " + Authority(shoot),
	}
}

// Authority changes whenever a Shoot's kubeconfigs have to: with a new Shoot of the same name, and
// with each phase of a rotation of its certificate authorities.
func Authority(shoot *gardener.Shoot) string {
	rotation := caRotation(shoot)
	return checksum([]byte(string(shoot.UID) + string(rotation.Phase) + lastChange(rotation).UTC().String()))
}

func caRotation(shoot *gardener.Shoot) gardener.CARotation {
	if c := shoot.Status.Credentials; c != nil && c.Rotation != nil && c.Rotation.CertificateAuthorities != nil {
		return *c.Rotation.CertificateAuthorities
	}
	return gardener.CARotation{}
}

func checksum(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}

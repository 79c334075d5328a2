package registrycache

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// Labels of a garden Secret, beside the Runtime's name under kimv1.LabelRuntimeID.
const (
	// LabelCacheID holds the UID of the RegistryCacheConfig.
	LabelCacheID = "kyma-project.io/registry-cache-id"
	// LabelManagedBy marks the Secrets that we put in the garden. No others are ever cached.
	LabelManagedBy = "app.kubernetes.io/managed-by"
	// LabelDirty, when "true", marks a Secret to delete once the Shoot has let go of it.
	LabelDirty = "kyma-project.io/dirty"
)

// MaxSecretSize limits a Secret with a registry's credentials, of which a cluster can have a hundred.
const MaxSecretSize = 256 << 10

// Secret describes the garden's copy of a request's credentials. The name follows from the content, so a
// creation that is repeated after a crash makes no second copy.
func Secret(rt *kimv1.Runtime, request *Request) *corev1.Secret {
	entry := request.Entry
	content, err := json.Marshal([]any{rt.Name, entry.UID, request.Credentials})
	utilruntime.Must(err) // Text and bytes always encode.
	sum := sha256.Sum256(content)
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Name:        fmt.Sprintf("%s%x", shoot.CacheSecretPrefix, sum[:16]),
			Labels:      map[string]string{kimv1.LabelRuntimeID: rt.Name, LabelCacheID: entry.UID},
			Annotations: map[string]string{"kyma-project.io/registry-cache-name": entry.Name, "kyma-project.io/registry-cache-namespace": entry.Namespace},
		},
		Immutable: new(true),
		Data:      request.Credentials,
	}
}

// Owner names the Runtime whose registry credentials a garden Secret holds, or is empty for any other Secret.
func Owner(secret *corev1.Secret) string {
	if !strings.HasPrefix(secret.Name, shoot.CacheSecretPrefix) || secret.Labels[LabelManagedBy] != kimv1.Manager {
		return ""
	}
	return secret.Labels[kimv1.LabelRuntimeID]
}

// Dirty tells whether a Secret is on its way out.
func Dirty(secret *corev1.Secret) bool {
	return secret.Labels[LabelDirty] == "true" || secret.DeletionTimestamp != nil
}

// Current names each cache's Secret by the cache's UID. Of several, the one that the Shoot uses wins.
func Current(secrets []corev1.Secret, used func(name string) bool) map[string]string {
	names := map[string]string{}
	for i := range secrets {
		name, uid := secrets[i].Name, secrets[i].Labels[LabelCacheID]
		other, contested := names[uid]
		if !Dirty(&secrets[i]) && (!contested || used(name) && !used(other) || used(name) == used(other) && name < other) {
			names[uid] = name
		}
	}
	return names
}

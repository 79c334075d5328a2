package garden

import (
	"context"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/registrycache"
	"github.com/kyma-project/kim/internal/shoot"
)

const byRuntime = "runtime"

// CacheSecretOwner names the Runtime whose registry credentials a Secret holds, or is empty for any other Secret.
func CacheSecretOwner(secret *corev1.Secret) string {
	if !strings.HasPrefix(secret.Name, shoot.CacheSecretPrefix) {
		return ""
	}
	return secret.Labels[kimv1.LabelRuntimeID]
}

// WatchCacheSecrets adds the watch that CacheSecrets needs. Without it, we need no right to list Secrets.
func (g *Garden) WatchCacheSecrets(ctx context.Context) error {
	return kube.Index(ctx, g.Cache, &corev1.Secret{}, byRuntime, CacheSecretOwner)
}

// CacheSecrets lists the Secrets of a Runtime's registry caches, and names the current one of each cache. The Shoot may be nil.
func (g *Garden) CacheSecrets(ctx context.Context, runtime string, live *gardener.Shoot) (all []corev1.Secret, current map[string]string, err error) {
	var list corev1.SecretList
	err = g.Cache.List(ctx, &list, client.MatchingFields{byRuntime: runtime})
	return list.Items, registrycache.Current(list.Items, func(name string) bool { return live != nil && shoot.RefersTo(live, name) }), err
}

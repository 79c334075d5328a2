package runtime

import (
	"context"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/registrycache"
	"github.com/kyma-project/kim/internal/shoot"
)

func cacheSecretChanged(_ context.Context, c kube.Change[*corev1.Secret], queue kube.Queue) {
	if owner := garden.CacheSecretOwner(c.Object); owner != "" && !c.Initial {
		kube.Enqueue(queue, owner, kube.UnderWay, 0)
	}
}

// gatherCacheSecrets gives the builder the garden Secrets that the registrycache controller writes.
func (p *pass) gatherCacheSecrets(ctx context.Context) (err error) {
	if p.Builder.RegistryCache {
		p.cacheSecrets, p.CacheSecrets, err = p.Garden.CacheSecrets(ctx, p.Runtime.Name, p.Live)
		caches, _ := p.Caches()
		p.KeepCaches = p.backoff.cacheRefusal.appliesTo(shoot.Hash(caches), p.Clock.Now()) && p.provisioned && !p.Force
	}
	return err
}

var aboutCaches = regexp.MustCompile(`providerConfig\.caches|registry-cache|` + shoot.CacheSecretPrefix)

// blameCaches tells whether Gardener's refusal is about the registry caches, and if so holds them back. What a
// customer writes inside the cluster must not fail the Runtime, nor block the updates that KEB sends.
func (p *pass) blameCaches(err error) bool {
	if !p.Builder.RegistryCache || !p.provisioned || p.KeepCaches || !aboutCaches.MatchString(err.Error()) {
		return false
	}
	caches, _ := p.Caches()
	p.KeepCaches, p.backoff.cacheRefusal = true, refusal{
		write: shoot.Hash(caches), until: p.Clock.Now().Add(refusalTime), outcome: warn(kimv1.ReasonCacheExtensionErr, "Gardener refuses the caches: %v", err),
	}
	return true
}

// settleCaches says whether the Shoot has the Runtime's caches, and deletes the Secrets that it has let go of.
func settleCaches(ctx context.Context, p *pass) error {
	if !p.Builder.RegistryCache {
		return errSkip
	}
	for i := range p.cacheSecrets {
		secret := &p.cacheSecrets[i]
		if !registrycache.Dirty(secret) || secret.DeletionTimestamp != nil || !shoot.Succeeded(p.Live) || shoot.RefersTo(p.Live, secret.Name) {
			continue
		}
		// This very version: the customer may just have gone back to these credentials.
		err := p.Garden.Direct.Delete(ctx, secret, client.Preconditions{ResourceVersion: &secret.ResourceVersion})
		if client.IgnoreNotFound(err) != nil {
			return retry(kimv1.ReasonCacheCleanupErr, "deleting the garden Secret "+secret.Name, err)
		}
	}
	if p.KeepCaches {
		p.wakeAt(p.backoff.cacheRefusal.until)
		return p.backoff.cacheRefusal.outcome
	}
	entries := p.Runtime.Spec.ImageRegistryCache
	if len(entries) == 0 {
		return errSkip
	}
	if _, lacking := p.Caches(); len(lacking) > 0 {
		return wait(kimv1.ReasonCacheSecretErr, "The garden does not have the credentials of %s yet", strings.Join(lacking, ", "))
	}
	for _, entry := range entries {
		if p.unapplied && !p.HasCache(entry) {
			return wait(kimv1.ReasonShootUpdating, "The Shoot does not have the cache %s/%s yet", entry.Namespace, entry.Name)
		}
	}
	if e := p.status.InCluster[kimv1.TaskRegistryCache].LastError; e != nil {
		return warn(e.Reason, "The Shoot has the caches as they were last read: %s", e.Message)
	}
	return nil
}

// removeCacheSecrets asks the garden itself, since the cache may lack one that was written a moment ago.
// A Runtime that has had caches may have left credentials, also if the feature has been turned off since.
func removeCacheSecrets(ctx context.Context, p *pass) error {
	_, synced := p.status.InCluster[kimv1.TaskRegistryCache]
	if !p.Builder.RegistryCache && !synced && len(p.Runtime.Spec.ImageRegistryCache) == 0 {
		return nil
	}
	var list corev1.SecretList
	err := p.Garden.Direct.List(ctx, &list, client.InNamespace(p.Garden.Namespace),
		client.MatchingLabels{kimv1.LabelRuntimeID: p.Runtime.Name, garden.LabelManagedBy: kimv1.Manager})
	for i := range list.Items {
		if secret := &list.Items[i]; err == nil && garden.CacheSecretOwner(secret) != "" {
			err = kube.Remove(ctx, p.Garden.Direct, secret)
		}
	}
	if !p.Builder.RegistryCache && apierrors.IsForbidden(err) {
		p.warnOfLeftover(ctx, kimv1.ReasonCacheCleanupErr, "The garden Secrets with the label "+kimv1.LabelRuntimeID+"="+p.Runtime.Name+" may hold registry credentials, and have to be deleted by hand", err)
		return nil
	}
	return retry(kimv1.ReasonCacheCleanupErr, "removing the registry caches' Secrets", err)
}

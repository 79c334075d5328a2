package runtime

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/answer"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/registrycache"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

func cacheSecretChanged(_ context.Context, c kube.Change[*corev1.Secret], queue kube.Queue) {
	if owner := registrycache.Owner(c.Object); owner != "" && !c.Initial {
		kube.Enqueue(queue, owner, kube.UnderWay, 0)
	}
}

// refusesCaches tells whether Gardener's refusal is about the registry caches. What a customer writes
// inside the cluster must not fail the Runtime, nor block the updates that KEB sends.
func (p *pass) refusesCaches(refusal error) bool {
	return p.Builder.RegistryCache && p.provisioned() && !p.KeepCaches && answer.AboutRegistryCaches(refusal)
}

// keepCachesAfter leaves the Shoot's caches as they are, until the customer changes them or the refusal is old.
func (p *pass) keepCachesAfter(err error) {
	caches, _ := p.Caches()
	p.KeepCaches = true
	p.memory.cacheRefusal = refusal{
		write: shoot.Hash(caches), until: p.Clock.Now().Add(refusalTime), outcome: status.Warn(kimv1.ReasonCacheExtensionErr, "Gardener refuses the caches: %v", err),
	}
}

func (p *pass) cachesWereRefused() bool {
	caches, _ := p.Caches()
	return p.provisioned() && !p.Force && p.memory.cacheRefusal.appliesTo(shoot.Hash(caches), p.Clock.Now())
}

// settleCaches says whether the Shoot has the Runtime's caches, and deletes the Secrets that it has let go of.
func settleCaches(ctx context.Context, p *pass) error {
	if !p.Builder.RegistryCache {
		return status.ErrSkipped
	}
	for i := range p.RegistrySecrets {
		secret := &p.RegistrySecrets[i]
		if !registrycache.Dirty(secret) || secret.DeletionTimestamp != nil || !shoot.Succeeded(p.Live) || shoot.RefersTo(p.Live, secret.Name) {
			continue
		}
		// This very version: the customer may just have gone back to these credentials.
		err := p.Garden.Direct.Delete(ctx, secret, client.Preconditions{ResourceVersion: &secret.ResourceVersion})
		if client.IgnoreNotFound(err) != nil {
			return status.Retry(kimv1.ReasonCacheCleanupErr, "deleting the garden Secret "+secret.Name, err)
		}
	}
	if p.KeepCaches {
		p.wakeAt(p.memory.cacheRefusal.until)
		return p.memory.cacheRefusal.outcome
	}
	entries := p.Runtime.Spec.ImageRegistryCache
	if len(entries) == 0 {
		return status.ErrSkipped
	}
	if _, lacking := p.Caches(); len(lacking) > 0 {
		return status.Wait(kimv1.ReasonCacheSecretErr, "The garden does not have the credentials of %s yet", strings.Join(lacking, ", "))
	}
	for _, entry := range entries {
		if p.unapplied && !p.HasCache(entry) {
			return status.Wait(kimv1.ReasonShootUpdating, "The Shoot does not have the cache %s/%s yet", entry.Namespace, entry.Name)
		}
	}
	if e := p.Runtime.Status.InCluster[kimv1.TaskRegistryCache].LastError; e != nil {
		return status.Warn(e.Reason, "The Shoot has the caches as they were last read: %s", e.Message)
	}
	return nil
}

// removeCacheSecrets asks the garden itself, since the cache may lack one that was written a moment ago.
// A Runtime that has had caches may have left credentials, also if the feature has been turned off since.
func removeCacheSecrets(ctx context.Context, p *pass) error {
	_, synced := p.Runtime.Status.InCluster[kimv1.TaskRegistryCache]
	if !p.Builder.RegistryCache && !synced && len(p.Runtime.Spec.ImageRegistryCache) == 0 {
		return nil
	}
	var list corev1.SecretList
	err := p.Garden.Direct.List(ctx, &list, client.InNamespace(p.Garden.Namespace),
		client.MatchingLabels{kimv1.LabelRuntimeID: p.Runtime.Name, registrycache.LabelManagedBy: kimv1.Manager})
	for i := range list.Items {
		if secret := &list.Items[i]; err == nil && registrycache.Owner(secret) != "" {
			err = kube.Remove(ctx, p.Garden.Direct, secret)
		}
	}
	if !p.Builder.RegistryCache && apierrors.IsForbidden(err) {
		p.warnOfLeftover(ctx, kimv1.ReasonCacheCleanupErr, "The garden Secrets with the label "+kimv1.LabelRuntimeID+"="+p.Runtime.Name+" may hold registry credentials, and have to be deleted by hand", err)
		return nil
	}
	return status.Retry(kimv1.ReasonCacheCleanupErr, "removing the registry caches' Secrets", err)
}

package registrycache

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/registrycache"
)

// copyCredentials makes the garden's Secret of a cache hold what the cluster's does.
func (p *pass) copyCredentials(ctx context.Context, request *registrycache.Request) error {
	if request.Refusal != nil || request.Credentials == nil {
		return nil
	}
	uid, wanted := request.Entry.UID, registrycache.Secret(p.Runtime, request)
	current := p.secretNamed(p.CacheSecrets[uid])
	if current != nil && p.stillGood(current, wanted, request.Entry) {
		return nil
	}
	p.CacheSecrets[uid] = wanted.Name
	err := p.replace(ctx, current, wanted)
	if err == nil {
		return nil
	}
	// A race with our own last write, which the cache lacks yet, is nothing to tell the customer.
	if !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
		request.Refuse(kimv1.ReasonCacheSecretErr, "The credentials could not be handed to Gardener, which will be tried again")
	}
	return fmt.Errorf("copying the credentials of %s/%s to the garden: %w", request.Entry.Namespace, request.Entry.Name, err)
}

// stillGood spares a Secret that we inherited until we see the customer change something. It may have
// differed from the cluster's for years, and taking over must not swap credentials that work.
func (p *pass) stillGood(current, wanted *corev1.Secret, entry kimv1.ImageRegistryCache) bool {
	inherited := current.Name != registrycache.Secret(p.Runtime, &registrycache.Request{Entry: entry, Credentials: current.Data}).Name
	unchanged := false
	if inherited {
		first, _ := p.firstSeen.LoadOrStore(current.Name, wanted.Name)
		unchanged = first == wanted.Name && p.listed(entry)
	}
	return unchanged || equality.Semantic.DeepEqual(current.Data, wanted.Data)
}

func (p *pass) replace(ctx context.Context, current, wanted *corev1.Secret) error {
	if current != nil {
		if err := p.markDirty(ctx, current); err != nil {
			return err
		}
	}
	earlier := p.secretNamed(wanted.Name)
	switch {
	case earlier == nil:
		wanted.Namespace, wanted.Labels[registrycache.LabelManagedBy] = p.Garden.Namespace, kimv1.Manager
		return p.Garden.Direct.Create(ctx, wanted)
	case earlier.DeletionTimestamp != nil:
		return fmt.Errorf("the earlier copy %s is still being deleted", earlier.Name)
	}
	// The customer has gone back to credentials whose copy is still there.
	return kube.Edit(ctx, p.Garden.Direct, earlier, func() { delete(earlier.Labels, registrycache.LabelDirty) })
}

// retireUnused marks the Secrets that no entry needs. The Runtime controller deletes only marked ones, so
// it cannot take a new Secret for a leftover in the moment before the Runtime lists its cache.
func (p *pass) retireUnused(ctx context.Context) error {
	for i := range p.secrets {
		secret := &p.secrets[i]
		needed := slices.ContainsFunc(p.Runtime.Spec.ImageRegistryCache, func(entry kimv1.ImageRegistryCache) bool {
			return ptr.Deref(entry.Config.SecretReferenceName, "") != "" && p.CacheSecrets[entry.UID] == secret.Name
		})
		if !needed {
			if err := p.markDirty(ctx, secret); err != nil {
				return fmt.Errorf("retiring the garden Secret %s: %w", secret.Name, err)
			}
		}
	}
	return nil
}

func (p *pass) markDirty(ctx context.Context, secret *corev1.Secret) error {
	p.firstSeen.Delete(secret.Name)
	return kube.Edit(ctx, p.Garden.Direct, secret, func() { secret.Labels[registrycache.LabelDirty] = "true" })
}

func (p *pass) secretNamed(name string) *corev1.Secret {
	if i := slices.IndexFunc(p.secrets, func(secret corev1.Secret) bool { return secret.Name == name }); i >= 0 {
		return &p.secrets[i]
	}
	return nil
}

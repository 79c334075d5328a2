// Package registrycache carries each cluster's RegistryCacheConfigs to its Runtime and their credentials
// to the garden, and reports back. The Runtime controller then changes the Shoot.
package registrycache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/controller/incluster"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/registrycache"
	"github.com/kyma-project/kim/internal/shoot"
)

// Syncer runs one task inside the cluster. That task waits for the garden, so it has a queue of its own, where it cannot
// hold up a revocation.
type Syncer struct {
	fleet.Fleet

	reconciler *incluster.Reconciler
	// firstSeen holds, for each Secret that we inherited, the name that our own copy would have had at the first look.
	firstSeen sync.Map
}

// pass holds what one sync has gathered.
type pass struct {
	*Syncer
	// Input holds the Runtime, its Shoot and the names of the current garden Secrets.
	shoot.Input

	secrets []corev1.Secret
}

func (c *Syncer) tasks(_ context.Context, rt *kimv1.Runtime, live *gardener.Shoot, onlyRevoke bool) ([]incluster.Task, error) {
	if onlyRevoke || live.Status.IsHibernated || rt.Suspended() || !meta.IsStatusConditionTrue(rt.Status.Conditions, kimv1.ConditionKubeconfigReady) {
		return nil, nil
	}
	p := &pass{Syncer: c, Input: shoot.Input{Runtime: rt.DeepCopy(), Live: live}}
	return []incluster.Task{{Name: kimv1.TaskRegistryCache, Hash: shoot.Hash(rt.Spec.ImageRegistryCache), Apply: p.sync}}, nil
}

func (p *pass) sync(ctx context.Context, connection *cluster.Connection) (err error) {
	ctx = garden.WithPriority(ctx, kube.NewCluster)
	p.secrets, p.CacheSecrets, err = p.Facts.RegistrySecrets(ctx, p.Runtime, p.Live)
	if err != nil {
		return err
	}
	configs, err := cluster.CacheConfigs(ctx, connection)
	if err != nil {
		return err
	}

	requests := make([]*registrycache.Request, len(configs))
	for i, config := range configs {
		requests[i] = &config.Request
	}
	entries := registrycache.Entries(p.survivors(requests), requests)

	// The status goes first, so that Pending shows before the Shoot changes. One that cannot be written holds nothing up.
	var errs []error
	for _, config := range configs {
		errs = append(errs, p.copyCredentials(ctx, &config.Request))
		errs = append(errs, config.Report(ctx, connection, p.judge(config)))
	}
	if err := p.writeEntries(ctx, entries); err != nil {
		return errors.Join(append(errs, err)...)
	}
	return errors.Join(append(errs, p.retireUnused(ctx))...)
}

// survivors are the Runtime's entries, without those that have been refused and never had credentials:
// the Runtime would wait for these for ever.
func (p *pass) survivors(requests []*registrycache.Request) []kimv1.ImageRegistryCache {
	_, lacking := p.Caches()
	return slices.DeleteFunc(slices.Clone(p.Runtime.Spec.ImageRegistryCache), func(entry kimv1.ImageRegistryCache) bool {
		return slices.Contains(lacking, entry.Namespace+"/"+entry.Name) &&
			slices.ContainsFunc(requests, func(r *registrycache.Request) bool { return r.Entry.UID == entry.UID && r.Refusal != nil })
	})
}

// judge tells whether a cache is running as asked, and passes on Gardener's refusal of one that is not.
func (p *pass) judge(config *cluster.CacheConfig) (ready bool) {
	if p.HasCache(config.Entry) {
		return shoot.Succeeded(p.Live) || config.Ready() // Gardener's routine reconciles are no news.
	}
	if refusal := refusalOf(p.Runtime); refusal != "" && p.listed(config.Entry) {
		config.Refuse(kimv1.ReasonCacheExtensionErr, "%s", refusal)
	}
	return false
}

// refusalOf returns what Gardener has against the Runtime's present caches, if anything.
func refusalOf(rt *kimv1.Runtime) string {
	c := meta.FindStatusCondition(rt.Status.Conditions, kimv1.ConditionRegistryCache)
	if c == nil || c.Reason != kimv1.ReasonCacheExtensionErr || c.ObservedGeneration != rt.Generation {
		return ""
	}
	return c.Message
}

// listed tells whether the Runtime has this very entry.
func (p *pass) listed(entry kimv1.ImageRegistryCache) bool {
	return slices.ContainsFunc(p.Runtime.Spec.ImageRegistryCache, func(other kimv1.ImageRegistryCache) bool { return equality.Semantic.DeepEqual(other, entry) })
}

// writeEntries patches the one field, so nothing that KEB wrote passes through our Go types.
func (p *pass) writeEntries(ctx context.Context, entries []kimv1.ImageRegistryCache) error {
	if err := kube.Edit(ctx, p.KCP.Client, p.Runtime, func() { p.Runtime.Spec.ImageRegistryCache = entries }); err != nil {
		return fmt.Errorf("writing spec.imageRegistryCache: %w", err)
	}
	return nil
}

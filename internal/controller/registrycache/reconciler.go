// Package registrycache carries each cluster's RegistryCacheConfigs to its Runtime and their credentials
// to the garden, and reports back. The Runtime controller then changes the Shoot.
package registrycache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/registrycache"
	"github.com/kyma-project/kim/internal/shoot"
)

// Reconciler syncs one Runtime at a time.
type Reconciler struct {
	KCP    kube.Server
	Garden *garden.Garden
	// Period is the longest time between two syncs of a cluster.
	Period time.Duration
	// ListenAddress is where the clusters' events arrive. It is empty for no listener.
	ListenAddress string
	// DryRun says that the clients only report their writes.
	DryRun bool

	memories sync.Map // Runtime name to *memory
}

// memory is what we know of a Runtime between syncs and can afford to lose in a restart.
type memory struct {
	// failures counts the syncs in a row that met an error.
	failures int
	// firstSeen holds, for each Secret that we inherited, the name that our own copy would have had at the first look.
	firstSeen map[string]string
}

// pass holds what one sync has gathered.
type pass struct {
	*Reconciler
	// Input holds the Runtime, its Shoot and the names of the current garden Secrets.
	shoot.Input

	memory  *memory
	secrets []corev1.Secret
}

// Reconcile syncs a cluster, and sets the timer for the next time.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	rt, err := kube.Find[kimv1.Runtime](ctx, r.KCP.Client, request.Namespace, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	if rt == nil || !syncable(rt) {
		r.memories.Delete(request.Name)
		return reconcile.Result{}, nil
	}
	stored, _ := r.memories.LoadOrStore(rt.Name, &memory{firstSeen: map[string]string{}})
	p := &pass{Reconciler: r, Input: shoot.Input{Runtime: rt}}
	p.memory, _ = stored.(*memory)

	if err := p.sync(garden.WithPriority(ctx, kube.NewCluster)); err != nil {
		p.memory.failures++
		log.FromContext(ctx).Info("Could not sync the registry caches, trying again", "cause", err.Error(), "failures", p.memory.failures)
		return kube.Background.After(kube.Backoff(p.memory.failures, min(r.Period, 5*time.Minute))), nil
	}
	p.memory.failures = 0
	// The jitter spreads a fleet that was synced all at once, at the start.
	return kube.Background.After(wait.Jitter(r.Period*4/5, 0.25)), nil
}

// syncable relies on KubeconfigReady, which a Runtime that names another's cluster never gets.
func syncable(rt *kimv1.Runtime) bool {
	return rt.DeletionTimestamp == nil && !rt.Switched(kimv1.AnnotationSuspend) &&
		meta.IsStatusConditionTrue(rt.Status.Conditions, kimv1.ConditionKubeconfigReady)
}

func (p *pass) sync(ctx context.Context) (err error) {
	rt := p.Runtime
	p.Live, err = kube.Find[gardener.Shoot](ctx, p.Garden.Cache, p.Garden.Namespace, rt.Spec.Shoot.Name)
	if err != nil || p.Live == nil || shoot.RuntimeID(p.Live) != rt.ID() || p.Live.Status.IsHibernated {
		return err
	}
	if p.secrets, p.CacheSecrets, err = p.Garden.CacheSecrets(ctx, rt.Name, p.Live); err != nil {
		return err
	}
	connection, err := cluster.ConnectTo(ctx, p.KCP.Direct, kimv1.KubeconfigSecret(rt.ID()), p.DryRun)
	if err != nil {
		return err
	}
	defer connection.Close()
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

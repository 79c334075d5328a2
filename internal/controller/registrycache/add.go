package registrycache

import (
	"context"
	"errors"
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

var byID = kube.Index[*kimv1.Runtime]{Name: "runtimesByAnyID", Value: (*kimv1.Runtime).ID}

const (
	// Most of a sync is waiting for a cluster, and one that hangs holds a worker until its deadline.
	workers     = 50
	syncTimeout = 2 * time.Minute
)

// AddToManager sets up the watches and the listener.
func (r *Reconciler) AddToManager(ctx context.Context, mgr manager.Manager) error {
	if err := errors.Join(r.Garden.WatchCacheSecrets(ctx), byID.Add(ctx, r.KCP, &kimv1.Runtime{})); err != nil {
		return err
	}
	events := newListener(r.runtimesWithID)
	if r.ListenAddress != "" {
		if err := mgr.Add(events.server(r.ListenAddress)); err != nil {
			return fmt.Errorf("adding the registry cache listener: %w", err)
		}
	}
	options := kube.ControllerOptions(workers)
	options.ReconciliationTimeout = syncTimeout
	return kube.AddController(ctx, mgr, "registrycache", options, r,
		source.Func(events.feed),
		kube.OnChange(r.KCP.Cache, &kimv1.Runtime{}, runtimeChanged),
		kube.OnChange(r.KCP.Cache, &corev1.Secret{}, r.kubeconfigChanged),
		kube.OnChange(r.Garden.Cache, &gardener.Shoot{}, r.shootChanged),
		kube.OnChange(r.Garden.Cache, &corev1.Secret{}, credentialsChanged),
	)
}

func runtimeChanged(_ context.Context, c kube.Change[*kimv1.Runtime], queue kube.Queue) {
	before, after := c.Before, c.After
	switch {
	case before == nil || after == nil:
		kube.Enqueue(queue, c.Object.Name, kube.Background, 0)
	case syncable(before) != syncable(after), refusalOf(before) != refusalOf(after),
		(hasCaches(before) || hasCaches(after)) && (before.Generation != after.Generation || before.Status.State != after.Status.State):
		kube.Enqueue(queue, after.Name, kube.NewCluster, 0)
	}
}

func hasCaches(rt *kimv1.Runtime) bool {
	return len(rt.Spec.ImageRegistryCache) > 0
}

func (r *Reconciler) kubeconfigChanged(ctx context.Context, c kube.Change[*corev1.Secret], queue kube.Queue) {
	if !c.Initial && c.After != nil {
		for _, rt := range r.runtimesWithID(ctx, c.After.Labels[kimv1.LabelRuntimeID]) {
			kube.Enqueue(queue, rt.Name, kube.Background, 0)
		}
	}
}

// shootChanged brings the end of an operation to the caches' status.
func (r *Reconciler) shootChanged(ctx context.Context, c kube.Change[*gardener.Shoot], queue kube.Queue) {
	if c.Before == nil || c.After == nil || !shoot.Succeeded(c.After) || shoot.Succeeded(c.Before) && c.Before.Generation == c.After.Generation {
		return
	}
	for _, rt := range r.runtimesWithID(ctx, shoot.RuntimeID(c.After)) {
		if hasCaches(rt) {
			kube.Enqueue(queue, rt.Name, kube.NewCluster, 0)
		}
	}
}

// credentialsChanged replaces a garden Secret that someone has deleted.
func credentialsChanged(_ context.Context, c kube.Change[*corev1.Secret], queue kube.Queue) {
	if owner := garden.CacheSecretOwner(c.Object); owner != "" && c.After == nil {
		kube.Enqueue(queue, owner, kube.Background, 0)
	}
}

// runtimesWithID returns them for reading only.
func (r *Reconciler) runtimesWithID(ctx context.Context, id string) []*kimv1.Runtime {
	runtimes, err := byID.Lookup(ctx, r.KCP, id)
	if err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot find the Runtime for an event")
	}
	return runtimes
}

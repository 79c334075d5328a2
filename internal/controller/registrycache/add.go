package registrycache

import (
	"context"
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/controller/incluster"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// Most of a sync is waiting for a cluster, and one that hangs holds a worker until its deadline.
const workers = 50

// AddToManager sets up the watches, and the listener unless its address is empty.
func (c *Controller) AddToManager(ctx context.Context, mgr manager.Manager, period time.Duration, listenAddress string) error {
	if err := c.Garden.WatchCacheSecrets(ctx); err != nil {
		return err
	}
	// Events that came while no operator ran are lost.
	c.reconciler = &incluster.Reconciler{Fleet: c.Fleet, Builder: c.Builder, Tasks: c.tasks, Period: period, SyncAtStart: true}
	events := newListener(c.markDue)
	if listenAddress != "" {
		if err := mgr.Add(events.server(listenAddress)); err != nil {
			return fmt.Errorf("adding the registry cache listener: %w", err)
		}
	}
	return c.reconciler.AddToManager(mgr, "registrycache", workers,
		source.Func(events.feed),
		kube.OnChange(c.KCP.Cache, &kimv1.Runtime{}, c.runtimeChanged),
		kube.OnChange(c.KCP.Cache, &corev1.Secret{}, c.kubeconfigChanged),
		kube.OnChange(c.Garden.Cache, &gardener.Shoot{}, c.shootChanged),
		kube.OnChange(c.Garden.Cache, &corev1.Secret{}, c.credentialsChanged),
	)
}

func (c *Controller) markDue(ctx context.Context, id string) (names []string) {
	c.ForEach(ctx, fleet.ByID, id, func(rt *kimv1.Runtime) {
		c.reconciler.RequestSync(rt.Name)
		names = append(names, rt.Name)
	})
	return names
}

func (c *Controller) syncNow(queue kube.Queue, name string) {
	c.reconciler.RequestSync(name)
	kube.Enqueue(queue, name, kube.NewCluster, 0)
}

// runtimeChanged brings Gardener's refusal and the Runtime's state to the caches' status.
func (c *Controller) runtimeChanged(_ context.Context, change kube.Change[*kimv1.Runtime], queue kube.Queue) {
	before, after := change.Before, change.After
	if before != nil && after != nil && (refusalOf(before) != refusalOf(after) || hasCaches(after) && before.Status.State != after.Status.State) {
		c.syncNow(queue, after.Name)
	}
}

func hasCaches(rt *kimv1.Runtime) bool {
	return len(rt.Spec.ImageRegistryCache) > 0
}

func (c *Controller) kubeconfigChanged(ctx context.Context, change kube.Change[*corev1.Secret], queue kube.Queue) {
	if change.Before != nil && change.After != nil {
		c.ForEach(ctx, fleet.ByID, change.After.Labels[kimv1.LabelRuntimeID], func(rt *kimv1.Runtime) { c.syncNow(queue, rt.Name) })
	}
}

// shootChanged brings the end of an operation to the caches' status.
func (c *Controller) shootChanged(ctx context.Context, change kube.Change[*gardener.Shoot], queue kube.Queue) {
	before, after := change.Before, change.After
	if before == nil || after == nil || !shoot.Succeeded(after) || shoot.Succeeded(before) && before.Generation == after.Generation {
		return
	}
	c.ForEach(ctx, fleet.ByShoot, after.Name, func(rt *kimv1.Runtime) {
		if hasCaches(rt) {
			c.syncNow(queue, rt.Name)
		}
	})
}

// credentialsChanged replaces a garden Secret that someone has deleted.
func (c *Controller) credentialsChanged(_ context.Context, change kube.Change[*corev1.Secret], queue kube.Queue) {
	if owner := garden.CacheSecretOwner(change.Object); owner != "" && change.After == nil {
		c.syncNow(queue, owner)
	}
}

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
	"github.com/kyma-project/kim/internal/controller/incluster"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/registrycache"
)

// Most of a sync is waiting for a cluster, and one that hangs holds a worker until its deadline.
const workers = 50

// Controller sets up the watches, and adds the listener to the manager unless its address is empty.
func (c *Syncer) Controller(mgr manager.Manager, period time.Duration, listenAddress string) (kube.Controller, error) {
	// Events that came while no operator ran are lost.
	c.reconciler = &incluster.Reconciler{Fleet: c.Fleet, Tasks: c.tasks, Period: period, SyncAtStart: true}
	events := newListener(c.markDue)
	if listenAddress != "" {
		if err := mgr.Add(eventServer(listenAddress, newRelay(mgr.Elected(), events, c.leaderAddress))); err != nil {
			return kube.Controller{}, fmt.Errorf("adding the registry cache listener: %w", err)
		}
	}
	return c.reconciler.Controller("registrycache", workers,
		source.Func(events.feed),
		kube.OnChange(c.KCP.Cache, &kimv1.Runtime{}, c.runtimeChanged),
		kube.OnChange(c.KCP.Cache, &corev1.Secret{}, c.kubeconfigChanged),
		kube.OnChange(c.Garden.Cache, &corev1.Secret{}, c.credentialsChanged),
	), nil
}

func (c *Syncer) markDue(ctx context.Context, id string) (names []string) {
	c.ForEach(ctx, facts.ByID, id, func(rt *kimv1.Runtime) {
		c.reconciler.RequestSync(rt.Name)
		names = append(names, rt.Name)
	})
	return names
}

func (c *Syncer) syncNow(queue kube.Queue, name string) {
	c.reconciler.RequestSync(name)
	kube.Enqueue(queue, name, kube.NewCluster, 0)
}

// runtimeChanged brings Gardener's refusal, the end of an operation that is not routine, and the Runtime's state to the caches' status.
func (c *Syncer) runtimeChanged(_ context.Context, change kube.Change[*kimv1.Runtime], queue kube.Queue) {
	before, after := change.Before, change.After
	if before == nil || after == nil {
		return
	}
	movedOn := before.Status.State != after.Status.State || lastSuccess(before) != lastSuccess(after)
	if refusalOf(before) != refusalOf(after) || hasCaches(after) && movedOn {
		c.syncNow(queue, after.Name)
	}
}

// lastSuccess is the Shoot's generation if its last operation has succeeded, and otherwise 0.
func lastSuccess(rt *kimv1.Runtime) int64 {
	last := rt.Status.ShootLastOperation
	if last == nil || last.State != gardener.LastOperationStateSucceeded || rt.Status.Shoot == nil {
		return 0
	}
	return rt.Status.Shoot.ObservedGeneration
}

func hasCaches(rt *kimv1.Runtime) bool {
	return len(rt.Spec.ImageRegistryCache) > 0
}

func (c *Syncer) kubeconfigChanged(ctx context.Context, change kube.Change[*corev1.Secret], queue kube.Queue) {
	if change.Before != nil && change.After != nil {
		c.ForEach(ctx, facts.ByID, change.After.Labels[kimv1.LabelRuntimeID], func(rt *kimv1.Runtime) { c.syncNow(queue, rt.Name) })
	}
}

// credentialsChanged replaces a garden Secret that someone has deleted.
func (c *Syncer) credentialsChanged(_ context.Context, change kube.Change[*corev1.Secret], queue kube.Queue) {
	if owner := registrycache.Owner(change.Object); owner != "" && change.After == nil {
		c.syncNow(queue, owner)
	}
}

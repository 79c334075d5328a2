package facts

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/registrycache"
	"github.com/kyma-project/kim/internal/runtimecopy"
)

// The field indexes. GardenerClusters are named by their runtime ID.
const (
	// ByID finds Runtimes, kubeconfig Secrets and AuditLogs.
	ByID = "runtimeID"
	// ByShoot finds Runtimes, GardenerClusters and the ConfigMaps of large copies.
	ByShoot = "shootName"
	// byRuntime finds the garden Secrets of registry caches.
	byRuntime = "runtime"
)

// AddIndexes must be called once for the readers of a Gatherer. An index starts the watch of its kind
// in a cache, so those of a feature are left out while that is off: we then lack the right to list them.
func AddIndexes(ctx context.Context, kcp, garden client.FieldIndexer, features config.Features) error {
	err := errors.Join(
		kube.Index(ctx, kcp, &kimv1.Runtime{}, ByID, (*kimv1.Runtime).ID),
		kube.Index(ctx, kcp, &kimv1.Runtime{}, ByShoot, func(rt *kimv1.Runtime) string { return rt.Spec.Shoot.Name }),
		kube.Index(ctx, kcp, &kimv1.GardenerCluster{}, ByShoot, func(c *kimv1.GardenerCluster) string { return c.Spec.Shoot.Name }),
		kube.Index(ctx, kcp, &corev1.Secret{}, ByID, func(s *corev1.Secret) string { return s.Labels[kimv1.LabelClusterName] }),
		kube.Index(ctx, garden, &corev1.ConfigMap{}, ByShoot, func(c *corev1.ConfigMap) string { return c.Labels[runtimecopy.LabelShoot] }),
	)
	if features.RegistryCache {
		err = errors.Join(err, kube.Index(ctx, garden, &corev1.Secret{}, byRuntime, registrycache.Owner))
	}
	if features.DedicatedAudit {
		holder := func(u *unstructured.Unstructured) string { return auditlog.AuditLog{Unstructured: u}.Holder() }
		if missing := kube.Index(ctx, kcp, auditlog.Empty(), ByID, holder); missing != nil {
			err = errors.Join(err, fmt.Errorf("--dedicated-audit-logging-enabled needs the AuditLog API in KCP: %w", missing))
		}
	}
	return err
}

// selectorsFor lets a Snapshot ask the server for one value of an index. Together, the selectors find all objects
// with that value, and may find more. There are none if the whole kind has to be listed.
func selectorsFor(kind, index, value string) []client.ListOption {
	switch {
	case kind == "Runtime" && index == ByShoot:
		return []client.ListOption{client.MatchingFields{"spec.shoot.name": value}}
	case kind == "Runtime" && index == ByID:
		return []client.ListOption{client.MatchingLabels{kimv1.LabelRuntimeID: value}, client.MatchingFields{"metadata.name": value}}
	case kind == "Secret" && index == byRuntime:
		return []client.ListOption{client.MatchingLabels{registrycache.LabelManagedBy: kimv1.Manager}}
	}
	return nil
}

// RuntimesBy lists those with a value in an index.
func (g Gatherer) RuntimesBy(ctx context.Context, index, value string) ([]kimv1.Runtime, error) {
	var list kimv1.RuntimeList
	err := g.KCP.List(ctx, &list, client.InNamespace(g.Namespace), client.MatchingFields{index: value}, client.UnsafeDisableDeepCopy)
	return list.Items, err
}

// ClustersOf lists the GardenerClusters that name a Shoot.
func (g Gatherer) ClustersOf(ctx context.Context, shootName string) ([]kimv1.GardenerCluster, error) {
	var list kimv1.GardenerClusterList
	err := g.KCP.List(ctx, &list, client.InNamespace(g.Namespace), client.MatchingFields{ByShoot: shootName}, client.UnsafeDisableDeepCopy)
	return list.Items, err
}

// CopyParts lists the ConfigMaps that hold a large Runtime's copies for a Shoot. The cache has them without their data.
func (g Gatherer) CopyParts(ctx context.Context, shootName string) ([]corev1.ConfigMap, error) {
	var list corev1.ConfigMapList
	err := g.Garden.List(ctx, &list, client.InNamespace(g.project()), client.MatchingFields{ByShoot: shootName})
	return list.Items, err
}

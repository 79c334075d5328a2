// Package inventory keeps the ConfigMap that tells people about the garden's Seeds and versions, and about the operator's.
package inventory

import (
	"context"
	"maps"

	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kube"
)

// +kubebuilder:rbac:groups="",namespace=kcp-system,resources=configmaps,resourceNames=kim-inventory,verbs=patch

// Reconciler writes the ConfigMap from the garden as last seen.
type Reconciler struct {
	fleet.Fleet
	// Version is the operator's.
	Version string
}

// AddToManager sets up the watches.
func (r *Reconciler) AddToManager(mgr manager.Manager) error {
	profiles := r.Garden.NamespacedProfiles.OnChange(func(queue kube.Queue) { queue.Add(kube.Request(inventory.ConfigMapName)) })
	return kube.AddController(mgr, "inventory", kube.ControllerOptions(1), r, append(r.SourcesOfConfigMap(inventory.ConfigMapName), profiles)...)
}

// Reconcile makes no request to the garden.
func (r *Reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	world, err := r.Garden.Seeds(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	namespaced, err := r.Garden.NamespacedProfiles.Specs(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	maps.Copy(world.Profiles, namespaced)
	data, err := inventory.Of(world, r.Version).Data()
	if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, r.Publish(ctx, inventory.ConfigMapName, data)
}

// Package inventory keeps the ConfigMaps that tell people about the garden's Seeds and versions, and about the operator.
package inventory

import (
	"context"
	"maps"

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

// Controller sets up the watches.
func (r *Reconciler) Controller() kube.Controller {
	profiles := r.Garden.NamespacedProfiles.OnChange(func(queue kube.Queue) { queue.Add(kube.Request(inventory.ConfigMapName)) })
	return kube.Controller{Name: "inventory", Options: kube.ControllerOptions(1), Reconciler: r, Sources: append(r.SourcesOfSeeds(inventory.ConfigMapName), profiles)}
}

// Reconcile makes no request to the garden.
func (r *Reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	world, err := r.Facts.Seeds(ctx)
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

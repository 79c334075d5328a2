// Package seed keeps the ConfigMap that tells KEB in which regions a control plane can stay.
package seed

import (
	"context"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/metrics"
)

// ConfigMapName is where KEB looks for the regions.
const ConfigMapName = "gardener-seeds-cache"

// +kubebuilder:rbac:groups="",namespace=kcp-system,resources=configmaps,verbs=list;watch;create
// +kubebuilder:rbac:groups="",namespace=kcp-system,resources=configmaps,resourceNames=gardener-seeds-cache,verbs=patch

// Reconciler writes the ConfigMap from the Seeds as last seen.
type Reconciler struct {
	fleet.Fleet
}

// Controller sets up the watches.
func (r *Reconciler) Controller() kube.Controller {
	return kube.Controller{Name: "seed", Options: kube.ControllerOptions(1), Reconciler: r, Sources: r.SourcesOfSeeds(ConfigMapName)}
}

type entry struct {
	SeedRegions []string `json:"seedRegions"`
}

// Reconcile gives every provider a key, since a missing one makes KEB answer with a 500.
func (r *Reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (_ reconcile.Result, err error) {
	usable := map[metrics.Region]int{}
	defer func() { metrics.ReportSeeds(usable, r.Clock.Now(), err) }()
	world, err := r.Facts.Seeds(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	data := map[string]string{}
	for _, provider := range kimv1.Providers {
		in := func(region string) *gardener.Shoot { return r.Builder.Placement(provider, region) }
		for _, fit := range world.Survey(in) {
			// A region whose Seeds are all ruled out counts zero, which an alert can see.
			region := metrics.Region{Provider: provider, Name: fit.Seed.Spec.Provider.Region}
			usable[region] += 0
			if fit.Objection == "" {
				usable[region]++
			}
		}
		text, err := yaml.Marshal(entry{SeedRegions: world.Regions(in)})
		if err != nil {
			return reconcile.Result{}, err
		}
		data[string(provider)] = strings.TrimSpace(string(text))
	}
	return reconcile.Result{}, r.Publish(ctx, ConfigMapName, data)
}

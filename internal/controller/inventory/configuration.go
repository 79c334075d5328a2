package inventory

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/kube"
)

// +kubebuilder:rbac:groups="",namespace=kcp-system,resources=configmaps,resourceNames=kim-running-configuration,verbs=patch

// Configuration is the controller that publishes what the operator runs with, for kimctl's previews. It waits for no garden.
func Configuration(f fleet.Fleet, version string) kube.Controller {
	publish := func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
		data, err := config.Published{OperatorVersion: version, Digest: f.Builder.Digest(), Config: *f.Builder.Config, Features: f.Builder.Features}.Data()
		if err != nil {
			return reconcile.Result{}, err
		}
		return reconcile.Result{}, f.Publish(ctx, config.PublishedName, data)
	}
	return kube.Controller{Name: "configuration", Options: kube.ControllerOptions(1), Reconciler: reconcile.Func(publish), Sources: f.SourcesOfConfigMap(config.PublishedName)}
}

// Package seed keeps the ConfigMap that tells KEB in which regions a control plane can stay.
package seed

import (
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/kyma-project/kim/internal/kube"
)

// AddToManager sets up the watches.
func (r *Reconciler) AddToManager(mgr manager.Manager) error {
	return kube.AddController(mgr, "seed", kube.ControllerOptions(1), r, r.SourcesOfConfigMap(ConfigMapName)...)
}

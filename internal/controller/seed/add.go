// Package seed keeps the ConfigMap that tells KEB in which regions a control plane can stay.
package seed

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/kyma-project/kim/internal/kube"
)

// AddToManager sets up the watches.
func (r *Reconciler) AddToManager(mgr manager.Manager) error {
	refresh := func(queue kube.Queue) { queue.Add(kube.Request(ConfigMapName)) }
	sources := append(r.Garden.OnSeedChange(refresh),
		// A garden without any Seed sends no event, and KEB still needs the ConfigMap.
		source.Func(func(_ context.Context, queue kube.Queue) error {
			refresh(queue)
			return nil
		}),
		kube.OnChange(r.KCP.Cache, &corev1.ConfigMap{}, func(_ context.Context, c kube.Change[*corev1.ConfigMap], queue kube.Queue) {
			if c.Object.Name == ConfigMapName {
				refresh(queue)
			}
		}),
	)
	return kube.AddController(mgr, "seed", kube.ControllerOptions(1), r, sources...)
}

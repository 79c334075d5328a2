// Package kubeconfig keeps a valid admin kubeconfig in the Secret of each GardenerCluster.
package kubeconfig

import (
	"context"
	"maps"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/shoot"
)

// Controller sets up the watches.
func (r *Reconciler) Controller(workers int) kube.Controller {
	r.Facts = r.Facts.From(r.Garden.Cached()) // A rotation must not wait for another controller's write to the Shoot.
	options := kube.ControllerOptions(workers)
	options.ReconciliationTimeout = r.PassTimeout
	return kube.Controller{Name: "kubeconfig", Options: options, Reconciler: r, Sources: []source.Source{
		kube.OnChange(r.KCP.Cache, &kimv1.GardenerCluster{}, r.clusterChanged),
		kube.OnChange(r.KCP.Cache, &corev1.Secret{}, secretChanged),
		kube.OnChange(r.KCP.Cache, &kimv1.Runtime{}, runtimeChanged),
		kube.OnChange(r.Garden.Cache, &gardener.Shoot{}, r.shootChanged),
	}}
}

func (r *Reconciler) clusterChanged(_ context.Context, c kube.Change[*kimv1.GardenerCluster], queue kube.Queue) {
	switch {
	case c.After == nil:
		r.deleted.Store(c.Object.Name, struct{}{})
	case c.Before != nil && c.Before.UID == c.After.UID && c.Before.Generation == c.After.Generation &&
		maps.Equal(c.Before.Labels, c.After.Labels) && maps.Equal(c.Before.Annotations, c.After.Annotations):
		return // Our own status.
	}
	priority := kube.UnderWay
	if c.Initial && c.Object.Status.State == kimv1.ClusterReady {
		priority = kube.Background
	}
	kube.Enqueue(queue, c.Object.Name, priority, 0)
}

// runtimeChanged follows a change in who has a runtime ID.
func runtimeChanged(_ context.Context, c kube.Change[*kimv1.Runtime], queue kube.Queue) {
	if c.Before != nil && (c.After == nil || c.Before.ID() != c.After.ID()) {
		kube.Enqueue(queue, c.Before.ID(), kube.Background, 0)
		kube.Enqueue(queue, c.Object.ID(), kube.Background, 0)
	}
}

func secretChanged(_ context.Context, c kube.Change[*corev1.Secret], queue kube.Queue) {
	priority := kube.UnderWay
	if c.Initial {
		priority = kube.Background
	}
	for _, secret := range []*corev1.Secret{c.Before, c.After} {
		if secret != nil && secret.Labels[kimv1.LabelClusterName] != "" {
			kube.Enqueue(queue, secret.Labels[kimv1.LabelClusterName], priority, 0)
		}
	}
}

func (r *Reconciler) shootChanged(ctx context.Context, c kube.Change[*gardener.Shoot], queue kube.Queue) {
	if c.Initial || c.After == nil ||
		c.Before != nil && shoot.Built(c.Before) == shoot.Built(c.After) && shoot.RuntimeID(c.Before) == shoot.RuntimeID(c.After) && kubeconfig.Authority(c.Before) == kubeconfig.Authority(c.After) {
		return
	}
	clusters, err := r.Facts.ClustersOf(ctx, c.Object.Name)
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot find the GardenerClusters of a Shoot", "shoot", c.Object.Name)
	}
	for _, cluster := range clusters {
		kube.Enqueue(queue, cluster.Name, kube.UnderWay, 0)
	}
}

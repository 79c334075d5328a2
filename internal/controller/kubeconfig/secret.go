package kubeconfig

import (
	"context"
	"fmt"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
)

// issue replaces the kubeconfig in one write, and only by one that we have checked.
func (r *Reconciler) issue(ctx context.Context, cluster *kimv1.GardenerCluster, secret *corev1.Secret, shoot *gardener.Shoot) error {
	if shoot == nil {
		return fmt.Errorf("the Shoot %s does not exist in %s", cluster.Spec.Shoot.Name, r.Garden.Namespace)
	}
	data, err := r.Garden.AdminKubeconfig(ctx, shoot.Name, r.Policy.Lifetime)
	if err != nil {
		return err
	}
	credentials, err := kubeconfig.Parse(data)
	if err != nil {
		return fmt.Errorf("the kubeconfig from Gardener cannot be used: %w", err)
	}
	expiry := credentials.Certificate.Leaf.NotAfter
	if r.Clock.Now().After(expiry) {
		return fmt.Errorf("the kubeconfig from Gardener expired at %s: compare the clocks", expiry)
	}

	target := cluster.Spec.Kubeconfig.Secret
	fill := func() {
		label(secret, cluster)
		secret.Annotations = labels.Merge(secret.Annotations, kubeconfig.Annotations(data, shoot, r.Clock.Now(), expiry))
		if secret.Data == nil {
			secret.Data = map[string][]byte{}
		}
		secret.Data[target.Key] = data
	}
	if secret != nil {
		return kube.Edit(ctx, r.KCP.Client, secret, fill)
	}
	secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: target.Namespace, Name: target.Name}}
	fill()
	return r.KCP.Client.Create(ctx, secret)
}

func label(secret *corev1.Secret, cluster *kimv1.GardenerCluster) {
	secret.Labels = labels.Merge(secret.Labels, cluster.Labels)
	secret.Labels[kimv1.LabelClusterName], secret.Labels[kimv1.LabelManagedBy] = cluster.Name, kimv1.Manager
}

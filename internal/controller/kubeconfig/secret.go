package kubeconfig

import (
	"context"
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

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
	if time.Now().After(expiry) {
		return fmt.Errorf("the kubeconfig from Gardener expired at %s: compare the clocks", expiry)
	}

	target := cluster.Spec.Kubeconfig.Secret
	fill := func() {
		label(secret, cluster)
		secret.Annotations = labels.Merge(secret.Annotations, kubeconfig.Annotations(data, shoot, time.Now(), expiry))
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
	if err := r.KCP.Client.Create(ctx, secret); err != nil {
		return err
	}
	r.Handover.Offer(target, secret.ResourceVersion, credentials)
	return nil
}

func label(secret *corev1.Secret, cluster *kimv1.GardenerCluster) {
	secret.Labels = labels.Merge(secret.Labels, cluster.Labels)
	secret.Labels[kimv1.LabelClusterName], secret.Labels[kimv1.LabelManagedBy] = cluster.Name, kimv1.Manager
}

// removeOrphans deletes the Secrets of a GardenerCluster that does not exist. Unless we saw it being
// deleted, it may be about to come back from a backup, so its kubeconfig stays until it expires.
func (r *Reconciler) removeOrphans(ctx context.Context, name string) (reconcile.Result, error) {
	// A Runtime makes its GardenerCluster again, and removes the Secret itself when it goes.
	rt, err := kube.Find[kimv1.Runtime](ctx, r.KCP.Cache, kimv1.Namespace, name, client.UnsafeDisableDeepCopy)
	if err != nil {
		return reconcile.Result{}, err
	}
	if rt != nil {
		r.deleted.Delete(name)
	}
	secrets, err := r.secretsOf(ctx, name)
	if err != nil {
		return reconcile.Result{}, err
	}
	var result reconcile.Result
	_, seenDeleted := r.deleted.Load(name)
	for _, secret := range secrets {
		if left := time.Until(lastExpiry(secret)); left > 0 && !seenDeleted {
			result = kube.Background.After(left)
			continue
		}
		if cluster, err := kube.Find[kimv1.GardenerCluster](ctx, r.KCP.Direct, kimv1.Namespace, name); err != nil || cluster != nil {
			return reconcile.Result{}, err
		}
		if err := kube.Remove(ctx, r.KCP.Direct, secret.DeepCopy()); err != nil {
			return reconcile.Result{}, err
		}
	}
	r.deleted.Delete(name)
	return result, nil
}

// secretsOf returns those that are labelled with a GardenerCluster's name, for reading only.
func (r *Reconciler) secretsOf(ctx context.Context, cluster string) ([]*corev1.Secret, error) {
	secrets, err := byOtherCluster.Lookup(ctx, r.KCP, cluster)
	if err != nil {
		return nil, err
	}
	usual, err := kube.Find[corev1.Secret](ctx, r.KCP.Cache, kimv1.Namespace, kimv1.KubeconfigSecret(cluster).Name, client.UnsafeDisableDeepCopy)
	if usual != nil && usual.Labels[kimv1.LabelClusterName] == cluster {
		secrets = append(secrets, usual)
	}
	return secrets, err
}

func lastExpiry(slimmed *corev1.Secret) (last time.Time) {
	for key := range slimmed.StringData {
		if expires := kubeconfig.Inspect(slimmed, key).Expires; expires.After(last) {
			last = expires
		}
	}
	return last
}

package incluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/ownership"
)

// connect uses a kubeconfig only if it was issued for the Runtime's Shoot.
func (r *Reconciler) connect(ctx context.Context, s situation) (*cluster.Connection, error) {
	places := []kimv1.SecretKey{kimv1.KubeconfigSecret(s.rt.ID())}
	// The runtime ID may have been changed in the very edit that takes access away.
	if s.ours == nil && ownership.HasOwned(s.rt) {
		clusters, err := r.Facts.ClustersOf(ctx, s.rt.Spec.Shoot.Name)
		if err != nil {
			return nil, err
		}
		for _, c := range clusters {
			places = append(places, c.Spec.Kubeconfig.Secret)
		}
		places = append(places, kimv1.KubeconfigSecret(s.rt.Name))
	}
	var failed error
	for _, place := range places {
		credentials, err := r.readKubeconfig(ctx, place, s)
		if err == nil {
			return cluster.Connect(credentials, r.DryRun)
		}
		failed = cmp.Or(failed, fmt.Errorf("the kubeconfig in the Secret %s cannot be used: %w", place.Name, err))
	}
	return nil, cluster.Failure(kimv1.ReasonKubeconfigErr, "%v", failed)
}

// readKubeconfig asks KCP itself, since the cache holds no credentials.
func (r *Reconciler) readKubeconfig(ctx context.Context, place kimv1.SecretKey, s situation) (kubeconfig.Credentials, error) {
	var secret corev1.Secret
	if err := r.KCP.Direct.Get(ctx, client.ObjectKey{Namespace: kimv1.Namespace, Name: place.Name}, &secret); err != nil {
		return kubeconfig.Credentials{}, err
	}
	credentials, err := kubeconfig.Parse(secret.Data[place.Key])
	if err == nil && (!credentials.Names(r.Garden.Namespace, s.rt.Spec.Shoot.Name) || s.live != nil && !credentials.IsOf(s.live)) {
		err = errors.New("it is for another cluster")
	}
	return credentials, err
}

package kubeconfig

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

// checkShootOwner lets the Secret of a runtime ID hold only the kubeconfig of that Runtime's own Shoot. Other
// services act on it for the Runtime's customer. A GardenerCluster that we did not make may name any Shoot.
func (r *Reconciler) checkShootOwner(ctx context.Context, cluster *kimv1.GardenerCluster) error {
	runtimes, conflict := r.Facts.RuntimesBy(ctx, facts.ByID, cluster.Name)
	if conflict == nil && len(runtimes) == 0 && ownership.MadeForRuntime(cluster) {
		live, err := r.Facts.Shoot(ctx, cluster.Spec.Shoot.Name)
		conflict = err
		if live != nil && shoot.RuntimeID(live) != cluster.Name {
			return fmt.Errorf("no Runtime has this runtime ID, and the Shoot %s has the runtime ID %q", live.Name, shoot.RuntimeID(live))
		}
	}
	for i := range runtimes {
		evidence, err := r.Facts.Evidence(ctx, &runtimes[i])
		if err != nil {
			return err
		}
		owner, name := ownership.Decide(evidence), runtimes[i].Spec.Shoot.Name
		if owner.Conflict == "" && name == cluster.Spec.Shoot.Name {
			return nil
		}
		conflict = fmt.Errorf("the Runtime %s has this runtime ID, and does not own the Shoot %s: %s",
			runtimes[i].Name, cluster.Spec.Shoot.Name, cmp.Or(owner.Conflict, "its Shoot is "+name))
	}
	return conflict
}

// checkSecretOwner refuses a Secret that is meant for another GardenerCluster, or has no mark of ours.
func (r *Reconciler) checkSecretOwner(ctx context.Context, cluster *kimv1.GardenerCluster, secret *corev1.Secret, stored kubeconfig.Stored) error {
	name := cluster.Spec.Kubeconfig.Secret.Name
	others := []string{idOf(name)}
	if secret != nil {
		marked := secret.Labels[kimv1.LabelClusterName] != "" || stored.Authority != "" || metav1.HasAnnotation(secret.ObjectMeta, kimv1.AnnotationLastSync)
		if !marked && !stored.Origin.Names(r.Garden.Namespace, cluster.Spec.Shoot.Name) {
			return fmt.Errorf("the Secret %s exists and is not ours; delete it, or name another", name)
		}
		if idOf(name) != cluster.Name {
			others = append(others, secret.Labels[kimv1.LabelClusterName])
		}
	}
	for _, owner := range others {
		other, err := kube.Peek[kimv1.GardenerCluster](ctx, r.KCP.Client, cluster.Namespace, owner)
		if err != nil {
			return err
		}
		if other != nil && owner != cluster.Name && other.Spec.Kubeconfig.Secret.Name == name {
			return fmt.Errorf("the Secret %s belongs to the GardenerCluster %s", name, owner)
		}
	}
	return nil
}

// idOf is the runtime ID whose kubeconfig a Secret of this name would hold, or empty.
func idOf(secret string) string {
	if id, ok := strings.CutPrefix(secret, kimv1.KubeconfigSecret("").Name); ok {
		return id
	}
	return ""
}

// removeOrphans deletes the Secrets of a GardenerCluster that does not exist. Unless we saw it being deleted
// on purpose, it may be about to come back from a backup, so its kubeconfig stays until it expires.
func (r *Reconciler) removeOrphans(ctx context.Context, name string) (result reconcile.Result, err error) {
	var secrets corev1.SecretList
	if err := r.KCP.Cache.List(ctx, &secrets, client.MatchingFields{facts.ByID: name}); err != nil {
		return result, err
	}
	_, onPurpose := r.deleted.Load(name)
	for i := range secrets.Items {
		secret := &secrets.Items[i]
		needed, err := r.neededByRuntime(ctx, secret)
		if left := lastExpiry(secret).Sub(r.Clock.Now()); err == nil && !needed && left > 0 {
			needed = !onPurpose
			if onPurpose {
				needed, err = r.Uninstalling(ctx, "gardenerclusters")
			}
			result = kube.Background.After(left)
		}
		if err != nil {
			return reconcile.Result{}, err
		} else if needed {
			continue
		}
		if cluster, err := kube.Find[kimv1.GardenerCluster](ctx, r.KCP.Direct, kimv1.Namespace, name); err != nil || cluster != nil {
			return reconcile.Result{}, err
		}
		if err := kube.Remove(ctx, r.KCP.Direct, secret); err != nil {
			return reconcile.Result{}, err
		}
	}
	r.deleted.Delete(name)
	return result, nil
}

// neededByRuntime tells whether the Secret is named for the runtime ID of a Runtime or of a living Shoot. A
// Runtime makes its GardenerCluster again, and removes the Secret itself when it goes.
func (r *Reconciler) neededByRuntime(ctx context.Context, secret *corev1.Secret) (bool, error) {
	id := idOf(secret.Name)
	runtimes, err := r.Facts.RuntimesBy(ctx, facts.ByID, id)
	if err != nil || len(runtimes) > 0 {
		return true, err
	}
	live, err := r.Facts.Shoot(ctx, secret.Labels[kimv1.LabelShootName])
	return live != nil && id != "" && shoot.RuntimeID(live) == id, err
}

func lastExpiry(slimmed *corev1.Secret) (last time.Time) {
	for key := range slimmed.StringData {
		if expires := kubeconfig.Inspect(slimmed, key).Expires; expires.After(last) {
			last = expires
		}
	}
	return last
}

package claims

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
	"github.com/kyma-project/kim/internal/companions/claims/tekton"
	"github.com/kyma-project/kim/internal/kube"
)

// secretRecheck is how often we look at a Secret that is not ours, since only ours are watched.
const secretRecheck = 5 * time.Second

// deliver keeps the tenant's Secret in step with the claim's cluster.
func (r *reconciler) deliver(ctx context.Context, run runID, e entry, claim *hive.ClusterClaim) (*verdict, error) {
	cluster, obstacle, err := r.clusterOf(ctx, e, claim)
	if err != nil {
		return nil, err
	}
	if obstacle != nil {
		// Hive takes a cluster back when two claims got it. Its kubeconfig is then somebody else's.
		return obstacle, r.withdrawSecret(ctx, run, e)
	}
	kubeconfig, sourceErr := r.kubeconfigOf(ctx, cluster)
	secret, err := kube.Find[corev1.Secret](ctx, r.direct, run.Namespace, run.secretName(e.Key))
	if err := errors.Join(sourceErr, err); err != nil {
		return nil, err
	}

	ready, soon := say(reasonReady, "%s: the kubeconfig is in Secret %s", e.Key, run.secretName(e.Key)), time.Now().Add(secretRecheck)
	data := map[string][]byte{kubeconfigKey: kubeconfig}
	switch {
	case secret != nil && !run.owns(secret):
		return secretTaken(run, e).lookAgainBy(soon), nil
	case len(kubeconfig) == 0 && secret != nil && e.Cluster == claim.Spec.Namespace:
		// The run's copy is still that of its own cluster, and a test may be using it.
		return ready.lookAgainBy(soon), nil
	case len(kubeconfig) == 0:
		return say(reasonWaiting, "%s: waiting for the cluster's kubeconfig", e.Key).lookAgainBy(soon), r.withdrawSecret(ctx, run, e)
	case secret != nil:
		// It stays even if the cluster is not running just now: the test may be restarting it.
		return ready, kube.Edit(ctx, r.direct, secret, func() { secret.Data = data })
	case !claim.Usable():
		return say(reasonWaiting, "%s: waiting for the cluster to run%s", e.Key, quoteHive(claim.WaitingReason())), nil
	}

	secret = &corev1.Secret{ObjectMeta: run.meta(run.Namespace, run.secretName(e.Key)), Data: data}
	secret.OwnerReferences = []metav1.OwnerReference{{APIVersion: tekton.GroupVersion.String(), Kind: "PipelineRun", Name: run.Name, UID: run.uid}}
	err = r.direct.Create(ctx, secret)
	// A quota or a policy of the tenant's namespace is no transient error, so the waiting time must apply to it.
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
		return say(reasonRetrying, "%s: %v", e.Key, err).lookAgainBy(soon), nil
	}
	return ready, err
}

// clusterOf returns the cluster that provably belongs to the claim, or what stands in the way.
func (r *reconciler) clusterOf(ctx context.Context, e entry, claim *hive.ClusterClaim) (*hive.ClusterDeployment, *verdict, error) {
	if !claim.HasCluster() {
		obstacle, err := r.whyUnassigned(ctx, e, claim)
		return nil, obstacle, err
	}
	cluster, err := kube.Find[hive.ClusterDeployment](ctx, r.direct, claim.Spec.Namespace, claim.Spec.Namespace)
	if err != nil {
		return nil, nil, err
	}
	// The claim may say so only later, and ends then.
	if cluster == nil || cluster.DeletionTimestamp != nil {
		return nil, say(reasonClusterDeleted, "%s: %s", e.Key, clusterDeleted), nil
	}
	if cluster.Spec.ClusterPoolRef != (hive.ClusterPoolReference{Namespace: r.PoolNamespace, PoolName: e.Pool, ClaimName: claim.Name}) {
		// The message names nothing of the cluster, which may be another tenant's.
		return nil, say(reasonClusterMismatch, "%s: the cluster that claim %s points to does not name that claim in its clusterPoolRef", e.Key, claim.Name), nil
	}
	return cluster, nil, nil
}

// kubeconfigOf returns nothing while Hive has none for the cluster.
func (r *reconciler) kubeconfigOf(ctx context.Context, cluster *hive.ClusterDeployment) ([]byte, error) {
	name := cluster.Spec.ClusterMetadata.AdminKubeconfigSecretRef.Name
	if name == "" {
		return nil, nil
	}
	source, err := kube.Find[corev1.Secret](ctx, r.direct, cluster.Namespace, name)
	if source == nil {
		return nil, err
	}
	return source.Data[kubeconfigKey], nil
}

// whyUnassigned looks at the pool too, since Hive lets a claim wait for a missing pool without saying so.
func (r *reconciler) whyUnassigned(ctx context.Context, e entry, claim *hive.ClusterClaim) (*verdict, error) {
	pool, err := r.findPool(ctx, e.Pool)
	if err != nil {
		return nil, err
	}
	if pool == nil {
		return say(reasonUnknownPool, "%s: ClusterPool %s was deleted while the claim waited; the claim is served only if the pool comes back", e.Key, e.Pool), nil
	}
	return say(reasonWaiting, "%s: waiting for a cluster of pool %s%s", e.Key, e.Pool, quoteHive(claim.WaitingReason())), nil
}

// quoteHive returns the end of a message, which is empty if Hive gives no reason.
func quoteHive(why string) string {
	if why == "" {
		return ""
	}
	return " (Hive says " + why + ")"
}

// Package claims gets Hive clusters for Tekton PipelineRuns, on behalf of tenants who may not claim any themselves.
package claims

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
	"github.com/kyma-project/kim/internal/companions/claims/tekton"
	"github.com/kyma-project/kim/internal/kube"
)

const workers = 4

// Controller is the controller's settings.
type Controller struct {
	// PoolNamespace holds the ClusterPools, the claims and our records. Tenants must have no rights in it.
	PoolNamespace string
	Limits        Limits
}

// CacheOptions hold only our own claims and Secrets, and no tenant's data.
func (c Controller) CacheOptions() (cache.Options, error) {
	ours, err := labels.Parse(labelRunUID)
	pools := map[string]cache.Config{c.PoolNamespace: {}}
	return cache.Options{
		SyncPeriod:       new(time.Duration(0)),
		DefaultTransform: c.slim,
		ByObject: map[client.Object]cache.ByObject{
			&hive.ClusterClaim{}: {Namespaces: pools, Label: ours},
			&hive.ClusterPool{}:  {Namespaces: pools},
			&corev1.Secret{}:     {Label: ours},
		},
	}, err
}

func (c Controller) slim(object any) (any, error) {
	switch o := object.(type) {
	case *corev1.Secret:
		o.Data = nil
	case *corev1.ConfigMap:
		if !c.isRecord(o) {
			return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: o.Namespace, Name: o.Name, ResourceVersion: o.ResourceVersion}}, nil
		}
	case *tekton.PipelineRun:
		// Tekton's tools put large documents in annotations.
		name, annotated := o.Annotations[annotationClaims]
		o.Labels, o.Annotations = nil, nil
		if children := o.Status.ChildReferences; len(children) > 1 {
			// One is enough to show that the run was accepted.
			o.Status.ChildReferences = []tekton.ChildReference{children[0]}
		}
		if annotated {
			o.Annotations = map[string]string{annotationClaims: name}
		}
	}
	return cache.TransformStripManagedFields()(object)
}

func (c Controller) isRecord(configMap *corev1.ConfigMap) bool {
	return configMap.Namespace == c.PoolNamespace && runOf(configMap).uid != ""
}

// AddToManager sets up the metrics and the watches.
func (c Controller) AddToManager(ctx context.Context, mgr manager.Manager) error {
	watched := mgr.GetCache()
	direct, err := client.New(mgr.GetConfig(), client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()})
	if err != nil {
		return err
	}
	r := &reconciler{Controller: c, cache: watched, direct: direct, events: mgr.GetEventRecorder("cluster-claims")}
	r.problems = prometheus.NewCounterVec(prometheus.CounterOpts{Name: "cluster_claims_problems_total", Help: "Problems reported on runs."}, []string{"reason"})
	// Asked for now, so that a missing API stops the start and the readiness probe waits for them.
	for _, kind := range []client.Object{&tekton.PipelineRun{}, &hive.ClusterClaim{}, &hive.ClusterDeployment{}, &hive.ClusterPool{}, &corev1.ConfigMap{}, &corev1.Secret{}} {
		if _, err := watched.GetInformer(ctx, kind); err != nil {
			return fmt.Errorf("watching the APIs of Tekton and Hive: %w", err)
		}
	}
	if err := errors.Join(metrics.Registry.Register(r.problems), metrics.Registry.Register(census{watched})); err != nil {
		return err
	}
	return builder.ControllerManagedBy(mgr).Named("claims").WithOptions(kube.ControllerOptions(workers)).
		WatchesRawSource(kube.OnChange(watched, &tekton.PipelineRun{}, r.runChanged)).
		WatchesRawSource(kube.OnChange(watched, &corev1.ConfigMap{}, r.configMapChanged)).
		WatchesRawSource(kube.OnChange(watched, &corev1.Secret{}, secretChanged)).
		WatchesRawSource(kube.OnChange(watched, &hive.ClusterClaim{}, claimChanged)).
		WatchesRawSource(kube.OnChange(watched, &hive.ClusterDeployment{}, r.clusterChanged)).
		WatchesRawSource(kube.OnChange(watched, &hive.ClusterPool{}, r.poolChanged)).
		Complete(r)
}

// runChanged passes over Tekton's reports of progress. It cannot go by the generation, which annotations leave alone.
func (r *reconciler) runChanged(ctx context.Context, c kube.Change[*tekton.PipelineRun], queue kube.Queue) {
	if a, b := c.Before, c.After; a == nil || b == nil || a.UID != b.UID || a.Over() != b.Over() || wantsClusters(a) != wantsClusters(b) ||
		a.Spec != b.Spec || a.Annotations[annotationClaims] != b.Annotations[annotationClaims] ||
		ourCondition(a) != ourCondition(b) || takesCondition(a) != takesCondition(b) || misplaced(b) {
		queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(c.Object)})
		if a != nil && wantsClusters(a) {
			// Younger runs may have been waiting for this one.
			r.wake(ctx, queue, a.Namespace, func(run *tekton.PipelineRun) bool {
				return oldestFirst(a, run) < 0 && refusedFor(reasonLimitExceeded)(run)
			})
		}
	}
}

// configMapChanged also sees each record at the start, which finds the runs that were deleted while we were down.
func (r *reconciler) configMapChanged(ctx context.Context, c kube.Change[*corev1.ConfigMap], queue kube.Queue) {
	if r.isRecord(c.Object) {
		run := runOf(c.Object)
		queue.Add(reconcile.Request{NamespacedName: run.NamespacedName})
		if c.Before != nil {
			r.wake(ctx, queue, run.Namespace, refusedFor(reasonLimitExceeded, reasonNameTaken))
		}
	} else if !c.Initial {
		r.wake(ctx, queue, c.Object.Namespace, func(run *tekton.PipelineRun) bool { return run.Annotations[annotationClaims] == c.Object.Name })
	}
}

// secretChanged stays in the Secret's namespace, since a tenant can write any label.
func secretChanged(_ context.Context, c kube.Change[*corev1.Secret], queue kube.Queue) {
	queue.Add(reconcile.Request{NamespacedName: client.ObjectKey{Namespace: c.Object.Namespace, Name: runOf(c.Object).Name}})
}

func claimChanged(_ context.Context, c kube.Change[*hive.ClusterClaim], queue kube.Queue) {
	queue.Add(reconcile.Request{NamespacedName: runOf(c.Object).NamespacedName})
}

// clusterChanged goes by the claims' side of the link, since the cluster's side may be what is wrong.
func (r *reconciler) clusterChanged(ctx context.Context, c kube.Change[*hive.ClusterDeployment], queue kube.Queue) {
	if c.Initial || c.Before != nil && c.After != nil && c.Before.Spec == c.After.Spec && c.After.DeletionTimestamp == nil {
		return
	}
	r.wakeHolders(ctx, queue, func(claim *hive.ClusterClaim) bool { return claim.Spec.Namespace == c.Object.Namespace })
}

// poolChanged passes over Hive's frequent changes of the status.
func (r *reconciler) poolChanged(ctx context.Context, c kube.Change[*hive.ClusterPool], queue kube.Queue) {
	a, b := c.Before, c.After
	unchanged := a != nil && b != nil && a.DeletionTimestamp.Equal(b.DeletionTimestamp) && equality.Semantic.DeepEqual(a.Spec, b.Spec)
	if c.Initial || unchanged {
		return
	}
	r.wake(ctx, queue, metav1.NamespaceAll, refusedFor(reasonUnknownPool, reasonLimitExceeded))
	r.wakeHolders(ctx, queue, func(claim *hive.ClusterClaim) bool {
		return claim.Spec.ClusterPoolName == c.Object.Name && !claim.HasCluster()
	})
}

// wakeHolders asks for a pass over the runs of the chosen claims.
func (r *reconciler) wakeHolders(ctx context.Context, queue kube.Queue, choose func(*hive.ClusterClaim) bool) {
	var claims hive.ClusterClaimList
	if err := r.cache.List(ctx, &claims, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot find the claims that a change concerns")
	}
	for i := range claims.Items {
		if claim := &claims.Items[i]; choose(claim) {
			queue.Add(reconcile.Request{NamespacedName: runOf(claim).NamespacedName})
		}
	}
}

// wake asks for a pass over the chosen runs that want clusters.
func (r *reconciler) wake(ctx context.Context, queue kube.Queue, namespace string, choose func(*tekton.PipelineRun) bool) {
	var runs tekton.PipelineRunList
	if err := r.cache.List(ctx, &runs, client.InNamespace(namespace), client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot find the waiting runs", "namespace", namespace)
	}
	for i := range runs.Items {
		if run := &runs.Items[i]; wantsClusters(run) && choose(run) {
			queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(run)})
		}
	}
}

// refusedFor may miss a run whose condition is lost or not yet seen, but a change of the condition brings a pass of its own.
func refusedFor(reasons ...reason) func(*tekton.PipelineRun) bool {
	return func(run *tekton.PipelineRun) bool {
		return slices.Contains(reasons, reason(ourCondition(run).Reason))
	}
}

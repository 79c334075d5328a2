package claims

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
	"github.com/kyma-project/kim/internal/companions/claims/tekton"
	"github.com/kyma-project/kim/internal/kube"
)

// admit either records all claims of the run, or says why it grants none. Once there is a record, the run's ConfigMap is not read again.
func (r *reconciler) admit(ctx context.Context, run *tekton.PipelineRun) (*record, *verdict, error) {
	c, refusal, err := r.readRequest(ctx, run)
	if refusal != nil || err != nil {
		return nil, refusal, err
	}
	// Two runs must not both be given the namespace's last claim.
	r.admitting.Lock()
	defer r.admitting.Unlock()
	if refusal, err := r.checkTurn(ctx, run, c); refusal != nil || err != nil {
		return nil, refusal, err
	}
	return c.record, nil, r.save(ctx, c.record)
}

// readRequest reads the run's ConfigMap, and makes the checks that do not depend on what other runs hold.
func (r *reconciler) readRequest(ctx context.Context, run *tekton.PipelineRun) (*candidate, *verdict, error) {
	if run.Cancelled() {
		return nil, say(reasonCancelled, "The run was cancelled, and claims no cluster"), nil
	}
	if refusal, err := r.checkParent(ctx, run); refusal != nil || err != nil {
		return nil, refusal, err
	}
	name := run.Annotations[annotationClaims]
	if !validName(name) {
		return nil, say(reasonConfigMapNotFound, "The annotation %s is %q, want the name of a ConfigMap in the run's namespace", annotationClaims, name), nil
	}
	configMap, err := kube.Find[corev1.ConfigMap](ctx, r.direct, run.Namespace, name)
	if err != nil {
		return nil, nil, err
	}
	if configMap == nil {
		return nil, say(reasonConfigMapNotFound, "There is no ConfigMap %s in namespace %s", name, run.Namespace), nil
	}
	c := &candidate{record: &record{run: identify(run), source: name}, pools: map[string]hive.ClusterPoolSpec{}}
	var refusal *verdict
	c.entries, refusal = parseRequest(configMap, c.run, r.Limits)
	if refusal != nil {
		return nil, refusal, nil
	}
	for i := range c.entries {
		if refusal, err := r.admitEntry(ctx, run, c, &c.entries[i]); refusal != nil || err != nil {
			return nil, refusal, err
		}
	}
	return c, nil, nil
}

// admitEntry settles the lifetime of a claim, or refuses one that could only wait in vain.
func (r *reconciler) admitEntry(ctx context.Context, run *tekton.PipelineRun, c *candidate, e *entry) (*verdict, error) {
	pool, err := r.findPool(ctx, e.Pool)
	if err != nil {
		return nil, err
	}
	if pool == nil {
		return say(reasonUnknownPool, "%s: there is no ClusterPool %s", e.Key, e.Pool), nil
	}
	if needed, most := c.claimsIn(e.Pool), pool.Spec.MaxSize; most != nil && needed > int(*most) {
		return say(reasonLimitExceeded, "The run needs %s of pool %s, whose maxSize is %d", countClaims(needed), e.Pool, *most), nil
	}
	c.pools[e.Pool] = pool.Spec
	e.settleLifetime(pool.Spec.ClaimLifetime, run.Timeout(), r.Limits.Lifetime)
	id := identify(run)
	secret, err := kube.Find[corev1.Secret](ctx, r.direct, run.Namespace, id.secretName(e.Key))
	if secret != nil && !id.owns(secret) {
		return secretTaken(id, *e), nil
	}
	return nil, err
}

// findPool returns nil if the pool is gone or being deleted, since it then assigns no cluster.
func (r *reconciler) findPool(ctx context.Context, name string) (*hive.ClusterPool, error) {
	pool, err := kube.Find[hive.ClusterPool](ctx, r.direct, r.PoolNamespace, name)
	if pool == nil || pool.DeletionTimestamp != nil {
		return nil, err
	}
	return pool, nil
}

func secretTaken(run runID, e entry) *verdict {
	return say(reasonNameTaken, "%s: the name of Secret %s is taken by something other than this run", e.Key, run.secretName(e.Key))
}

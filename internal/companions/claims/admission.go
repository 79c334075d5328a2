package claims

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
	"github.com/kyma-project/kim/internal/companions/claims/tekton"
	"github.com/kyma-project/kim/internal/kube"
)

// admit reads the run's ConfigMap, and either records all its claims or says why it grants none.
// Once there is a record, the ConfigMap is not read again.
func (r *reconciler) admit(ctx context.Context, run *tekton.PipelineRun) (*record, *verdict, error) {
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
	rec := &record{run: identify(run), source: name}
	var refusal *verdict
	rec.entries, refusal = parseRequest(configMap, rec.run, r.Limits)
	if refusal != nil {
		return nil, refusal, nil
	}
	for i := range rec.entries {
		if refusal, err := r.admitEntry(ctx, run, &rec.entries[i]); refusal != nil || err != nil {
			return nil, refusal, err
		}
	}

	// Two runs must not both be given the namespace's last claim.
	r.admitting.Lock()
	defer r.admitting.Unlock()
	others, err := r.records(ctx, r.direct, run.Namespace)
	if err != nil {
		return nil, nil, err
	}
	if refusal := checkAgainst(rec, others, r.Limits); refusal != nil {
		return nil, refusal, nil
	}
	return rec, nil, r.save(ctx, rec)
}

// admitEntry settles the lifetime of a claim, or refuses one that could only wait in vain.
func (r *reconciler) admitEntry(ctx context.Context, run *tekton.PipelineRun, e *entry) (*verdict, error) {
	pool, err := kube.Find[hive.ClusterPool](ctx, r.direct, r.PoolNamespace, e.Pool)
	if err != nil {
		return nil, err
	}
	if pool == nil || pool.DeletionTimestamp != nil {
		return say(reasonUnknownPool, "%s: there is no ClusterPool %s", e.Key, e.Pool), nil
	}
	e.settleLifetime(pool.Spec.ClaimLifetime, run.Timeout(), r.Limits.Lifetime)
	id := identify(run)
	secret, err := kube.Find[corev1.Secret](ctx, r.direct, run.Namespace, id.secretName(e.Key))
	if secret != nil && !id.owns(secret) {
		return secretTaken(id, *e), nil
	}
	return nil, err
}

// checkAgainst refuses a record that does not fit beside the others of its namespace.
func checkAgainst(rec *record, others []*record, limits Limits) *verdict {
	held := map[string]bool{}
	for _, other := range others {
		for _, e := range other.entries {
			if e.Ended == "" {
				held[other.run.secretName(e.Key)] = true
			}
		}
	}
	for _, e := range rec.entries {
		if held[rec.run.secretName(e.Key)] {
			return secretTaken(rec.run, e)
		}
	}
	if len(held)+len(rec.entries) > limits.PerNamespace {
		return say(reasonLimitExceeded, "The run needs %d claims, and other runs hold too many of the %d that a namespace may have; it gets them when they are free",
			len(rec.entries), limits.PerNamespace)
	}
	return nil
}

func secretTaken(run runID, e entry) *verdict {
	return say(reasonNameTaken, "%s: the name of Secret %s is taken by something other than this run", e.Key, run.secretName(e.Key))
}

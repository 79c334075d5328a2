package claims

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/claims/tekton"
	"github.com/kyma-project/kim/internal/kube"
)

// oldestFirst is the order in which the runs of a namespace are served. A creation time has only whole seconds.
func oldestFirst(a, b *tekton.PipelineRun) int {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
}

// checkTurn refuses a candidate that exceeds a limit, or would take what an older run of its namespace waits for.
func (r *reconciler) checkTurn(ctx context.Context, run *tekton.PipelineRun, c *candidate) (*verdict, error) {
	records, err := r.records(ctx, r.direct, run.Namespace)
	if err != nil {
		return nil, err
	}
	used := newUsage(records, r.Limits, time.Now())
	if refusal := used.check(c); refusal != nil {
		return refusal, nil
	}
	ahead, err := r.runsAhead(ctx, run, records)
	if err != nil {
		return nil, err
	}
	for _, older := range ahead {
		theirs, err := r.stillWaiting(ctx, older)
		if err != nil {
			return nil, err
		}
		if theirs != nil && used.yieldTo(theirs, c) {
			return say(reasonLimitExceeded, "The limits of the namespace are reached, and the older run %s is served first", older.Name), nil
		}
	}
	return nil, nil
}

// runsAhead returns the cache's own copies of the older runs that want clusters and have no record, the oldest first.
func (r *reconciler) runsAhead(ctx context.Context, run *tekton.PipelineRun, records []*record) ([]*tekton.PipelineRun, error) {
	var runs tekton.PipelineRunList
	if err := r.cache.List(ctx, &runs, client.InNamespace(run.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	var ahead []*tekton.PipelineRun
	for i := range runs.Items {
		other := &runs.Items[i]
		granted := func(rec *record) bool { return rec.run.uid == other.UID }
		if wantsClusters(other) && oldestFirst(other, run) < 0 && !slices.ContainsFunc(records, granted) {
			ahead = append(ahead, other)
		}
	}
	slices.SortFunc(ahead, oldestFirst)
	return ahead, nil
}

// stillWaiting returns what a run asks for, or nil if it has ended or is refused for a cause that waiting does not cure.
func (r *reconciler) stillWaiting(ctx context.Context, cached *tekton.PipelineRun) (*candidate, error) {
	run, err := kube.Find[tekton.PipelineRun](ctx, r.direct, cached.Namespace, cached.Name)
	if run == nil || run.UID != cached.UID || !wantsClusters(run) {
		return nil, err
	}
	c, _, err := r.readRequest(ctx, run)
	return c, err
}

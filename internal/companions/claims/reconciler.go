package claims

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/companions/claims/tekton"
	"github.com/kyma-project/kim/internal/kube"
)

// reconciler makes a pass over all that belongs to runs of one name.
type reconciler struct {
	Controller

	// cache only tells when and where to look. Every decision rests on direct reads, since a stale one could
	// destroy a cluster or hand out one too many.
	cache    client.Reader
	direct   client.Client
	events   events.EventRecorder
	problems *prometheus.CounterVec

	admitting sync.Mutex
}

// Reconcile brings the claims and Secrets in line with the run, and says on the run how they stand.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if concerned, err := r.concerned(ctx, request); !concerned || err != nil {
		return reconcile.Result{}, err
	}
	run, err := kube.Find[tekton.PipelineRun](ctx, r.direct, request.Namespace, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	var v *verdict
	current, next, err := r.releaseFinished(ctx, request, run)
	var reportErr error
	if run != nil {
		if err == nil {
			v, err = r.act(ctx, run, current)
		}
		if v == nil && err != nil {
			v = say(reasonRetrying, "%v", err)
		}
		reportErr = r.report(ctx, run, v)
	}
	if v != nil {
		next = earliest(next, v.next)
	}
	if apierrors.IsConflict(reportErr) {
		// Tekton writes often; this is no failure.
		next, reportErr = time.Now().Add(100*time.Millisecond), nil
	}
	if err := errors.Join(err, reportErr); err != nil || next.IsZero() {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: max(time.Until(next), time.Millisecond)}, nil
}

// concerned spares the API server the many runs that want nothing and hold nothing. If the cache is behind, another pass follows.
func (r *reconciler) concerned(ctx context.Context, request reconcile.Request) (bool, error) {
	run, err := kube.Find[tekton.PipelineRun](ctx, r.cache, request.Namespace, request.Name)
	if err != nil {
		return false, err
	}
	if run != nil && (wantsClusters(run) || promised(run) || misplaced(run)) {
		return true, nil
	}
	records, err := r.records(ctx, r.cache, request.Namespace)
	return slices.ContainsFunc(records, func(rec *record) bool { return rec.run.Name == request.Name }), err
}

// act grants and tends the claims of a run. current is nil if the run holds none, and the verdict if there is nothing to say.
func (r *reconciler) act(ctx context.Context, run *tekton.PipelineRun, current *record) (*verdict, error) {
	switch {
	case run.Over() && promised(run):
		return say(reasonReleased, "The run has ended, and its clusters are given back"), nil
	case current == nil && !wantsClusters(run):
		return nil, nil
	case current == nil:
		var refusal *verdict
		var err error
		current, refusal, err = r.admit(ctx, run)
		if refusal != nil || err != nil {
			if refusal != nil && refusal.reason == reasonNameTaken {
				refusal.lookAgainBy(time.Now().Add(secretRecheck))
			}
			return refusal, err
		}
	}

	var verdicts []*verdict
	var errs []error
	for i := range current.entries {
		v, err := r.tend(ctx, run, current, &current.entries[i])
		if err != nil {
			v, errs = say(reasonRetrying, "%s: %v", current.entries[i].Key, err), append(errs, err)
		}
		verdicts = append(verdicts, v)
	}
	return summarise(verdicts), errors.Join(errs...)
}

// releaseFinished releases what runs of this name hold that are over or gone, and returns the record of the one that is not.
// next is when the first of the released records can be deleted.
func (r *reconciler) releaseFinished(ctx context.Context, request reconcile.Request, run *tekton.PipelineRun) (current *record, next time.Time, err error) {
	records, err := r.records(ctx, r.direct, request.Namespace)
	for _, rec := range records {
		switch {
		case rec.run.Name != request.Name:
		case run != nil && run.UID == rec.run.uid && !run.Over():
			current = rec
		default:
			keptUntil, releaseErr := r.release(ctx, rec)
			next, err = earliest(next, keptUntil), errors.Join(err, releaseErr)
		}
	}
	return current, next, err
}

// wantsClusters waits for Tekton to accept the run, since Hive destroys even an unused cluster on its release.
func wantsClusters(run *tekton.PipelineRun) bool {
	_, annotated := run.Annotations[annotationClaims]
	return annotated && run.Accepted() && !run.Over() && !run.Pending()
}

// promised says whether our condition speaks of clusters that are there or coming. A problem, in contrast, stays
// on a finished run, since it may explain the failure.
func promised(run *tekton.PipelineRun) bool {
	c := ourCondition(run)
	return c.Status == corev1.ConditionTrue || c.Status == corev1.ConditionUnknown || c.Reason == string(reasonRetrying)
}

func identify(run *tekton.PipelineRun) runID {
	return runID{NamespacedName: client.ObjectKeyFromObject(run), uid: run.UID}
}

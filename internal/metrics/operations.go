package metrics

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Each operation is counted once, with the result that KEB sees.
var operations = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
	Name:    prefix + "runtime_operation_duration_seconds",
	Help:    "The creations, updates and deletions of Runtimes that have ended, and how long they took.",
	Buckets: durationBuckets,
}, []string{"operation", "result", "provider", "plan"})

const resultSucceeded, resultFailed = "succeeded", "failed"

// kebPatience is how long KEB waits for a deletion before it reports a failure.
const kebPatience = time.Hour

func seriesOf(rt *kimv1.Runtime, operation, result string) prometheus.Observer {
	return operations.WithLabelValues(operation, result, string(rt.Spec.Shoot.Provider.Type), rt.Labels[kimv1.LabelPlanName])
}

// ExpectOperations starts the series of a Runtime's provider and plan at zero. Prometheus would miss the first increase of one that starts later.
func ExpectOperations(rt *kimv1.Runtime) {
	for _, operation := range []string{operationCreate, operationUpdate, operationDelete} {
		seriesOf(rt, operation, resultSucceeded)
		seriesOf(rt, operation, resultFailed)
	}
}

// countOperation takes a creation for one that goes on through Failed, as KEB does. An update ends there.
func countOperation(rt *kimv1.Runtime, before *kimv1.RuntimeStatus, now time.Time) {
	was := kimv1.Runtime{ObjectMeta: rt.ObjectMeta, Status: *before}
	state, updating := rt.Status.State, before.ProvisioningCompleted && before.State == kimv1.StatePending
	switch {
	case state == kimv1.StateReady && !was.Provisioned() && !recreated(rt):
		seriesOf(rt, operationCreate, resultSucceeded).Observe(secondsBetween(rt.CreationTimestamp.Time, now))
	case state == kimv1.StateReady && updating:
		seriesOf(rt, operationUpdate, resultSucceeded).Observe(secondsBetween(was.StateSince(), now))
	case state == kimv1.StateFailed && updating:
		seriesOf(rt, operationUpdate, resultFailed).Observe(secondsBetween(was.StateSince(), now))
	}
}

// recreated tells whether the cluster takes the place of a lost one. KEB has not waited for that.
func recreated(rt *kimv1.Runtime) bool {
	history := rt.Status.History
	return len(history) > 1 && slices.ContainsFunc(history[1:], func(o kimv1.Operation) bool { return o.Cause == kimv1.CauseCreate })
}

// CountDeletion is told when the operator has let a deleted Runtime go. If that was never Ready, its creation has failed.
func CountDeletion(rt *kimv1.Runtime, now time.Time) {
	deleted, result := rt.DeletionTimestamp.Time, resultSucceeded
	if now.Sub(deleted) > kebPatience {
		result = resultFailed
	}
	seriesOf(rt, operationDelete, result).Observe(secondsBetween(deleted, now))
	if !rt.Provisioned() {
		seriesOf(rt, operationCreate, resultFailed).Observe(secondsBetween(rt.CreationTimestamp.Time, deleted))
	}
}

// secondsBetween allows for KCP's clock being ahead of ours.
func secondsBetween(from, to time.Time) float64 {
	return max(0, to.Sub(from).Seconds())
}

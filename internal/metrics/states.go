package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var unexpectedStops = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
	Name: "unexpected_stops_total",
	Help: "Times that a Runtime became Failed, or was Failed for a new reason.",
})

var durationBuckets = []float64{1, 10, 30, 60, 120, 300, 450, 600, 900, 1200, 1800, 2700, 3600, 7200}

var timeToReady = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
	Name:    prefix + "runtime_time_to_ready_seconds",
	Help:    "How long a new Runtime took to become Ready, or one that was Ready to be so again.",
	Buckets: durationBuckets,
}, []string{"provider", "operation"})

const operationCreate, operationUpdate, operationDelete = "create", "update", "delete"

// A series has to start at zero, or Prometheus misses its first increase.
func init() {
	for _, provider := range kimv1.Providers {
		timeToReady.WithLabelValues(string(provider), operationCreate)
		timeToReady.WithLabelValues(string(provider), operationUpdate)
	}
}

// CountState is told when a Runtime has a new state, or is Failed for a new reason, with its status until then.
func CountState(rt *kimv1.Runtime, before *kimv1.RuntimeStatus, now time.Time) {
	countOperation(rt, before, now)
	if rt.Status.State == kimv1.StateFailed {
		unexpectedStops.Inc()
	}
	if rt.Status.State != kimv1.StateReady {
		return
	}
	observe := func(operation string, since time.Time) {
		timeToReady.WithLabelValues(string(rt.Spec.Shoot.Provider.Type), operation).Observe(secondsBetween(since, now))
	}
	// A Runtime that was restored or taken over is neither: nobody has waited for its cluster.
	switch left := meta.FindStatusCondition(before.Conditions, kimv1.ConditionReady); {
	case left == nil:
	case before.ProvisioningCompleted:
		observe(operationUpdate, left.LastTransitionTime.Time)
	case !rt.AnnotatedTrue(kimv1.AnnotationProvisioned):
		observe(operationCreate, rt.CreationTimestamp.Time)
	}
}

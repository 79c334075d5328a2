package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var unexpectedStops = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
	Name: "unexpected_stops_total",
	Help: "Passes that ended in a new verdict of Failed.",
})

// CountVerdict is told when a Runtime has a new state, or is Failed for a new reason, with its status until then.
func CountVerdict(rt *kimv1.Runtime, _ kimv1.RuntimeStatus) {
	if rt.Status.State == kimv1.StateFailed {
		unexpectedStops.Inc()
	}
}

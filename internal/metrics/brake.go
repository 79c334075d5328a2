package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/facts"
)

var brakeTripped = prometheus.NewDesc(prefix+"deletion_brake_tripped", "1 while the brake holds deletions.", nil, nil)

// Brake collects the state of the deletion brake.
type Brake struct {
	Facts facts.Gatherer
}

// Describe implements prometheus.Collector.
func (Brake) Describe(out chan<- *prometheus.Desc) {
	out <- brakeTripped
}

// Collect calls a brake that cannot be read tripped, since it holds deletions too.
func (b Brake) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	data, err := b.Facts.Brake(ctx)
	if err != nil {
		log.Log.V(1).Info("Leaving metrics out of a scrape", "cause", err.Error())
		return
	}
	var tripped float64
	if brake, err := deletion.ReadBrake(data); err != nil || brake.TrippedAt != nil {
		tripped = 1
	}
	out <- prometheus.MustNewConstMetric(brakeTripped, prometheus.GaugeValue, tripped)
}

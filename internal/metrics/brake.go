package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/kube"
)

var brakeTripped = prometheus.NewDesc(prefix+"deletion_brake_tripped", "1 while the brake holds deletions.", nil, nil)

// Brake collects the state of the deletion brake.
type Brake struct {
	KCP client.Reader
}

// Describe implements prometheus.Collector.
func (Brake) Describe(out chan<- *prometheus.Desc) {
	out <- brakeTripped
}

// Collect calls a brake that cannot be read tripped, since it holds deletions too.
func (b Brake) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	stored, err := kube.Find[corev1.ConfigMap](ctx, b.KCP, kimv1.Namespace, deletion.ConfigMapName)
	if err != nil {
		log.Log.V(1).Info("Leaving metrics out of a scrape", "cause", err.Error())
		return
	}
	var tripped float64
	if brake, err := deletion.ReadBrake(ptr.Deref(stored, corev1.ConfigMap{}).Data); err != nil || brake.TrippedAt != nil {
		tripped = 1
	}
	out <- prometheus.MustNewConstMetric(brakeTripped, prometheus.GaugeValue, tripped)
}

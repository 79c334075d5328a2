package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
)

var (
	rolloutIdle = prometheus.NewDesc(prefix+"rollout_idle_seconds", "How long each rollout has made no progress, not counting the wait for a window, a calendar or a soak.",
		[]string{"rollout", "phase", "reason"}, nil)
	rolloutRuntimes = prometheus.NewDesc(prefix+"rollout_runtimes", "The Runtimes in each stage of a rollout.", []string{"rollout", "stage", "state"}, nil)
)

// Rollouts collects the metrics of each RuntimeRollout.
type Rollouts struct {
	Facts facts.Gatherer
	Clock clock.PassiveClock
}

// Describe implements prometheus.Collector.
func (Rollouts) Describe(out chan<- *prometheus.Desc) {
	out <- rolloutIdle
	out <- rolloutRuntimes
}

// Collect reports nothing while the cache is not filled.
func (r Rollouts) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	rollouts, err := r.Facts.Rollouts(ctx)
	if err != nil {
		log.Log.V(1).Info("Leaving metrics out of a scrape", "cause", err.Error())
	}
	for _, rollout := range rollouts {
		since := rollout.CreationTimestamp.Time
		for _, moment := range []*metav1.Time{rollout.Status.LastProgressTime, rollout.Status.WaitingUntil} {
			if moment != nil && moment.After(since) {
				since = moment.Time
			}
		}
		out <- prometheus.MustNewConstMetric(rolloutIdle, prometheus.GaugeValue, max(0, r.Clock.Since(since).Seconds()), rollout.Name, string(rollout.Status.Phase), rollout.Summary().Reason)
		for _, stage := range rollout.Status.Stages {
			for state, count := range map[kimv1.RolloutState]int{
				kimv1.RolloutWaiting: stage.Waiting, kimv1.RolloutUpdating: stage.Updating, kimv1.RolloutDone: stage.Done, kimv1.RolloutFailed: stage.Failed, kimv1.RolloutSkipped: stage.Skipped,
			} {
				out <- prometheus.MustNewConstMetric(rolloutRuntimes, prometheus.GaugeValue, float64(count), rollout.Name, stage.Name, string(state))
			}
		}
	}
}

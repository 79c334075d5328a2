package metrics

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var (
	usableSeeds = prometheus.NewDesc(prefix+"usable_seeds", "Seeds that can host a Shoot which must stay in their region.",
		[]string{"provider", "region"}, nil)
	seedCacheStaleness = prometheus.NewDesc(prefix+"seed_cache_stale_seconds",
		"How long the ConfigMap gardener-seeds-cache has been behind the Seeds as last seen; 0 while it is up to date.", nil, nil)
	seedCacheSync = prometheus.NewDesc(prefix+"seed_cache_last_sync_timestamp_seconds",
		"When that ConfigMap was last written or found correct, in Unix seconds. It is checked when a Seed changes.", nil, nil)
)

// Region is one provider's.
type Region struct {
	Provider kimv1.ProviderType
	Name     string
}

// seedReport holds what the seed controller last found. A standby replica has nothing to report.
type seedReport struct {
	mu                   sync.Mutex
	usable               map[Region]int
	synced, failingSince time.Time
}

var seeds = &seedReport{}

func init() {
	metrics.Registry.MustRegister(seeds)
}

// ReportSeeds is told how each reconcile of the seed controller ends.
func ReportSeeds(usable map[Region]int, now time.Time, err error) {
	seeds.mu.Lock()
	defer seeds.mu.Unlock()
	if err == nil || len(usable) > 0 {
		seeds.usable = usable
	}
	if err == nil {
		seeds.synced, seeds.failingSince = now, time.Time{}
	} else if seeds.failingSince.IsZero() {
		seeds.failingSince = now
	}
}

func (r *seedReport) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- usableSeeds
	descriptions <- seedCacheStaleness
	descriptions <- seedCacheSync
}

func (r *seedReport) Collect(out chan<- prometheus.Metric) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for region, count := range r.usable {
		out <- prometheus.MustNewConstMetric(usableSeeds, prometheus.GaugeValue, float64(count), string(region.Provider), region.Name)
	}
	if !r.synced.IsZero() {
		out <- prometheus.MustNewConstMetric(seedCacheSync, prometheus.GaugeValue, float64(r.synced.Unix()))
	}
	if !r.failingSince.IsZero() {
		out <- prometheus.MustNewConstMetric(seedCacheStaleness, prometheus.GaugeValue, time.Since(r.failingSince).Seconds())
	} else if !r.synced.IsZero() {
		out <- prometheus.MustNewConstMetric(seedCacheStaleness, prometheus.GaugeValue, 0)
	}
}

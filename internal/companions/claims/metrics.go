package claims

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
)

var claimsHeld = prometheus.NewDesc("cluster_claims", "Claims made for runs, by pool and by state: waiting or usable.", []string{"pool", "state"}, nil)

// census counts the claims in the cache at scrape time, so no series outlives them.
type census struct{ cache client.Reader }

// Describe implements prometheus.Collector.
func (census) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- claimsHeld
}

// Collect reports nothing while the cache is not filled.
func (c census) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var claims hive.ClusterClaimList
	if err := c.cache.List(ctx, &claims, client.UnsafeDisableDeepCopy); err != nil {
		log.Log.V(1).Info("Leaving the claims out of a scrape", "cause", err.Error())
	}
	counts := map[[2]string]float64{}
	for _, claim := range claims.Items {
		state := "waiting"
		if claim.Usable() {
			state = "usable"
		}
		counts[[2]string{claim.Spec.ClusterPoolName, state}]++
	}
	for values, count := range counts {
		out <- prometheus.MustNewConstMetric(claimsHeld, prometheus.GaugeValue, count, values[:]...)
	}
}

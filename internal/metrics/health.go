package metrics

import (
	"context"
	"runtime"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
)

var (
	byHealth = prometheus.NewDesc(prefix+"runtimes_by_health", "Runtimes by the health of their clusters.", []string{"provider", "region", "seed", "health"}, nil)
	sick     = prometheus.NewDesc(prefix+"runtime_sick", "1 for each Runtime whose health is Unhealthy or Unknown.",
		[]string{"runtimeName", "provider", "region", "seed", "customerError"}, nil)
	versionUsers = prometheus.NewDesc(prefix+"version_runtimes", "Runtimes by the versions that they run.",
		[]string{"cloudProfile", "component", "version", "classification"}, nil)
	versionExpiry = prometheus.NewDesc(prefix+"version_expiry_timestamp_seconds", "When Gardener begins to upgrade a version in use by force, in Unix seconds; 0 if it is no longer offered.",
		[]string{"cloudProfile", "component", "version"}, nil)
)

// BuildInfo names the manager's version.
func BuildInfo(version string) prometheus.Collector {
	return prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: prefix + "build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version, "goversion": runtime.Version()},
	}, func() float64 { return 1 })
}

// healthCounts has the count for the values of each series' labels.
type healthCounts map[[4]string]float64

// add also reports the Runtime if it is sick.
func (counts healthCounts) add(rt *kimv1.Runtime, out chan<- prometheus.Metric) {
	running := rt.Status.Shoot
	if running == nil || running.Health == "" {
		return
	}
	provider, region := string(rt.Spec.Shoot.Provider.Type), rt.Spec.Shoot.Region
	counts[[4]string{provider, region, running.Seed, string(running.Health)}]++
	if running.Health.Sick() {
		out <- prometheus.MustNewConstMetric(sick, prometheus.GaugeValue, 1, rt.Name, provider, region, running.Seed, strconv.FormatBool(running.CustomerError))
	}
}

func (counts healthCounts) collect(out chan<- prometheus.Metric) {
	for labels, count := range counts {
		out <- prometheus.MustNewConstMetric(byHealth, prometheus.GaugeValue, count, labels[:]...)
	}
}

func (f Fleet) collectVersions(ctx context.Context, counts inventory.Counts, out chan<- prometheus.Metric) error {
	offered, err := f.Facts.Inventory(ctx)
	if err != nil {
		return err
	}
	for version, count := range counts {
		usage := offered.Classify(version, f.Clock.Now())
		labels := []string{usage.CloudProfile, usage.Component, usage.Version.Version}
		out <- prometheus.MustNewConstMetric(versionUsers, prometheus.GaugeValue, float64(count), append(labels, string(usage.Classification))...)
		if !usage.Expiry.IsZero() || usage.Classification == inventory.NotOffered {
			out <- prometheus.MustNewConstMetric(versionExpiry, prometheus.GaugeValue, float64(max(0, usage.Expiry.Unix())), labels...)
		}
	}
	return nil
}

// Package metrics describes the fleet to Prometheus. The values are computed from the caches at scrape
// time, so no series outlives its object.
package metrics

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
)

const prefix = "infrastructure_manager_im_"

var (
	runtimeState = prometheus.NewDesc(prefix+"runtime_state", "The state of each Runtime. The label message holds the reason.",
		[]string{"runtimeId", "runtimeName", "shoot", "provider", "state", "message"}, nil)
	stateDuration = prometheus.NewDesc(prefix+"runtime_state_duration_seconds", "How long each Runtime has been in its state.",
		[]string{"runtimeName", "provider", "region", "seed", "state", "reason"}, nil)
	outOfSync = prometheus.NewDesc(prefix+"shoots_out_of_sync", "Shoots that a forced update would change, or fail on.",
		[]string{"provider"}, nil)
	heldDeletions = prometheus.NewDesc(prefix+"deletions_held", "Deleted Runtimes whose Shoots are kept until a person acts.",
		[]string{"reason"}, nil)
	clusterState = prometheus.NewDesc(prefix+"gardener_clusters_state", "The state of each GardenerCluster.",
		[]string{"runtimeId", "shoot", "state", "reason"}, nil)
	kubeconfigExpiration = prometheus.NewDesc(prefix+"kubeconfig_expiration", "When each kubeconfig expires, in Unix seconds.",
		[]string{"runtimeId", "shoot", "expires", "rotationDuration", "expirationDuration"}, nil)
)

// Fleet collects the metrics of each Runtime and GardenerCluster.
type Fleet struct {
	// Facts reads KCP's cache, and waits for no write.
	Facts  facts.Gatherer
	Clock  clock.PassiveClock
	Policy kubeconfig.Policy
}

// Describe implements prometheus.Collector.
func (Fleet) Describe(out chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{runtimeState, stateDuration, outOfSync, heldDeletions, clusterState, kubeconfigExpiration, byHealth, sick, versionUsers, versionExpiry} {
		out <- description
	}
}

// Collect reports nothing while the caches are not filled.
func (f Fleet) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if err := errors.Join(f.collectRuntimes(ctx, out), f.collectClusters(ctx, out)); err != nil {
		log.Log.V(1).Info("Leaving metrics out of a scrape", "cause", err.Error())
	}
}

func (f Fleet) collectRuntimes(ctx context.Context, out chan<- prometheus.Metric) error {
	health, versions := healthCounts{}, inventory.Counts{}
	differing, held := map[kimv1.ProviderType]float64{}, map[string]float64{}
	runtimes, err := f.Facts.Runtimes(ctx, "")
	if err != nil {
		return err
	}
	for i := range runtimes {
		rt, seed := &runtimes[i], ""
		if rt.Status.Shoot != nil {
			seed = rt.Status.Shoot.Seed
		}
		out <- prometheus.MustNewConstMetric(runtimeState, prometheus.GaugeValue, 1, rt.ID(), rt.Name, rt.Spec.Shoot.Name,
			string(rt.Spec.Shoot.Provider.Type), string(rt.Status.State), reasonOf(rt.Status.Conditions, kimv1.ConditionReady))
		out <- prometheus.MustNewConstMetric(stateDuration, prometheus.GaugeValue, max(0, f.Clock.Since(rt.StateSince()).Seconds()), rt.Name,
			string(rt.Spec.Shoot.Provider.Type), rt.Spec.Shoot.Region, seed, string(rt.Status.State), reasonOf(rt.Status.Conditions, kimv1.ConditionReady))
		if meta.IsStatusConditionFalse(rt.Status.Conditions, kimv1.ConditionShootInSync) {
			differing[rt.Spec.Shoot.Provider.Type]++
		}
		held[rt.DeletionHold()]++
		health.add(rt, out)
		versions.Add(rt)
	}
	for _, reason := range kimv1.DeletionHolds {
		out <- prometheus.MustNewConstMetric(heldDeletions, prometheus.GaugeValue, held[reason], reason)
	}
	for _, provider := range kimv1.Providers {
		out <- prometheus.MustNewConstMetric(outOfSync, prometheus.GaugeValue, differing[provider], string(provider))
	}
	health.collect(out)
	return f.collectVersions(ctx, versions, out)
}

func (f Fleet) collectClusters(ctx context.Context, out chan<- prometheus.Metric) error {
	var clusters kimv1.GardenerClusterList
	if err := f.Facts.KCP.List(ctx, &clusters, client.InNamespace(f.Facts.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	lifetime := f.Policy.Lifetime.Seconds()
	seconds := func(value float64) string { return strconv.FormatFloat(value, 'f', 0, 64) }
	for _, cluster := range clusters.Items {
		// A GardenerCluster is named by its runtime ID. A label could repeat, which would fail the whole scrape.
		out <- prometheus.MustNewConstMetric(clusterState, prometheus.GaugeValue, 1, cluster.Name, cluster.Spec.Shoot.Name,
			string(cluster.Status.State), reasonOf(cluster.Status.Conditions, kimv1.ConditionKubeconfigManagement))

		target := cluster.Spec.Kubeconfig.Secret
		secret, err := kube.Peek[corev1.Secret](ctx, f.Facts.KCP, cluster.Namespace, target.Name)
		if err != nil {
			return err
		}
		if expires := kubeconfig.Inspect(secret, target.Key).Expires; !expires.IsZero() {
			out <- prometheus.MustNewConstMetric(kubeconfigExpiration, prometheus.GaugeValue, float64(expires.Unix()), cluster.Name, cluster.Spec.Shoot.Name,
				strconv.FormatInt(expires.Unix(), 10), seconds(lifetime*f.Policy.RotateAfter), seconds(lifetime))
		}
	}
	return nil
}

func reasonOf(conditions []metav1.Condition, conditionType string) string {
	if condition := meta.FindStatusCondition(conditions, conditionType); condition != nil {
		return condition.Reason
	}
	return ""
}

package metrics_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/metrics"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/test/landscape"
)

var (
	ctx      = context.Background()
	kcp      *landscape.Server
	gatherer facts.Gatherer
	now      = time.Date(2100, 1, 1, 12, 0, 0, 0, time.UTC)
	clock    = clocktesting.NewFakePassiveClock(now)
)

func TestMetrics(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Metrics")
}

var _ = BeforeSuite(func() {
	world, err := landscape.Start(ctx, landscape.Options{Bin: landscape.RepositoryBin(), OnlyKCP: true})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(world.Stop)
	kcp, gatherer = world.KCP, facts.New(world.KCP, nil, shoot.Builder{}, kimv1.Namespace)
})

func store(object client.Object) {
	GinkgoHelper()
	Expect(kcp.Create(ctx, object)).To(Succeed())
	DeferCleanup(func() error { return client.IgnoreNotFound(kcp.Delete(ctx, object)) })
}

// scrape leaves the common prefix out. The registry fails on a series that repeats, or that the collector has not described.
func scrape(collector prometheus.Collector) []string {
	GinkgoHelper()
	registry := prometheus.NewPedanticRegistry()
	Expect(registry.Register(collector)).To(Succeed())
	families, err := registry.Gather()
	Expect(err).NotTo(HaveOccurred())
	var text strings.Builder
	for _, family := range families {
		Expect(expfmt.MetricFamilyToText(&text, family)).Error().NotTo(HaveOccurred())
	}
	return strings.Split(strings.ReplaceAll(text.String(), "infrastructure_manager_im_", ""), "\n")
}

func condition(conditionType, reason string, age time.Duration) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: reason, LastTransitionTime: metav1.NewTime(now.Add(-age))}
}

var _ = It("The fleet's metrics follow each Runtime, also two with one runtime ID, and go with it", func() {
	var fleet []*kimv1.Runtime
	for i, health := range []kimv1.Health{kimv1.HealthHealthy, kimv1.HealthUnhealthy} {
		rt, err := landscape.Sample("aws", fmt.Sprint("rt", i))
		Expect(err).NotTo(HaveOccurred())
		rt.Labels[kimv1.LabelRuntimeID] = "same"
		store(rt)
		rt.Status = kimv1.RuntimeStatus{
			State: kimv1.StateFailed, Shoot: &kimv1.ShootStatus{Seed: "frankfurt", Health: health},
			Conditions: []metav1.Condition{condition(kimv1.ConditionReady, kimv1.ReasonConflict, time.Minute), condition(kimv1.ConditionShootInSync, kimv1.ReasonDiffers, 0)},
		}
		Expect(kcp.Status().Update(ctx, rt)).To(Succeed())
		fleet = append(fleet, rt)
	}
	collector := metrics.Fleet{Facts: gatherer, Clock: clock}
	Expect(scrape(collector)).To(ContainElements(
		`runtime_state{message="Conflict",provider="aws",runtimeId="same",runtimeName="rt0",shoot="rt0",state="Failed"} 1`,
		`runtimes_by_health{health="Healthy",provider="aws",region="eu-central-1",seed="frankfurt"} 1`,
		`runtime_sick{customerError="false",provider="aws",region="eu-central-1",runtimeName="rt1",seed="frankfurt"} 1`,
		`shoots_out_of_sync{provider="aws"} 2`, `shoots_out_of_sync{provider="gcp"} 0`, `deletions_held{reason="DeletionHeld"} 0`,
	))

	Expect(kcp.Delete(ctx, fleet[1])).To(Succeed())
	Expect(scrape(collector)).To(And(ContainElement(`shoots_out_of_sync{provider="aws"} 1`), Not(ContainElement(Or(ContainSubstring("rt1"), HavePrefix("runtime_sick"))))))
})

var _ = DescribeTable("The brake's metric", func(brake, want string) {
	store(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: deletion.ConfigMapName}, Data: map[string]string{deletion.BrakeKey: brake}})
	Expect(scrape(metrics.Brake{Facts: gatherer})).To(ContainElement("deletion_brake_tripped " + want))
},
	Entry("is 0 while it counts", `{}`, "0"),
	Entry("is 1 once it has tripped", `{"trippedAt":"2026-01-01T00:00:00Z"}`, "1"),
	Entry("is 1 when it cannot be read, which holds deletions too", `{`, "1"),
)

var _ = DescribeTable("A rollout's idle time", func(waitingUntil *metav1.Time, want string) {
	rollout := &kimv1.RuntimeRollout{
		ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "patch"},
		Spec:       kimv1.RuntimeRolloutSpec{Change: kimv1.RolloutChange{KubernetesVersion: "1.34.4"}, Stages: []kimv1.RolloutStage{{Name: "all"}}},
	}
	store(rollout)
	rollout.Status.Phase, rollout.Status.LastProgressTime, rollout.Status.WaitingUntil = kimv1.PhaseWaiting, new(metav1.NewTime(now.Add(-time.Hour))), waitingUntil
	Expect(kcp.Status().Update(ctx, rollout)).To(Succeed())
	Expect(scrape(metrics.Rollouts{Facts: gatherer, Clock: clock})).To(ContainElement(MatchRegexp(`^rollout_idle_seconds\{phase="Waiting",.*rollout="patch"} ` + want + `$`)))
},
	Entry("counts from its last progress", nil, "3600"),
	Entry("is 0 while it waits for a window or a soak", new(metav1.NewTime(now.Add(time.Hour))), "0"),
	Entry("counts from the end of that wait", new(metav1.NewTime(now.Add(-time.Minute))), "60"),
)

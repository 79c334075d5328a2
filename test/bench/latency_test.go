package bench_test

import (
	"fmt"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func BenchmarkIdle(b *testing.B) {
	const samples = 11
	r, ctx := newRig(b, time.Second), b.Context()
	r.startOperator()
	r.provision(1) // Starts the shared cluster.

	var ready, pending, gone, seedless, invalid, regions []time.Duration
	failsAfter := func(change func(*kimv1.Runtime)) time.Duration {
		rt := r.newRuntime("aws")
		change(rt)
		began := time.Now()
		r.Expect(r.KCP.Create(ctx, rt)).To(Succeed())
		return r.when(rt, "Failed 1").Sub(began)
	}
	for i := range samples {
		rt := r.provision(1)[0]
		ready = append(ready, r.when(rt, "Ready 1").Sub(r.when(rt, "built")))

		began := time.Now()
		r.Expect(r.changeAdministrator(ctx, rt)).To(Succeed())
		pending = append(pending, r.when(rt, "Pending 2").Sub(began))
		r.when(rt, "Ready 2")

		r.Expect(r.KCP.Delete(ctx, rt)).To(Succeed())
		gone = append(gone, r.when(rt, "gone").Sub(r.when(rt, "shoot gone")))

		seedless = append(seedless, failsAfter(func(rt *kimv1.Runtime) { rt.Spec.Shoot.Region = "eu-west-2" }))
		invalid = append(invalid, failsAfter(func(rt *kimv1.Runtime) { rt.Spec.Shoot.Provider.Workers[0].Machine.Type = "none" }))

		var seed gardener.Seed
		r.Expect(r.Garden.Get(ctx, client.ObjectKey{Name: "gcp-frankfurt"}, &seed)).To(Succeed())
		seed.Status.Conditions[0].Status, began = []gardener.ConditionStatus{gardener.ConditionFalse, gardener.ConditionTrue}[i%2], time.Now()
		r.Expect(r.Garden.Status().Update(ctx, &seed)).To(Succeed())
		r.Eventually(func() (string, error) {
			var configMap corev1.ConfigMap
			err := r.KCP.Get(ctx, client.ObjectKey{Namespace: kimv1.Namespace, Name: "gardener-seeds-cache"}, &configMap)
			return configMap.Data["gcp"], err
		}).Should(ContainSubstring([]string{"[]", "europe-west3"}[i%2]))
		regions = append(regions, time.Since(began))
	}
	r.reportTime("From Gardener's success to Ready, median", median(ready), 0.25)
	r.reportTime("From the Shoot's disappearance to the Runtime's, median", median(gone), 0.25)
	r.reportTime("From an update to Pending, median", median(pending), 1)
	r.reportTime("From creation to SeedNotFound, median", median(seedless), 1)
	r.reportTime("From creation to Failed, when Gardener refuses the Shoot, median", median(invalid), 1)
	r.reportTime("From a Seed's change to the ConfigMap's, median", median(regions), 1)
}

func BenchmarkFailover(b *testing.B) {
	r := newRig(b, 2*time.Second)
	leader := r.startOperator("--leader-elect")
	r.provision(1)
	for _, c := range []struct {
		how    string
		target float64
	}{{"graceful stop", 3}, {"kill", 15 + 5}} {
		standby := r.startOperator("--leader-elect")
		r.Traffic.Reset()
		underWay := r.create(1)[0]
		r.when(underWay, "shoot")

		began := time.Now()
		if c.how == "kill" {
			leader.Kill()
		} else {
			r.Expect(leader.Stop()).To(Succeed())
		}
		next := r.create(1)[0]
		r.reportTime(fmt.Sprintf("From a %s of the leader to the next Shoot", c.how), r.when(next, "shoot").Sub(began).Seconds(), c.target)
		r.lastOf([]*kimv1.Runtime{underWay, next}, "Ready 1")
		r.enforce("  garden requests for two provisionings across it", float64(len(r.Traffic.Requests(toGarden))), "", 6)
		leader = standby
	}
}

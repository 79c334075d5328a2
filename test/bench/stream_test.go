package bench_test

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	clientv3 "go.etcd.io/etcd/client/v3"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

// These give the 3 routine reconciles and 400 status events a second of a garden with 10,000 Shoots.
const (
	reconcilesAtOnce   = 60
	eventsPerReconcile = 133
	eventInterval      = 150 * time.Millisecond
)

// A stream plays Gardener's routine reconciles. It writes straight into the garden's etcd, since admission of
// 400 writes a second would take more than the test's cores. The API server's watches deliver them as usual.
type stream struct {
	etcd               *clientv3.Client
	events, reconciles atomic.Int64
}

// measureStream has the fleet reconciled, while a customer updates another Runtime.
func (r *rig) measureStream(operator *landscape.Operator, fleet []*kimv1.Runtime, customer *kimv1.Runtime) {
	garden := r.open(r.Garden)
	s := &stream{etcd: garden.etcd}
	ctx, stop := context.WithCancel(r.b.Context())
	defer stop()
	for _, rt := range fleet {
		r.streamed.Store(rt.Name, struct{}{})
	}
	r.Traffic.Reset()
	var lanes errgroup.Group
	for lane := range reconcilesAtOnce {
		lanes.Go(func() error {
			// Each lane's first reconcile is shorter, so that they do not all end at once.
			events := eventsPerReconcile * (lane + 1) / reconcilesAtOnce
			for i := lane; ctx.Err() == nil; i, events = i+reconcilesAtOnce, eventsPerReconcile {
				if err := s.reconcile(r.b.Context(), garden.shootKey(fleet[i%len(fleet)].Name), events); err != nil {
					return err
				}
			}
			return nil
		})
	}

	window := time.Duration(size("STREAM_SECONDS", 60)) * time.Second
	before, _ := r.usage(operator.Process)
	r.Consistently(operator.Exited(), window, time.Second).ShouldNot(BeClosed())
	after, peak := r.usage(operator.Process)
	r.report("Status events a second, from routine reconciles", float64(s.events.Load())/window.Seconds(), "")
	r.report("  reconciles a second", float64(s.reconciles.Load())/window.Seconds(), "")
	r.enforce("  writes to KCP", float64(len(r.Traffic.Requests(kcpWrite))), "", 0)
	r.report("  CPU", (after-before).Seconds()/window.Seconds(), "cores")
	r.enforce("  peak memory", peak, "MiB", memoryLimit(len(fleet)))

	var slowest time.Duration
	for range 5 {
		began := time.Now()
		r.Expect(r.changeAdministrator(r.b.Context(), customer)).To(Succeed())
		slowest = max(slowest, r.when(customer, fmt.Sprint("Pending ", customer.Generation)).Sub(began))
		r.when(customer, fmt.Sprint("Ready ", customer.Generation))
	}
	r.reportTime("  from a customer's update to Pending, worst of 5", slowest.Seconds(), 1)
	stop()
	r.Expect(lanes.Wait()).To(Succeed())
}

// reconcile writes a Shoot's progress, its success with the health Progressing, and then its health.
func (s *stream) reconcile(ctx context.Context, key string, events int) error {
	stored, err := s.etcd.Get(ctx, key)
	if err != nil {
		return err
	}
	live := &gardener.Shoot{}
	if _, _, err := serializer.NewCodecFactory(landscape.Scheme).UniversalDeserializer().Decode(stored.Kvs[0].Value, nil, live); err != nil {
		return err
	}
	live.SetGroupVersionKind(gardener.SchemeGroupVersion.WithKind("Shoot"))
	tick := time.NewTicker(eventInterval)
	defer tick.Stop()
	for left := max(3, events); left > 0; left-- {
		switch left {
		case 2:
			setOperation(live, gardener.LastOperationStateSucceeded, 100)
			setHealth(live, gardener.ConditionProgressing)
		case 1:
			setHealth(live, gardener.ConditionTrue)
		default:
			setOperation(live, gardener.LastOperationStateProcessing, int32(100*(eventsPerReconcile-left)/eventsPerReconcile))
		}
		text, err := json.Marshal(live)
		if err != nil {
			return err
		}
		if _, err := s.etcd.Put(ctx, key, string(text)); err != nil {
			return err
		}
		s.events.Add(1)
		<-tick.C
	}
	s.reconciles.Add(1)
	return nil
}

func setOperation(live *gardener.Shoot, state gardener.LastOperationState, progress int32) {
	live.Status.LastOperation = &gardener.LastOperation{
		Type: gardener.LastOperationTypeReconcile, State: state, Progress: progress, LastUpdateTime: metav1.Now(), Description: time.Now().String(),
	}
}

func setHealth(live *gardener.Shoot, status gardener.ConditionStatus) {
	for i := range live.Status.Conditions {
		condition := &live.Status.Conditions[i]
		condition.Status, condition.LastUpdateTime, condition.LastTransitionTime = status, metav1.Now(), metav1.Now()
	}
}

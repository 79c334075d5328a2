package runtime

import (
	"context"
	"errors"
	"hash/crc32"
	"math"
	"net/url"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/kube"
)

const (
	// backgroundTrips bounds the resyncs and late retries under way, and customerTrips all other visits.
	backgroundTrips, customerTrips = 32, 1000
	// tripTimeout bounds a whole visit. Each request in it has a deadline of its own.
	tripTimeout = 5 * time.Minute
)

// The visitor runs tasks inside the customers' clusters, off the controller's workers.
type visitor struct {
	kcp      kube.Server
	handover *cluster.Handover
	dryRun   bool
	period   time.Duration
	born     time.Time

	background, customer chan struct{}

	// Set when the controller starts, before its first pass.
	lifetime context.Context //nolint:containedctx // Trips outlive the pass that starts them, but not the controller.
	queue    kube.Queue
}

// A trip is the tasks that share one connection.
type trip struct {
	runtime    string
	secret     kimv1.SecretKey
	memory     *memory
	background bool
	jobs       []job
}

type job struct {
	visit *visit
	run   func(context.Context, *cluster.Connection) error
}

func (r *Reconciler) newVisitor() *visitor {
	return &visitor{
		kcp: r.KCP, handover: r.Handover, dryRun: r.DryRun, period: r.ResyncPeriod, born: time.Now(),
		background: make(chan struct{}, backgroundTrips), customer: make(chan struct{}, customerTrips),
	}
}

// Start makes the visitor a source of the controller: the end of a trip is an event.
func (v *visitor) Start(ctx context.Context, queue kube.Queue) error {
	v.lifetime, v.queue = ctx, queue
	return nil
}

// nextResync is a Runtime's first turn after a moment. Each has a fixed place in the period, which spreads
// the fleet evenly, whenever it was created and however often we restart.
func (v *visitor) nextResync(uid types.UID, after time.Time) time.Time {
	offset := time.Duration(float64(v.period) * float64(crc32.ChecksumIEEE([]byte(uid))) / math.MaxUint32)
	return after.Add(-offset).Truncate(v.period).Add(v.period + offset)
}

func (v *visitor) start(passCtx context.Context, t trip) {
	places, priority := v.customer, kube.UnderWay
	if t.background {
		places, priority = v.background, kube.Background
	}
	ctx := log.IntoContext(v.lifetime, log.FromContext(passCtx))
	go func() {
		select {
		case places <- struct{}{}:
			defer func() { <-places }()
		case <-ctx.Done():
			return
		}
		errs := v.travel(ctx, t)
		if err := errors.Join(errs...); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Info("Could not finish inside the cluster, trying again", "cause", err.Error())
		}
		t.record(errs)
		kube.Enqueue(v.queue, t.runtime, priority, 0)
	}()
}

// travel returns each job's error. One that fails does not stop the next, unless the cluster does not answer at all.
func (v *visitor) travel(ctx context.Context, t trip) []error {
	ctx, cancel := context.WithTimeout(ctx, tripTimeout)
	defer cancel()
	connection, fatal := v.handover.Connect(ctx, v.kcp, t.secret, v.dryRun)
	if fatal == nil {
		defer connection.Close()
	}
	errs := make([]error, len(t.jobs))
	for i, job := range t.jobs {
		if errs[i] = fatal; fatal != nil {
			continue
		}
		errs[i] = job.run(ctx, connection)
		if _, unreachable := errors.AsType[*url.Error](errs[i]); unreachable {
			fatal = errs[i]
		}
	}
	return errs
}

func (t trip) record(errs []error) {
	t.memory.mu.Lock()
	defer t.memory.mu.Unlock()
	for i, job := range t.jobs {
		last := job.visit
		if last.running, last.err = false, errs[i]; last.err == nil {
			last.failures = 0
			continue
		}
		// What a task waits for comes soon. A cluster that is broken is asked ever more rarely.
		limit := 5 * time.Minute
		if _, own := errors.AsType[*verdict](last.err); own || errors.Is(last.err, cluster.ErrNotYet) {
			limit = 10 * time.Second
		}
		last.failures++
		last.retryAt = time.Now().Add(kube.Backoff(last.failures, limit))
	}
}

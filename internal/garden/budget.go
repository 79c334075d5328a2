package garden

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/kyma-project/kim/internal/kube"
)

var (
	requests = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "infrastructure_manager_im_garden_requests_total",
		Help: "Requests to the garden, by method and status code. The code is 0 when there was no answer.",
	}, []string{"method", "code"})
	limiterWait = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
		Name:    "infrastructure_manager_im_garden_limiter_wait_seconds",
		Help:    "How long requests to the garden waited for the budget, by whether a customer waited with them.",
		Buckets: []float64{0.01, 0.1, 0.5, 1, 2.5, 5, 10, 30, 60},
	}, []string{"priority"})
)

type priorityKey struct{}

// WithPriority sets the place of a context's requests in the wait for the budget. Without it they go
// first, as the watches must.
func WithPriority(ctx context.Context, priority kube.Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, priority)
}

type lastLookKey struct{}

// WithLastLook has a check run when a context's request has waited for the budget, right before it is sent. An error stops the request.
func WithLastLook(ctx context.Context, look func() error) context.Context {
	return context.WithValue(ctx, lastLookKey{}, look)
}

// budget is the one rate limit of the process. It serves waiting requests by priority.
type budget struct {
	next    http.RoundTripper
	limiter *rate.Limiter
	turn    *gate
	// Gardener admits Shoots through a slow queue, and generates an RSA key for each kubeconfig. It goes
	// on with both after the caller has timed out, so many of either in flight bring it down.
	shootWrites, kubeconfigs *lane
}

func newBudget(options Options, next http.RoundTripper) *budget {
	return &budget{
		next:        next,
		limiter:     rate.NewLimiter(rate.Limit(options.QPS), options.Burst),
		turn:        newGate(1),
		shootWrites: &lane{gate: newGate(4), pause: options.RequestTimeout},
		kubeconfigs: &lane{gate: newGate(4), pause: options.RequestTimeout},
	}
}

func (b *budget) RoundTrip(request *http.Request) (response *http.Response, err error) {
	ctx, start := request.Context(), time.Now()
	priority, ok := ctx.Value(priorityKey{}).(kube.Priority)
	if !ok {
		priority = kube.UnderWay + 1
	}
	if err := b.turn.enter(ctx, priority); err != nil {
		return nil, err
	}
	err = b.limiter.Wait(ctx)
	b.turn.leave()
	if err != nil {
		return nil, err
	}
	if lane := b.laneOf(request); lane != nil {
		if err := lane.enter(ctx, priority); err != nil {
			return nil, err
		}
		defer func() { lane.leaveAfter(errors.Is(err, context.DeadlineExceeded)) }()
	}
	class := "customer"
	if priority == kube.Background {
		class = "background"
	}
	limiterWait.WithLabelValues(class).Observe(time.Since(start).Seconds())

	if look, ok := ctx.Value(lastLookKey{}).(func() error); ok {
		if err := look(); err != nil {
			return nil, err
		}
	}
	code := 0
	response, err = b.next.RoundTrip(request)
	if err == nil {
		code = response.StatusCode
	}
	requests.WithLabelValues(request.Method, strconv.Itoa(code)).Inc()
	return response, err
}

func (b *budget) laneOf(request *http.Request) *lane {
	switch path := request.URL.Path; {
	case request.Method == http.MethodGet || !strings.HasPrefix(path, "/apis/"):
		return nil
	case strings.HasSuffix(path, "/adminkubeconfig"):
		return b.kubeconfigs
	}
	return b.shootWrites
}

// A lane keeps few requests in flight, and fewer while they time out.
type lane struct {
	*gate
	pause    time.Duration
	timeouts atomic.Int32
}

// leaveAfter keeps the place of a request that timed out, since the garden is still working on it.
// The longer the run of timeouts, the longer the place stays taken.
func (l *lane) leaveAfter(timedOut bool) {
	if !timedOut {
		l.timeouts.Store(0)
		l.leave()
		return
	}
	time.AfterFunc(l.pause*time.Duration(min(l.timeouts.Add(1), 10)), l.leave)
}

package garden

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/internal/kube"
)

// These tests run on synctest's clock, so no real time passes.

// slowGarden takes a fixed time for each request, and notes when each came.
type slowGarden struct {
	takes time.Duration

	mu       sync.Mutex
	arrivals []string
}

func (s *slowGarden) RoundTrip(request *http.Request) (*http.Response, error) {
	s.mu.Lock()
	s.arrivals = append(s.arrivals, time.Now().UTC().Format("05.0 ")+request.URL.RawQuery)
	s.mu.Unlock()
	select {
	case <-time.After(s.takes):
		return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
}

// sendAll lines the requests up in order, and returns their errors when all have ended.
func sendAll(t *testing.T, options Options, garden *slowGarden, method string, priorities map[string]kube.Priority, names ...string) []error {
	b := newBudget(options, kube.WithDeadline(garden, options.RequestTimeout))
	errs := make([]error, len(names))
	var all sync.WaitGroup
	for i, name := range names {
		all.Go(func() {
			ctx := WithPriority(t.Context(), priorities[name])
			response, err := b.RoundTrip(httptest.NewRequestWithContext(ctx, method, "/apis/core.gardener.cloud/v1beta1/shoots?"+name, nil))
			errs[i] = err
			if err == nil {
				errs[i] = response.Body.Close()
			}
		})
		synctest.Wait()
	}
	all.Wait()
	return errs
}

func TestCustomersGoFirstAndTheDeadlineStartsAfterTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, garden := NewWithT(t), &slowGarden{takes: 100 * time.Millisecond}
		errs := sendAll(t, Options{QPS: 1, Burst: 1, RequestTimeout: time.Second}, garden, http.MethodGet,
			map[string]kube.Priority{"resync": kube.Background, "new": kube.NewCluster, "update": kube.UnderWay},
			"resync", "resync", "resync", "new", "update")
		g.Expect(errs).To(HaveEach(Succeed()))
		g.Expect(garden.arrivals).To(Equal([]string{"00.0 resync", "01.0 resync", "02.0 update", "03.0 new", "04.0 resync"}))
	})
}

func TestShootWritesSlowDownAsAWholeWhenTheyTimeOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, garden := NewWithT(t), &slowGarden{takes: time.Hour}
		errs := sendAll(t, Options{QPS: 500, Burst: 500, RequestTimeout: 3 * time.Second}, garden, http.MethodPost, nil, "a", "a", "a", "a", "b", "b", "b")
		g.Expect(errs).To(HaveEach(MatchError(context.DeadlineExceeded)))
		g.Expect(garden.arrivals).To(Equal([]string{"00.0 a", "00.0 a", "00.0 a", "00.0 a", "06.0 b", "09.0 b", "12.0 b"}))
	})
}

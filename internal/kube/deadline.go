package kube

import (
	"context"
	"io"
	"net/http"
	"time"
)

// WithDeadline bounds each request, including the reading of its answer. Watches have no bound, and the
// lists that fill a cache have a long one.
func WithDeadline(next http.RoundTripper, timeout time.Duration) http.RoundTripper {
	return deadline{next: next, timeout: timeout}
}

const cacheFillTimeout = 5 * time.Minute

type deadline struct {
	next    http.RoundTripper
	timeout time.Duration
}

func (d deadline) RoundTrip(request *http.Request) (*http.Response, error) {
	query := request.URL.Query()
	if query.Get("watch") == "true" {
		return d.next.RoundTrip(request)
	}
	timeout := d.timeout
	if query.Has("limit") || query.Has("resourceVersion") {
		timeout = cacheFillTimeout
	}
	ctx, cancel := context.WithTimeout(request.Context(), timeout)
	response, err := d.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		cancel()
		return nil, err
	}
	response.Body = cancelOnClose{ReadCloser: response.Body, cancel: cancel}
	return response, nil
}

type cancelOnClose struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (c cancelOnClose) Close() error {
	defer c.cancel()
	return c.ReadCloser.Close()
}

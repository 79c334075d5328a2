package kube

import (
	"bufio"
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
		response, err := d.next.RoundTrip(request)
		if err == nil {
			response.Body = &buffered{ReadCloser: response.Body, source: bufio.NewReaderSize(response.Body, watchBuffer)}
		}
		return response, err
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

// watchBuffer saves system calls while a cache fills: HTTP/2 acknowledges each read of more than 4 KiB.
const watchBuffer = 128 << 10

type buffered struct {
	io.ReadCloser
	source io.Reader
}

// Read lets go of the buffer at the end, since an informer holds on to its first watch for good.
func (b *buffered) Read(into []byte) (n int, err error) {
	if n, err = b.source.Read(into); err != nil {
		b.source = b.ReadCloser
	}
	return n, err
}

type cancelOnClose struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (c cancelOnClose) Close() error {
	defer c.cancel()
	return c.ReadCloser.Close()
}

package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
)

// A ProbeError says how far a request to the API server came. Each stage implies those before it.
type ProbeError struct {
	Resolved, Connected, Verified bool
	// Unauthorized says that the server has answered, and does not accept the client certificate.
	Unauthorized bool
	Cause        error
}

func (e *ProbeError) Error() string {
	return e.Cause.Error()
}

// Probe makes one request that needs authentication, and is nil if that succeeds. Make it the connection's first.
func (c *Connection) Probe(ctx context.Context) *ProbeError {
	var connected, verified atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		TLSHandshakeStart: func() { connected.Store(true) },
		TLSHandshakeDone:  func(_ tls.ConnectionState, err error) { verified.Store(err == nil) },
	})
	code, err := c.statusOf(ctx, "/api")
	if err == nil && code == http.StatusOK {
		return nil
	}
	if err == nil {
		err = fmt.Errorf("the API server answers %d %s", code, http.StatusText(code))
	}
	_, unresolved := errors.AsType[*net.DNSError](err)
	return &ProbeError{Resolved: !unresolved, Connected: connected.Load(), Verified: verified.Load(), Unauthorized: code == http.StatusUnauthorized, Cause: err}
}

func (c *Connection) statusOf(ctx context.Context, path string) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(c.config.Host, "/")+path, nil)
	if err != nil {
		return 0, err
	}
	response, err := c.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

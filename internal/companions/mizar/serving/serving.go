// Package serving has what Mizar's servers share: their certificates, and their metrics and probes.
package serving

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// Certificate is tls.crt and tls.key in a directory. While it runs, it follows their renewals.
type Certificate struct {
	*certwatcher.CertWatcher

	dir string
}

// LoadCertificate reads the files.
func LoadCertificate(dir string) (Certificate, error) {
	watcher, err := certwatcher.New(filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key"))
	if err != nil {
		return Certificate{}, fmt.Errorf("reading tls.crt and tls.key in %s: %w", dir, err)
	}
	return Certificate{watcher, dir}, nil
}

// Server is the configuration of a server that asks for no certificate.
func (c Certificate) Server() *tls.Config {
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: c.GetCertificate, NextProtos: []string{"h2", "http/1.1"}}
}

// Mutual is the configuration for either end of a connection on which both must be certified by ca.crt.
func (c Certificate) Mutual() (*tls.Config, error) {
	authority, err := cert.NewPool(filepath.Join(c.dir, "ca.crt"))
	return &tls.Config{
		MinVersion: tls.VersionTLS13, RootCAs: authority, ClientCAs: authority, ClientAuth: tls.RequireAndVerifyClientCert,
		GetCertificate:       c.GetCertificate,
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return c.GetCertificate(nil) },
	}, err
}

// Leaf is the certificate itself.
func (c Certificate) Leaf() (*x509.Certificate, error) {
	current, err := c.GetCertificate(nil)
	if err != nil {
		return nil, err
	}
	return current.Leaf, nil
}

// Serve answers requests until the context ends, which also ends those that are under way.
func Serve(ctx context.Context, name string, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	return (&manager.Server{Name: name, Server: server, Listener: listener, ShutdownTimeout: new(10 * time.Second)}).Start(ctx)
}

// Monitoring serves /metrics, /healthz and /readyz.
func Monitoring(ready func() error) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics.Registry, promhttp.HandlerOpts{}))
	mux.Handle("GET /healthz", healthz.CheckHandler{Checker: healthz.Ping})
	mux.Handle("GET /readyz", healthz.CheckHandler{Checker: func(*http.Request) error { return ready() }})
	return mux
}

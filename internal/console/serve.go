package console

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/client-go/util/cert"
)

// Serve answers until the context ends.
func (c *Console) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: c, BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: log.New(warnings(c.Warn), "", 0),
		ReadHeaderTimeout: 10 * time.Second, WriteTimeout: writeTimeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		// Nothing is lost with a request that only reads.
		return server.Close()
	}
}

// warnings is the server's log.
type warnings func(error)

func (warn warnings) Write(line []byte) (int, error) {
	warn(errors.New(strings.TrimSpace(string(line))))
	return len(line), nil
}

// WithTLS serves tls.crt and tls.key from a directory, or without one a self-signed certificate.
func WithTLS(listener net.Listener, directory string) (net.Listener, error) {
	// For each connection, so that a renewed certificate needs no restart.
	load := func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		pair, err := tls.LoadX509KeyPair(filepath.Join(directory, "tls.crt"), filepath.Join(directory, "tls.key"))
		return &pair, err
	}
	if directory == "" {
		certificate, key, err := cert.GenerateSelfSignedCertKey("kim-console", nil, nil)
		if err != nil {
			return nil, err
		}
		pair, err := tls.X509KeyPair(certificate, key)
		load = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &pair, err }
	}
	if _, err := load(nil); err != nil {
		return nil, fmt.Errorf("loading the certificate: %w", err)
	}
	return tls.NewListener(listener, &tls.Config{GetCertificate: load, MinVersion: tls.VersionTLS12}), nil
}

package landscape

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// A proxy stands between the operator and one API server, which still decides who may do what. Tokens are
// passed on. A client certificate cannot be, so the proxy checks it and has the server impersonate its subject.
type proxy struct {
	target  Target
	traffic *Traffic
	server  *httptest.Server
	forward *httputil.ReverseProxy
	caPEM   []byte
}

func (l *Landscape) startProxy(target Target, upstream *rest.Config) (*proxy, error) {
	if target != Customer {
		upstream = rest.AnonymousClientConfig(upstream)
	}
	upstream = rest.CopyConfig(upstream)
	upstream.DisableCompression = true // Or it would ask for gzip where the operator did not.
	transport, err := rest.TransportFor(upstream)
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(upstream.Host)
	if err != nil {
		return nil, err
	}
	certPEM, err := l.authority.signLoopback()
	if err != nil {
		return nil, err
	}
	certificate, err := tls.X509KeyPair(certPEM, l.authority.keyPEM)
	if err != nil {
		return nil, err
	}

	quiet := log.New(io.Discard, "", 0)
	p := &proxy{target: target, traffic: l.Traffic, caPEM: l.authority.certPEM}
	p.forward = &httputil.ReverseProxy{Transport: transport, FlushInterval: -1, ErrorLog: quiet, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(address)
		if peers := r.In.TLS.PeerCertificates; len(peers) > 0 {
			r.Out.Header["Impersonate-User"], r.Out.Header["Impersonate-Group"] = []string{peers[0].Subject.CommonName}, peers[0].Subject.Organization
		}
	}, ModifyResponse: func(response *http.Response) error {
		if response.Request.URL.Query().Get("watch") == "true" {
			response.Body = p.delayed(response.Body)
		}
		return nil
	}}
	p.server = httptest.NewUnstartedServer(p)
	p.server.EnableHTTP2, p.server.Config.ErrorLog = true, quiet
	p.server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}}
	if target == Customer {
		p.server.TLS.ClientAuth, p.server.TLS.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
		p.server.TLS.ClientCAs.AddCert(l.authority.certificate)
	}
	p.server.StartTLS()

	l.Traffic.mu.Lock()
	defer l.Traffic.mu.Unlock()
	l.Traffic.proxies = append(l.Traffic.proxies, p)
	return p, nil
}

func (p *proxy) config() *rest.Config {
	return &rest.Config{Host: p.server.URL, TLSClientConfig: rest.TLSClientConfig{CAData: p.caPEM}}
}

func (p *proxy) close() {
	_ = p.server.Listener.Close()
	p.server.CloseClientConnections()
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	fault := p.traffic.see(describe(p.target, r))
	if fault.Hang != nil {
		select {
		case <-fault.Hang:
		case <-r.Context().Done():
			return
		}
	}
	switch {
	case fault.Status != 0:
		status := apierrors.NewGenericServerResponse(fault.Status, r.Method, schema.GroupResource{}, "", "an injected fault", 0, true).Status()
		status.Kind, status.APIVersion = "Status", "v1"
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(fault.Status)
		_ = json.NewEncoder(w).Encode(status)
	case fault.LoseReply || fault.After != nil:
		reply := httptest.NewRecorder()
		p.forward.ServeHTTP(reply, r)
		if fault.After != nil {
			fault.After()
		}
		if fault.LoseReply {
			panic(http.ErrAbortHandler)
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	default:
		p.forward.ServeHTTP(w, r)
	}
}

// delayed shifts a stream in time by the delay that is set when each piece arrives.
func (p *proxy) delayed(body io.ReadCloser) io.ReadCloser {
	type piece struct {
		data []byte
		due  time.Time
	}
	pieces := make(chan piece, 1024)
	reader, writer := io.Pipe()
	go func() {
		defer close(pieces)
		for buffer := make([]byte, 32<<10); ; {
			n, err := body.Read(buffer)
			pieces <- piece{data: bytes.Clone(buffer[:n]), due: time.Now().Add(p.traffic.currentWatchDelay())}
			if err != nil {
				return
			}
		}
	}()
	go func() {
		// Pieces that are due together go out together, or the proxy would take a good share of a benchmark's cores.
		batch := bufio.NewWriterSize(writer, 32<<10)
		for next := range pieces {
			if pause := time.Until(next.due); pause > 0 {
				_ = batch.Flush()
				<-time.After(pause)
			}
			_, err := batch.Write(next.data)
			if len(pieces) == 0 {
				err = batch.Flush()
			}
			if err != nil {
				_ = body.Close()
			}
		}
		_, _ = writer.Close(), body.Close()
	}()
	return reader
}

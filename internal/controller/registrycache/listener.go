package registrycache

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/kyma-project/kim/internal/kube"
)

const eventPath = "/v2/infrastructure-manager-registry-cache/event"

// The listener's limits.
const (
	maxBody, maxHeader = 16 << 10, 64 << 10
	requestTimeout     = 10 * time.Second
	idleTimeout        = time.Minute
	// requestsPerSecond is for all clusters together.
	requestsPerSecond = 500
	// syncInterval is the least time between two syncs that events bring for one cluster.
	syncInterval = time.Second
)

// The listener takes the clusters' word that something has changed. It cannot verify who speaks, so an
// event carries nothing further than a request for a sync, which then reads the cluster itself.
type listener struct {
	// markDue notes that the clusters of a runtime ID need a sync, and returns the names of their Runtimes.
	markDue  func(context.Context, string) []string
	requests *rate.Limiter

	mu    sync.Mutex
	queue kube.Queue
	// due holds when the latest sync was or will be started, for the Runtimes that had an event just now.
	due map[string]time.Time
}

func newListener(markDue func(context.Context, string) []string) *listener {
	return &listener{markDue: markDue, requests: rate.NewLimiter(requestsPerSecond, requestsPerSecond), due: map[string]time.Time{}}
}

func eventServer(address string, events http.Handler) *manager.Server {
	routes := http.NewServeMux()
	routes.Handle("POST "+eventPath, events)
	return &manager.Server{
		Name:            "registry cache listener",
		ShutdownTimeout: new(time.Second),
		Server: &http.Server{
			Addr: address, Handler: routes, MaxHeaderBytes: maxHeader,
			ReadHeaderTimeout: requestTimeout, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout,
		},
	}
}

// feed makes the listener a source of the controller.
func (l *listener) feed(_ context.Context, queue kube.Queue) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queue = queue
	return nil
}

func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !l.requests.Allow() {
		w.Header().Set("Retry-After", "1")
		http.Error(w, fmt.Sprintf("over the limit of %d requests a second", requestsPerSecond), http.StatusTooManyRequests)
		return
	}
	body, readErr := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	_, tooLarge := errors.AsType[*http.MaxBytesError](readErr)
	id, certErr := senderOf(r.Header.Get("X-Forwarded-Client-Cert"))
	switch {
	case tooLarge:
		http.Error(w, fmt.Sprintf("the body is larger than the limit of %d KiB", maxBody>>10), http.StatusRequestEntityTooLarge)
	case certErr != nil:
		http.Error(w, "X-Forwarded-Client-Cert: "+certErr.Error(), http.StatusUnauthorized)
	case id == "":
		http.Error(w, "the certificate has no common name", http.StatusBadRequest)
	case readErr != nil || json.Unmarshal(body, &struct{}{}) != nil:
		http.Error(w, "the body is not a JSON object", http.StatusInternalServerError) // The code that the senders know.
	default:
		// An unknown ID gets the same answer, which then tells nobody what clusters exist.
		for _, name := range l.markDue(r.Context(), id) {
			l.requestSync(name, time.Now())
		}
	}
}

var certField = regexp.MustCompile(`(?:^|[;,])\s*Cert="?([^";,]*)`)

// senderOf returns the common name of the first certificate in the header.
func senderOf(header string) (string, error) {
	field := certField.FindStringSubmatch(header)
	if field == nil {
		return "", errors.New("no Cert field")
	}
	// Not as a query, where the + of base64 would turn into a space. Some gateways do write a space as +, though.
	for _, unescape := range []func(string) (string, error){url.PathUnescape, url.QueryUnescape} {
		text, err := unescape(field[1])
		if block, _ := pem.Decode([]byte(text)); err == nil && block != nil {
			if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
				return certificate.Subject.CommonName, nil
			}
		}
	}
	return "", errors.New("the Cert field is not a URL-escaped certificate in PEM")
}

// requestSync delays an event that comes too soon. It drops none: the queue may have served a delayed request
// early, along with another, and it merges those that wait.
func (l *listener) requestSync(name string, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queue == nil {
		return // The controller is about to sync every cluster.
	}
	maps.DeleteFunc(l.due, func(_ string, at time.Time) bool { return now.Sub(at) > syncInterval })
	due, recent := l.due[name]
	if !recent {
		due = now
	} else if !due.After(now) {
		due = due.Add(syncInterval)
	}
	l.due[name] = due
	kube.Enqueue(l.queue, name, kube.NewCluster, due.Sub(now))
}

package landscape

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Target is a sort of API server.
type Target string

// The sorts of API server that the operator talks to.
const (
	KCP      Target = "kcp"
	Garden   Target = "garden"
	Customer Target = "cluster"
)

// Request is one that the operator sent.
type Request struct {
	Target Target
	Method string
	// Resource includes the subresource, as in shoots/adminkubeconfig. It is empty for discovery.
	Resource string
	// Name is empty for lists and for creations.
	Name string
	// Watch includes the pages of Shoots that their watch begins with.
	Watch bool
	// DryRun says that the server is to store nothing.
	DryRun bool
	At     time.Time
}

// Write tells whether the request can change something.
func (r Request) Write() bool {
	return r.Method != http.MethodGet && !r.DryRun
}

func (r Request) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s %s", r.Target, r.Method, r.Resource, r.Name))
}

// Fault is what a proxy does to a request. The zero value passes it on.
type Fault struct {
	// Status answers with this code, and the server never sees the request.
	Status int
	// Hang holds the request until the channel is closed, or the caller gives up.
	Hang <-chan struct{}
	// LoseReply lets the server act, and then cuts the connection.
	LoseReply bool
	// After runs when the server has acted, before the caller hears of it.
	After func()
}

// Traffic counts the operator's requests to all servers, and injects faults. The product has no hook for it.
type Traffic struct {
	mu         sync.Mutex
	requests   []Request
	inject     func(Request) Fault
	watchDelay time.Duration
	proxies    []*proxy
}

// Requests returns those since the last Reset that match all filters.
func (t *Traffic) Requests(filters ...func(Request) bool) []Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.requests), func(r Request) bool {
		return slices.ContainsFunc(filters, func(matches func(Request) bool) bool { return !matches(r) })
	})
}

// Reset forgets the requests so far.
func (t *Traffic) Reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests = nil
}

// Inject sets the function that decides on each request, or none with nil. It is called for one request at a time.
func (t *Traffic) Inject(decide func(Request) Fault) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.inject = decide
}

// DelayWatches makes every watch event late.
func (t *Traffic) DelayWatches(delay time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watchDelay = delay
}

// Disconnect cuts the open connections to a sort of server, and so its watches.
func (t *Traffic) Disconnect(target Target) {
	t.mu.Lock()
	proxies := slices.Clone(t.proxies)
	t.mu.Unlock()
	for _, p := range proxies {
		if p.target == target {
			p.server.CloseClientConnections()
		}
	}
}

func (t *Traffic) see(request Request) Fault {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests = append(t.requests, request)
	if t.inject == nil {
		return Fault{}
	}
	return t.inject(request)
}

func (t *Traffic) currentWatchDelay() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.watchDelay
}

func describe(target Target, r *http.Request) Request {
	query := r.URL.Query()
	firstPages := query.Has("limit") && strings.HasSuffix(r.URL.Path, "/shoots")
	request := Request{Target: target, Method: r.Method, Watch: firstPages || query.Get("watch") == "true", DryRun: query.Has("dryRun"), At: time.Now()}
	path := strings.Split(strings.Trim(r.URL.Path, "/"), "/")
	prefix := 3 // apis/group/version
	if path[0] == "api" {
		prefix = 2
	}
	path = path[min(prefix, len(path)):]
	if len(path) > 2 && path[0] == "namespaces" {
		path = path[2:]
	}
	if len(path) > 1 {
		request.Name = path[1]
		path = slices.Delete(path, 1, 2)
	}
	request.Resource = strings.Join(path, "/")
	return request
}

// Package console shows the reports of the package view as web pages. It holds HTTP and templates only, and changes nothing anywhere.
package console

import (
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/view"
)

const (
	// maxAddress is the longest path and query that the console takes, in bytes. A page repeats its query in many links.
	maxAddress = 2048
	// maxStreams is how many tabs may be live at once.
	maxStreams = 500
)

// Commands spells the next steps, which a person takes with kimctl.
type Commands interface {
	Action(view.Action) string
	Upgrade(view.Upgrade) string
}

// Options are a console's settings.
type Options struct {
	// KCP names the control plane, so that nobody takes one landscape for another.
	KCP, Namespace string
	Version        string
	Commands       Commands
	// Dashboard is the address of Gardener's dashboard, or nil. Project is empty if the operator's configuration is to say it.
	Dashboard *url.URL
	Project   string
	Guard     Guard
	// Warn reports what has gone wrong in answering a request.
	Warn func(error)
}

// A Console is the handler of all pages.
type Console struct {
	Options

	routes    *http.ServeMux
	templates *template.Template
	latest    atomic.Pointer[reports]
	streams   atomic.Int32
	// turn is held while a stream makes its view.
	turn sync.Mutex
}

// New returns a console that shows the given facts until others are published.
func New(options Options, first *facts.Watched) (*Console, error) {
	c := &Console{Options: options, routes: http.NewServeMux()}
	c.latest.Store(newReports(first))
	for pattern, build := range map[string]builder{
		"/{$}": nowPage, "/fleet": fleetPage, "/search": searchPage, "/runtimes/{name}": c.runtimePage, "/map": mapPage, "/seeds/{name}": seedPage,
		"/versions": c.versionsPage, "/rollouts": rolloutsPage, "/rollouts/{name}": rolloutPage, "/deletions": deletionsPage, "/": unknownPage,
	} {
		c.routes.Handle("GET "+pattern, c.guarded(c.live(build)))
	}
	c.routes.Handle("GET /fleet.csv", c.guarded(c.download(fleetSheet)))
	c.routes.Handle("GET /rollouts/{name}/members.csv", c.guarded(c.download(memberSheet)))
	// These say nothing about the fleet. The page that refuses a visitor needs the stylesheet.
	c.routes.HandleFunc("GET /assets/{name}", serveAsset)
	c.routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusOK) })
	c.routes.HandleFunc("GET /readyz", c.serveReadiness)

	var err error
	c.templates, err = c.parseTemplates()
	return c, err
}

// Publish replaces the facts, and wakes the streams.
func (c *Console) Publish(watched *facts.Watched) {
	close(c.latest.Swap(newReports(watched)).outdated)
}

func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
		"X-Frame-Options":         "DENY", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
		"Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
	} {
		w.Header().Set(name, value)
	}
	if !c.Guard.Serves(r.Host) {
		http.Error(w, "This console answers only to localhost and to addresses on loopback.", http.StatusMisdirectedRequest)
		return
	}
	c.routes.ServeHTTP(w, r)
}

// serveReadiness keeps a new pod out of the Service while it fills its cache. A pod that cannot read KCP is ready, since its pages say why.
func (c *Console) serveReadiness(w http.ResponseWriter, _ *http.Request) {
	if isFilling(c.latest.Load().RuntimesErr) {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
}

// guarded shows a refused visitor nothing but the cause, not even the name of KCP.
func (c *Console) guarded(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := c.Guard.Admit(w.Header(), r)
		if err == nil && len(r.RequestURI) > maxAddress {
			err = &failure{Status: http.StatusRequestURITooLong, Title: "The address is too long", Cause: "The console takes a path and a query of up to 2,048 bytes together."}
		}
		if err == nil {
			next(w, r)
			return
		}
		refusal, known := errors.AsType[*failure](err)
		if !known {
			refusal = &failure{Status: http.StatusServiceUnavailable, Title: "Your token cannot be checked", Cause: "KCP does not answer. Try again in a moment."}
			c.Warn(err)
		}
		c.write(w, refusal.Status, "refusal", refusal)
	}
}

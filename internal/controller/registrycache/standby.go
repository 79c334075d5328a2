package registrycache

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// +kubebuilder:rbac:groups="",namespace=kcp-system,resources=configmaps,resourceNames=kim-registry-cache-listener,verbs=patch

// The leader publishes its listener's address in this ConfigMap. The lease names only its pod.
const leaderConfigMap, leaderKey = "kim-registry-cache-listener", "address"

// forwardedHeader keeps an event from going round in circles while the published address is that of a former leader.
const forwardedHeader = "X-Kim-Forwarded"

// Publisher is the controller that tells a standby where the leader listens. The address is empty if it is not known.
func (c *Syncer) Publisher(address string) kube.Controller {
	publish := func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
		return reconcile.Result{}, c.Publish(ctx, leaderConfigMap, map[string]string{leaderKey: address})
	}
	return kube.Controller{Name: "registrycache-address", Options: kube.ControllerOptions(1), Reconciler: reconcile.Func(publish), Sources: c.SourcesOfConfigMap(leaderConfigMap)}
}

func (c *Syncer) leaderAddress(ctx context.Context) (string, error) {
	published, err := kube.Peek[corev1.ConfigMap](ctx, c.KCP.Cache, kimv1.Namespace, leaderConfigMap)
	switch {
	case err != nil:
		return "", err
	case published == nil || published.Data[leaderKey] == "":
		return "", fmt.Errorf("the ConfigMap %s has no address; the manager takes its own from $POD_IP", leaderConfigMap)
	}
	return published.Data[leaderKey], nil
}

// A relay serves an event if this replica is the leader, and otherwise passes it on. A Service sends events to every
// replica that is ready, and a standby has to be ready, or no new version could be rolled out.
type relay struct {
	elected       <-chan struct{}
	listener      http.Handler
	leaderAddress func(context.Context) (string, error)
	transport     http.RoundTripper
}

func newRelay(elected <-chan struct{}, listener http.Handler, leaderAddress func(context.Context) (string, error)) relay {
	// Not the default transport, which would send the event to the proxy that is meant for the clusters.
	transport := &http.Transport{DialContext: (&net.Dialer{Timeout: 2 * time.Second}).DialContext, ResponseHeaderTimeout: requestTimeout / 2, IdleConnTimeout: idleTimeout / 2}
	return relay{elected: elected, listener: listener, leaderAddress: leaderAddress, transport: transport}
}

func (r relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	select {
	case <-r.elected:
		r.listener.ServeHTTP(w, request)
	default:
		r.forward(w, request)
	}
}

func (r relay) forward(w http.ResponseWriter, request *http.Request) {
	if request.Header.Get(forwardedHeader) != "" {
		refuseWithoutLeader(w, request, errors.New("the published address is that of a standby"))
		return
	}
	address, err := r.leaderAddress(request.Context())
	if err != nil {
		refuseWithoutLeader(w, request, err)
		return
	}
	proxy := httputil.ReverseProxy{Transport: r.transport, ErrorHandler: refuseWithoutLeader, Rewrite: func(forwarded *httputil.ProxyRequest) {
		forwarded.SetURL(&url.URL{Scheme: "http", Host: address})
		forwarded.Out.Header.Set(forwardedHeader, "true")
	}}
	proxy.ServeHTTP(w, request)
}

// refuseWithoutLeader asks the sender to try again. If the leader has gone, its successor reads every cluster anyway.
func refuseWithoutLeader(w http.ResponseWriter, _ *http.Request, cause error) {
	w.Header().Set("Retry-After", "1")
	http.Error(w, "the leader cannot be reached: "+cause.Error(), http.StatusServiceUnavailable)
}

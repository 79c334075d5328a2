package aggregator

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/kube"
)

var nodesResource = schema.GroupResource{Resource: "nodes"}

// Aggregator is an http.Handler, and a prometheus.Collector.
type Aggregator struct {
	nodes   *nodes
	sources []*source
	record  *record
	proxy   *httputil.ReverseProxy
	reviews rest.Interface
}

// New uses the account in own only for the record of the resource partitions. Each request goes to that server with the
// caller's token, so the aggregator gives nobody any rights. retired names the partitions that are gone for good.
func New(own *rest.Config, partitions []Partition, retired []string) (*Aggregator, error) {
	record, err := newRecord(own, partitions, retired)
	if err != nil {
		return nil, err
	}
	a := &Aggregator{nodes: newNodes(time.Now()), record: record}
	for _, partition := range partitions {
		s, err := newSource(partition, a.nodes)
		if err != nil {
			return nil, fmt.Errorf("the partition %s: %w", partition.Name, err)
		}
		a.sources = append(a.sources, s)
	}
	own = rest.AnonymousClientConfig(own)
	own.QPS = -1
	reviews, err := authorizationclient.NewForConfig(own)
	if err != nil {
		return nil, err
	}
	a.reviews = reviews.RESTClient()
	a.proxy, err = newProxy(own)
	return a, err
}

func newProxy(own *rest.Config) (*httputil.ReverseProxy, error) {
	target, _, err := rest.DefaultServerUrlFor(own)
	if err != nil {
		return nil, err
	}
	// HTTP/2 cannot carry the upgrades of exec and port-forward.
	own = rest.CopyConfig(own)
	own.NextProtos, own.DisableCompression = []string{"http/1.1"}, true
	transport, err := rest.TransportFor(own)
	return &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.SetXForwarded()
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			writeError(w, r, apierrors.NewServiceUnavailable("the aggregator cannot reach its partition's API server: "+err.Error()))
		},
	}, err
}

// Run watches the resource partitions until the context ends.
func (a *Aggregator) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, s := range a.sources {
		running.Go(func() { s.informer.RunWithContext(log.IntoContext(ctx, log.Log.WithValues("partition", s.name))) })
	}
	running.Wait()
}

// Ready fails until each partition has been listed once, and while a recorded partition is left out. A list would
// otherwise tell its reader that Nodes are gone, and kube-controller-manager would delete their pods.
func (a *Aggregator) Ready(ctx context.Context) (err error) {
	for _, s := range a.sources {
		if s.handler.HasSynced() {
			continue
		}
		cause := "its list is being read"
		if failure := s.failure.Load(); failure != nil {
			cause = *failure
		}
		err = errors.Join(err, fmt.Errorf("the Nodes of the partition %s are not known yet: %s", s.name, cause))
	}
	if err != nil {
		return err
	}
	// Only partitions that have answered get recorded, so a mistyped one need not be retired.
	return a.record.sync(ctx)
}

var requests = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

func (a *Aggregator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	info, err := requests.NewRequestInfo(r)
	switch {
	case err != nil:
		err = apierrors.NewBadRequest(err.Error())
	case r.Header.Get("Authorization") == "":
		err = apierrors.NewUnauthorized("the aggregator needs a bearer token, since it cannot pass a client certificate on")
	case r.URL.Path == ReportPath:
		err = a.serveReport(w, r)
	case info.IsResourceRequest && info.APIGroup == "" && info.APIVersion == "v1" && info.Resource == nodesResource.Resource && info.Namespace == "":
		err = a.serveNodes(w, r, info)
	default:
		a.proxy.ServeHTTP(w, r)
	}
	if err != nil {
		writeError(w, r, err)
	}
}

// authorize asks the partition's own API server whether the caller may do this to Nodes.
func (a *Aggregator) authorize(r *http.Request, verb, name string) error {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Resource: nodesResource.Resource, Name: name},
	}}
	post := a.reviews.Post().Resource("selfsubjectaccessreviews").Timeout(kube.RequestTimeout).Body(review)
	for _, header := range []string{"Authorization", "Impersonate-User", "Impersonate-Uid", "Impersonate-Group"} {
		if values := r.Header.Values(header); len(values) > 0 {
			post.SetHeader(header, values...)
		}
	}
	if err := post.Do(r.Context()).Into(review); err != nil {
		return err
	}
	if !review.Status.Allowed {
		return apierrors.NewForbidden(nodesResource, name, fmt.Errorf("the partition's API server does not let this user %s Nodes", verb))
	}
	return nil
}

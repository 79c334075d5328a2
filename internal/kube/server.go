// Package kube holds what talking to KCP, to the garden and to the customers' clusters has in common.
package kube

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// RequestTimeout bounds each call to KCP and to a customer's cluster.
const RequestTimeout = 10 * time.Second

// Server gives the ways to reach an API server that we watch.
type Server struct {
	// Client writes watched kinds and reads them from the cache. A Get waits until the cache has seen
	// our own writes to that object, so no pass acts twice on what the one before it has settled.
	Client client.Client
	// Cache never waits, and may be behind. It suits lists, event handlers and metrics.
	Cache cache.Cache
	// Direct bypasses the cache: for kinds that are not watched, and to confirm that something is gone.
	Direct client.Client
}

// NewServer makes the clients around a cache. With dryRun, they report writes instead of making them.
func NewServer(name string, config *rest.Config, options client.Options, watched cache.Cache, dryRun bool) (Server, error) {
	direct, err := client.New(config, options)
	if err != nil {
		return Server{}, err
	}
	options.Cache = &client.CacheOptions{Reader: watched, EnableReadYourWritesConsistency: new(true)}
	cached, err := client.New(config, options)
	if err != nil {
		return Server{}, err
	}
	server := Server{Client: boundedClient{cached}, Cache: watched, Direct: direct}
	if dryRun {
		server.Client, server.Direct = DryRun(name, server.Client), DryRun(name, server.Direct)
	}
	return server, nil
}

// Reader gets as Client does, and lists as Cache does. A list through Client would wait for the writes of all workers.
func (s Server) Reader() client.Reader {
	return reader{Reader: s.Client, lister: s.Cache}
}

type reader struct {
	client.Reader
	lister client.Reader
}

func (r reader) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return r.lister.List(ctx, list, opts...)
}

// boundedClient keeps a stalled watch from holding a worker for ever.
type boundedClient struct{ client.Client }

func (c boundedClient) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	return c.Client.Get(ctx, key, object, opts...)
}

// Find returns an object, or nil if it does not exist. A failed read is an error, never nil. What a cache has packed is unpacked.
func Find[T any, P interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, namespace, name string) (P, error) {
	object := P(new(T))
	if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	if packed, ok := any(object).(interface{ Unpack() }); ok {
		packed.Unpack()
	}
	return object, nil
}

// Peek is Find for a caller that changes nothing. From a cache, the result shares its fields with the cache's own object, and stays packed.
func Peek[T any, P interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, namespace, name string) (P, error) {
	object := P(new(T))
	if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object, client.UnsafeDisableDeepCopy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return object, nil
}

// IsRace tells whether a write was based on an old copy of something. The next reconcile will have the new one.
func IsRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
}

// Remove deletes this very object, and no later one of the same name. It may be gone already.
func Remove(ctx context.Context, writer client.Writer, object client.Object) error {
	return client.IgnoreNotFound(writer.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID())}))
}

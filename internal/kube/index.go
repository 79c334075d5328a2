package kube

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// An Index finds the cached objects of a kind by one value. Unlike a field index of controller-runtime,
// it holds each entry once, and a lookup copies nothing.
type Index[T client.Object] struct {
	// Name is unique among the indexes of a server.
	Name string
	// Value is empty for an object that is left out.
	Value func(T) string
}

// ClustersByShoot finds GardenerClusters by their Shoot's name. The kubeconfig controller adds it.
var ClustersByShoot = Index[*kimv1.GardenerCluster]{Name: "clustersByShoot", Value: func(c *kimv1.GardenerCluster) string { return c.Spec.Shoot.Name }}

// Add has a server's cache watch the kind and keep the index.
func (i Index[T]) Add(ctx context.Context, server Server, kind T) error {
	informer, err := server.Cache.GetInformer(ctx, kind)
	if err != nil {
		return err
	}
	return informer.AddIndexers(toolscache.Indexers{i.Name: func(object any) ([]string, error) {
		if typed, ok := object.(T); ok && i.Value(typed) != "" {
			return []string{i.Value(typed)}, nil
		}
		return nil, nil
	}})
}

// Lookup returns the objects with a value, for reading only. It waits until the cache is filled, but not for our writes.
func (i Index[T]) Lookup(ctx context.Context, server Server, value string) ([]T, error) {
	holder, _ := server.informers.byIndex.Load(i.Name)
	informer, ok := holder.(toolscache.SharedIndexInformer)
	if !ok {
		return nil, fmt.Errorf("the index %s was never added", i.Name)
	}
	if !toolscache.IsDone(informer.HasSyncedChecker()) && !toolscache.WaitFor(ctx, "", informer.HasSyncedChecker()) {
		return nil, fmt.Errorf("waiting for the index %s: %w", i.Name, ctx.Err())
	}
	objects, err := informer.GetIndexer().ByIndex(i.Name, value)
	found := make([]T, len(objects))
	for at, object := range objects {
		found[at], _ = object.(T)
	}
	return found, err
}

// InformerFunc makes the informer of one kind.
type InformerFunc = func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer

// Informers makes those of one cache. It notes which holds what index, since the cache does not hand them out.
type Informers struct {
	Make InformerFunc

	byIndex sync.Map
}

// New is the cache's option NewInformer.
func (all *Informers) New(source toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	return notingInformer{SharedIndexInformer: all.Make(source, kind, resync, indexers), all: all}
}

type notingInformer struct {
	toolscache.SharedIndexInformer

	all *Informers
}

func (n notingInformer) AddIndexers(indexers toolscache.Indexers) error {
	for name := range indexers {
		if _, taken := n.all.byIndex.LoadOrStore(name, n.SharedIndexInformer); taken {
			return fmt.Errorf("the index %s exists already", name)
		}
	}
	return n.SharedIndexInformer.AddIndexers(indexers)
}

package kube_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

type listOnly struct{ *toolscache.ListWatch }

func (listOnly) IsWatchListSemanticsUnSupported() bool {
	return true
}

func TestAnIndexAnswersOnlyFromAFilledCache(t *testing.T) {
	g, ctx, scheme := NewWithT(t), t.Context(), runtime.NewScheme()
	g.Expect(kimv1.AddToScheme(scheme)).To(Succeed())
	var stored kimv1.GardenerClusterList
	for name, shoot := range map[string]string{"a": "shared", "b": "shared", "c": "own", "d": ""} {
		stored.Items = append(stored.Items, kimv1.GardenerCluster{
			ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: name}, Spec: kimv1.GardenerClusterSpec{Shoot: kimv1.ShootReference{Name: shoot}},
		})
	}
	informers := &kube.Informers{Make: func(_ toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		return toolscache.NewSharedIndexInformer(listOnly{&toolscache.ListWatch{
			ListWithContextFunc:  func(context.Context, metav1.ListOptions) (runtime.Object, error) { return &stored, nil },
			WatchFuncWithContext: func(context.Context, metav1.ListOptions) (watch.Interface, error) { return watch.NewFake(), nil },
		}}, kind, resync, indexers)
	}}
	// Nothing is sent: the informer has its own source.
	config := &rest.Config{Host: "https://kcp.invalid"}
	options := client.Options{Scheme: scheme, HTTPClient: &http.Client{}, Mapper: kube.StaticMapper([]schema.GroupVersionKind{kimv1.GroupVersion.WithKind("GardenerCluster")}, nil)}
	watched, err := cache.New(config, cache.Options{Scheme: scheme, HTTPClient: options.HTTPClient, Mapper: options.Mapper, NewInformer: informers.New})
	g.Expect(err).NotTo(HaveOccurred())
	server, err := kube.NewServer("kcp", config, options, watched, informers, false)
	g.Expect(err).NotTo(HaveOccurred())
	index := kube.ClustersByShoot

	g.Expect(index.Lookup(ctx, server, "own")).Error().To(MatchError("the index clustersByShoot was never added"))
	g.Expect(index.Add(ctx, server, &kimv1.GardenerCluster{})).To(Succeed())
	g.Expect(index.Add(ctx, server, &kimv1.GardenerCluster{})).To(MatchError("the index clustersByShoot exists already"))
	over, cancel := context.WithCancel(ctx)
	cancel()
	g.Expect(index.Lookup(over, server, "own")).Error().To(MatchError(context.Canceled))

	go func() { _ = watched.Start(ctx) }()
	g.Expect(index.Lookup(ctx, server, "shared")).To(ConsistOf(HaveField("Name", "a"), HaveField("Name", "b")))
	g.Expect(index.Lookup(ctx, server, "own")).To(ConsistOf(HaveField("Name", "c")))
	g.Expect(index.Lookup(ctx, server, "")).To(BeEmpty())
}

package landscape

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// Gardenlet stands in for the one on a Seed. It builds no machines: it gives a Shoot an empty API server,
// publishes what Gardener needs to issue kubeconfigs for that, and reports progress as the real one does.
//
// It uses the helpers of Gardener's API. Those of the gardenlet itself would add hundreds of packages to each test binary.
type Gardenlet struct {
	landscape *Landscape
	client    client.Client
	shoots    toolscache.Store
	wake      chan event.GenericEvent

	mu      sync.Mutex
	scripts map[string]Script
	// began is when each Shoot's latest operation began, and reported is when the gardenlet last reported on that.
	// The times in a status have only whole seconds.
	began, reported map[string]time.Time
	logins          map[string]string
}

func (l *Landscape) startGardenlet(ctx context.Context) error {
	g := &Gardenlet{
		landscape: l, client: client.WithFieldOwner(l.Garden, "gardenlet"), wake: make(chan event.GenericEvent),
		scripts: map[string]Script{}, began: map[string]time.Time{}, reported: map[string]time.Time{}, logins: map[string]string{},
	}
	l.Gardenlet = g
	loop, err := controller.NewUnmanaged("gardenlet", controller.Options{
		Reconciler: g, MaxConcurrentReconciles: 10, SkipNameValidation: new(true),
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](5*time.Millisecond, time.Second),
	})
	if err != nil {
		return err
	}
	if err := errors.Join(loop.Watch(source.Func(g.watchShoots)), loop.Watch(source.Channel(g.wake, &handler.EnqueueRequestForObject{}))); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan error, 1)
	go func() { ended <- loop.Start(ctx) }()
	l.onStop(func() error {
		cancel()
		return <-ended
	})
	return nil
}

// watchShoots uses no shared informer. In the specs, client-go's mutation detector would compare each version of each Shoot there
// once a second for minutes, which takes more time than the operator under test.
func (g *Gardenlet) watchShoots(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	enqueue := func(object any) {
		queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(object.(*gardener.Shoot))})
	}
	var informer toolscache.Controller
	g.shoots, informer = toolscache.NewInformerWithOptions(toolscache.InformerOptions{
		ObjectType: &gardener.Shoot{},
		Handler:    toolscache.ResourceEventHandlerFuncs{AddFunc: enqueue, UpdateFunc: func(_, object any) { enqueue(object) }},
		ListerWatcher: &toolscache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				list := &gardener.ShootList{}
				return list, g.client.List(ctx, list, &client.ListOptions{Raw: &options, Limit: options.Limit, Continue: options.Continue})
			},
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				return g.landscape.Garden.Watch(ctx, &gardener.ShootList{}, &client.ListOptions{Raw: &options})
			},
		},
	})
	go informer.RunWithContext(ctx)
	return nil
}

// Play sets the script of a Shoot, which need not exist yet.
func (g *Gardenlet) Play(name string, script Script) {
	g.mu.Lock()
	g.scripts[name] = script
	g.mu.Unlock()
	g.Wake(name)
}

// Wake makes the gardenlet look at a Shoot again, because its script has changed.
func (g *Gardenlet) Wake(name string) {
	g.wake <- event.GenericEvent{Object: &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{Namespace: ProjectNamespace, Name: name}}}
}

// RolledOutLogin is the authentication configuration as it was when the Shoot's latest operation began.
func (g *Gardenlet) RolledOutLogin(name string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.logins[name]
}

func (g *Gardenlet) scriptOf(ctx context.Context, live *gardener.Shoot) Script {
	g.mu.Lock()
	script, own := g.scripts[live.Name]
	g.mu.Unlock()
	if fallback := g.landscape.options.Script; !own && fallback != nil {
		script = fallback(ctx, live)
	}
	return script.forVersionsOf(live)
}

// Publish gives a Shoot its cluster, stores that cluster's authorities in the garden, and puts its address in the status.
func (g *Gardenlet) Publish(ctx context.Context, live *gardener.Shoot, shared bool) error {
	l := g.landscape
	cluster, err := l.Clusters.acquire(ctx, live.Name, shared)
	if err != nil {
		return err
	}
	live.Status.TechnicalID = "shoot--" + strings.TrimPrefix(live.Namespace, "garden-") + "--" + live.Name
	live.Status.AdvertisedAddresses = []gardener.ShootAdvertisedAddress{{Name: "external", URL: cluster.advertised.Host}}
	clientCA, clusterCA := authoritiesOf(live)
	clientCA.Data = map[string][]byte{"ca.crt": l.authority.certPEM, "ca.key": l.authority.keyPEM}
	clusterCA.Labels = map[string]string{"gardener.cloud/role": "ca-cluster"}
	clusterCA.Data = map[string]string{"ca.crt": string(cluster.advertised.CAData)}
	return errors.Join(client.IgnoreAlreadyExists(l.Garden.Create(ctx, clientCA)), client.IgnoreAlreadyExists(l.Garden.Create(ctx, clusterCA)))
}

func authoritiesOf(live *gardener.Shoot) (*gardener.InternalSecret, *corev1.ConfigMap) {
	return &gardener.InternalSecret{ObjectMeta: metav1.ObjectMeta{Namespace: live.Namespace, Name: live.Name + ".ca-client"}},
		&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: live.Namespace, Name: live.Name + ".ca-cluster"}}
}

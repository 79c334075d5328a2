package landscape

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// Script says how the gardenlet treats a Shoot. The zero value succeeds at once.
type Script struct {
	// Ignore leaves the Shoot and its status alone.
	Ignore bool
	// Hold keeps an operation in Processing.
	Hold bool
	// Delay is how long an operation takes.
	Delay time.Duration
	// Fail ends each operation, a deletion too, with this code.
	Fail gardener.ErrorCode
	// Cause is the text of that failure, if the usual one will not do.
	Cause string
	// SharedCluster gives the Shoot the one API server that all such Shoots have in common.
	SharedCluster bool
}

// ScriptSource finds the script for a Shoot.
type ScriptSource func(context.Context, *gardener.Shoot) Script

// Gardenlet stands in for the one on a Seed. It builds no machines: it gives a Shoot an empty API server,
// publishes what Gardener needs to issue kubeconfigs for that, and reports progress as the real one does.
type Gardenlet struct {
	landscape *Landscape
	client    client.Client
	wake      chan event.GenericEvent

	mu      sync.Mutex
	scripts map[string]Script
	began   map[string]time.Time
	logins  map[string]string
}

const gardenletFinalizer = "gardener"

func (l *Landscape) startGardenlet(ctx context.Context) error {
	mgr, err := manager.New(l.Garden.Config, manager.Options{Scheme: Scheme, Metrics: metricsserver.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	l.Gardenlet = &Gardenlet{
		landscape: l, client: mgr.GetClient(), wake: make(chan event.GenericEvent),
		scripts: map[string]Script{}, began: map[string]time.Time{}, logins: map[string]string{},
	}
	err = builder.ControllerManagedBy(mgr).For(&gardener.Shoot{}).
		WatchesRawSource(source.Channel(l.Gardenlet.wake, &handler.EnqueueRequestForObject{})).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 10, SkipNameValidation: new(true),
			RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](5*time.Millisecond, time.Second),
		}).Complete(l.Gardenlet)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan error, 1)
	go func() { ended <- mgr.Start(ctx) }()
	l.onStop(func() error {
		cancel()
		return <-ended
	})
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
		return fallback(ctx, live)
	}
	return script
}

// Reconcile takes a Shoot's operation one step further.
func (g *Gardenlet) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	live, err := kube.Find[gardener.Shoot](ctx, g.client, request.Namespace, request.Name)
	if err != nil || live == nil || live.Spec.SeedName == nil || shoot.Succeeded(live) && live.DeletionTimestamp == nil || shoot.Failed(live) {
		return reconcile.Result{}, err
	}
	script, last := g.scriptOf(ctx, live), live.Status.LastOperation
	g.mu.Lock()
	left := script.Delay - time.Since(g.began[live.Name])
	g.mu.Unlock()
	switch {
	case script.Ignore:
	case last == nil || last.State == gardener.LastOperationStatePending || live.Status.ObservedGeneration != live.Generation:
		err = g.begin(ctx, live, script)
	case script.Hold:
	case left > 0:
		return reconcile.Result{RequeueAfter: left}, nil
	case script.Fail != "":
		cause := cmp.Or(script.Cause, "the cloud provider refused the request")
		live.Status.LastErrors = []gardener.LastError{{Description: cause, Codes: []gardener.ErrorCode{script.Fail}}}
		err = g.report(ctx, live, last.Type, gardener.LastOperationStateFailed, 50, cause)
	case live.DeletionTimestamp != nil:
		err = g.remove(ctx, live)
	default:
		live.Status.LastErrors, live.Status.IsHibernated = nil, helper.HibernationIsEnabled(live)
		err = g.report(ctx, live, last.Type, gardener.LastOperationStateSucceeded, 100, "The operation has succeeded")
	}
	if apierrors.IsConflict(err) {
		return reconcile.Result{}, nil // The newer Shoot is on its way.
	}
	return reconcile.Result{}, client.IgnoreNotFound(err)
}

func (g *Gardenlet) begin(ctx context.Context, live *gardener.Shoot, script Script) error {
	operation := gardener.LastOperationTypeCreate
	if live.DeletionTimestamp != nil {
		operation = gardener.LastOperationTypeDelete
	} else if shoot.Built(live) {
		operation = gardener.LastOperationTypeReconcile
	}
	if live.DeletionTimestamp == nil && !controllerutil.ContainsFinalizer(live, gardenletFinalizer) {
		if err := kube.Edit(ctx, g.client, live, func() { controllerutil.AddFinalizer(live, gardenletFinalizer) }); err != nil {
			return err
		}
	}
	if operation == gardener.LastOperationTypeCreate {
		if err := g.Publish(ctx, live, script.SharedCluster); err != nil {
			return err
		}
	}
	login, err := kube.Find[corev1.ConfigMap](ctx, g.landscape.Garden, live.Namespace, shoot.LoginPrefix+live.Name)
	if err != nil {
		return err
	}
	g.mu.Lock()
	if g.began[live.Name] = time.Now(); login != nil {
		g.logins[live.Name] = login.Data[shoot.LoginKey]
	}
	g.mu.Unlock()
	live.Status.SeedName, live.Status.ObservedGeneration = live.Spec.SeedName, live.Generation
	return g.report(ctx, live, operation, gardener.LastOperationStateProcessing, 10, "The operation has begun")
}

// Publish gives a Shoot its cluster, stores that cluster's authorities in the garden, and puts its address in the status.
func (g *Gardenlet) Publish(ctx context.Context, live *gardener.Shoot, shared bool) error {
	l := g.landscape
	cluster, err := l.Clusters.acquire(ctx, live.Name, shared)
	if err != nil {
		return err
	}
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

func (g *Gardenlet) remove(ctx context.Context, live *gardener.Shoot) error {
	l := g.landscape
	clientCA, clusterCA := authoritiesOf(live)
	err := errors.Join(l.Clusters.release(ctx, live.Name), client.IgnoreNotFound(l.Garden.Delete(ctx, clientCA)), client.IgnoreNotFound(l.Garden.Delete(ctx, clusterCA)))
	if err != nil {
		return err
	}
	// Gardener lets the finalizer go only after it has seen the deletion succeed.
	if err := g.report(ctx, live, gardener.LastOperationTypeDelete, gardener.LastOperationStateSucceeded, 100, "The cluster is gone"); err != nil {
		return err
	}
	return g.client.Patch(ctx, live, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))
}

func (g *Gardenlet) report(ctx context.Context, live *gardener.Shoot, operation gardener.LastOperationType, state gardener.LastOperationState, progress int32, description string) error {
	live.Status.LastOperation = &gardener.LastOperation{Type: operation, State: state, Progress: progress, Description: description, LastUpdateTime: metav1.Now()}
	return g.client.Status().Update(ctx, live)
}

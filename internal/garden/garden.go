// Package garden connects to Gardener: one request budget, slimmed caches, and what its errors mean.
package garden

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	authenticationv1alpha1 "github.com/gardener/gardener/pkg/apis/authentication/v1alpha1"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/kube"
)

// Options say how to reach the garden.
type Options struct {
	// KubeconfigPath is read again whenever the file changes.
	KubeconfigPath string
	// QPS and Burst are the budget of the whole process.
	QPS, Burst int
	// RequestTimeout starts after the wait for the budget.
	RequestTimeout time.Duration
}

// Garden is the connection to one Gardener project. Its watches begin when its Cache is started.
type Garden struct {
	kube.Server
	// Namespace is the project's.
	Namespace string

	project    string
	usage      usage
	background chan struct{}
	reloads    chan struct{}
}

// backgroundPasses bounds the workers that background work can tie up while it waits for the budget.
const backgroundPasses = 8

// reloadPasses is one less than the Shoot writes that may be in flight, so a customer never waits behind a reload.
const reloadPasses = 3

// New makes no request, so the operator can start while the garden is down.
func New(ctx context.Context, options Options, project config.Gardener, dryRun bool) (*Garden, error) {
	file := &kubeconfigFile{path: options.KubeconfigPath}
	if _, err := file.current(); err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), gardener.AddToScheme(scheme), authenticationv1alpha1.AddToScheme(scheme),
		apiutil.AddToProtobufScheme(gardener.AddToScheme)); err != nil {
		return nil, err
	}
	core, own := corev1.SchemeGroupVersion, gardener.SchemeGroupVersion
	clientOptions := client.Options{
		Scheme:     scheme,
		HTTPClient: &http.Client{Transport: newBudget(options, kube.WithDeadline(file, options.RequestTimeout))},
		Mapper: kube.StaticMapper(
			[]schema.GroupVersionKind{own.WithKind("Shoot"), core.WithKind("ConfigMap"), core.WithKind("Secret")},
			[]schema.GroupVersionKind{own.WithKind("Seed"), own.WithKind("CloudProfile")}),
	}
	// The transport fills in the address, and limits the rate.
	restConfig := &rest.Config{Host: "https://garden", QPS: -1, WarningHandler: rest.NoWarnings{}}

	notGardeners, err := labels.NewRequirement(constants.GardenRole, selection.DoesNotExist, nil)
	if err != nil {
		return nil, err
	}
	informers := &kube.Informers{Make: newInformer}
	watched, err := cache.New(restConfig, cache.Options{
		Scheme: scheme, HTTPClient: clientOptions.HTTPClient, Mapper: clientOptions.Mapper,
		DefaultNamespaces:           map[string]cache.Config{project.Namespace(): {}},
		DefaultTransform:            slim,
		NewInformer:                 informers.New,
		SyncPeriod:                  new(time.Duration(0)),
		ReaderFailOnMissingInformer: true,
		ByObject: map[client.Object]cache.ByObject{
			// Without those that Gardener publishes for each Shoot.
			&corev1.ConfigMap{}: {Label: labels.NewSelector().Add(*notGardeners)},
			&corev1.Secret{}:    {Label: labels.SelectorFromSet(labels.Set{LabelManagedBy: kimv1.Manager})},
		},
	})
	if err != nil {
		return nil, err
	}
	g := &Garden{Namespace: project.Namespace(), project: project.ProjectName, background: make(chan struct{}, backgroundPasses), reloads: make(chan struct{}, reloadPasses)}
	if g.Server, err = kube.NewServer("garden", restConfig, clientOptions, watched, informers, dryRun); err != nil {
		return nil, err
	}
	for _, kind := range []client.Object{&gardener.Seed{}, &gardener.CloudProfile{}, &corev1.ConfigMap{}} {
		if _, err := watched.GetInformer(ctx, kind); err != nil {
			return nil, err
		}
	}
	return g, g.usage.follow(ctx, watched)
}

// LabelManagedBy marks the Secrets that we put in the garden. No others are ever cached.
const LabelManagedBy = "app.kubernetes.io/managed-by"

// TryBackground admits a pass that nobody waits for. If too many are under way, the caller should come
// back after the returned pause, and leave its worker to the customers.
func (g *Garden) TryBackground() (release func(), pause time.Duration) {
	return tryPlace(g.background)
}

// TryReload is TryBackground for a pass that writes a Shoot.
func (g *Garden) TryReload() (release func(), pause time.Duration) {
	return tryPlace(g.reloads)
}

func tryPlace(places chan struct{}) (release func(), pause time.Duration) {
	select {
	case places <- struct{}{}:
		return func() { <-places }, 0
	default:
		return nil, wait.Jitter(time.Second, 4)
	}
}

// AdminKubeconfig asks for a new kubeconfig. Gardener may shorten its lifetime.
func (g *Garden) AdminKubeconfig(ctx context.Context, name string, lifetime time.Duration) ([]byte, error) {
	request := &authenticationv1alpha1.AdminKubeconfigRequest{
		Spec: authenticationv1alpha1.AdminKubeconfigRequestSpec{ExpirationSeconds: new(int64(lifetime.Seconds()))},
	}
	target := &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: name}}
	if err := g.Direct.SubResource("adminkubeconfig").Create(ctx, target, request); err != nil {
		return nil, fmt.Errorf("asking Gardener for a kubeconfig: %w", err)
	}
	return request.Status.Kubeconfig, nil
}

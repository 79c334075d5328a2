// Package garden connects to Gardener: one request budget, slimmed caches, and what its errors mean.
package garden

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	authenticationv1alpha1 "github.com/gardener/gardener/pkg/apis/authentication/v1alpha1"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/registrycache"
	"github.com/kyma-project/kim/internal/shoot"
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

// Garden is the connection to one Gardener project. Its watches begin with Start.
type Garden struct {
	kube.Server
	// Namespace is the project's.
	Namespace string
	// Rotations and Reloads bound the workers that wait for the budget with work that no customer waits for.
	// Reloads has one slot less than Shoot writes may be in flight, so a customer never waits behind them.
	Rotations, Reloads kube.Slots
	Written            Written
	NamespacedProfiles NamespacedProfiles

	synced []toolscache.InformerSynced
}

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
		FieldOwner: shoot.FieldManager,
		Scheme:     scheme,
		HTTPClient: &http.Client{Transport: newBudget(options, kube.WithDeadline(file, options.RequestTimeout))},
		Mapper: kube.StaticMapper(
			[]schema.GroupVersionKind{own.WithKind("Shoot"), own.WithKind("NamespacedCloudProfile"), core.WithKind("ConfigMap"), core.WithKind("Secret")},
			[]schema.GroupVersionKind{own.WithKind("Seed"), own.WithKind("CloudProfile")}),
	}
	// The transport fills in the address, and limits the rate.
	restConfig := &rest.Config{Host: "https://garden", QPS: -1, WarningHandler: rest.NoWarnings{}}

	notGardeners, err := labels.NewRequirement(constants.GardenRole, selection.NotIn, PublishedRoles)
	if err != nil {
		return nil, err
	}
	cacheOptions := cache.Options{
		Scheme: scheme, HTTPClient: clientOptions.HTTPClient, Mapper: clientOptions.Mapper,
		DefaultNamespaces:           map[string]cache.Config{project.Namespace(): {}},
		DefaultTransform:            slim,
		NewInformer:                 newInformer,
		SyncPeriod:                  new(time.Duration(0)),
		ReaderFailOnMissingInformer: true,
	}
	profiles, profilesErr := cache.New(restConfig, cacheOptions)
	cacheOptions.ByObject = map[client.Object]cache.ByObject{
		&corev1.ConfigMap{}: {Label: labels.NewSelector().Add(*notGardeners)},
		&corev1.Secret{}:    {Label: labels.SelectorFromSet(labels.Set{registrycache.LabelManagedBy: kimv1.Manager})},
	}
	watched, err := cache.New(restConfig, cacheOptions)
	if err := errors.Join(err, profilesErr); err != nil {
		return nil, err
	}
	g := &Garden{Namespace: project.Namespace(), Rotations: make(kube.Slots, 8), Reloads: make(kube.Slots, 3)}
	g.Server, err = kube.NewServer("garden", restConfig, clientOptions, watched, dryRun)
	if err != nil {
		return nil, err
	}
	for _, kind := range []client.Object{&gardener.Shoot{}, &gardener.Seed{}, &gardener.CloudProfile{}, &corev1.ConfigMap{}} {
		informer, err := watched.GetInformer(ctx, kind)
		if err != nil {
			return nil, err
		}
		g.synced = append(g.synced, informer.HasSynced)
	}
	return g, g.NamespacedProfiles.watch(ctx, profiles)
}

// Start runs the watches until the context ends.
func (g *Garden) Start(ctx context.Context) error {
	both, running := errgroup.WithContext(ctx)
	both.Go(func() error { return g.Cache.Start(running) })
	both.Go(func() error { return g.NamespacedProfiles.cache.Start(running) })
	return both.Wait()
}

// PublishedRoles label the ConfigMaps that Gardener publishes for each Shoot. They are not cached.
var PublishedRoles = []string{constants.GardenRoleCACluster, constants.GardenRoleCAKubelet}

// Pause is how long a reconcile that found no free slot stays away.
func Pause() time.Duration {
	return wait.Jitter(time.Second, 4)
}

// Synced tells whether the caches have been filled. Until then, a read from them blocks.
func (g *Garden) Synced() bool {
	return !slices.ContainsFunc(g.synced, func(synced toolscache.InformerSynced) bool { return !synced() })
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

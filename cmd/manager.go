package main

import (
	"errors"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kcp-system,resources=leases,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kcp-system,resources=leases,resourceNames=f1c68560.kyma-project.io,verbs=get;update
// +kubebuilder:rbac:groups="",namespace=kcp-system,resources=events,verbs=create;patch

// leaseName is the old operator's too, so the two can never work at once.
const leaseName = "f1c68560.kyma-project.io"

// newManager connects to KCP.
func newManager(f *flags) (ctrl.Manager, kube.Server, error) {
	restConfig, err := ctrl.GetConfig()
	if err != nil {
		return nil, kube.Server{}, err
	}
	// KCP is the cluster that we run in, so CPU is dearer than bandwidth.
	restConfig.DisableCompression = true
	restConfig.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return kube.WithReceipts(kube.WithDeadline(next, kube.RequestTimeout))
	})
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), kimv1.AddToScheme(scheme)); err != nil {
		return nil, kube.Server{}, err
	}
	informers, err := fleetInformers(restConfig, scheme)
	if err != nil {
		return nil, kube.Server{}, err
	}
	mgr, err := ctrl.NewManager(restConfig, ctrl.Options{
		Scheme:                        scheme,
		MapperProvider:                kube.DiscoveringMapper,
		Metrics:                       metricsserver.Options{BindAddress: f.metricsAddress},
		HealthProbeBindAddress:        f.probeAddress,
		PprofBindAddress:              f.pprofAddress,
		LeaderElection:                f.leaderElect && !f.dryRun,
		LeaderElectionID:              leaseName,
		LeaderElectionNamespace:       kimv1.Namespace,
		LeaderElectionReleaseOnCancel: true,
		// A standby asks this often, with jitter of up to 2.2 times that, which bounds the gap after a stop.
		RetryPeriod: new(time.Second),
		Cache: cache.Options{
			DefaultNamespaces: map[string]cache.Config{kimv1.Namespace: {}},
			DefaultTransform:  slim,
			NewInformer:       informers.New,
			SyncPeriod:        new(time.Duration(0)),
			ByObject: map[client.Object]cache.ByObject{
				&corev1.Secret{}: {Label: labels.SelectorFromSet(labels.Set{kimv1.LabelManagedBy: kimv1.Manager})},
			},
		},
	})
	if err != nil {
		return nil, kube.Server{}, err
	}
	options := client.Options{Scheme: scheme, Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()}
	kcp, err := kube.NewServer("kcp", restConfig, options, mgr.GetCache(), informers, f.dryRun)
	return mgr, kcp, err
}

// fleetInformers gives Runtimes and GardenerClusters the faster informer, and all other kinds the usual one.
func fleetInformers(config *rest.Config, scheme *runtime.Scheme) (*kube.Informers, error) {
	config = rest.CopyConfig(config)
	config.APIPath, config.GroupVersion, config.NegotiatedSerializer = "/apis", &kimv1.GroupVersion, serializer.NewCodecFactory(scheme).WithoutConversion()
	server, err := rest.RESTClientFor(config)
	return &kube.Informers{Make: func(usual toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		var resource string
		switch kind.(type) {
		case *kimv1.Runtime:
			resource, kind = "runtimes", &kimv1.Runtime{}
		case *kimv1.GardenerCluster:
			resource, kind = "gardenerclusters", &kimv1.GardenerCluster{}
		default:
			return toolscache.NewSharedIndexInformer(usual, kind, resync, indexers)
		}
		request := func() *rest.Request { return server.Get().Namespace(kimv1.Namespace).Resource(resource) }
		return kube.NewJSONInformer(request, usual, kind, resync, indexers)
	}}, err
}

func slim(object any) (any, error) {
	switch object := object.(type) {
	case *corev1.Secret:
		kubeconfig.Slim(object)
		kube.ShareMeta(object)
	case *kimv1.Runtime:
		// Sharing is worth its cost only for a version that stays.
		if spec, state := &object.Spec, object.Status.State; state == kimv1.StateReady || state == kimv1.StateFailed {
			kube.ShareMeta(object)
			kube.Share(&object.Finalizers, &object.Annotations, &spec.Shoot.Kubernetes, &spec.Shoot.Provider, &spec.Shoot.Networking, &spec.Security.Networking)
			object.Status.Conditions = kube.ShareConditions(object.Status.Conditions)
		}
	case *kimv1.GardenerCluster:
		kube.ShareMeta(object)
		object.Status.Conditions = kube.ShareConditions(object.Status.Conditions)
	}
	if object, ok := object.(client.Object); ok {
		object.SetManagedFields(nil)
	}
	return object, nil
}

func addProbes(mgr ctrl.Manager, kcp kube.Server, gardenServer *garden.Garden) error {
	return errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("kcp", kube.CacheFilled(kcp.Cache)),
		mgr.AddReadyzCheck("garden", kube.CacheFilled(gardenServer.Cache)),
	)
}

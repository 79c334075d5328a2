package operator

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/history"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/shoot"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kcp-system,resources=leases,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kcp-system,resources=leases,resourceNames=f1c68560.kyma-project.io,verbs=get;update
// +kubebuilder:rbac:groups="",namespace=kcp-system,resources=events,verbs=create;patch

// leaseName is the old operator's too, so the two can never work at once.
const leaseName = "f1c68560.kyma-project.io"

// newManager connects to KCP. It calls stop if KCP goes back to an earlier state.
func newManager(f *Flags, env Environment, stop func(error)) (ctrl.Manager, kube.Server, error) {
	restConfig, err := env.KCP()
	if err != nil {
		return nil, kube.Server{}, err
	}
	// KCP is the cluster that we run in, so CPU is dearer than bandwidth.
	restConfig.DisableCompression = true
	restConfig.Wrap(func(next http.RoundTripper) http.RoundTripper { return kube.WithDeadline(next, kube.RequestTimeout) })
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), kimv1.AddToScheme(scheme)); err != nil {
		return nil, kube.Server{}, err
	}
	metrics, err := metricsOptions(f)
	if err != nil {
		return nil, kube.Server{}, err
	}
	mgr, err := ctrl.NewManager(restConfig, ctrl.Options{
		Logger:                        env.Logger,
		BaseContext:                   func() context.Context { return log.IntoContext(context.Background(), env.Logger) },
		Scheme:                        scheme,
		MapperProvider:                mapper,
		Metrics:                       metrics,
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
			SyncPeriod:        new(time.Duration(0)),
			NewInformer: func(source toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
				if _, ok := kind.(*kimv1.Runtime); ok {
					source = kube.WithRewindCheck(source, stop)
				}
				return toolscache.NewSharedIndexInformer(source, kind, resync, indexers)
			},
			ByObject: map[client.Object]cache.ByObject{
				&corev1.Secret{}: {Label: labels.SelectorFromSet(labels.Set{kimv1.LabelManagedBy: kimv1.Manager})},
			},
		},
	})
	if err != nil {
		return nil, kube.Server{}, err
	}
	options := client.Options{Scheme: scheme, Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient(), FieldOwner: shoot.FieldManager}
	kcp, err := kube.NewServer("kcp", restConfig, options, mgr.GetCache(), f.dryRun)
	return mgr, kcp, err
}

func metricsOptions(f *Flags) (metricsserver.Options, error) {
	options := metricsserver.Options{BindAddress: f.metricsAddress}
	if !f.metricsSecure {
		return options, nil
	}
	options.SecureServing, options.CertDir, options.FilterProvider = true, f.metricsCertDir, filters.WithAuthenticationAndAuthorization
	// A scrape gains nothing from HTTP/2, whose stream resets have been used to overload servers.
	options.TLSOpts = append(options.TLSOpts, func(c *tls.Config) { c.NextProtos = []string{"http/1.1"} })
	// The server would fall back on a self-signed certificate without a word.
	if dir := f.metricsCertDir; dir != "" {
		if _, err := tls.LoadX509KeyPair(filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key")); err != nil {
			return options, fmt.Errorf("--metrics-cert-path: %w", err)
		}
	}
	return options, nil
}

// mapper knows the fleet's kinds by heart. The cache asks at every read, and a search through all that
// discovery has found would cost more than the read.
func mapper(config *rest.Config, httpClient *http.Client) (meta.RESTMapper, error) {
	own, core := kimv1.GroupVersion, corev1.SchemeGroupVersion
	known := kube.StaticMapper([]schema.GroupVersionKind{own.WithKind("Runtime"), own.WithKind("GardenerCluster"), core.WithKind("Secret")}, nil)
	discovered, err := apiutil.NewDynamicRESTMapper(config, httpClient)
	return meta.FirstHitRESTMapper{MultiRESTMapper: meta.MultiRESTMapper{known, discovered}}, err
}

// slim prepares an object for the cache.
func slim(object any) (any, error) {
	switch object := object.(type) {
	case *corev1.Secret:
		kubeconfig.Slim(object)
	case *kimv1.Runtime:
		err := errors.Join(object.Status.PackHistory(), history.SlimManagers(object))
		// The decoder leaves spare room in each list.
		object.Status = *object.Status.DeepCopy()
		return object, err
	}
	return cache.TransformStripManagedFields()(object)
}

func addProbes(mgr ctrl.Manager, kcp kube.Server, gardenServer *garden.Garden) error {
	return errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("kcp", kube.CacheFilled(kcp.Cache)),
		mgr.AddReadyzCheck("garden", kube.CacheFilled(gardenServer.Cache)),
	)
}

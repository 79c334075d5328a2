package main

import (
	"context"
	"crypto/x509/pkix"
	"errors"
	"flag"
	"fmt"
	"math"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/central"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/relist"
	"github.com/kyma-project/kim/internal/companions/mizar/serving"
	"github.com/kyma-project/kim/internal/companions/mizar/tenant"
	"github.com/kyma-project/kim/internal/kube"
)

// loadKubeconfig knows no default, since each role has to tell several partitions apart.
func loadKubeconfig(path string) (*rest.Config, error) {
	config, err := clientcmd.BuildConfigFromFlags("", path)
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig %s: %w", path, err)
	}
	// The API servers' own priority and fairness sets the limits.
	config.QPS = -1
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return kube.WithDeadline(next, kube.RequestTimeout) })
	return config, nil
}

// operatorFlags are those of both operators.
type operatorFlags struct {
	flags                                             *flag.FlagSet
	kubeconfig, certDir, metricsAddress, probeAddress string
	// server says where the kubeconfig should lead.
	server       string
	daemonPort   uint
	resyncPeriod time.Duration
	leaderElect  bool
}

func (f *operatorFlags) bind(flags *flag.FlagSet, server string) {
	f.flags, f.server = flags, server
	flags.StringVar(&f.kubeconfig, "kubeconfig", "", "The kubeconfig of "+server+".")
	flags.StringVar(&f.certDir, "cert-dir", "", "The directory with tls.crt, tls.key and ca.crt, with which to call the daemons.")
	flags.UintVar(&f.daemonPort, "daemon-port", daemonapi.DefaultPort, "The port of the daemons.")
	flags.DurationVar(&f.resyncPeriod, "resync-period", time.Minute, "How often to bring a daemon up to date when nothing has changed.")
	flags.StringVar(&f.metricsAddress, "metrics-bind-address", "127.0.0.1:9655", "Where to serve /metrics.")
	flags.StringVar(&f.probeAddress, "health-probe-bind-address", "127.0.0.1:9656", "Where to serve /healthz and /readyz.")
	flags.BoolVar(&f.leaderElect, "leader-elect", false, "Let only one replica work at a time.")
}

// operatorBase is what both operators start from.
type operatorBase struct {
	manager.Manager

	daemons *daemonapi.Client
	subject pkix.Name
	// rewound ends with kube.ErrRewound when a partition goes back to an earlier state.
	rewound    context.Context
	noteRewind context.CancelCauseFunc
}

// newInformer is for the caches of all partitions.
func (b *operatorBase) newInformer(source toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	// The Nodes have the aggregator's own resource versions, and it has us list again when ours is not one of them.
	if _, isNode := kind.(*corev1.Node); !isNode {
		source = relist.AfterFailure(kube.WithRewindCheck(source, b.noteRewind))
	}
	return toolscache.NewSharedIndexInformer(source, kind, resync, indexers)
}

// run ends after a restore of etcd, so that the restarted operator remembers nothing of the time after the backup.
func (b *operatorBase) run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(b.rewound, stop)()
	err := kube.RunManager(ctx, b.Manager)
	return errors.Join(context.Cause(b.rewound), err)
}

// newOperator wants a certificate of the group, since the daemons would refuse all calls with another.
func (f *operatorFlags) newOperator(group string, options manager.Options) (*operatorBase, error) {
	if err := require(f.flags, "kubeconfig", "cert-dir"); err != nil {
		return nil, err
	}
	if f.resyncPeriod <= 0 || f.daemonPort == 0 || f.daemonPort > math.MaxUint16 {
		return nil, errors.New("--resync-period must be positive, and --daemon-port between 1 and 65535")
	}
	certificate, err := serving.LoadCertificate(f.certDir)
	if err != nil {
		return nil, err
	}
	mutual, err := certificate.Mutual()
	if err != nil {
		return nil, err
	}
	leaf, err := certificate.Leaf()
	if err != nil {
		return nil, err
	}
	if !slices.Contains(leaf.Subject.Organization, group) {
		return nil, fmt.Errorf("the certificate in %s must be of the organization %s, but is that of %q", f.certDir, group, leaf.Subject)
	}
	config, err := loadKubeconfig(f.kubeconfig)
	if err != nil {
		return nil, err
	}
	options.Scheme = runtime.NewScheme()
	api.AddToScheme(options.Scheme)
	if err := errors.Join(corev1.AddToScheme(options.Scheme), discoveryv1.AddToScheme(options.Scheme), networkingv1.AddToScheme(options.Scheme)); err != nil {
		return nil, err
	}
	options.Metrics, options.HealthProbeBindAddress = metricsserver.Options{BindAddress: f.metricsAddress}, f.probeAddress
	options.LeaderElection, options.LeaderElectionNamespace, options.LeaderElectionReleaseOnCancel = f.leaderElect, api.SystemNamespace, true
	base := &operatorBase{daemons: daemonapi.NewClient(mutual, uint16(f.daemonPort)), subject: leaf.Subject}
	base.rewound, base.noteRewind = context.WithCancelCause(context.Background())
	options.Cache.NewInformer = base.newInformer
	base.Manager, err = manager.New(config, options)
	if meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("the kubeconfig must lead to %s, but %s lacks Mizar's CRDs: %w", f.server, config.Host, err)
	} else if err != nil {
		return nil, err
	}
	return base, errors.Join(base.Add(certificate), base.AddHealthzCheck("ping", healthz.Ping), base.AddReadyzCheck("cache", kube.CacheFilled(base.GetCache())))
}

func bindCentral(flags *flag.FlagSet) func(context.Context) error {
	var f operatorFlags
	f.bind(flags, "the Mizar partition's aggregator")
	timeout := flags.Duration("daemon-timeout", 15*time.Second, "How long a daemon may be silent before its node's bouncers and dividers are placed anew.")
	return func(ctx context.Context) error {
		if *timeout <= 0 {
			return errors.New("--daemon-timeout must be positive")
		}
		base, err := f.newOperator(daemonapi.GroupCentral, manager.Options{LeaderElectionID: "mizar-central", Cache: central.CacheOptions()})
		if err != nil {
			return err
		}
		if err := (central.Operator{Daemons: base.daemons, DaemonTimeout: *timeout, ResyncPeriod: f.resyncPeriod}).AddToManager(ctx, base); err != nil {
			return err
		}
		return base.run(ctx)
	}
}

func bindTenant(flags *flag.FlagSet) func(context.Context) error {
	var f operatorFlags
	f.bind(flags, "the tenant partition")
	mizarKubeconfig := flags.String("mizar-kubeconfig", "", "The kubeconfig of the Mizar partition.")
	vpc := flags.String("vpc", "", "The name of the tenant's Vpc. Its namespace is the common name of the certificate in --cert-dir.")
	webhookAddress := flags.String("webhook-bind-address", "127.0.0.1:9657", "Where to serve the admission webhook.")
	webhookCertDir := flags.String("webhook-cert-dir", "", "The directory with tls.crt and tls.key, with which to serve it.")
	privileged := bindPrivilegedNamespaces(flags)
	return func(ctx context.Context) error {
		if err := require(flags, "mizar-kubeconfig", "vpc", "webhook-cert-dir"); err != nil {
			return err
		}
		host, portText, err := net.SplitHostPort(*webhookAddress)
		port, portErr := strconv.Atoi(portText)
		if err := errors.Join(err, portErr); err != nil {
			return fmt.Errorf("--webhook-bind-address: %w", err)
		}
		admission := webhook.NewServer(webhook.Options{Host: host, Port: port, CertDir: *webhookCertDir})
		base, err := f.newOperator(daemonapi.GroupTenants, manager.Options{LeaderElectionID: "mizar-tenant", Cache: tenant.CacheOptions(), WebhookServer: admission})
		if err != nil {
			return err
		}
		operator := tenant.Operator{VPC: client.ObjectKey{Namespace: base.subject.CommonName, Name: *vpc}, Daemons: base.daemons, ResyncPeriod: f.resyncPeriod}
		config, err := loadKubeconfig(*mizarKubeconfig)
		if err != nil {
			return err
		}
		partition, err := cluster.New(config, func(o *cluster.Options) {
			o.Scheme, o.Cache = base.GetScheme(), operator.MizarCacheOptions()
			o.Cache.NewInformer = base.newInformer
		})
		if err != nil {
			return fmt.Errorf("reaching the Mizar partition, in which Mizar's CRDs must be installed: %w", err)
		}
		if err := errors.Join(operator.AddToManager(ctx, base, partition), operator.AddValidation(base, partition.GetCache(), *privileged),
			base.AddReadyzCheck("webhook", admission.StartedChecker()), base.AddReadyzCheck("mizar", kube.CacheFilled(partition.GetCache()))); err != nil {
			return err
		}
		return base.run(ctx)
	}
}

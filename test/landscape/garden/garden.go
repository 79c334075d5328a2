// Package garden runs Gardener's real API server and scheduler. It takes minutes to compile, so only the
// sandbox links it, and everything else starts that as a process.
package garden

import (
	"context"
	"errors"
	"os"

	"github.com/gardener/gardener/pkg/api/indexer"
	schedulerv1alpha1 "github.com/gardener/gardener/pkg/apis/config/scheduler/v1alpha1"
	scheduler "github.com/gardener/gardener/pkg/scheduler/controller/shoot"
	"github.com/gardener/gardener/pkg/utils/secrets"
	gardenerenvtest "github.com/gardener/gardener/test/envtest"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kyma-project/kim/test/landscape"
)

// Options say how to run the garden.
type Options struct {
	// Bin is the directory with etcd and kube-apiserver.
	Bin string
	// Kubeconfig is written for the garden's administrator once it serves. The address of etcd goes beside it.
	Kubeconfig string
	// ReuseKeys spares the garden a new RSA key for each kubeconfig.
	ReuseKeys bool
	// NoScheduler leaves the binding of Shoots to the caller. The scheduler copies every Shoot for each decision.
	NoScheduler bool
	// Args are further flags of Gardener's API server.
	Args []string
}

// Run serves until the context ends.
func Run(ctx context.Context, options Options) (err error) {
	dir, err := os.MkdirTemp("", "kim-garden-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	launcher, err := landscape.NewLauncher(options.Bin, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, launcher.Close()) }()

	env := &gardenerenvtest.GardenerTestEnvironment{
		Environment:         launcher.Environment(),
		UseExistingGardener: new(false),
		GardenerAPIServer:   &gardenerenvtest.GardenerAPIServer{Args: append([]string{"--shutdown-watch-termination-grace-period=1s"}, options.Args...)},
	}
	config, err := env.Start()
	defer func() { err = errors.Join(err, env.Stop()) }()
	if err != nil {
		return err
	}
	if options.ReuseKeys {
		secrets.GenerateKey = secrets.FakeGenerateKey
	}
	server, err := landscape.NewServer(config)
	if err != nil {
		return err
	}
	if err := os.WriteFile(options.Kubeconfig+".etcd", []byte(env.ControlPlane.Etcd.URL.String()), 0o600); err != nil {
		return err
	}
	if err := server.WriteKubeconfig(options.Kubeconfig); err != nil {
		return err
	}
	if options.NoScheduler {
		<-ctx.Done()
		return nil
	}
	return schedule(ctx, server.Config)
}

func schedule(ctx context.Context, config *rest.Config) error {
	mgr, err := manager.New(config, manager.Options{Scheme: landscape.Scheme, Metrics: metricsserver.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	reconciler := &scheduler.Reconciler{Config: &schedulerv1alpha1.ShootSchedulerConfiguration{ConcurrentSyncs: 5, Strategy: schedulerv1alpha1.MinimalDistance}}
	if err := errors.Join(indexer.AddProjectNamespace(ctx, mgr.GetFieldIndexer()), reconciler.AddToManager(mgr)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

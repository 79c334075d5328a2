// The manager is Kyma Infrastructure Manager: it turns Runtimes into Gardener clusters.
package main

import (
	"context"
	"errors"
	"flag"

	"golang.org/x/sync/errgroup"
	ctrl "sigs.k8s.io/controller-runtime"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/config"
	kubeconfigcontroller "github.com/kyma-project/kim/internal/controller/kubeconfig"
	runtimecontroller "github.com/kyma-project/kim/internal/controller/runtime"
	seedcontroller "github.com/kyma-project/kim/internal/controller/seed"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/metrics"
)

func main() {
	var f flags
	f.bind(flag.CommandLine)
	kube.Main(func(ctx context.Context) error { return run(ctx, &f) })
}

func run(ctx context.Context, f *flags) error {
	if err := f.validate(flag.CommandLine); err != nil {
		return err
	}
	settings, unknown, err := config.Load(f.configPath)
	for _, key := range unknown {
		ctrl.Log.Info("Warning: ignoring an unknown configuration key", "file", key.File, "key", key.Key)
	}
	if err != nil {
		return err
	}
	if err := f.adopt(flag.CommandLine, settings); err != nil {
		return err
	}

	gardenServer, err := garden.New(ctx, f.garden, settings.Gardener, f.dryRun)
	if err != nil {
		return err
	}
	mgr, kcp, err := newManager(f)
	if err != nil {
		return err
	}
	handover := &cluster.Handover{}
	runtimes := &runtimecontroller.Reconciler{
		KCP: kcp, Garden: gardenServer, Builder: f.builder, RetryDelay: f.retryDelay, ResyncPeriod: f.resyncPeriod, DryRun: f.dryRun,
		Handover: handover, Bootstrapper: f.features.runtimeBootstrapper(),
	}
	kubeconfigs := &kubeconfigcontroller.Reconciler{KCP: kcp, Garden: gardenServer, Policy: f.policy, Handover: handover, PassTimeout: f.kubeconfigTimeout}
	seeds := &seedcontroller.Reconciler{KCP: kcp, Garden: gardenServer, Builder: f.builder}
	err = errors.Join(
		runtimes.AddToManager(ctx, mgr, f.runtimeWorkers),
		kubeconfigs.AddToManager(ctx, mgr, f.kubeconfigWorkers),
		seeds.AddToManager(ctx, mgr),
		addRegistryCache(ctx, mgr, f, kcp, gardenServer),
		metrics.Fleet{KCP: kcp.Cache, Policy: f.policy}.Register(ctrlmetrics.Registry),
		addProbes(mgr, kcp, gardenServer),
	)
	if err != nil {
		return err
	}
	// The garden's watches are not the manager's. It would start them only after KCP's caches are filled or,
	// if it took them for a cache, start no controller until the garden answers.
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error { return gardenServer.Cache.Start(ctx) })
	both.Go(func() error { return mgr.Start(ctx) })
	return both.Wait()
}

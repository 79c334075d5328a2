// The manager is Kyma Infrastructure Manager: it turns Runtimes into Gardener clusters.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"golang.org/x/sync/errgroup"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/controller/incluster"
	inventorycontroller "github.com/kyma-project/kim/internal/controller/inventory"
	kubeconfigcontroller "github.com/kyma-project/kim/internal/controller/kubeconfig"
	"github.com/kyma-project/kim/internal/controller/registrycache"
	rolloutcontroller "github.com/kyma-project/kim/internal/controller/rollout"
	runtimecontroller "github.com/kyma-project/kim/internal/controller/runtime"
	seedcontroller "github.com/kyma-project/kim/internal/controller/seed"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/metrics"
	"github.com/kyma-project/kim/internal/shoot"
)

// version is set by the linker.
var version = "devel"

func main() {
	var f flags
	f.bind(flag.CommandLine)
	kube.Main(func(ctx context.Context) error { return run(ctx, &f) })
}

func run(ctx context.Context, f *flags) error {
	if f.version {
		_, err := fmt.Println("manager version", version)
		return err
	}
	if err := f.validate(flag.CommandLine); err != nil {
		return err
	}
	settings, unknown, err := config.Load(f.Path)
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
	// No cache can go back in time, so after a restore of KCP's etcd the process ends, and the next one starts afresh.
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	mgr, kcp, err := newManager(f, stop)
	if err != nil {
		return err
	}
	shared := fleet.Fleet{KCP: kcp, Garden: gardenServer, Clock: clock.RealClock{}, DryRun: f.dryRun}
	err = errors.Join(addControllers(ctx, mgr, f, shared, shoot.Builder{Config: settings, Features: f.Features}), addProbes(mgr, kcp, gardenServer))
	if err != nil {
		return err
	}
	// The garden's watches are not the manager's. It would start them only after KCP's caches are filled or,
	// if it took them for a cache, start no controller until the garden answers.
	both, running := errgroup.WithContext(ctx)
	both.Go(func() error { return gardenServer.Start(running) })
	both.Go(func() error { return mgr.Start(running) })
	err = both.Wait()
	if cause := context.Cause(ctx); errors.Is(cause, kube.ErrRewound) {
		return errors.Join(cause, err)
	}
	return err
}

func addControllers(ctx context.Context, mgr ctrl.Manager, f *flags, shared fleet.Fleet, builder shoot.Builder) error {
	if err := shared.AddIndexes(ctx); err != nil {
		return err
	}
	if f.DedicatedAudit {
		if err := shared.AddAuditLogIndexes(ctx); err != nil {
			return fmt.Errorf("--dedicated-audit-logging-enabled needs the AuditLog API in KCP: %w", err)
		}
	}
	content := incluster.Content{Fleet: shared, Builder: builder}
	if f.Bootstrapper {
		content.Bootstrapper, f.features.bootstrapper.TrustBundle = &f.features.bootstrapper, f.TrustBundle
	}
	address, err := f.features.listenAddress()
	if err == nil && f.RegistryCache {
		err = (&registrycache.Controller{Fleet: shared, Builder: builder}).AddToManager(ctx, mgr, f.features.cachePeriod, address)
	}
	if err == nil && !f.dryRun {
		err = (&rolloutcontroller.Reconciler{Fleet: shared, Builder: builder}).AddToManager(ctx, mgr)
	}
	return errors.Join(err,
		ctrlmetrics.Registry.Register(metrics.Rollouts{KCP: shared.KCP.Cache}),
		(&runtimecontroller.Reconciler{Fleet: shared, Builder: builder, RetryDelay: f.retryDelay, MaxDeletions: f.maxDeletions, DeletionDelay: f.deletionDelay}).AddToManager(ctx, mgr, f.runtimeWorkers),
		(&kubeconfigcontroller.Reconciler{Fleet: shared, Policy: f.policy, PassTimeout: f.kubeconfigTimeout}).AddToManager(mgr, f.kubeconfigWorkers),
		(&seedcontroller.Reconciler{Fleet: shared, Builder: builder}).AddToManager(mgr),
		(&inventorycontroller.Reconciler{Fleet: shared, Version: version}).AddToManager(mgr),
		ctrlmetrics.Registry.Register(metrics.BuildInfo(version)),
		content.AddToManager(ctx, mgr, f.resyncPeriod),
		ctrlmetrics.Registry.Register(metrics.Brake{KCP: shared.KCP.Cache}),
		ctrlmetrics.Registry.Register(metrics.Fleet{KCP: shared.KCP.Cache, EachRuntime: shared.EachRuntime, Policy: f.policy}),
	)
}

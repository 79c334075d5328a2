// The weeder restarts the crash-looping dependants of a Service as soon as that Service is back.
package main

import (
	"context"
	"errors"
	"flag"
	"net/http"
	"os"
	"runtime/debug"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kyma-project/kim/internal/companions/weeder"
	"github.com/kyma-project/kim/internal/kube"
)

func main() {
	// The heap is mostly the cache of pods. Go's default would let it double between collections.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	var f flags
	os.Args = f.takeCommand(os.Args)
	f.bind(flag.CommandLine)
	kube.Main(func(ctx context.Context) error { return run(ctx, &f) })
}

func run(ctx context.Context, f *flags) (err error) {
	if err := f.validate(flag.CommandLine); err != nil {
		return err
	}
	f.weeder.Config, err = weeder.LoadConfig(f.configPath)
	if err != nil {
		return err
	}
	ctrl.Log.Info("Read the configuration", "watchDuration", f.weeder.Config.WatchDuration.String(), "services", f.weeder.Config.Services())
	cacheOptions, err := f.weeder.CacheOptions()
	if err != nil {
		return err
	}
	restConfig, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	restConfig.QPS, restConfig.Burst = float32(f.qps), f.burst
	restConfig.Wrap(func(next http.RoundTripper) http.RoundTripper { return kube.WithDeadline(next, kube.RequestTimeout) })
	mgr, err := ctrl.NewManager(restConfig, ctrl.Options{
		Cache:                         cacheOptions,
		Metrics:                       metricsserver.Options{BindAddress: f.metricsAddress},
		HealthProbeBindAddress:        f.probeAddress,
		PprofBindAddress:              f.pprofAddress,
		LeaderElection:                f.leaderElect,
		LeaderElectionID:              f.leaseName,
		LeaderElectionNamespace:       f.leaseNamespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 &f.leaseDuration,
		RenewDeadline:                 &f.renewDeadline,
		RetryPeriod:                   &f.retryPeriod,
	})
	if err != nil {
		return err
	}
	if err := errors.Join(f.weeder.AddToManager(ctx, mgr), mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("cache", kube.CacheFilled(mgr.GetCache()))); err != nil {
		return err
	}
	return kube.RunManager(ctx, mgr)
}

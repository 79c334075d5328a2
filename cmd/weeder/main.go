// The weeder restarts the crash-looping dependants of a Service as soon as that Service is back.
package main

import (
	"context"
	"errors"
	"flag"
	"net/http"
	"os"
	"runtime/debug"
	"time"

	"go.uber.org/zap/zapcore"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/weeder"
)

func main() {
	var f flags
	f.bind(flag.CommandLine)
	logging := zap.Options{StacktraceLevel: zapcore.PanicLevel}
	logging.BindFlags(flag.CommandLine)
	flag.Parse()
	ctrl.SetLogger(zap.New(zap.UseFlagOptions(&logging)))
	klog.SetLogger(ctrl.Log.WithName("client"))

	if err := run(ctrl.SetupSignalHandler(), &f); err != nil {
		ctrl.Log.Error(err, "Stopping")
		os.Exit(1)
	}
}

func run(ctx context.Context, f *flags) (err error) {
	if err := f.validate(flag.CommandLine); err != nil {
		return err
	}
	if f.weeder.Config, err = weeder.LoadConfig(f.configPath); err != nil {
		return err
	}
	ctrl.Log.Info("Read the configuration", "watchDuration", f.weeder.Config.WatchDuration.String(), "services", f.weeder.Config.Services())
	// The heap is nearly all cache, and by default it would grow to twice that between collections.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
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
		LeaderElection:                f.leaderElect,
		LeaderElectionID:              "weeder.kyma-project.io",
		LeaderElectionNamespace:       f.leaseNamespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 &f.leaseDuration,
		RenewDeadline:                 &f.renewDeadline,
		RetryPeriod:                   &f.retryPeriod,
	})
	if err != nil {
		return err
	}
	filled := func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), 100*time.Millisecond)
		defer cancel()
		if !mgr.GetCache().WaitForCacheSync(ctx) {
			return errors.New("the cache is not filled yet")
		}
		return nil
	}
	if err := errors.Join(f.weeder.AddToManager(ctx, mgr), mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("cache", filled)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

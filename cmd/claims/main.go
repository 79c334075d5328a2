// Claims gives Tekton PipelineRuns test clusters from Hive's pools.
package main

import (
	"context"
	"errors"
	"flag"
	"net/http"
	"os"
	"time"

	"go.uber.org/zap/zapcore"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kyma-project/kim/internal/claims/hive"
	"github.com/kyma-project/kim/internal/claims/tekton"
	"github.com/kyma-project/kim/internal/kube"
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

func run(ctx context.Context, f *flags) error {
	if err := f.validate(flag.CommandLine); err != nil {
		return err
	}
	cacheOptions, err := f.controller.CacheOptions()
	if err != nil {
		return err
	}
	restConfig, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	restConfig.Wrap(func(next http.RoundTripper) http.RoundTripper { return kube.WithDeadline(next, kube.RequestTimeout) })
	hive.AddToScheme(scheme.Scheme)
	tekton.AddToScheme(scheme.Scheme)
	mgr, err := ctrl.NewManager(restConfig, ctrl.Options{
		Cache:                         cacheOptions,
		Metrics:                       metricsserver.Options{BindAddress: f.metricsAddress},
		HealthProbeBindAddress:        f.probeAddress,
		LeaderElection:                f.leaderElect,
		LeaderElectionID:              "cluster-claims.kyma-project.io",
		LeaderElectionNamespace:       f.controller.PoolNamespace,
		LeaderElectionReleaseOnCancel: true,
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
	if err := errors.Join(f.controller.AddToManager(ctx, mgr), mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("cache", filled)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

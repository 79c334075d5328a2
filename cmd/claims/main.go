// Claims gives Tekton PipelineRuns test clusters from Hive's pools.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
	"github.com/kyma-project/kim/internal/companions/claims/tekton"
	"github.com/kyma-project/kim/internal/kube"
)

func main() {
	var f flags
	f.bind(flag.CommandLine)
	kube.Main(func(ctx context.Context) error { return run(ctx, &f) })
}

func run(ctx context.Context, f *flags) error {
	f.complete()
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
	if meta.IsNoMatchError(err) {
		return fmt.Errorf("the cluster %s lacks Hive's CRDs: %w", restConfig.Host, err)
	} else if err != nil {
		return err
	}
	if err := errors.Join(f.controller.AddToManager(ctx, mgr), mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("cache", kube.CacheFilled(mgr.GetCache()))); err != nil {
		return err
	}
	return kube.RunManager(ctx, mgr)
}

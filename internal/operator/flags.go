package operator

import (
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kubeconfig"
)

// Flags are those of the manager.
type Flags struct {
	config.Flags

	set *flag.FlagSet

	metricsAddress, probeAddress string
	pprofAddress                 string
	metricsCertDir               string
	metricsSecure                bool
	leaderElect, dryRun          bool

	garden garden.Options
	policy kubeconfig.Policy

	features featureFlags

	maxDeletions                                int
	deletionDelay                               time.Duration
	runtimeWorkers, kubeconfigWorkers           int
	kubeconfigTimeout, retryDelay, resyncPeriod time.Duration
}

// DeclareFlags returns what the set will be parsed into.
func DeclareFlags(set *flag.FlagSet) *Flags {
	f := &Flags{set: set}
	f.Bind(set)
	set.StringVar(&f.metricsAddress, "metrics-bind-address", ":8080", "Address of the metrics endpoint; 0 turns it off.")
	set.BoolVar(&f.metricsSecure, "metrics-secure", true, "Serve metrics over TLS, to those whom KCP authenticates and allows to get /metrics.")
	set.StringVar(&f.metricsCertDir, "metrics-cert-path", "", "The folder with tls.crt and tls.key for that; changes are picked up. Without it, the certificate is self-signed.")
	set.StringVar(&f.probeAddress, "health-probe-bind-address", ":8081", "Address of /healthz and /readyz; 0 turns them off.")
	set.StringVar(&f.pprofAddress, "pprof-bind-address", "0", "Address of Go's profiler; 0 turns it off.")
	set.BoolVar(&f.leaderElect, "leader-elect", true, "Work only while holding the lease, so that several replicas can run.")
	set.BoolVar(&f.dryRun, "dry-run", false, "Write nothing and take no lease; log and count what would be written.")

	set.StringVar(&f.garden.KubeconfigPath, "gardener-kubeconfig-path", "/gardener/kubeconfig/kubeconfig", "The garden's kubeconfig; changes are picked up.")
	set.DurationVar(&f.garden.RequestTimeout, "gardener-request-timeout", 3*time.Second, "Deadline of each request to the garden, after the rate limiter.")
	set.IntVar(&f.garden.QPS, "gardener-ratelimiter-qps", 5, "Requests a second to the garden, for the whole process.")
	set.IntVar(&f.garden.Burst, "gardener-ratelimiter-burst", 5, "Requests that may go to the garden at once after a pause.")

	set.DurationVar(&f.policy.Lifetime, "kubeconfig-expiration-time", 24*time.Hour, "Lifetime to ask for in kubeconfigs.")
	set.Float64Var(&f.policy.RotateAfter, "minimal-rotation-time", 0.6, "Share of its lifetime before which a kubeconfig is not rotated.")
	set.DurationVar(&f.kubeconfigTimeout, "gardener-ctrl-reconcilation-timeout", time.Minute, "Deadline of one pass of the kubeconfig controller.")
	set.IntVar(&f.kubeconfigWorkers, "gardener-cluster-ctrl-workers-cnt", 25, "Workers of the kubeconfig controller.")

	set.IntVar(&f.runtimeWorkers, "runtime-ctrl-workers-cnt", 25, "Workers of the Runtime controller.")
	set.DurationVar(&f.retryDelay, "shoot-retry-delay", 10*time.Second, "Pause before the first retry of a failed Gardener operation; it doubles each time.")
	set.DurationVar(&f.resyncPeriod, "cluster-resync-period", time.Hour, "How often what we put inside each cluster is checked and repaired.")
	set.IntVar(&f.maxDeletions, "max-deletions-per-hour", 20, "Production Runtimes that may be deleted in an hour. More, or most of the fleet, trip a brake that only a person releases; 0 turns both rules off.")
	set.DurationVar(&f.deletionDelay, "deletion-delay", time.Minute, "How long a deletion waits before it is passed on to Gardener.")
	set.Duration("status-requeue-delay", time.Second, "Has no effect.")

	f.features.bind(set)
	return f
}

func (f *Flags) validate() error {
	var errs []error
	require := func(ok bool, problem string) {
		if !ok {
			errs = append(errs, errors.New(problem))
		}
	}
	require(f.set.NArg() == 0, fmt.Sprintf("unexpected argument %q; write a boolean flag as --flag=false", f.set.Arg(0)))
	require(f.garden.QPS > 0 && f.garden.Burst > 0, "--gardener-ratelimiter-qps and --gardener-ratelimiter-burst must be at least 1")
	require(f.garden.RequestTimeout > 0, "--gardener-request-timeout must be positive")
	require(f.policy.Lifetime >= 10*time.Minute, "--kubeconfig-expiration-time must be at least 10m, which is Gardener's minimum")
	require(f.policy.RotateAfter > 0 && f.policy.RotateAfter < 1, "--minimal-rotation-time must be above 0 and below 1")
	require(f.kubeconfigTimeout > 0, "--gardener-ctrl-reconcilation-timeout must be positive")
	require(f.runtimeWorkers > 0 && f.kubeconfigWorkers > 0, "--runtime-ctrl-workers-cnt and --gardener-cluster-ctrl-workers-cnt must be at least 1")
	require(f.metricsCertDir == "" || f.metricsSecure, "--metrics-cert-path needs --metrics-secure")
	require(f.maxDeletions >= 0, "--max-deletions-per-hour must not be negative")
	require(f.deletionDelay >= 0, "--deletion-delay must not be negative")
	require(f.retryDelay > 0, "--shoot-retry-delay must be positive")
	require(f.resyncPeriod >= time.Second, "--cluster-resync-period must be at least 1s")
	f.features.validate(f.Features, require)
	return errors.Join(errs...)
}

// adopt checks the configuration against the flags, and settles the project's name.
func (f *Flags) adopt(c *config.Config) error {
	projectSet := false
	f.set.Visit(func(given *flag.Flag) { projectSet = projectSet || given.Name == config.ProjectFlag })
	if c.Gardener.ProjectName == "" {
		c.Gardener.ProjectName = f.Project
	} else if projectSet && f.Project != c.Gardener.ProjectName {
		return fmt.Errorf("%s: converter.gardener.projectName is %q, but --%s is %q", f.Path, c.Gardener.ProjectName, config.ProjectFlag, f.Project)
	}
	if f.ACL && c.Kubernetes.KubeAPIServer.ACL.ConfigMapName == "" {
		return fmt.Errorf("%s: converter.kubernetes.kubeApiServer.acl.configMapName is required with --api-server-acl-enabled", f.Path)
	}
	return nil
}

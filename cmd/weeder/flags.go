package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"

	"k8s.io/client-go/tools/leaderelection"

	"github.com/kyma-project/kim/internal/companions/weeder"
)

// Gardener starts its own weeder with this command, and with a Role that allows only this lease.
const (
	gardenersCommand = "weeder"
	gardenersLease   = "dwd-weeder-leader-election"
)

type flags struct {
	configPath                                 string
	metricsAddress, probeAddress, pprofAddress string
	qps                                        float64
	burst                                      int

	leaderElect                               bool
	leaseName, leaseNamespace                 string
	leaseDuration, renewDeadline, retryPeriod time.Duration

	weeder weeder.Weeder
}

// takeCommand returns the command line without Gardener's command, since the flag package would stop at it.
func (f *flags) takeCommand(args []string) []string {
	if len(args) > 1 && args[1] == gardenersCommand {
		f.leaseName = gardenersLease
		return slices.Concat(args[:1], args[2:])
	}
	f.leaseName = "weeder.kyma-project.io"
	return args
}

func (f *flags) bind(set *flag.FlagSet) {
	set.StringVar(&f.configPath, "config-file", "", "The configuration file, in YAML or JSON. Required.")
	set.IntVar(&f.weeder.Workers, "concurrent-reconciles", 1, "Namespaces that are weeded at once.")
	set.DurationVar(&f.weeder.ReplacementPause, "replacement-pause", 30*time.Second, "How long the replacement of a deleted pod is spared; it doubles each time.")
	set.Float64Var(&f.qps, "kube-api-qps", 5, "Requests a second to the API server, for each kind of object.")
	set.IntVar(&f.burst, "kube-api-burst", 10, "Requests that may go to the API server at once after a pause.")
	set.StringVar(&f.metricsAddress, "metrics-bind-addr", ":9643", "Address of the metrics endpoint; 0 turns it off.")
	set.StringVar(&f.probeAddress, "health-bind-addr", ":9644", "Address of /healthz and /readyz; 0 turns them off.")
	set.StringVar(&f.pprofAddress, "pprof-bind-addr", "0", "Address of /debug/pprof; 0 turns it off.")

	set.BoolVar(&f.leaderElect, "enable-leader-election", false, "Work only while holding the lease, so that several replicas can run.")
	set.StringVar(&f.leaseNamespace, "leader-election-namespace", "garden", "The namespace of the lease.")
	set.DurationVar(&f.leaseDuration, "leader-elect-lease-duration", 15*time.Second, "How long a standby waits for a silent leader.")
	set.DurationVar(&f.renewDeadline, "leader-elect-renew-deadline", 10*time.Second, "How long the leader tries to renew the lease before it stops.")
	set.DurationVar(&f.retryPeriod, "leader-elect-retry-period", 2*time.Second, "Pause between attempts to take or renew the lease.")
}

func (f *flags) validate(set *flag.FlagSet) error {
	switch {
	case set.NArg() > 0:
		return fmt.Errorf("unexpected argument %q: the only command is %s, which goes first, and a boolean flag is written as --flag=false", set.Arg(0), gardenersCommand)
	case f.configPath == "":
		return errors.New("--config-file is required")
	case f.weeder.Workers < 1:
		return errors.New("--concurrent-reconciles must be at least 1")
	case f.weeder.ReplacementPause <= 0:
		return errors.New("--replacement-pause must be positive")
	case !(f.qps > 0) || f.burst < 1:
		return errors.New("--kube-api-qps and --kube-api-burst must be positive")
	case f.retryPeriod <= 0:
		return errors.New("--leader-elect-retry-period must be positive")
	case f.renewDeadline.Seconds() <= leaderelection.JitterFactor*f.retryPeriod.Seconds():
		return fmt.Errorf("--leader-elect-renew-deadline must be more than %v times --leader-elect-retry-period", leaderelection.JitterFactor)
	case f.leaseDuration <= f.renewDeadline:
		return errors.New("--leader-elect-lease-duration must be longer than --leader-elect-renew-deadline")
	}
	return nil
}

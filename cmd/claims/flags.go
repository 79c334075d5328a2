package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kyma-project/kim/internal/companions/claims"
)

type flags struct {
	metricsAddress, probeAddress string
	leaderElect                  bool

	controller claims.Controller
}

func (f *flags) bind(set *flag.FlagSet) {
	set.StringVar(&f.controller.PoolNamespace, "pool-namespace", "", "The protected namespace of the ClusterPools; it also holds the claims and the lease. Required.")
	limits := &f.controller.Limits
	set.IntVar(&limits.PerRun, "max-claims-per-run", 5, "Claims that one run may ask for.")
	set.IntVar(&limits.PerNamespace, "max-claims-per-namespace", 10, "Claims that the runs of one namespace may hold at once.")
	set.IntVar(&limits.PerPeriod, "max-claims-per-period", 0, "Claims that one namespace is granted within --claim-period; 0 is the value of --max-claims-per-namespace.")
	set.DurationVar(&limits.Period, "claim-period", 30*time.Minute, "How long a claim counts against --max-claims-per-period.")
	set.IntVar(&limits.PoolPercent, "max-pool-percent", 50, "The share of a pool's maxSize, or else of its size, that one namespace may hold; 0 turns the limit off.")
	set.DurationVar(&limits.Lifetime, "max-lifetime", 8*time.Hour, "The longest that a claim holds its cluster; a longer lifetime is cut to this.")
	set.DurationVar(&limits.Wait, "max-wait", time.Hour, "The longest that a claim waits for its cluster.")

	set.StringVar(&f.metricsAddress, "metrics-bind-address", ":8080", "Address of the metrics endpoint; 0 turns it off.")
	set.StringVar(&f.probeAddress, "health-probe-bind-address", ":8081", "Address of /healthz and /readyz; 0 turns them off.")
	set.BoolVar(&f.leaderElect, "leader-elect", false, "Work only while holding the lease, so that several replicas can run.")
}

// complete fills in the defaults that depend on other flags.
func (f *flags) complete() {
	limits := &f.controller.Limits
	limits.PerPeriod = cmp.Or(limits.PerPeriod, limits.PerNamespace)
}

func (f *flags) validate(set *flag.FlagSet) error {
	switch limits := f.controller.Limits; {
	case set.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; write a boolean flag as --flag=false", set.Arg(0))
	case f.controller.PoolNamespace == "":
		return errors.New("--pool-namespace is required")
	case len(validation.IsDNS1123Label(f.controller.PoolNamespace)) > 0:
		return fmt.Errorf("--pool-namespace is %q, which is not the name of a namespace", f.controller.PoolNamespace)
	case limits.PerRun < 1:
		return errors.New("--max-claims-per-run must be at least 1")
	case limits.PerNamespace < limits.PerRun:
		return fmt.Errorf("--max-claims-per-namespace must be at least --max-claims-per-run, which is %d", limits.PerRun)
	case limits.PerPeriod < limits.PerRun:
		return fmt.Errorf("--max-claims-per-period must be at least --max-claims-per-run, which is %d", limits.PerRun)
	case limits.PoolPercent < 0 || limits.PoolPercent > 100:
		return errors.New("--max-pool-percent must be from 0 to 100")
	case limits.Lifetime <= 0 || limits.Wait <= 0 || limits.Period <= 0:
		return errors.New("--max-lifetime, --max-wait and --claim-period must be positive")
	}
	return nil
}

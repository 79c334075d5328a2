// The manager is Kyma Infrastructure Manager: it turns Runtimes into Gardener clusters.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"

	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/operator"
	"github.com/kyma-project/kim/internal/release"
)

// version is set by the linker.
var version string

func main() {
	flags := operator.DeclareFlags(flag.CommandLine)
	printVersion := flag.Bool("version", false, "Print the version and exit.")
	kube.Main(func(ctx context.Context) error {
		if *printVersion {
			_, err := fmt.Println("manager version", release.Version(version))
			return err
		}
		return run(ctx, flags)
	})
}

func run(ctx context.Context, flags *operator.Flags) error {
	if err := limitMemory(); err != nil {
		return err
	}
	o, err := operator.New(ctx, flags, operator.Environment{
		Version: release.Version(version), PodIP: os.Getenv("POD_IP"), KCP: ctrl.GetConfig, Clock: clock.RealClock{}, Logger: ctrl.Log, Metrics: ctrlmetrics.Registry,
	})
	if err != nil {
		return err
	}
	return o.Run(ctx)
}

// limitMemory has Go collect garbage before the container's limit is reached. The Deployment passes that limit on.
// The rest is for the program itself and for bursts. GOMEMLIMIT wins if it is set.
func limitMemory() error {
	const variable, percent = "CONTAINER_MEMORY_LIMIT", 70
	text := os.Getenv(variable)
	if text == "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	limit, err := strconv.ParseInt(text, 10, 64)
	if err != nil || limit <= 0 {
		return fmt.Errorf("$%s: %q is not a number of bytes", variable, text)
	}
	debug.SetMemoryLimit(limit / 100 * percent)
	return nil
}

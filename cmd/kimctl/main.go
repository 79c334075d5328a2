// kimctl shows why a Runtime is stuck, and what a change would do. Installed as kubectl-kim, it is "kubectl kim".
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/kimctl"
	"github.com/kyma-project/kim/internal/release"
)

// version is set by the linker.
var version string

func main() {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := kimctl.Run(ctx, release.Version(version), os.Args, os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

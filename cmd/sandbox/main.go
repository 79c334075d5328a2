// The sandbox runs the operator on a whole landscape, on this machine's loopback interface.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/kyma-project/kim/test/landscape/garden"
)

func main() {
	// SIGPIPE is ignored, so that a closed output does not cut the clean-up short.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Ignore(syscall.SIGPIPE)
	run, args := runDemo, os.Args[1:]
	if len(args) > 0 && args[0] == "garden" {
		run, args = runGarden, args[1:]
	}
	err := run(ctx, args)
	interrupted := ctx.Err() != nil && errors.Is(err, context.Canceled)
	stop()
	if err != nil && !interrupted {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		os.Exit(1)
	}
}

// binFlag defaults to the sandbox's own directory.
func binFlag(flags *flag.FlagSet, bin *string) {
	self, _ := os.Executable()
	flags.StringVar(bin, "bin", filepath.Dir(self), "Directory with sandbox, manager, kimctl, etcd and kube-apiserver.")
}

func runDemo(ctx context.Context, args []string) error {
	var d demo
	flags := flag.NewFlagSet("sandbox", flag.ExitOnError)
	binFlag(flags, &d.bin)
	flags.BoolVar(&d.once, "once", false, "Stop after the proof, instead of staying up until Ctrl-C.")
	flags.StringVar(&d.kcpKubeconfig, "kcp-kubeconfig", "", "Attach a garden and the manager to this API server on loopback, and create no Runtimes.")
	flags.StringVar(&d.readyFile, "ready-file", "", "File to write, with paths and addresses as JSON, once Runtimes can be provisioned.")
	flags.StringVar(&d.gardenObjects, "garden-objects", "", "Folder of YAML or JSON manifests to apply to the garden, over its own objects.")
	flags.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: sandbox [flags] [-- flags of the manager]")
		flags.PrintDefaults()
	}
	_ = flags.Parse(args) // It exits on an error.
	if d.once && d.kcpKubeconfig != "" {
		return errors.New("--once ends the demo, and with --kcp-kubeconfig there is none")
	}
	d.managerArgs = flags.Args()
	log.SetLogger(logr.Discard())
	return d.run(ctx)
}

// runGarden is how a landscape starts its garden.
func runGarden(ctx context.Context, args []string) error {
	var options garden.Options
	flags := flag.NewFlagSet("sandbox garden", flag.ExitOnError)
	binFlag(flags, &options.Bin)
	flags.StringVar(&options.Kubeconfig, "write-kubeconfig", "garden.kubeconfig", "File to write once the garden serves.")
	flags.BoolVar(&options.ReuseKeys, "reuse-keys", false, "Put the same RSA key in all kubeconfigs.")
	flags.BoolVar(&options.NoScheduler, "no-scheduler", false, "Run only the API server: no scheduler, controllers or webhooks.")
	_ = flags.Parse(args) // It exits on an error.
	options.Args = flags.Args()
	log.SetLogger(zap.New())
	return garden.Run(ctx, options)
}

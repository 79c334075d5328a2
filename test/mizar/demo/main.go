// The demo runs Mizar on one machine, and shows that a tenant's pods reach each other and nobody else.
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

	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/mizar/lab"
)

func main() {
	// A set of its own, since libraries add flags to the global one.
	flags := flag.NewFlagSet("demo-mizar", flag.ExitOnError)
	once := flags.Bool("once", false, "Exit after the checks.")
	bin := flags.String("bin", landscape.RepositoryBin(), "The directory with the programs.")
	if err := flags.Parse(os.Args[1:]); err != nil || flags.NArg() > 0 {
		flags.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, *bin, *once)
	if err != nil && ctx.Err() != nil {
		err = errors.New("it was interrupted")
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "The demo has failed:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, bin string, once bool) (err error) {
	hostPID, err := lab.Isolate()
	if err != nil {
		return fmt.Errorf("%w. It makes network namespaces and loads eBPF programs, so run it on Linux 6.6 or later, as root", err)
	}
	if _, err := os.Stat(filepath.Join(bin, "kube-scheduler")); err != nil {
		return fmt.Errorf("it needs kube-scheduler. Put that on the PATH, or micromamba, and run make again: %w", err)
	}
	fmt.Println("Starting five API servers and four nodes, in namespaces of their own…")
	l, err := lab.Start(ctx, lab.Options{Bin: bin, Isolated: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Stop()) }()
	pods, err := startPods(ctx, l)
	if err != nil {
		return err
	}
	if err := check(ctx, l, pods); err != nil || once {
		return err
	}
	kubectl := fmt.Sprintf("nsenter -t %s -n %s --kubeconfig", hostPID, filepath.Join(bin, "kubectl"))
	fmt.Printf(`
Try these, as root. The logs are in %[1]s.
  %[2]s %[3]s get nodes
  %[2]s %[3]s get pods -o wide
  %[2]s %[4]s get mizar -A
  nsenter --net=%[5]s ping %[6]s
Ctrl-C ends the demo.
`, l.Dir, kubectl, l.Red.Kubeconfig, l.Mizar.Kubeconfig, pods["red/web"].PathFrom(hostPID), pods["red/db"].IP)
	<-ctx.Done()
	return nil
}

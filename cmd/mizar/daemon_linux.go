package main

import (
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/kyma-project/kim/internal/companions/mizar/daemon"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/datapath"
	"github.com/kyma-project/kim/internal/companions/mizar/serving"
)

const defaultStateDir, defaultPinDir = "/var/lib/mizar", "/sys/fs/bpf/mizar"

type daemonFlags struct {
	datapath                                            datapath.Options
	nodeName, certDir, stateDir, socket, metricsAddress string
	port                                                uint
}

func bindDaemon(flags *flag.FlagSet) func(context.Context) error {
	var f daemonFlags
	flags.StringVar(&f.nodeName, "node-name", "", "The name of this node's Node.")
	flags.TextVar(&f.datapath.Address, "node-ip", netip.Addr{}, "The internal IPv4 address of that Node. The interface that has it carries the pods' packets.")
	flags.UintVar(&f.port, "port", daemonapi.DefaultPort, "The port for the operators, on that address.")
	flags.StringVar(&f.certDir, "cert-dir", "", "The directory with tls.crt, tls.key and ca.crt, with which to serve them.")
	flags.StringVar(&f.socket, "socket", daemonapi.DefaultSocket, "The socket for the CNI plugin.")
	flags.StringVar(&f.stateDir, "state-dir", defaultStateDir, "Where to keep what the operators have sent.")
	flags.StringVar(&f.datapath.PinDir, "pin-dir", defaultPinDir, "Where to pin the eBPF maps and links.")
	flags.DurationVar(&f.datapath.PathLifetime, "path-lifetime", 10*time.Second, "How long to use a direct path after the last packet from its far end.")
	flags.StringVar(&f.metricsAddress, "metrics-bind-address", "127.0.0.1:9651", "Where to serve /metrics, /healthz and /readyz.")
	return func(ctx context.Context) error {
		if err := require(flags, "node-name", "node-ip", "cert-dir"); err != nil {
			return err
		}
		if !f.datapath.Address.Is4() || f.datapath.PathLifetime <= 0 || f.port == 0 || f.port > math.MaxUint16 {
			return errors.New("--node-ip must be an IPv4 address, --path-lifetime positive, and --port between 1 and 65535")
		}
		return runDaemon(ctx, f)
	}
}

func runDaemon(ctx context.Context, f daemonFlags) error {
	certificate, err := serving.LoadCertificate(f.certDir)
	if err != nil {
		return err
	}
	mutual, err := certificate.Mutual()
	if err != nil {
		return err
	}
	// The ports come first, so that a second daemon stops before it has touched anything.
	operators, err := tls.Listen("tcp", net.JoinHostPort(f.datapath.Address.String(), fmt.Sprint(f.port)), mutual)
	if err != nil {
		return fmt.Errorf("listening on --node-ip and --port: %w", err)
	}
	monitoring, err := net.Listen("tcp", f.metricsAddress)
	if err != nil {
		return err
	}
	plugin, err := listenForRoot(f.socket)
	if err != nil {
		return err
	}
	kernel, err := datapath.Open(f.datapath)
	if err != nil {
		return err
	}
	node, err := daemon.NewNode(ctx, f.nodeName, kernel, f.stateDir)
	if err := errors.Join(err, metrics.Registry.Register(kernel)); err != nil {
		return err
	}
	parts, ctx := errgroup.WithContext(ctx)
	parts.Go(func() error { return certificate.Start(ctx) })
	parts.Go(func() error { return kernel.WatchUplink(ctx) })
	parts.Go(func() error { return kernel.WatchRelays(ctx) })
	parts.Go(func() error { return serving.Serve(ctx, "operators", operators, node.OperatorAPI()) })
	parts.Go(func() error { return serving.Serve(ctx, "plugin", plugin, node.PluginAPI()) })
	parts.Go(func() error {
		return serving.Serve(ctx, "metrics", monitoring, serving.Monitoring(func() error { return nil }))
	})
	return parts.Wait()
}

// listenForRoot replaces the socket of a daemon that has crashed.
func listenForRoot(path string) (net.Listener, error) {
	if running, err := net.Dial("unix", path); err == nil {
		return nil, errors.Join(fmt.Errorf("another daemon listens on %s", path), running.Close())
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	defer syscall.Umask(syscall.Umask(0o077))
	return net.Listen("unix", path)
}

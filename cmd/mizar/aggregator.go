package main

import (
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"net"
	"os"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/kyma-project/kim/internal/companions/mizar/aggregator"
	"github.com/kyma-project/kim/internal/companions/mizar/serving"
)

func bindAggregator(flags *flag.FlagSet) func(context.Context) error {
	partitions := bindPartitions(flags, "NAME=KUBECONFIG of a resource partition. Repeat it for each.")
	kubeconfig := flags.String("kubeconfig", "", "The kubeconfig of the partition's own API server. Its account only records the resource partitions; requests are passed on with their callers' tokens.")
	address := flags.String("bind-address", "127.0.0.1:9653", "Where to serve the API.")
	certDir := flags.String("cert-dir", "", "The directory with tls.crt and tls.key, with which to serve it.")
	metricsAddress := flags.String("metrics-bind-address", "127.0.0.1:9654", "Where to serve /metrics, /healthz and /readyz.")

	return func(ctx context.Context) error {
		if err := require(flags, "kubeconfig", "cert-dir"); err != nil {
			return err
		}
		if err := partitions.validate(); err != nil {
			return err
		}
		// The heap is mostly the Nodes. Go's default would let it double between collections.
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(50)
		}
		own, err := loadKubeconfig(*kubeconfig)
		if err != nil {
			return err
		}
		certificate, err := serving.LoadCertificate(*certDir)
		if err != nil {
			return err
		}
		a, err := aggregator.New(own, partitions.served, *partitions.retired)
		if err != nil {
			return err
		}
		listener, err := tls.Listen("tcp", *address, certificate.Server())
		monitoring, monitoringErr := net.Listen("tcp", *metricsAddress)
		if err := errors.Join(err, monitoringErr, metrics.Registry.Register(a)); err != nil {
			return err
		}
		parts, ctx := errgroup.WithContext(ctx)
		parts.Go(func() error { return certificate.Start(ctx) })
		parts.Go(func() error { return serving.Serve(ctx, "aggregator", listener, a) })
		ready := func() error { return a.Ready(ctx) }
		parts.Go(func() error { return serving.Serve(ctx, "metrics", monitoring, serving.Monitoring(ready)) })
		a.Run(ctx)
		return parts.Wait()
	}
}

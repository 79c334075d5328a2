package main

import (
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/kyma-project/kim/internal/companions/mizar/aggregator"
	"github.com/kyma-project/kim/internal/companions/mizar/serving"
)

func bindAggregator(flags *flag.FlagSet) func(context.Context) error {
	var partitions []aggregator.Partition
	flags.Func("resource-partition", "NAME=KUBECONFIG of a resource partition. Repeat it for each.", func(value string) error {
		name, path, _ := strings.Cut(value, "=")
		if path == "" || len(validation.IsDNS1123Label(name)) > 0 {
			return errors.New("it must be NAME=KUBECONFIG, with a name of lower-case letters, digits and hyphens")
		}
		config, err := loadKubeconfig(path)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(partitions, func(p aggregator.Partition) bool { return p.Name == name || p.Config.Host == config.Host }); i >= 0 {
			return fmt.Errorf("its name or its server is that of the partition %s", partitions[i].Name)
		}
		partitions = append(partitions, aggregator.Partition{Name: name, Config: config})
		return nil
	})
	kubeconfig := flags.String("kubeconfig", "", "The kubeconfig of the partition's own API server. Only its address and CA are used.")
	address := flags.String("bind-address", "127.0.0.1:9653", "Where to serve the API.")
	certDir := flags.String("cert-dir", "", "The directory with tls.crt and tls.key, with which to serve it.")
	metricsAddress := flags.String("metrics-bind-address", "127.0.0.1:9654", "Where to serve /metrics, /healthz and /readyz.")

	return func(ctx context.Context) error {
		if err := require(flags, "kubeconfig", "cert-dir"); err != nil {
			return err
		}
		if len(partitions) == 0 {
			return errors.New("--resource-partition is required")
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
		a, err := aggregator.New(own, partitions)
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
		parts.Go(func() error { return serving.Serve(ctx, "metrics", monitoring, serving.Monitoring(a.Ready)) })
		a.Run(ctx)
		return parts.Wait()
	}
}

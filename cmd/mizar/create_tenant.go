package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/authority"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/companions/mizar/provision"
)

const createTenant = "create-tenant"

// runInTerminal reports an error as plain text, since a person reads it.
func runInTerminal(run func(context.Context) error) {
	flag.Parse()
	log.SetLogger(logr.Discard())
	if err := run(signals.SetupSignalHandler()); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func bindCreateTenant(flags *flag.FlagSet) func(context.Context) error {
	var t provision.Tenant
	flags.StringVar(&t.Name, "name", "", "The tenant's name, which its namespace and its Vpc in the Mizar partition get.")
	vpcRange := flags.String("vpc-range", "", "The addresses of the tenant's pods, such as 10.0.0.0/16.")
	kubeconfig := flags.String("kubeconfig", "", "An administrator's kubeconfig of the tenant partition's API server.")
	mizarKubeconfig := flags.String("mizar-kubeconfig", "", "An administrator's kubeconfig of the Mizar partition's API server.")
	partitions := bindPartitions(flags, "NAME=KUBECONFIG, with an administrator's kubeconfig of a resource partition. Repeat it for each.")
	caDir := flags.String("ca-dir", "", "The directory with ca.crt and ca.key of the authority that the daemons trust.")
	outDir := flags.String("out-dir", "", "Where to write the static pods and their files.")
	flags.DurationVar(&t.Validity, "validity", 365*24*time.Hour, "How long the certificates and the tokens last.")
	flags.StringVar(&t.Image, "image", "kim-mizar:latest", "The image of the static pods.")
	webhookPort := flags.Uint("webhook-port", provision.DefaultWebhookPort, "The port on loopback at which the operator serves the admission webhooks.")
	privileged := bindPrivilegedNamespaces(flags)

	return func(ctx context.Context) error {
		if err := errors.Join(require(flags, "name", "vpc-range", "kubeconfig", "mizar-kubeconfig", "ca-dir", "out-dir", "image"), partitions.validate()); err != nil {
			return err
		}
		// An API server issues no shorter tokens.
		if t.Validity < 10*time.Minute || *webhookPort == 0 || *webhookPort > math.MaxUint16 {
			return errors.New("--validity must be at least 10m, and --webhook-port between 1 and 65535")
		}
		t.Resources, t.Retired, t.PrivilegedNamespaces, t.WebhookPort = partitions.served, *partitions.retired, *privileged, uint16(*webhookPort)
		var rangeErr, ownErr, mizarErr, authorityErr error
		t.Range, rangeErr = parseVPCRange(*vpcRange)
		t.Own, ownErr = loadKubeconfig(*kubeconfig)
		t.Mizar, mizarErr = loadKubeconfig(*mizarKubeconfig)
		t.Authority, authorityErr = authority.Load(*caDir)
		if err := errors.Join(validateTenantName(t.Name), rangeErr, ownErr, mizarErr, authorityErr); err != nil {
			return err
		}
		result, err := t.Create(ctx, *outDir)
		if err != nil {
			return err
		}
		for _, warning := range result.Warnings {
			fmt.Fprintln(os.Stderr, "Warning:", warning)
		}
		fmt.Printf(`The tenant %s has the VPC %s. On each host of its control plane:
  1. Copy %[3]s/tenant and %[3]s/aggregator to /etc/mizar, and give them to the user 65532.
  2. Copy the files in %[3]s/manifests to the kubelet's directory of static pods.
Repeat this command and the first step before %[4]s, when the credentials expire.
`, t.Name, t.Range, *outDir, result.Expiry.UTC().Format(time.RFC3339))
		return nil
	}
}

func validateTenantName(name string) error {
	if len(name) > 55 || len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("--name must have at most 55 lower-case letters, digits and hyphens, unlike %q", name)
	}
	if name == api.SystemNamespace || name == "default" || strings.HasPrefix(name, "kube-") {
		return fmt.Errorf("--name cannot be %s, which is reserved for the Mizar partition's own namespaces", name)
	}
	return nil
}

func parseVPCRange(text string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(text)
	bits := prefix.Bits()
	if err != nil || bits < 8 || bits > 30 {
		return netip.Prefix{}, fmt.Errorf("--vpc-range must be an IPv4 range with a prefix of 8 to 30, such as 10.0.0.0/16, unlike %q", text)
	}
	prefix, err = network.ParseRange(api.Range{IP: prefix.Addr().String(), Prefix: int32(bits)})
	if err != nil {
		return netip.Prefix{}, fmt.Errorf("--vpc-range: %w", err)
	}
	return prefix, nil
}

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

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/authority"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/companions/mizar/provision"
)

func bindCreateTenant(flags *flag.FlagSet) func(context.Context) error {
	var t provision.Tenant
	flags.StringVar(&t.Name, "name", "", "The tenant's name, which its namespace and its Vpc in the Mizar partition get.")
	vpcRange := flags.String("vpc-range", "", "The addresses of the tenant's pods, such as 10.0.0.0/16.")
	kubeconfig := flags.String("kubeconfig", "", "An administrator's kubeconfig of the tenant partition's API server.")
	mizarKubeconfig := flags.String("mizar-kubeconfig", "", "An administrator's kubeconfig of the Mizar partition's API server.")
	partitions := bindPartitions(flags, "NAME=KUBECONFIG, with an administrator's kubeconfig of a resource partition. Repeat it for each.")
	flags.BoolVar(&t.StockKubelets, "stock-kubelets", false, "The tenant partition is also the only resource partition, and runs the daemons in "+api.SystemNamespace+".")
	caDir := flags.String("ca-dir", "", "The directory with ca.crt and ca.key of the authority that the daemons trust.")
	outDir := flags.String("out-dir", "", "Where to write the static pods and their files.")
	choices := bindChoices(flags)

	return func(ctx context.Context) error {
		if err := errors.Join(require(flags, "name", "vpc-range", "kubeconfig", "mizar-kubeconfig", "ca-dir", "out-dir"), partitions.validate()); err != nil {
			return err
		}
		t.Resources, t.Retired = partitions.served, *partitions.retired
		var choicesErr, rangeErr, ownErr, mizarErr, authorityErr error
		t.Choices, choicesErr = choices()
		t.Range, rangeErr = parseVPCRange(*vpcRange)
		t.Own, ownErr = loadKubeconfig(*kubeconfig)
		t.Mizar, mizarErr = loadKubeconfig(*mizarKubeconfig)
		t.Authority, authorityErr = authority.Load(*caDir)
		if err := errors.Join(validateTenantName(t.Name), choicesErr, rangeErr, ownErr, mizarErr, authorityErr); err != nil {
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

// bindChoices binds the flags whose values a repeated run keeps. It returns what reads those that are given.
func bindChoices(flags *flag.FlagSet) func() (provision.Choices, error) {
	const kept = " Without this flag, an existing tenant keeps its own."
	validity := flags.Duration("validity", provision.DefaultValidity, "How long the certificates and the tokens last."+kept)
	image := flags.String("image", provision.DefaultImage, "The image of the static pods."+kept)
	port := flags.Uint("webhook-port", provision.DefaultWebhookPort, "The port on loopback at which the operator serves the admission webhooks."+kept)
	privileged := bindPrivilegedNamespaces(flags)
	noPrivileged := flags.Bool("no-privileged-namespaces", false, "Clear the privileged namespaces, which an existing tenant otherwise keeps.")

	return func() (choices provision.Choices, err error) {
		// An API server issues no shorter tokens.
		if *validity < 10*time.Minute || *port == 0 || *port > math.MaxUint16 {
			return choices, errors.New("--validity must be at least 10m, and --webhook-port between 1 and 65535")
		}
		if *noPrivileged && len(*privileged) > 0 {
			return choices, errors.New("--no-privileged-namespaces contradicts --privileged-namespace")
		}
		if *noPrivileged || len(*privileged) > 0 {
			choices.PrivilegedNamespaces = privileged
		}
		webhookPort := uint16(*port)
		flags.Visit(func(given *flag.Flag) {
			switch given.Name {
			case "validity":
				choices.Validity = validity
			case "image":
				choices.Image = image
			case "webhook-port":
				choices.WebhookPort = &webhookPort
			}
		})
		return choices, require(flags, "image")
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

// Package provision creates a tenant in the partitions, and writes the files of its static pods.
package provision

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/aggregator"
	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/authority"
)

// Tenant describes one. Each config is an administrator's, and its address must also work on the tenant's control plane.
type Tenant struct {
	// Name is that of its namespace and its Vpc in the Mizar partition.
	Name  string
	Range netip.Prefix

	Own, Mizar *rest.Config
	Resources  []aggregator.Partition
	Retired    []string
	// StockKubelets says that the tenant partition is also the only resource partition, and runs the daemons.
	StockKubelets bool

	Authority *authority.Authority
	Choices   Choices
}

// Result is what the person who has created a tenant needs to know.
type Result struct {
	// Expiry is when the first certificate or token ends.
	Expiry   time.Time
	Warnings []string
}

// A partition is an administrator's client of one API server.
type partition struct {
	client.Client

	name, title string
	config      *rest.Config
}

// A creation is one run for one tenant.
type creation struct {
	Tenant
	settings

	own, mizar partition
	resources  []partition
	// files are by their paths in the directory.
	files  map[string][]byte
	result Result
}

// Create changes nothing until all checks have passed. If it is repeated, it completes what is missing, and renews the
// certificates and the tokens. The earlier ones stay valid.
func (t Tenant) Create(ctx context.Context, dir string) (Result, error) {
	c := &creation{Tenant: t, files: map[string][]byte{}}
	for _, phase := range []func(context.Context) error{
		c.connect,
		c.checkNoAggregators, c.checkPartitionsDiffer, c.checkVPC, c.checkResourcePartitions, c.checkAuthority, c.resolveSettings,
		func(context.Context) error { return checkOwner(dir, t.Name) },
		func(context.Context) error { return checkWritable(dir) },
		c.applyToTenantPartition, c.applyToMizarPartition, c.recordSettings, c.applyToResourcePartitions,
		c.issueCertificates, c.issueKubeconfigs, c.renderStaticPods,
	} {
		if err := phase(ctx); err != nil {
			return Result{}, err
		}
	}
	return c.result, writeFiles(dir, c.files)
}

func (c *creation) connect(context.Context) error {
	scheme := runtime.NewScheme()
	api.AddToScheme(scheme)
	failures := errors.Join(corev1.AddToScheme(scheme), networkingv1.AddToScheme(scheme), rbacv1.AddToScheme(scheme), authenticationv1.AddToScheme(scheme))
	connect := func(name, title string, config *rest.Config) partition {
		administrator, err := client.New(config, client.Options{Scheme: scheme, FieldOwner: "mizar-create-tenant"})
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("the kubeconfig of %s: %w", title, err))
		}
		return partition{administrator, name, title, config}
	}
	c.own, c.mizar = connect("own", "the tenant partition", c.Own), connect("mizar", "the Mizar partition", c.Mizar)
	for _, resource := range c.Resources {
		c.resources = append(c.resources, connect(resource.Name, "the resource partition "+resource.Name, resource.Config))
	}
	return failures
}

func (c *creation) partitions() []partition {
	return append([]partition{c.own, c.mizar}, c.resources...)
}

func (c *creation) vpcKey() client.ObjectKey {
	return client.ObjectKey{Namespace: c.Name, Name: c.Name}
}

func (c *creation) vpcRange() api.Range {
	return api.Range{IP: c.Range.Addr().String(), Prefix: int32(c.Range.Bits())} //nolint:gosec // A prefix has at most 128 bits.
}

package provision

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/aggregator"
	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/tenant"
	"github.com/kyma-project/kim/internal/companions/mizar/workload"
	"github.com/kyma-project/kim/internal/kube"
)

// checkNoAggregators keeps an aggregator's address out of the kubeconfigs, with which the tenant's aggregator could call itself.
func (c *creation) checkNoAggregators(ctx context.Context) error {
	for _, p := range c.partitions() {
		server, err := discovery.NewDiscoveryClientForConfig(p.config)
		if err != nil {
			return fmt.Errorf("the kubeconfig of %s: %w", p.title, err)
		}
		err = server.RESTClient().Get().AbsPath(aggregator.ReportPath).Do(ctx).Error()
		if err == nil {
			return fmt.Errorf("the kubeconfig of %s leads to an aggregator at %s; use one that leads to the API server itself", p.title, p.config.Host)
		}
		// An API server forbids an unknown path to an administrator whose role lists only resources.
		if !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
			return fmt.Errorf("reaching %s: %w", p.title, err)
		}
	}
	return nil
}

// checkPartitionsDiffer keeps a tenant's webhooks out of a partition that serves all tenants.
func (c *creation) checkPartitionsDiffer(ctx context.Context) error {
	var clusters []types.UID
	partitions := c.partitions()
	for _, p := range partitions {
		var system corev1.Namespace
		if err := p.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, &system); err != nil {
			return fmt.Errorf("reaching %s: %w", p.title, err)
		}
		clusters = append(clusters, system.UID)
	}
	if c.StockKubelets {
		if len(c.resources) != 1 || clusters[len(clusters)-1] != clusters[0] {
			return errors.New("--stock-kubelets needs exactly one --resource-partition, which leads to the tenant partition")
		}
		clusters = clusters[:len(clusters)-1]
	}
	for i, cluster := range clusters {
		if first := slices.Index(clusters, cluster); first < i {
			return fmt.Errorf("the kubeconfigs of %s and of %s lead to the same cluster; only --stock-kubelets lets a tenant partition be its own resource partition", partitions[first].title, partitions[i].title)
		}
	}
	return nil
}

func (c *creation) checkVPC(ctx context.Context) error {
	vpc, err := kube.Find[api.Vpc](ctx, c.mizar, c.Name, c.Name)
	if err != nil {
		return fmt.Errorf("reading the Vpc in the Mizar partition, in which Mizar must be installed: %w", err)
	}
	bound, boundErr := tenant.BoundVPC(ctx, c.own)
	ranges, err := tenant.ServiceRanges(ctx, c.own)
	if err := errors.Join(boundErr, err); err != nil {
		return err
	}
	overlaps := strings.Join(workload.ServiceRanges(c.Range, ranges).Refusals, ", and ")
	switch {
	case bound != "" && bound != c.vpcKey().String():
		return fmt.Errorf("the tenant partition at %s already belongs to the Vpc %s", c.Own.Host, bound)
	case vpc == nil && overlaps != "":
		return errors.New(overlaps)
	case vpc == nil:
		return nil
	case bound == "":
		binding := tenant.NewBinding(c.vpcKey())
		return fmt.Errorf("the Vpc %s exists, but the tenant partition at %s does not belong to it; choose another name, or if the Vpc is meant for this partition, create its ConfigMap %s with vpc: %[1]s",
			c.vpcKey(), c.Own.Host, client.ObjectKeyFromObject(binding))
	case vpc.DeletionTimestamp != nil:
		return fmt.Errorf("the Vpc %s is being deleted", c.vpcKey())
	case vpc.Spec.Range != c.vpcRange():
		return fmt.Errorf("the Vpc %s has the range %s/%d, which cannot be changed to %s", c.vpcKey(), vpc.Spec.IP, vpc.Spec.Prefix, c.Range)
	case overlaps != "":
		// The tenant has pods, whose operator still needs its upgrades and new certificates.
		c.result.Warnings = append(c.result.Warnings, overlaps+", so new Services will be refused")
	}
	return nil
}

func (c *creation) checkResourcePartitions(ctx context.Context) error {
	for _, p := range c.resources {
		if err := p.Get(ctx, client.ObjectKey{Name: aggregatorRole}, &rbacv1.ClusterRole{}); err != nil {
			return fmt.Errorf("reading a role in %s, to which resource-partition.yaml must have been applied: %w", p.title, err)
		}
	}
	record, err := kube.Find[corev1.ConfigMap](ctx, c.own, api.SystemNamespace, aggregator.RecordName)
	if err != nil {
		return fmt.Errorf("reading the tenant partition's record of resource partitions: %w", err)
	}
	if record == nil {
		return nil
	}
	return aggregator.RefuseLeftOut(record, c.Resources, c.Retired)
}

// checkAuthority saves the tenant from certificates that every daemon would refuse.
func (c *creation) checkAuthority(ctx context.Context) error {
	secret, err := kube.Find[corev1.Secret](ctx, c.mizar, api.SystemNamespace, "daemon-tls")
	if err != nil {
		return fmt.Errorf("reading the Secret daemon-tls in the Mizar partition: %w", err)
	}
	if secret == nil {
		return nil
	}
	trusted, err := cert.ParseCertsPEM(secret.Data["ca.crt"])
	if err != nil {
		return fmt.Errorf("ca.crt in the Secret daemon-tls of the Mizar partition: %w", err)
	}
	if !slices.ContainsFunc(trusted, c.Authority.Certificate().Equal) {
		return errors.New("the daemons do not trust this authority: its certificate is not in ca.crt of the Secret daemon-tls in the Mizar partition")
	}
	return nil
}

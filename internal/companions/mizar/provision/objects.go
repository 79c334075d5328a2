package provision

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	rbacv1apply "k8s.io/client-go/applyconfigurations/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/tenant"
	"github.com/kyma-project/kim/internal/document"
)

// These names are those in the manifests.
const (
	operatorAccount   = "tenant-operator"
	aggregatorAccount = "aggregator"
	aggregatorRole    = "mizar-aggregator"
)

// The webhooks are for all namespaces, unless the daemons run in the tenant partition. They would refuse those pods.
const (
	allNamespaces    = "namespaceSelector: {}"
	allButTheDaemons = "namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [" + api.SystemNamespace + "]}]}"
)

// DefaultWebhookPort is the one in tenant-partition.yaml.
const DefaultWebhookPort = 9657

func webhookAddress(port uint16) string {
	return fmt.Sprint("127.0.0.1:", port)
}

// applyToTenantPartition comes first. A repeated run would take a Vpc without the binding for that of another partition.
func (c *creation) applyToTenantPartition(ctx context.Context) error {
	namespaces := allNamespaces
	if c.StockKubelets {
		namespaces = allButTheDaemons
	}
	fillIn := strings.NewReplacer(allNamespaces, namespaces, webhookAddress(DefaultWebhookPort), webhookAddress(c.WebhookPort),
		`caBundle: ""`, "caBundle: "+base64.StdEncoding.EncodeToString(c.Authority.PEM))
	for _, name := range []string{"tenant-partition.yaml", "aggregator.yaml"} {
		objects, err := readManifest(name, fillIn)
		if err != nil {
			return err
		}
		if err := c.own.apply(ctx, objects...); err != nil {
			return err
		}
	}
	if err := c.own.Create(ctx, tenant.NewBinding(c.vpcKey())); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("recording the VPC in the tenant partition: %w", err)
	}
	return nil
}

func (c *creation) applyToMizarPartition(ctx context.Context) error {
	operator := account(c.Name, operatorAccount)
	if err := c.mizar.apply(ctx,
		corev1apply.Namespace(c.Name),
		corev1apply.ServiceAccount(operatorAccount, c.Name),
		rbacv1apply.RoleBinding(operatorAccount, c.Name).WithRoleRef(role("ClusterRole", "mizar-tenant-operator")).WithSubjects(operator),
		rbacv1apply.RoleBinding(c.Name+"-droplet-reader", api.SystemNamespace).WithRoleRef(role("Role", "droplet-reader")).WithSubjects(operator),
	); err != nil {
		return err
	}
	// An existing Vpc keeps what has been set in it since.
	vpc := &api.Vpc{ObjectMeta: metav1.ObjectMeta{Namespace: c.Name, Name: c.Name}, Spec: api.VpcSpec{Range: c.vpcRange()}}
	if err := c.mizar.Create(ctx, vpc); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("creating the Vpc %s: %w", c.vpcKey(), err)
	}
	return nil
}

// readerAccount reads a resource partition's Nodes. Each tenant has its own, so that one tenant's tokens can be revoked.
func (c *creation) readerAccount() string {
	return aggregatorAccount + "-" + c.Name
}

func (c *creation) applyToResourcePartitions(ctx context.Context) error {
	for _, p := range c.resources {
		if err := p.apply(ctx,
			corev1apply.ServiceAccount(c.readerAccount(), api.SystemNamespace),
			rbacv1apply.ClusterRoleBinding(aggregatorRole+"-"+c.Name).WithRoleRef(role("ClusterRole", aggregatorRole)).WithSubjects(account(api.SystemNamespace, c.readerAccount())),
		); err != nil {
			return err
		}
	}
	return nil
}

func role(kind, name string) *rbacv1apply.RoleRefApplyConfiguration {
	return rbacv1apply.RoleRef().WithAPIGroup("rbac.authorization.k8s.io").WithKind(kind).WithName(name)
}

func account(namespace, name string) *rbacv1apply.SubjectApplyConfiguration {
	return rbacv1apply.Subject().WithKind("ServiceAccount").WithNamespace(namespace).WithName(name)
}

func (p partition) apply(ctx context.Context, objects ...runtime.ApplyConfiguration) error {
	for _, object := range objects {
		if err := p.Apply(ctx, object, client.ForceOwnership); err != nil {
			return fmt.Errorf("writing to %s: %w", p.title, err)
		}
	}
	return nil
}

func readManifest(name string, fillIn *strings.Replacer) (objects []runtime.ApplyConfiguration, err error) {
	text, err := config.Files.ReadFile("mizar/" + name)
	if err != nil {
		return nil, err
	}
	documents, err := document.Read(strings.NewReader(fillIn.Replace(string(text))))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, source := range documents {
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(source); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		objects = append(objects, client.ApplyConfigurationFromUnstructured(object))
	}
	return objects, nil
}

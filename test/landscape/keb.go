package landscape

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	securityv1alpha1 "github.com/gardener/gardener/pkg/apis/security/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/document"
)

// kebOrders holds, by provider, what KEB's plans order beyond the clouds that every landscape has.
var kebOrders = map[string]cloud{
	"aws": {
		machines: slices.Concat(
			sized([]string{"c7i.%s", "m5.%s", "m6i.%s", "m7i.%s", "r8i.%s"}, "large"),
			sized([]string{"c7i.%s", "m5.%s", "m6i.%s", "m7i.%s", "r8i.%s", "g4dn.%s", "g6.%s"}, "xlarge 2xlarge 4xlarge 8xlarge 12xlarge 16xlarge")),
		regions: slices.Concat(
			zoned("%s%s", "a b c", "ap-northeast-1 ap-northeast-2 ap-southeast-1 ap-southeast-2 eu-west-1"),
			zoned("%s%s", "a b d", "ca-central-1"), zoned("%s%s", "f", "us-east-1"), zoned("%s%s", "a b c d", "us-west-2")),
	},
	"azure": {
		machines: slices.Concat(
			sized([]string{"Standard_D%s_v3", "Standard_D%ss_v5", "Standard_F%ss_v2"}, "4 8 16 32 48 64"),
			[]string{"Standard_F2s_v2"}, sized([]string{"Standard_NC%sas_T4_v3"}, "4 8 16 64")),
		volumes: []string{"Standard_LRS"},
		regions: zoned("%[2]s", "1 2 3", "australiaeast brazilsouth canadacentral centralus eastus japaneast northeurope southeastasia uksouth westus2"),
	},
	"gcp": {
		machines: slices.Concat(
			sized([]string{"n2-standard-%s"}, "8 16 32 48 64"), sized([]string{"c2d-highcpu-%s"}, "2 4 8 16 32 56"),
			sized([]string{"g2-standard-%s"}, "4 8 12 16 24 32 48")),
		volumes: []string{"pd-standard"},
		regions: zoned("%s-%s", "a b c",
			"asia-northeast1 asia-northeast2 asia-south1 asia-southeast1 australia-southeast1 europe-west4 me-central2 me-west1 southamerica-east1 us-east4 us-west1"),
	},
	"openstack": {
		machines: sized([]string{"g_%s"}, "c6_m24 c8_m32 c12_m48 c16_m64 c32_m128 c64_m256"),
		regions: slices.Concat(
			zoned("%s%s", "a", "ap-ae-1 ap-jp-1"), zoned("%s%s", "a b", "ap-au-1 eu-de-2 na-us-2"), zoned("%s%s", "a b d", "na-us-1")),
	},
	"alicloud": {
		machines: sized([]string{"ecs.g9i.%s"}, "xlarge 2xlarge 4xlarge 8xlarge 12xlarge 16xlarge"),
		regions:  slices.Concat(zoned("%s%s", "a b c", "ap-southeast-1 eu-central-1"), zoned("%s%s", "a b", "eu-west-1")),
	},
	"gdch": {
		machines: sized([]string{"n3-standard-%s-gdc"}, "2 4 8 16 32 64"),
		volumes:  []string{"Standard"},
		regions:  zoned("%s-%s", "a b c", "us-west16"),
	},
}

// kebEURegions also serve the platform regions that restrict access to the EU.
var kebEURegions = []string{"europe-west3", "eu-de-1", "eu-de-2"}

// sized names each size of each family of machines.
func sized(families []string, sizes string) (machines []string) {
	for _, family := range families {
		for size := range strings.FieldsSeq(sizes) {
			machines = append(machines, fmt.Sprintf(family, size))
		}
	}
	return machines
}

// zoned describes regions whose zones the format names from the region and a suffix.
func zoned(format, suffixes, names string) (regions []region) {
	for name := range strings.FieldsSeq(names) {
		r := region{name: name}
		for suffix := range strings.FieldsSeq(suffixes) {
			r.zones = append(r.zones, fmt.Sprintf(format, name, suffix))
		}
		regions = append(regions, r)
	}
	return regions
}

// extendedForKEB returns a copy with KEB's orders, and with a Seed in each region that those add.
func (c cloud) extendedForKEB() cloud {
	orders := kebOrders[c.provider]
	c.machines = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.machines, orders.machines))))
	c.volumes, c.regions = slices.Concat(c.volumes, orders.volumes), slices.Clone(c.regions)
	for _, added := range orders.regions {
		if i := slices.IndexFunc(c.regions, func(r region) bool { return r.name == added.name }); i >= 0 {
			c.regions[i].zones = slices.Concat(c.regions[i].zones, added.zones)
		} else {
			added.seed = c.provider + "-" + added.name
			c.regions = append(c.regions, added)
		}
	}
	for i, r := range c.regions {
		c.regions[i].eu = r.eu || slices.Contains(kebEURegions, r.name)
	}
	return c
}

// identity is what all bindings of a cloud's pool refer to. A Secret would hold up the start for minutes:
// for each binding, admission checks it with two requests through a client that is fixed at five a second.
func (c cloud) identity() *securityv1alpha1.WorkloadIdentity {
	return &securityv1alpha1.WorkloadIdentity{
		ObjectMeta: inProject(c.provider + "-account"),
		Spec:       securityv1alpha1.WorkloadIdentitySpec{Audiences: []string{c.provider}, TargetSystem: securityv1alpha1.TargetSystem{Type: c.provider}},
	}
}

// accountPool returns the bindings that KEB picks from by their labels. It uses an unshared one up for each global account.
func (c cloud) accountPool() (bindings []client.Object) {
	credentials := corev1.ObjectReference{
		APIVersion: securityv1alpha1.SchemeGroupVersion.String(), Kind: "WorkloadIdentity", Namespace: ProjectNamespace, Name: c.identity().Name,
	}
	add := func(hyperscaler string, eu bool, unshared int) {
		prefix := strings.ReplaceAll(hyperscaler, "_", "-")
		if eu {
			prefix += "-eu"
		}
		for i := range unshared + 1 {
			binding := &securityv1alpha1.CredentialsBinding{
				ObjectMeta: inProject(fmt.Sprintf("%s-%d", prefix, i)), Provider: securityv1alpha1.CredentialsBindingProvider{Type: c.provider}, CredentialsRef: credentials,
			}
			binding.Labels = map[string]string{"hyperscalerType": hyperscaler}
			if i == 0 {
				binding.Name, binding.Labels["shared"] = prefix+"-shared", "true"
			}
			if eu {
				binding.Labels["euAccess"] = "true"
			}
			bindings = append(bindings, binding)
		}
	}
	if c.provider != "openstack" {
		add(c.provider, false, 30)
		if slices.ContainsFunc(c.regions, func(r region) bool { return r.eu }) {
			add(c.provider, true, 10)
		}
		return bindings
	}
	// An account of OpenStack belongs to one region.
	for _, r := range c.regions {
		add("openstack_"+r.name, false, 5)
		if r.eu {
			add("openstack_"+r.name, true, 5)
		}
	}
	return bindings
}

// writeAuditTenants replaces the sample's tenants by one for each region of the garden, a user's own included.
func (l *Landscape) writeAuditTenants(ctx context.Context) error {
	if !l.options.ForKEB {
		return nil
	}
	var profiles gardener.CloudProfileList
	if err := l.Garden.List(ctx, &profiles); err != nil {
		return err
	}
	tenants := map[string]map[string]config.AuditTenant{}
	for _, profile := range profiles.Items {
		provider := profile.Spec.Type
		if tenants[provider] == nil {
			tenants[provider] = map[string]config.AuditTenant{}
		}
		for _, r := range profile.Spec.Regions {
			tenants[provider][r.Name] = config.AuditTenant{TenantID: provider + "-" + r.Name, ServiceURL: "https://audit.example.org", SecretName: "auditlog-secret"}
		}
	}
	text, err := document.YAML(tenants)
	if err != nil {
		return err
	}
	return os.WriteFile(l.Path("config/audit-tenants.yaml"), text, 0o600)
}

package landscape

import (
	"context"
	"fmt"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	securityv1alpha1 "github.com/gardener/gardener/pkg/apis/security/v1alpha1"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ProjectNamespace is where the operator's Shoots live.
const ProjectNamespace = "garden-kyma"

const euAccess = "eu-access-only"

// A region of a cloud, and the Seed in it, if any.
type region struct {
	name, seed string
	zones      []string
	eu         bool
}

func lettered(name, seed, separator string, letters ...string) region {
	r := region{name: name, seed: seed}
	for _, letter := range letters {
		r.zones = append(r.zones, name+separator+letter)
	}
	return r
}

func (r region) inEU() region {
	r.eu = true
	return r
}

// A cloud is what the garden offers of one provider.
type cloud struct {
	provider, profile string
	machines, volumes []string
	regions           []region
}

var clouds = []cloud{
	{"aws", "aws", []string{"m6i.large", "m6i.xlarge", "m6i.2xlarge", "m7i.large", "m7i.xlarge", "m7i.2xlarge"}, []string{"gp3", "gp2"}, []region{
		lettered("eu-central-1", "aws-frankfurt", "", "a", "b", "c", "d").inEU(),
		lettered("us-east-1", "aws-virginia", "", "a", "b", "c", "d"),
		lettered("eu-west-2", "", "", "a", "b", "c"),
		lettered("ap-south-1", "", "", "a", "b", "c"),
		lettered("sa-east-1", "", "", "a", "b", "c"),
	}},
	{"azure", "az", []string{"Standard_D2s_v5", "Standard_D4s_v5"}, []string{"StandardSSD_LRS"}, []region{
		{name: "westeurope", seed: "azure-amsterdam", zones: []string{"1", "2", "3"}},
		{name: "switzerlandnorth", seed: "azure-zurich", zones: []string{"1", "2", "3"}, eu: true},
	}},
	{"gcp", "gcp", []string{"n2-standard-2", "n2-standard-4"}, []string{"pd-balanced"}, []region{
		lettered("europe-west3", "gcp-frankfurt", "-", "a", "b", "c"),
		lettered("us-central1", "", "-", "a", "b", "c"),
	}},
	{"openstack", "converged-cloud-kyma", []string{"g_c2_m8", "g_c4_m16"}, nil, []region{lettered("eu-de-1", "openstack-rot", "", "a", "b", "d")}},
	{"alicloud", "alicloud", []string{"ecs.g9i.large"}, []string{"cloud_essd"}, []region{lettered("cn-shanghai", "alicloud-shanghai", "-", "l", "m", "n")}},
	{"gdch", "cat", []string{"n3-standard-4"}, nil, []region{lettered("gdc-west1", "gdch-west", "-", "a", "b", "c")}},
}

// globalReadAccess is what gardener-operator grants in every garden.
func globalReadAccess() []client.Object {
	name := metav1.ObjectMeta{Name: "gardener.cloud:system:read-global-resources"}
	return []client.Object{
		&rbacv1.ClusterRole{ObjectMeta: name, Rules: []rbacv1.PolicyRule{{
			APIGroups: []string{gardener.GroupName}, Resources: []string{"cloudprofiles", "controllerregistrations", "exposureclasses", "seeds"}, Verbs: []string{"get", "list", "watch"},
		}}},
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: name, RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: name.Name},
			Subjects: []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: "system:authenticated"}},
		},
	}
}

// populateGarden creates a project with an account, a CloudProfile and Seeds for each provider.
func populateGarden(ctx context.Context, garden *Server, forKEB bool) error {
	objects := append(projectObjects(), globalReadAccess()...)
	var (
		seeds    []*gardener.Seed
		accounts []client.Object
	)
	for _, cloud := range clouds {
		if forKEB {
			cloud = cloud.extendedForKEB()
			objects, accounts = append(objects, cloud.identity()), append(accounts, cloud.accountPool()...)
		}
		account := inProject(cloud.provider + "-account")
		objects = append(objects,
			cloudProfile(cloud.profile, cloud.provider, cloud.machines, cloud.volumes, cloud.regions),
			&corev1.Secret{ObjectMeta: account},
			&gardener.SecretBinding{
				ObjectMeta: account, Provider: &gardener.SecretBindingProvider{Type: cloud.provider},
				SecretRef: corev1.SecretReference{Namespace: account.Namespace, Name: account.Name},
			},
			&securityv1alpha1.CredentialsBinding{
				ObjectMeta: account, Provider: securityv1alpha1.CredentialsBindingProvider{Type: cloud.provider},
				CredentialsRef: corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: account.Namespace, Name: account.Name},
			})
		for _, r := range cloud.regions {
			if r.seed != "" {
				seeds = append(seeds, NewSeed(r.seed, cloud.provider, r.name, r.zones[:min(3, len(r.zones))]...))
				seeds[len(seeds)-1].Spec.AccessRestrictions = r.restrictions()
			}
		}
	}
	// One that is there and cannot be used shows what a refusal looks like.
	london := NewSeed("aws-london", "aws", "eu-west-2", "eu-west-2a")
	london.Spec.Taints = []gardener.SeedTaint{{Key: "seed.gardener.cloud/protected"}}

	for _, object := range objects {
		if err := garden.createPatiently(ctx, object); err != nil {
			return err
		}
	}
	// These do not depend on each other, and KEB's catalogue has hundreds.
	var rest errgroup.Group
	rest.SetLimit(8)
	for _, seed := range append(seeds, london) {
		rest.Go(func() error { return garden.CreateSeed(ctx, seed) })
	}
	for _, account := range accounts {
		rest.Go(func() error { return garden.createPatiently(ctx, account) })
	}
	return rest.Wait()
}

func inProject(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: ProjectNamespace, Name: name}
}

func projectObjects() []client.Object {
	extensions := &gardener.ControllerRegistration{ObjectMeta: metav1.ObjectMeta{Name: "extensions"}}
	register := func(kind string, types ...string) {
		for _, name := range types {
			extensions.Spec.Resources = append(extensions.Spec.Resources, gardener.ControllerResource{Kind: kind, Type: name})
		}
	}
	for _, cloud := range clouds {
		for _, kind := range []string{"Infrastructure", "ControlPlane", "Worker"} {
			register(kind, cloud.provider)
		}
	}
	register("DNSRecord", "aws-route53")
	register("Network", "calico")
	register("OperatingSystemConfig", "gardenlinux")
	register("ContainerRuntime", "gvisor")
	register("Extension", "shoot-dns-service", "shoot-cert-service", "shoot-oidc-service", "shoot-auditlog-service",
		"shoot-networking-filter", "acl", "registry-cache", "shoot-nvidia-openshell", "shoot-lakom-service")

	policy := map[string]string{"policy": "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Request}]\n"}
	return []client.Object{
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "garden"}},
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
			Name: ProjectNamespace, Labels: map[string]string{"gardener.cloud/role": "project", "project.gardener.cloud/name": "kyma"},
		}},
		&gardener.Project{ObjectMeta: metav1.ObjectMeta{Name: "kyma"}, Spec: gardener.ProjectSpec{
			Namespace:   new(ProjectNamespace),
			Tolerations: &gardener.ProjectTolerations{Whitelist: []gardener.Toleration{{Key: "kyma-dedicated"}}},
		}},
		extensions,
		&gardener.ExposureClass{ObjectMeta: metav1.ObjectMeta{Name: "converged-cloud-internet"}, Handler: "public"},
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "garden", Name: "seed-dns"}},
		&corev1.Secret{ObjectMeta: inProject("dns-credentials")},
		&corev1.Secret{ObjectMeta: inProject("auditlog-secret")},
		&corev1.ConfigMap{ObjectMeta: inProject("audit-policy"), Data: policy},
		&corev1.ConfigMap{ObjectMeta: inProject("experimental-audit-policy"), Data: policy},
	}
}

func (r region) restrictions() []gardener.AccessRestriction {
	if !r.eu {
		return nil
	}
	return []gardener.AccessRestriction{{Name: euAccess}}
}

func cloudProfile(name, provider string, machines, volumes []string, regions []region) *gardener.CloudProfile {
	spec := gardener.CloudProfileSpec{Type: provider, MachineImages: []gardener.MachineImage{{Name: "gardenlinux"}}}
	for _, version := range []string{"1.35.2", "1.34.5", "1.34.3", "1.33.8", "1.33.5"} {
		spec.Kubernetes.Versions = append(spec.Kubernetes.Versions, gardener.ExpirableVersion{Version: version})
	}
	for _, version := range []string{"1877.10.0", "1877.8.0"} {
		spec.MachineImages[0].Versions = append(spec.MachineImages[0].Versions, gardener.MachineImageVersion{
			ExpirableVersion: gardener.ExpirableVersion{Version: version},
			Architectures:    []string{"amd64"},
			CRI:              []gardener.CRI{{Name: gardener.CRINameContainerD, ContainerRuntimes: []gardener.ContainerRuntime{{Type: "gvisor"}}}},
		})
	}
	for _, machine := range machines {
		spec.MachineTypes = append(spec.MachineTypes, gardener.MachineType{Name: machine, CPU: resource.MustParse("4"), Memory: resource.MustParse("16Gi")})
	}
	for _, volume := range volumes {
		spec.VolumeTypes = append(spec.VolumeTypes, gardener.VolumeType{Name: volume, Class: "standard"})
	}
	for _, r := range regions {
		listed := gardener.Region{Name: r.name, AccessRestrictions: r.restrictions()}
		for _, zone := range r.zones {
			listed.Zones = append(listed.Zones, gardener.AvailabilityZone{Name: zone})
		}
		spec.Regions = append(spec.Regions, listed)
	}
	return &gardener.CloudProfile{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
}

// NewSeed describes a Seed that is ready.
func NewSeed(name, provider, region string, zones ...string) *gardener.Seed {
	credentials := corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: "garden", Name: "seed-dns"}
	return &gardener.Seed{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: gardener.SeedSpec{
			Provider: gardener.SeedProvider{Type: provider, Region: region, Zones: zones},
			Networks: gardener.SeedNetworks{Nodes: new("172.16.0.0/16"), Pods: "172.17.0.0/16", Services: "172.18.0.0/16"},
			Ingress:  &gardener.Ingress{Domain: name + ".seeds.example.org", Controller: gardener.IngressController{Kind: "nginx"}},
			DNS: gardener.SeedDNS{
				Provider: &gardener.SeedDNSProvider{Type: "aws-route53", CredentialsRef: &credentials},
				Internal: &gardener.SeedDNSProviderConfig{Type: "aws-route53", Domain: "internal.example.org", CredentialsRef: credentials},
				Defaults: []gardener.SeedDNSProviderConfig{{Type: "aws-route53", Domain: "shoots.example.org", CredentialsRef: credentials}},
			},
		},
		Status: gardener.SeedStatus{
			Conditions:    []gardener.Condition{{Type: gardener.GardenletReady, Status: gardener.ConditionTrue}},
			LastOperation: &gardener.LastOperation{Type: gardener.LastOperationTypeReconcile, State: gardener.LastOperationStateSucceeded},
		},
	}
}

// CreateSeed stores a Seed together with its status.
func (s *Server) CreateSeed(ctx context.Context, seed *gardener.Seed) error {
	status := *seed.Status.DeepCopy()
	if err := s.createPatiently(ctx, seed); err != nil {
		return err
	}
	seed.Status = status
	return s.Status().Update(ctx, seed)
}

// createPatiently repeats a creation that admission refuses, since its caches may lack what was created just before.
func (s *Server) createPatiently(ctx context.Context, object client.Object) error {
	err := retry.OnError(wait.Backoff{Steps: 300, Duration: 100 * time.Millisecond}, func(error) bool { return ctx.Err() == nil }, func() error {
		return s.Create(ctx, object)
	})
	if err != nil {
		return fmt.Errorf("creating %T %s: %w", object, object.GetName(), err)
	}
	return nil
}

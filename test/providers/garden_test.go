package providers_test

import (
	"bytes"

	aws "github.com/gardener/gardener-extension-provider-aws/pkg/apis/aws/v1alpha1"
	openstack "github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack/v1alpha1"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	security "github.com/gardener/gardener/pkg/apis/security/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// garden is as much of a manager as the webhooks use.
type garden struct {
	manager.Manager

	client client.Client
}

func (g garden) GetClient() client.Client    { return g.client }
func (g garden) GetAPIReader() client.Reader { return g.client }
func (g garden) GetScheme() *runtime.Scheme  { return scheme }

// gardenFor has all that a Shoot refers to. Whether a real garden offers a machine type, an image or a
// zone is no matter of the builder's.
func (p provider) gardenFor(shoot *gardener.Shoot) garden {
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: shoot.Namespace, Name: name} }
	objects := []client.Object{p.profileFor(shoot), &corev1.Secret{ObjectMeta: named("account"), Data: openstackAccount}}
	if name := shoot.Spec.CredentialsBindingName; name != nil {
		objects = append(objects, &security.CredentialsBinding{
			ObjectMeta:     named(*name),
			CredentialsRef: corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: shoot.Namespace, Name: "account"},
		})
	}
	if name := shoot.Spec.SecretBindingName; name != nil {
		objects = append(objects, &gardener.SecretBinding{
			ObjectMeta: named(*name),
			SecretRef:  corev1.SecretReference{Namespace: shoot.Namespace, Name: "account"},
		})
	}
	for _, dns := range ptr.Deref(shoot.Spec.DNS, gardener.DNS{}).Providers {
		if dns.CredentialsRef != nil && ptr.Deref(dns.Primary, false) {
			objects = append(objects, &corev1.Secret{ObjectMeta: named(dns.CredentialsRef.Name), Data: route53Account})
		}
	}
	return garden{client: fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()}
}

// The validators check the form of these, and call no cloud.
var (
	openstackAccount = map[string][]byte{"domainName": []byte("a"), "tenantName": []byte("a"), "username": []byte("a"), "password": []byte("a")}
	route53Account   = map[string][]byte{"accessKeyID": bytes.Repeat([]byte("A"), 20), "secretAccessKey": bytes.Repeat([]byte("a"), 40)}
)

func (p provider) profileFor(shoot *gardener.Shoot) *gardener.CloudProfile {
	profile := &gardener.CloudProfile{ObjectMeta: metav1.ObjectMeta{Name: shoot.Spec.CloudProfile.Name}}
	region := gardener.Region{Name: shoot.Spec.Region}
	for _, pool := range shoot.Spec.Provider.Workers {
		profile.Spec.MachineTypes = append(profile.Spec.MachineTypes, gardener.MachineType{Name: pool.Machine.Type})
		for _, zone := range pool.Zones {
			region.Zones = append(region.Zones, gardener.AvailabilityZone{Name: zone})
		}
	}
	profile.Spec.Regions = []gardener.Region{region}
	if p.profileConfig != nil {
		profile.Spec.ProviderConfig = &runtime.RawExtension{Object: p.profileConfig(shoot)}
	}
	return profile
}

func awsProfileConfig(shoot *gardener.Shoot) runtime.Object {
	config := &aws.CloudProfileConfig{TypeMeta: metav1.TypeMeta{APIVersion: aws.SchemeGroupVersion.String(), Kind: "CloudProfileConfig"}}
	for _, pool := range shoot.Spec.Provider.Workers {
		config.MachineImages = append(config.MachineImages, aws.MachineImages{
			Name: pool.Machine.Image.Name,
			Versions: []aws.MachineImageVersion{{
				Version: ptr.Deref(pool.Machine.Image.Version, ""),
				Regions: []aws.RegionAMIMapping{
					{Name: shoot.Spec.Region, AMI: "ami-1", Architecture: new("amd64")},
					{Name: shoot.Spec.Region, AMI: "ami-2", Architecture: new("arm64")},
				},
			}},
		})
	}
	return config
}

// openstackProfileConfig allows the defaults of the operator's configuration.
func openstackProfileConfig(*gardener.Shoot) runtime.Object {
	return &openstack.CloudProfileConfig{
		TypeMeta: metav1.TypeMeta{APIVersion: openstack.SchemeGroupVersion.String(), Kind: "CloudProfileConfig"},
		Constraints: openstack.Constraints{
			FloatingPools:         []openstack.FloatingPool{{Name: "FloatingIP-external-kyma-01"}},
			LoadBalancerProviders: []openstack.LoadBalancerProvider{{Name: "f5"}},
		},
	}
}

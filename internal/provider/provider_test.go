package provider

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
)

func TestEachProviderOfTheAPIIsComplete(t *testing.T) {
	g := NewWithT(t)
	g.Expect(All).To(HaveLen(len(kimv1.Providers)), "provider.All and kimv1.Providers must list the same providers")
	var settings Settings
	settings.SetDefaults()
	sections := map[*Common]kimv1.ProviderType{}
	for _, name := range kimv1.Providers {
		provider, known := Of(name)
		g.Expect(known).To(BeTrue(), "%s is missing in provider.All", name)
		g.Expect(provider.Configs).NotTo(BeNil(), "%s has no Configs", name)
		g.Expect(settings.CloudProfile(name)).NotTo(BeEmpty(), "the defaults of %s name no CloudProfile", name)
		g.Expect(sections).NotTo(HaveKey(BeIdenticalTo(provider.common(&settings))), "%s reads another provider's section of the configuration", name)
		sections[provider.common(&settings)] = name
	}
}

func TestTheCRDAdmitsExactlyTheKnownProviders(t *testing.T) {
	g := NewWithT(t)
	text, err := config.Files.ReadFile("crd/bases/infrastructuremanager.kyma-project.io_runtimes.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	var crd apiextensionsv1.CustomResourceDefinition
	g.Expect(yaml.Unmarshal(text, &crd)).To(Succeed())
	field := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["shoot"].Properties["provider"].Properties["type"]

	var admitted []kimv1.ProviderType
	for _, value := range field.Enum {
		admitted = append(admitted, kimv1.ProviderType(strings.Trim(string(value.Raw), `"`)))
	}
	g.Expect(admitted).To(ConsistOf(kimv1.Providers), "the enum of ProviderType and kimv1.Providers must agree; then run 'make manifests'")
}

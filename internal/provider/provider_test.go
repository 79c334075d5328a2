package provider

import (
	"io/fs"
	"testing"

	. "github.com/onsi/gomega"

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

		g.Expect(fs.ReadFile(config.Files, "crd/bases/infrastructuremanager.kyma-project.io_runtimes.yaml")).
			To(ContainSubstring("- "+string(name)+"\n"), "the CRD lacks %s: add it to the enum of ProviderType, and run 'make manifests'", name)
	}
}

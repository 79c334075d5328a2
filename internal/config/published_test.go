package config_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/internal/config"
)

func TestADamagedPublicationIsNoEmptyConfiguration(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{"{", "{}", "null", `{"config":{}}`} {
		g.Expect(config.ReadPublished(map[string]string{"configuration.json": text})).Error().To(MatchError(ContainSubstring(config.PublishedName)), text)
	}
	data, err := config.Published{Digest: "abc"}.Data()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(config.ReadPublished(data)).To(HaveField("Digest", "abc"))
}

package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/internal/config"
)

// loadEdited loads a copy of the sample configuration, in which one file has been changed.
func loadEdited(t *testing.T, file string, edit func(string) string) (*config.Config, []config.UnknownKey, error) {
	t.Helper()
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.CopyFS(dir, os.DirFS("../../config/samples/operator"))).To(Succeed())
	text, err := os.ReadFile(filepath.Join(dir, file))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(filepath.Join(dir, file), []byte(edit(string(text))), 0o600)).To(Succeed())
	return config.Load(filepath.Join(dir, "config.yaml"))
}

func replace(old, with string) func(string) string {
	return func(text string) string { return strings.Replace(text, old, with, 1) }
}

func TestEveryWayOfSavingGivesTheSame(t *testing.T) {
	want, unknown, err := config.Load("../../config/samples/operator/config.yaml")
	NewWithT(t).Expect(unknown, err).To(BeEmpty())
	asJSON := func(text string) string {
		converted, _ := yaml.YAMLToJSON([]byte(text))
		return strings.ReplaceAll(strings.ReplaceAll(string(converted), "{", "{\n\t"), "/", `\/`)
	}
	for name, edit := range map[string]func(string) string{
		"BOM and CRLF":   func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"leading dashes": func(text string) string { return "---\n" + text + "---\n" },
		"JSON with tabs": asJSON,
		"keys in another case": strings.NewReplacer("clientID", "ClientID", "issuerURL", "IssuerURL", "converter:", "CONVERTER:", "kubeApiServer", "kubeAPIServer",
			"enableIMDSv2", "enableimdsv2", "key:", "Key:", "tenantID", "TenantId", "begin:", "Begin:").Replace,
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(asJSON(text))
			return encoded
		},
	} {
		for _, file := range []string{"config.yaml", "audit-tenants.yaml", "maintenance-windows.yaml"} {
			got, _, err := loadEdited(t, file, edit)
			NewWithT(t).Expect(got, err).To(Equal(want), "%s: %s", file, name)
		}
	}
}

func TestAnErrorNamesFileKeyAndCause(t *testing.T) {
	for _, c := range []struct {
		file string
		edit func(string) string
		want string
	}{
		{"config.yaml", replace(`"1.34.3"`, "1.30"), "converter.kubernetes.defaultVersion: want text in quotes"},
		{"config.yaml", replace("enableIMDSv2: true", `enableIMDSv2: "true"`), "converter.provider.aws.enableIMDSv2: want true or false"},
		{"config.yaml", replace("- key: kyma-dedicated", "- key: [a]"), "converter.tolerations.ap-south-1[0].key: want text"},
		{"config.yaml", replace("    secretName: dns-credentials\n", ""), "converter.dns.secretName: Required value"},
		{"config.yaml", replace("https://sre", "http://sre"), "defaultOperatorOidc.issuerURL: Invalid value"},
		{"config.yaml", replace("      acl:", "      maxTokenExpiration: 30d\n      acl:"), `maxTokenExpiration: Invalid value: "30d": must be a duration`},
		{"config.yaml", replace("    gdch:", "    worker: {defaultMaxEvictRetries: many}\n    gdch:"), "defaultMaxEvictRetries: Invalid value"},
		{"config.yaml", replace("  dns:", "  networking: {}\n  dns:"), `key "networking" already set`},
		{"config.yaml", replace("  dns:", "\tdns:"), "line 2"},
		{"config.yaml", func(string) string { return "# nothing\n" }, "the file is empty"},
		{"config.yaml", func(string) string { return `{"converter":{},"converter":{}}` }, "converter is set twice"},
		{"config.yaml", func(string) string { return strings.Repeat("[", 200) + strings.Repeat("]", 200) }, "limit of 100 levels"},
		{"config.yaml", replace("sre.example.org", "sre.example.org/#login"), "must not contain a fragment"},
		{"config.yaml", replace("clientID: kyma-sre", "clientID: a\n      ClientID: b"), `converter.kubernetes.defaultOperatorOidc.clientID is set twice, if letter case is ignored`},
		{"config.yaml", replace("- key: kyma-dedicated", "- {KEY: a, Key: a}"), `converter.tolerations.ap-south-1[0].Key is set twice`},
		{"config.yaml", replace("cluster:", "Converter: {}\ncluster:"), "converter is set twice"},
		{"config.yaml", replace(`defaultVersion: "1.34.3"`, "DefaultVersion: 1.30"), "converter.kubernetes.DefaultVersion: want text in quotes"},
		{"audit-tenants.yaml", replace("tenantID: gcp-us-central1", "tenantID: a, tenantId: b"), "gcp.us-central1.tenantId is set twice"},
		{"audit-tenants.yaml", replace(`"https://audit.example.org"`, "audit"), "aws.eu-central-1.serviceURL: Invalid value"},
		{"audit-tenants.yaml", replace("tenantID: gcp-us-central1", "tenantID: 7"), "gcp.us-central1.tenantID: want text"},
		{"maintenance-windows.yaml", replace("040000-0500", "4 am"), "us-east-1.end: Invalid value"},
	} {
		_, _, err := loadEdited(t, c.file, c.edit)
		NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(c.file+": "), ContainSubstring(c.want))))
	}
}

func TestAnUnknownKeyIsNamed(t *testing.T) {
	_, unknown, err := loadEdited(t, "config.yaml", replace("enableIMDSv2", "Enable_IMDSv2"))
	NewWithT(t).Expect(unknown, err).To(ConsistOf(And(HaveField("File", HaveSuffix("config.yaml")), HaveField("Key", "converter.provider.aws.Enable_IMDSv2"))))
}

func TestTheKeysOfMapsKeepTheirCase(t *testing.T) {
	g := NewWithT(t)
	c, unknown, err := loadEdited(t, "config.yaml", replace("    gdch:", "    GCP: {CloudProfileName: own}\n    gdch:"))
	g.Expect(unknown, err).To(BeEmpty())
	g.Expect(c.Provider.GCP.CloudProfileName).To(Equal("own"))

	c, unknown, err = loadEdited(t, "config.yaml", replace("clientID: kyma-sre", "clientID: a\n      RequiredClaims: {Team: a, team: b}"))
	g.Expect(unknown, err).To(BeEmpty())
	g.Expect(c.Kubernetes.DefaultOperatorOidc.RequiredClaims).To(Equal(map[string]string{"Team": "a", "team": "b"}))
}

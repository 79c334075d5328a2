// Package monitoring_test checks the alert rules. The dashboard needs a landscape, and is checked in test/e2e.
package monitoring_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

func TestMonitoring(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Monitoring")
}

func read(path string) []byte {
	GinkgoHelper()
	text, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return text
}

var _ = Describe("The alert rules", func() {
	const rulesPath = "../../config/prometheus/rules.yaml"

	It("pass promtool's tests", func() {
		if _, err := exec.LookPath("promtool"); err != nil {
			Skip("promtool is not on the PATH")
		}
		var rule struct{ Spec any }
		Expect(yaml.Unmarshal(read(rulesPath), &rule)).To(Succeed())
		groups, err := yaml.Marshal(rule.Spec)
		Expect(err).NotTo(HaveOccurred())
		dir := GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(dir, "rules.yaml"), groups, 0o600)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, "alerts.yaml"), read("alerts.yaml"), 0o600)).To(Succeed())

		output, err := exec.Command("promtool", "test", "rules", filepath.Join(dir, "alerts.yaml")).CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)
		Expect(string(output)).To(ContainSubstring("SUCCESS"))
	})

	It("each have a test and an entry in the runbook", func() {
		var rule struct {
			Spec struct {
				Groups []struct {
					Rules []struct {
						Alert, Record string
						Annotations   map[string]string
					}
				}
			}
		}
		Expect(yaml.Unmarshal(read(rulesPath), &rule)).To(Succeed())
		Expect(rule.Spec.Groups).To(HaveExactElements(HaveField("Rules", Not(BeEmpty()))))
		for _, r := range rule.Spec.Groups[0].Rules {
			if r.Record != "" {
				continue
			}
			Expect(string(read("alerts.yaml"))).To(ContainSubstring("- alertname: %s\n", r.Alert))
			Expect(string(read("../../docs/runbook.md"))).To(ContainSubstring("\n### %s\n", r.Alert))
			Expect(r.Annotations).To(HaveKeyWithValue("runbook", "docs/runbook.md#"+strings.ToLower(r.Alert)))
		}
	})
})

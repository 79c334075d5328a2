package manifest_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/internal/manifest"
)

func TestAValueThatCannotBeDecodedIsRefusedByName(t *testing.T) {
	g := NewWithT(t)
	sample, err := os.ReadFile("../../config/samples/runtime-aws.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	for fields, want := range map[string]string{
		"machineControllerManager: {machineDrainTimeout: 1d}":          "machineControllerManager.machineDrainTimeout",
		"priority: 3000000000":                                         "priority",
		`dataVolumes: [{name: a, size: "1e-999999999"}]`:               "dataVolumes[0].size",
		`kubernetes: {kubelet: {kubeReserved: {cpu: "1e-999999999"}}}`: "kubernetes.kubelet.kubeReserved.cpu",
	} {
		pool := "      additionalWorkers: [{machine: {type: a}, minimum: 1, maximum: 1, " + fields + "}]\n"
		_, err := manifest.Read(t.Context(), strings.NewReader(strings.Replace(string(sample), "      workers:", pool+"      workers:", 1)))
		g.Expect(err).To(MatchError(ContainSubstring("spec.shoot.provider.additionalWorkers[0]." + want)))
	}
}

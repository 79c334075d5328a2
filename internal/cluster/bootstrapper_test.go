package cluster_test

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/internal/cluster"
)

const bareDeployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}}\n---\n"

func parseManifests(text string) (cluster.Manifests, error) {
	return cluster.ParseManifests(text, client.ObjectKey{Namespace: "default", Name: "d"})
}

func TestManifestsAreRefusedByName(t *testing.T) {
	const crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: c}, spec: {group: g, names: {kind: K}}}"
	for text, want := range map[string]string{
		"": "there is no Deployment default/d",
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: d, namespace: other}}": "there is no Deployment default/d",
		bareDeployment + "a: [": "document 2: ",
		bareDeployment + "- a":  "document 2: want one object",
		bareDeployment + "{apiVersion: v1, kind: List, items: []}":                       "document 2: want one object",
		bareDeployment + "{apiVersion: g/v1, kind: K, metadata: {name: k}}\n---\n" + crd: "document 2: the K k comes before its CustomResourceDefinition",
	} {
		_, err := parseManifests(text)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), text)
	}
}

func TestManifestsAreHashedByMeaning(t *testing.T) {
	g := NewWithT(t)
	first, err := parseManifests(bareDeployment)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(parseManifests("---\r\n# A comment.\r\nkind: Deployment\r\napiVersion: apps/v1\r\nmetadata:\r\n  name: d\r\n")).To(HaveField("Hash", first.Hash))
	g.Expect(parseManifests(bareDeployment + "{apiVersion: v1, kind: Secret, metadata: {name: s}}")).NotTo(HaveField("Hash", first.Hash))
}

func TestProgressOfADeployment(t *testing.T) {
	const available, progressing = `{type: Available, status: "True"}`, `{type: Progressing, status: "True"}`
	for status, want := range map[string]string{
		`{}`: "InstallationInProgress",
		`{observedGeneration: 2, readyReplicas: 2, conditions: [` + available + `]}`:                     "Configured",
		`{observedGeneration: 1, readyReplicas: 2, conditions: [` + available + `]}`:                     "InstallationInProgress",
		`{observedGeneration: 2, readyReplicas: 1, conditions: [` + available + `,` + progressing + `]}`: "InstallationInProgress",
		`{observedGeneration: 2, readyReplicas: 2, conditions: [` + progressing + `]}`:                   "InstallationInProgress",
		`{observedGeneration: 2, readyReplicas: 1, conditions: [` + available + `]}`:                     "InstallationFailed",
	} {
		g, live := NewWithT(t), &appsv1.Deployment{}
		g.Expect(yaml.Unmarshal([]byte(`{metadata: {generation: 2}, spec: {replicas: 2}, status: `+status+`}`), live)).To(Succeed())
		g.Expect(cluster.ProgressOf(live)).To(And(HaveField("Reason", "RuntimeBootstrapper"+want), HaveField("Stuck", want == "InstallationFailed")), status)
	}
}

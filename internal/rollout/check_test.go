package rollout_test

import (
	"strings"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/document"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

const profile = `
metadata: {name: aws}
spec:
  kubernetes:
    versions:
      - {version: 1.34.4, expirationDate: "2030-01-06T00:00:00Z"}
      - {version: 1.34.5, expirationDate: "2030-01-08T00:00:00Z"}
      - {version: 1.34.6, lifecycle: [{classification: supported, startTime: "2030-01-08T00:00:00Z"}]}
      - {version: 1.35.2}
      - {version: 1.36.0}
  machineTypes:
    - {name: m7i.large, architecture: amd64}
    - {name: m7g.large, architecture: arm64}
    - {name: m7a.large, architecture: amd64}
    - {name: m5.large, architecture: amd64, usable: false}
  regions: [{name: eu-central-1, zones: [{name: eu-central-1a, unavailableMachineTypes: [m7a.large]}, {name: other, unavailableMachineTypes: [m7i.large]}]}]
  machineImages:
    - name: gardenlinux
      versions: [{version: 1902.0.0, architectures: [arm64]}, {version: 1900.0.0}, {version: 1901.0.0, expirationDate: "2030-01-06T00:00:00Z"}]
`

func TestWhatTheCheckFinds(t *testing.T) {
	g, profiles := NewWithT(t), make([]gardener.CloudProfile, 1)
	g.Expect(yaml.UnmarshalStrict([]byte(profile), &profiles[0])).To(Succeed())
	settings, _, err := config.Load("../../config/samples/operator/config.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	builder, in := shoot.Builder{Config: settings}, shoot.Input{Runtime: &kimv1.Runtime{}}
	g.Expect(document.Load("../../config/samples/runtime-aws.yaml", in.Runtime)).To(BeEmpty())
	in.Runtime.UID, in.Runtime.Spec.Shoot.Provider.Workers[0].Kubernetes = "uid", &gardener.WorkerKubernetes{Version: new("1.31.0")}
	plan, err := builder.Plan(in)
	g.Expect(err).NotTo(HaveOccurred())
	in.Live, in.Login = plan.Shoot, plan.Login
	in.Applied, _ = builder.LastApplied(in)

	for _, c := range []struct{ kubernetes, pool, image, want string }{
		{"1.33.0", "1.30.0", "0.5.0", ""},
		{"1.34.5", "", "1900.0.0", ""},
		{"1.35.2", "1.34.5", "", ""},
		{"", "", "9000.0.0-gen2", ""},
		{"1.34.9", "", "", "the CloudProfile aws lacks Kubernetes 1.34.9"},
		{"1.34.4", "", "", "Kubernetes 1.34.4 is expired in the CloudProfile aws"},
		{"1.34.6", "", "", "Kubernetes 1.34.6 is unavailable in the CloudProfile aws"},
		{"1.36.0", "", "", "Kubernetes cannot skip a minor version: go from 1.34 to 1.35 before 1.36.0"},
		{"1.35.2", "", "", "a pool on Kubernetes 1.31.0 cannot run with a control plane on 1.35.2"},
		{"", "1.34.5", "", "a pool on Kubernetes 1.34.5 cannot run with a control plane on 1.34.3"},
		{"", "1.33.0", "", "the CloudProfile aws lacks Kubernetes 1.33.0"},
		{"", "", "9000.0.0", "the CloudProfile aws lacks the image gardenlinux 9000.0.0"},
		{"", "", "1901.0.0", "the image gardenlinux 1901.0.0 is expired in the CloudProfile aws"},
	} {
		change := rollout.Change{RolloutChange: kimv1.RolloutChange{KubernetesVersion: c.kubernetes, PoolKubernetesVersion: c.pool, ImageVersion: c.image}, Builder: builder}
		assessment := change.Assess(in, profiles, midnight)
		problem, _, _ := strings.Cut(assessment.Effect.Problem, ": it may be")
		g.Expect(problem, assessment.Err).To(Equal(c.want), "%+v", c)
	}
	in.Live.Spec.Provider.Workers[0].Machine.Architecture = new("amd64")
	for _, c := range []struct{ to, image, want string }{
		{"m7i.*", "", ""},
		{"m8i.*", "", "the CloudProfile aws lacks the machine type m8i.large"},
		{"m5.*", "", "the machine type m5.large is not usable in the CloudProfile aws"},
		{"m7a.*", "", "the zone eu-central-1a of eu-central-1 lacks the machine type m7a.large"},
		{"m7g.*", "", "the machine type m7g.large is arm64, and m6i.large is amd64; a pool's architecture is the customer's to change"},
		{"m7i.*", "1902.0.0", "the image gardenlinux 1902.0.0 does not run on the machine type m7i.large"},
	} {
		change := rollout.Change{RolloutChange: kimv1.RolloutChange{MachineTypes: map[string]string{"m6*": "never", "m6i.*": c.to}, ImageVersion: c.image}, Builder: builder}
		assessment := change.Assess(in, profiles, midnight)
		g.Expect(assessment.Effect.Problem, assessment.Err).To(Equal(c.want), "%+v", c)
		g.Expect(assessment.Effect.Machines).To(ConsistOf(HaveField("Old.Type", "m6i.large")))
	}
	g.Expect(rollout.Offers(profiles, midnight)).NotTo(Equal(rollout.Offers(profiles, midnight.AddDate(0, 0, 2))))
}

func TestAMappingThatCouldNeverEndIsRefused(t *testing.T) {
	g := NewWithT(t)
	g.Expect(rollout.Validate(kimv1.RolloutChange{MachineTypes: map[string]string{"n2-*": "n2d-*", "Standard_D*s_v3": "Standard_D*s_v5", "m5.large": "m7i.large"}})).To(Succeed())
	for cause, mapping := range map[string]map[string]string{
		"would be mapped again by m6i.*": {"m5.*": "m6i.*", "m6i.*": "m7i.*"},
		"would be mapped again by m*":    {"m*": "m7i.large"},
		"has none for it to stand for":   {"m6i.large": "m7i.*"},
		"one * at most":                  {"m*.*": "c*.*"},
		"want two machine types":         {"m6i.*": ""},
	} {
		g.Expect(rollout.Validate(kimv1.RolloutChange{MachineTypes: mapping})).To(MatchError(ContainSubstring(cause)))
	}
}

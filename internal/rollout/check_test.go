package rollout_test

import (
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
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
  machineImages:
    - name: linux
      versions:
        - {version: 1.0.0, expirationDate: "2030-01-06T00:00:00Z", kubeletVersionConstraint: "< 1.35"}
        - {version: 2.0.0, architectures: [amd64, arm64], cri: [{name: containerd}]}
        - {version: 3.0.0, architectures: [amd64], cri: [{name: containerd}]}
        - {version: 4.0.0, architectures: [arm64], expirationDate: "2030-01-06T00:00:00Z"}
        - {version: 5.0.0, architectures: [arm64]}
`

func TestWhatTheCheckFinds(t *testing.T) {
	g, profiles, live := NewWithT(t), make([]gardener.CloudProfile, 1), &gardener.Shoot{}
	g.Expect(yaml.UnmarshalStrict([]byte(profile), &profiles[0])).To(Succeed())
	g.Expect(yaml.UnmarshalStrict([]byte(`{cloudProfile: {name: aws}, kubernetes: {version: 1.34.3}, provider: {workers: [
		{name: a, cri: {name: containerd}, machine: {type: m8g, architecture: arm64, image: {name: linux, version: 1.0.0}}},
		{name: b, machine: {type: m6i, image: {name: other, version: 0.1.0}}}]}}`), &live.Spec)).To(Succeed())
	builder := shoot.Builder{Config: &config.Config{}}
	builder.Config.MachineImage.DefaultName = "linux"
	for _, c := range []struct{ kubernetes, image, want string }{
		{"1.33.0", "0.5.0", ""},
		{"1.34.5", "", ""},
		{"1.35.2", "2.0.0", ""},
		{"", "9.0.0-gen2", ""},
		{"1.34.9", "", "the CloudProfile aws lacks Kubernetes 1.34.9"},
		{"1.34.4", "", "Kubernetes 1.34.4 is expired in the CloudProfile aws"},
		{"1.34.6", "", "Kubernetes 1.34.6 is unavailable in the CloudProfile aws"},
		{"1.36.0", "", "Kubernetes cannot skip a minor version: go from 1.34 to 1.35 before 1.36.0"},
		{"1.35.2", "", "the image linux 1.0.0 needs a kubelet < 1.35, not 1.35.2"},
		{"", "9.0.0", "the CloudProfile aws lacks the image linux 9.0.0"},
		{"", "3.0.0", "the image linux 3.0.0 does not fit the machine type m8g"},
		{"", "4.0.0", "the image linux 4.0.0 is expired in the CloudProfile aws"},
		{"", "5.0.0", "the image linux 5.0.0 lacks the container runtime containerd"},
	} {
		change := rollout.Change{RolloutChange: kimv1.RolloutChange{KubernetesVersion: c.kubernetes, ImageVersion: c.image}, Builder: builder}
		g.Expect(change.Check(shoot.Input{Live: live}, profiles, midnight)).To(Equal(c.want), "%+v", c)
	}
	g.Expect(rollout.Offers(profiles, midnight)).NotTo(Equal(rollout.Offers(profiles, midnight.AddDate(0, 0, 2))))
}

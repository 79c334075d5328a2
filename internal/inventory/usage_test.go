package inventory_test

import (
	"fmt"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/seed"
)

const profile = `
kubernetes:
  versions:
    - {version: 1.31.9, expirationDate: "2029-12-01T00:00:00Z"}
    - {version: 1.33.5, expirationDate: "2030-01-10T00:00:00Z", classification: deprecated}
    - {version: 1.33.8, expirationDate: "2030-01-20T00:00:00Z"}
    - {version: 1.34.3, lifecycle: [{classification: supported}, {classification: expired, startTime: "2030-03-01T00:00:00Z"}]}
    - {version: 1.34.5}
    - {version: 1.34.6, classification: preview}
    - {version: 1.35.2}
machineImages:
  - name: linux
    versions: [{version: 1.0.0-gen2, expirationDate: "2030-01-15T00:00:00Z"}, {version: 2.0.0-gen2}, {version: 3.0.0}]
`

func TestWhatGetsAheadOfAForcedUpgrade(t *testing.T) {
	g, now := NewWithT(t), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	var spec gardener.CloudProfileSpec
	g.Expect(yaml.UnmarshalStrict([]byte(profile), &spec)).To(Succeed())
	data, err := inventory.Of(seed.World{Profiles: map[string]gardener.CloudProfileSpec{"aws": spec}}, "1").Data()
	g.Expect(err).NotTo(HaveOccurred())
	offered, err := inventory.Read(data)
	g.Expect(err).NotTo(HaveOccurred())

	runtimes := []kimv1.Runtime{{}, {Status: kimv1.RuntimeStatus{Shoot: &kimv1.ShootStatus{CloudProfile: "other", KubernetesVersion: "1.36.0"}}}}
	for _, version := range []string{"1.31.9", "1.33.5", "1.34.1", "1.34.3", "1.34.3", "1.34.5"} {
		running := &kimv1.ShootStatus{CloudProfile: "aws", KubernetesVersion: version, Images: []kimv1.Image{{Name: "linux", Version: "1.0.0-gen2"}}}
		runtimes = append(runtimes, kimv1.Runtime{Status: kimv1.RuntimeStatus{Shoot: running}})
	}
	var lines []string
	for _, u := range offered.Usage(runtimes, now) {
		lines = append(lines, fmt.Sprintf("%d %s %s, due: %t, next: %s", len(u.Runtimes), u.Version.Version, u.Classification, u.Due(now), u.Next))
	}
	g.Expect(lines).To(Equal([]string{
		"1 1.34.1 not offered, due: true, next: 1.34.5",
		"1 1.31.9 expired, due: true, next: ",
		"1 1.33.5 deprecated, due: true, next: 1.34.5",
		"6 1.0.0-gen2 supported, due: true, next: 2.0.0-gen2",
		"2 1.34.3 supported, due: false, next: 1.34.5",
		"1 1.34.5 supported, due: false, next: ",
		"1 1.36.0 , due: false, next: ",
	}))
}

// Package providers_test holds the Shoots that the tests of internal/shoot plan against the providers'
// own admission. It is a module of its own, because that admission imports the clouds' SDKs.
package providers_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

// A write is a creation, with no old Shoot, or an update.
type write struct {
	// Test names the test of internal/shoot that planned it.
	Test     string
	Old, New *gardener.Shoot
}

// writesTo reads what the tests of internal/shoot have saved for one provider.
func writesTo(t *testing.T, provider string) []write {
	t.Helper()
	g, folder := NewWithT(t), os.Getenv("KIM_SHOOT_WRITES")
	g.Expect(folder).NotTo(BeEmpty(), `KIM_SHOOT_WRITES is not set: run "make test-providers"`)
	files, err := filepath.Glob(filepath.Join(folder, "*.json"))
	g.Expect(err).NotTo(HaveOccurred())
	var writes []write
	for _, file := range files {
		text, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		var w write
		g.Expect(json.Unmarshal(text, &w)).To(Succeed(), file)
		if w.New.Spec.Provider.Type == provider {
			writes = append(writes, w)
		}
	}
	return writes
}

func TestTheProvidersAdmitEveryWrite(t *testing.T) {
	for name, p := range providers {
		t.Run(name, func(t *testing.T) {
			creations, updates := 0, 0
			for _, w := range writesTo(t, name) {
				kind, count := "an update", &updates
				if w.Old == nil {
					kind, count = "a creation", &creations
				}
				*count++
				if err := p.admit(t.Context(), w); err != nil {
					t.Errorf("%s: %s is refused: %v", w.Test, kind, err)
				}
			}
			t.Logf("%d creations and %d updates", creations, updates)
			NewWithT(t).Expect([]int{creations, updates}).NotTo(ContainElement(0))
		})
	}
}

// The admission skips much that it is not set up for, so this shows that each part of it is reached.
func TestTheProvidersRefuseMistakes(t *testing.T) {
	for mistake, c := range map[string]struct {
		update    bool
		commit    func(*gardener.Shoot)
		complaint string
	}{
		"an unknown field in the infrastructure config": {false, func(s *gardener.Shoot) {
			config := s.Spec.Provider.InfrastructureConfig
			config.Raw = bytes.Replace(config.Raw, []byte("{"), []byte(`{"surplus":1,`), 1)
		}, "surplus|unsupported infrastructureConfig"},
		"a feature gate in the control plane config that does not exist": {false, func(s *gardener.Shoot) {
			config := s.Spec.Provider.ControlPlaneConfig
			config.Raw = bytes.Replace(config.Raw, []byte("{"), []byte(`{"cloudControllerManager":{"featureGates":{"Surplus":true}},`), 1)
		}, "Surplus"},
		"subnets outside the nodes range": {false, func(s *gardener.Shoot) { s.Spec.Networking.Nodes = new("10.1.0.0/16") }, "subset"},
		"no nodes range":                  {false, func(s *gardener.Shoot) { s.Spec.Networking.Nodes = nil }, "CIDR must be provided"},
		"a pool without zones": {false, func(s *gardener.Shoot) {
			pool := s.Spec.Provider.Workers[0]
			pool.Name, pool.Zones = "extra", nil
			s.Spec.Provider.Workers = append(s.Spec.Provider.Workers, pool)
		}, "at least one zone"},
		"a pool's zones in another order": {true, func(s *gardener.Shoot) { slices.Reverse(s.Spec.Provider.Workers[0].Zones) }, "immutable"},
		"subnets that move": {true, func(s *gardener.Shoot) {
			config := s.Spec.Provider.InfrastructureConfig
			config.Raw = bytes.ReplaceAll(config.Raw, []byte("10.250."), []byte("10.251."))
			s.Spec.Networking.Nodes = new("10.251.0.0/16")
		}, "immutable"},
	} {
		for name, p := range providers {
			t.Run(name+" "+mistake, func(t *testing.T) {
				golden := goldenShoot(t, name)
				w := write{New: golden.DeepCopy()}
				if c.update {
					w.Old = golden
				}
				g := NewWithT(t)
				g.Expect(p.admit(t.Context(), w)).To(Succeed())
				c.commit(w.New)
				g.Expect(p.admit(t.Context(), w)).To(MatchError(MatchRegexp(c.complaint)))
			})
		}
	}
}

func goldenShoot(t *testing.T, provider string) *gardener.Shoot {
	t.Helper()
	g := NewWithT(t)
	text, err := os.ReadFile("../../internal/shoot/testdata/" + provider + ".golden.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	var objects []*gardener.Shoot
	g.Expect(yaml.Unmarshal(text, &objects)).To(Succeed())
	g.Expect(objects).To(HaveExactElements(HaveField("Kind", "ConfigMap"), HaveField("Kind", "Shoot")))
	return objects[1]
}

package shoot_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/document"
	"github.com/kyma-project/kim/internal/shoot"
)

// These tests also give the providers' validators a wide choice of writes.

// expectSettled checks that a second pass has nothing to write.
func (s *story) expectSettled() {
	s.Force = false
	s.Applied, _ = s.LastApplied(s.Input)
	s.Expect(s.Plan(s.Input)).To(HaveField("Shoot", BeNil()))
}

func anyPool(random *rand.Rand, name string) kimv1.Worker {
	pool := kimv1.Worker{Name: name, Machine: gardener.Machine{Type: fmt.Sprint("type-", random.IntN(2))}, Maximum: 3}
	for _, zone := range random.Perm(5)[:[]int{0, 1, 1, 1, 2, 2, 3, 3}[random.IntN(8)]] {
		pool.Zones = append(pool.Zones, fmt.Sprint(zone+1))
	}
	pool.Volume = []*gardener.Volume{nil, {VolumeSize: "50Gi"}, {VolumeSize: "90Gi", Type: new("fast")}}[random.IntN(3)]
	if random.IntN(4) == 0 {
		pool.CRI = &gardener.CRI{Name: gardener.CRINameContainerD, ContainerRuntimes: []gardener.ContainerRuntime{{Type: "gvisor"}}}
	}
	return pool
}

func TestAnyHistoryOfPoolsIsRefusedOrSettles(t *testing.T) {
	for _, cloud := range kimv1.Providers {
		written := 0
		var refusal error
		for n := range uint64(12) {
			t.Run(fmt.Sprint(cloud, " ", n), func(t *testing.T) {
				random, s := rand.New(rand.NewPCG(11, n)), newStory(t, string(cloud))
				spec := &s.Runtime.Spec.Shoot
				spec.Networking.Nodes = kimv1.Network(fmt.Sprint("10.250.0.0/", 16+random.IntN(9)))
				spec.Networking.DualStack = new(random.IntN(3) == 0)
				spec.Networking.Type = []*string{nil, new("cilium")}[random.IntN(2)]
				for range 8 {
					spec.Provider.Workers = []kimv1.Worker{anyPool(random, []string{"main", "main", "main", "other"}[random.IntN(4)])}
					spec.Provider.AdditionalWorkers = nil
					for _, name := range random.Perm(3)[:random.IntN(3)] {
						spec.Provider.AdditionalWorkers = append(spec.Provider.AdditionalWorkers, anyPool(random, fmt.Sprint("pool-", name)))
					}
					s.Force, s.Config.Provider.AWS.EnableIMDSv2 = random.IntN(4) == 0, random.IntN(2) == 0
					if err := s.step(); err != nil {
						s.Expect(err).To(BeAssignableToTypeOf(&shoot.Invalid{}))
						refusal = err
						continue
					}
					written++
					s.expectSettled()
				}
			})
		}
		NewWithT(t).Expect(written).To(BeNumerically(">=", 12), "too many histories on %s are refused to show anything, the last with: %v", cloud, refusal)
	}
}

func TestEachRuntimeOfKEBSettles(t *testing.T) {
	const recordings = "../../../shared/keb"
	if _, err := os.Stat(recordings); err != nil {
		t.Skip("there is no folder ../shared beside this checkout")
	}
	creations, err := filepath.Glob(recordings + "/*/create.yaml")
	NewWithT(t).Expect(creations, err).NotTo(BeEmpty())
	for _, creation := range creations {
		folder := filepath.Dir(creation)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			s := newStory(t, "aws")
			s.AuditLogMandatory, s.ACL, s.OperatorCIDRs = false, true, []string{"192.0.2.1/32"}
			updates, err := filepath.Glob(folder + "/update-*.yaml")
			s.Expect(err).NotTo(HaveOccurred())
			for _, file := range append([]string{creation}, updates...) {
				var recorded kimv1.Runtime
				s.Expect(document.Load(file, &recorded)).Error().NotTo(HaveOccurred())
				s.Runtime.Labels, s.Runtime.Spec = recorded.Labels, recorded.Spec
				s.Expect(s.step()).To(Succeed(), file)
				s.expectSettled()
			}
		})
	}
}

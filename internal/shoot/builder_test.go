package shoot_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"os"
	"slices"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/document"
	"github.com/kyma-project/kim/internal/shoot"
)

var rewriteGolden = flag.Bool("update", false, "rewrite the golden files")

// story follows one Runtime, with the test in the garden's part.
type story struct {
	*WithT
	shoot.Builder
	shoot.Input

	test string
}

func newStory(t testing.TB, provider string) *story {
	t.Helper()
	s := &story{WithT: NewWithT(t), Builder: shoot.Builder{Features: config.Features{AuditLogMandatory: true, NetworkRestriction: true}}, Input: shoot.Input{Runtime: &kimv1.Runtime{}}}
	s.test = t.Name()
	var err error
	s.Config, _, err = config.Load("../../config/samples/operator/config.yaml")
	s.Expect(err).NotTo(HaveOccurred())
	_, err = document.Load("../../config/samples/runtime-"+provider+".yaml", s.Runtime)
	s.Expect(err).NotTo(HaveOccurred())
	s.Runtime.UID = "uid"
	return s
}

// step plans a new generation, and stores the result as the garden would: through the patch.
func (s *story) step() error {
	s.Runtime.Generation++
	s.Applied, _ = s.LastApplied(s.Input)
	plan, err := s.Plan(s.Input)
	if err != nil {
		return err
	}
	s.saveWrite(plan.Shoot)
	if plan.Login != nil {
		s.Login = plan.Login
	}
	if s.Live == nil {
		s.Live = plan.Shoot
		s.Live.ResourceVersion = "1"
		return nil
	}
	patch, err := jsonpatch.DecodePatch(shoot.Patch(s.Live, plan.Shoot))
	s.Expect(err).NotTo(HaveOccurred())
	text, err := json.Marshal(s.Live)
	s.Expect(err).NotTo(HaveOccurred())
	text, err = patch.Apply(text)
	s.Expect(err).NotTo(HaveOccurred())
	s.Live = &gardener.Shoot{}
	s.Expect(json.Unmarshal(text, s.Live)).To(Succeed())
	s.Expect(shoot.Diff(s.Live, plan.Shoot)).To(BeEmpty())
	return nil
}

// The golden files hold the hashes too. A changed hash would apply its part to every Shoot in a fleet, while the
// hash of a new part is safe. The flag -update rewrites the files.
func TestNewShoots(t *testing.T) {
	for _, provider := range kimv1.Providers {
		t.Run(string(provider), func(t *testing.T) {
			s := newStory(t, string(provider))
			s.Expect(s.step()).To(Succeed())
			text, err := yaml.Marshal([]any{s.Login, s.Live})
			s.Expect(err).NotTo(HaveOccurred())
			golden := "testdata/" + string(provider) + ".golden.yaml"
			if *rewriteGolden {
				s.Expect(os.WriteFile(golden, text, 0o600)).To(Succeed())
			}
			s.Expect(os.ReadFile(golden)).To(MatchYAML(text))

			s.Applied, _ = s.LastApplied(s.Input)
			s.Expect(s.Plan(s.Input)).To(HaveField("Shoot", BeNil()), "a second pass writes nothing")
			s.Expect(s.Review(s.Input)).To(BeZero())
		})
	}
}

func TestTokenLifetimeIsClamped(t *testing.T) {
	for configured, want := range map[config.Duration]string{"1h": "720h0m0s", "1000h": "1000h0m0s", "9000h": "2160h0m0s"} {
		s := newStory(t, "aws")
		s.Config.Kubernetes.KubeAPIServer.MaxTokenExpiration = configured
		s.Expect(s.step()).To(Succeed())
		s.Expect(s.Live.Spec.Kubernetes.KubeAPIServer.ServiceAccountConfig.MaxTokenExpiration.Duration.String()).To(Equal(want))
	}
}

func TestGatesAreCopiedToNewShootsAndReportedOnOthers(t *testing.T) {
	s := newStory(t, "aws")
	settings := &s.Config.Kubernetes
	settings.KubeAPIServer.FeatureGates, settings.KubeAPIServer.RuntimeConfig = map[string]bool{"A": true}, map[string]bool{"b/v1": false}
	settings.Kubelet.FeatureGates = map[string]bool{"C": true}
	s.Expect(s.step()).To(Succeed())
	kubernetes := s.Live.Spec.Kubernetes
	s.Expect([]map[string]bool{kubernetes.KubeAPIServer.FeatureGates, kubernetes.KubeAPIServer.RuntimeConfig, kubernetes.Kubelet.FeatureGates}).
		To(Equal([]map[string]bool{{"A": true}, {"b/v1": false}, {"C": true}}))

	settings.Kubelet.FeatureGates = map[string]bool{"C": false}
	s.Expect(s.step()).To(Succeed())
	s.Expect(shoot.Paths(s.Review(s.Input).Differences)).To(Equal([]string{"spec.kubernetes.kubelet.featureGates.C"}))
}

func TestSubnetsNeverMoveOrOverlap(t *testing.T) {
	for n := range uint64(120) {
		random := rand.New(rand.NewPCG(7, n))
		s := newStory(t, []string{"aws", "azure"}[n%2])
		nodes := netip.PrefixFrom(netip.MustParseAddr("10.250.0.0"), 16+random.IntN(9))
		s.Runtime.Spec.Shoot.Networking.Nodes = kimv1.Network(nodes.String())
		provider := &s.Runtime.Spec.Shoot.Provider
		provider.Workers[0].Zones = []string{"1"}
		s.Expect(s.step()).To(Succeed())

		for range 10 {
			before := zonesIn(s)
			wanted := map[string]bool{}
			for _, zone := range before {
				wanted[fmt.Sprint(zone["name"])] = true
			}
			provider.AdditionalWorkers = nil
			for _, name := range random.Perm(4)[:random.IntN(3)] {
				zone := fmt.Sprint(1 + random.IntN(11))
				wanted[zone] = true
				provider.AdditionalWorkers = append(provider.AdditionalWorkers, kimv1.Worker{Name: fmt.Sprint("pool", name), Zones: []string{zone}})
			}
			room := 8
			if provider.Type == kimv1.ProviderAWS && nodes.Bits() > 22 {
				room = map[int]int{23: 5, 24: 4}[nodes.Bits()]
			}
			if len(wanted) > room {
				s.Expect(s.step()).To(MatchError(ContainSubstring("has no room for zone")), "history %d", n)
				continue
			}
			s.Expect(s.step()).To(Succeed(), "history %d", n)

			after := zonesIn(s)
			s.Expect(after).To(HaveLen(len(wanted)), "history %d", n)
			s.Expect(after[:len(before)]).To(Equal(before), "history %d", n)
			s.Expect(s.Live.Spec.Provider.Workers).To(HaveLen(1+len(provider.AdditionalWorkers)), "history %d", n)
			var taken []netip.Prefix
			for _, zone := range after {
				for _, value := range zone {
					if subnet, err := netip.ParsePrefix(fmt.Sprint(value)); err == nil {
						s.Expect(nodes.Contains(subnet.Addr()) && !slices.ContainsFunc(taken, subnet.Overlaps)).To(BeTrue(), "history %d: %v", n, after)
						s.Expect(subnet.Bits()).To(BeNumerically("<=", 28), "history %d", n)
						taken = append(taken, subnet)
					}
				}
			}
			s.Expect(len(taken)).To(BeNumerically(">=", len(after)))
		}
	}
}

func zonesIn(s *story) []map[string]any {
	var config struct {
		Networks struct{ Zones []map[string]any }
	}
	s.Expect(json.Unmarshal(s.Live.Spec.Provider.InfrastructureConfig.Raw, &config)).To(Succeed())
	return config.Networks.Zones
}

func TestANewZoneAvoidsRangesOfAnotherLayout(t *testing.T) {
	s := newStory(t, "aws")
	s.Runtime.Spec.Shoot.Provider.Workers[0].Zones = []string{"a"}
	s.Expect(s.step()).To(Succeed())
	s.Live.Spec.Provider.InfrastructureConfig.Raw = []byte(`{"apiVersion":"aws.provider.extensions.gardener.cloud/v1alpha1","kind":"InfrastructureConfig",
		"networks":{"vpc":{"cidr":"10.250.0.0/16"},"zones":[
			{"name":"a","workers":"10.250.0.0/19","public":"10.250.96.0/22","internal":"10.250.32.0/22","elasticIPAllocationID":"eipalloc-theirs"}]}}`)
	s.Runtime.Spec.Shoot.Provider.Workers[0].Zones = []string{"b", "a"}
	s.Expect(s.step()).To(Succeed())
	s.Expect(zonesIn(s)).To(HaveExactElements(HaveKeyWithValue("elasticIPAllocationID", "eipalloc-theirs"), HaveKeyWithValue("workers", "10.250.128.0/19")))
}

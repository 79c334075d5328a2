package shoot_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/shoot"
)

// configOf is empty for an extension that is absent or has no config.
func (s *story) configOf(extension string) string {
	i := slices.IndexFunc(s.Live.Spec.Extensions, func(e gardener.Extension) bool { return e.Type == extension })
	if i < 0 || s.Live.Spec.Extensions[i].ProviderConfig == nil {
		return ""
	}
	return string(s.Live.Spec.Extensions[i].ProviderConfig.Raw)
}

func TestGDCHSharesItsRangeAmongTheFirstZones(t *testing.T) {
	for _, c := range []struct {
		nodes kimv1.Network
		zones []string
		want  string
	}{
		{"10.0.0.0/24", []string{"a"}, "10.0.0.0/24"},
		{"10.0.0.0/24", []string{"a", "b"}, "10.0.0.0/25 10.0.0.128/25"},
		{"10.0.0.0/24", []string{"a", "b", "c"}, "10.0.0.0/26 10.0.0.64/26 10.0.0.128/26"},
		{"10.0.0.0/24", []string{"a", "b", "c", "d"}, "at most 3 zones"},
		{"10.0.0.0/31", []string{"a", "b", "c"}, "too small for 3 zones"},
		{"2001:db8::/64", []string{"a"}, "not an IPv4 CIDR"},
	} {
		t.Run(c.want, func(t *testing.T) {
			s := newStory(t, "gdch")
			s.Runtime.Spec.Shoot.Networking.Nodes, s.Runtime.Spec.Shoot.Provider.Workers[0].Zones = c.nodes, c.zones
			if err := s.step(); c.want[0] != '1' {
				s.Expect(err).To(MatchError(ContainSubstring(c.want)))
				return
			}
			var ranges []any
			for _, zone := range zonesIn(s) {
				ranges = append(ranges, zone["CIDR"])
			}
			s.Expect(fmt.Sprint(ranges)).To(Equal("[" + c.want + "]"))
			s.Expect(string(s.Live.Spec.Provider.InfrastructureConfig.Raw)).To(ContainSubstring(`"parentReference":{"name":"kyma-subnet"}`))
			s.Expect(s.Live.Spec.Networking.ProviderConfig.Raw).To(MatchJSON(
				`{"apiVersion":"calico.networking.extensions.gardener.cloud/v1alpha1","kind":"NetworkConfig","vxlan":{"enabled":true},"overlay":{"enabled":true}}`))
		})
	}
}

// limited returns the maxPods that pools get, where 0 stands for none.
func limited(s *story, pods kimv1.Network, asked []int32) ([]int32, error) {
	spec := &s.Runtime.Spec.Shoot
	var pools []kimv1.Worker
	for i, limit := range asked {
		pool := spec.Provider.Workers[0]
		pool.Name = fmt.Sprint("pool-", i)
		if limit > 0 {
			s.Expect(json.Unmarshal(fmt.Appendf(nil, `{"kubernetes":{"kubelet":{"maxPods":%d}}}`, limit), &pool)).To(Succeed())
		}
		pools = append(pools, pool)
	}
	spec.Networking.Pods, spec.Provider.Workers, spec.Provider.AdditionalWorkers = pods, pools[:1], pools[1:]
	if err := s.step(); err != nil {
		return nil, err
	}
	got := make([]int32, len(asked))
	for i, pool := range s.Live.Spec.Provider.Workers {
		if pool.Kubernetes != nil {
			got[i] = *pool.Kubernetes.Kubelet.MaxPods
		}
	}
	return got, nil
}

func TestMaxPods(t *testing.T) {
	for _, c := range []struct {
		pods        kimv1.Network
		asked, want []int32
		complaint   string
	}{
		{pods: "10.96.0.0/13", asked: []int32{300, 0, 110}, want: []int32{254, 0, 110}},
		{pods: "10.96.0.0/24", asked: []int32{200, 100, 100}, want: []int32{200, 53, 1}},
		{pods: "10.96.0.0/31", asked: []int32{9, 9}, want: []int32{1, 1}},
		{pods: "10.96.0.0/32", asked: []int32{9}, want: []int32{1}},
		{pods: "", asked: []int32{254, 255}, want: []int32{254, 254}},
		{pods: "10.96.0.0/31", asked: []int32{9, 9, 9}, complaint: "too few for 3 pools"},
		{pods: "0.0.0.0/1", asked: []int32{9}, complaint: "from /2 to /32"},
		{pods: "2001:db8::/64", asked: []int32{9}, complaint: "IPv4"},
	} {
		t.Run(fmt.Sprint(c.pods, c.asked), func(t *testing.T) {
			s := newStory(t, "aws")
			got, err := limited(s, c.pods, c.asked)
			s.Expect(got).To(Equal(c.want))
			if c.complaint != "" {
				s.Expect(err).To(MatchError(And(HavePrefix("spec.shoot.networking.pods"), ContainSubstring(c.complaint))))
			}
		})
	}
}

func TestMaxPodsUseWhatTheRangeHoldsAndNoMore(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	for range 50 {
		s, bits, asked := newStory(t, "aws"), 21+random.IntN(8), make([]int32, 1+random.IntN(6))
		var capped, sum int32
		for i := range asked {
			asked[i] = 1 + random.Int32N(400)
			capped += min(asked[i], 254)
		}
		got, err := limited(s, kimv1.Network(fmt.Sprint("10.96.0.0/", bits)), asked)
		s.Expect(err).NotTo(HaveOccurred())
		for i, limit := range got {
			s.Expect(limit).To(And(BeNumerically(">=", 1), BeNumerically("<=", min(asked[i], 254))))
			sum += limit
		}
		s.Expect(sum).To(Equal(min(capped, 1<<(32-bits)-2)), "%v in a /%d", asked, bits)
	}
}

func TestWhatAProviderOrTheOperatorLacksIsNoted(t *testing.T) {
	for _, c := range []struct {
		provider           string
		on, acl, dualStack bool
		notes              []any
	}{
		{"aws", true, true, true, nil},
		{"azure", true, true, false, []any{HaveSuffix("azure has no dual stack")}},
		{"gcp", true, false, true, []any{HaveSuffix("acl is not enforced: gcp has no ACL")}},
		{"alicloud", true, false, false, []any{HaveSuffix("alicloud has no dual stack"), HaveSuffix("alicloud has no ACL")}},
		{"aws", false, false, false, []any{HaveSuffix("enableDualStackIP is off"), HaveSuffix("--api-server-acl-enabled is off")}},
	} {
		t.Run(fmt.Sprint(c.provider, " ", c.on), func(t *testing.T) {
			s := newStory(t, c.provider)
			s.ACL, s.Config.Networking.EnableDualStackIP, s.OperatorCIDRs = c.on, c.on, []string{"192.0.2.1/32"}
			spec := &s.Runtime.Spec.Shoot
			spec.Networking.DualStack, spec.Kubernetes.KubeAPIServer.ACL = new(true), &kimv1.ACL{AllowedCIDRs: []string{"198.51.100.0/24"}}
			s.Expect(s.step()).To(Succeed())
			s.Expect([]bool{s.configOf("acl") != "", shoot.DualStack(s.Live)}).To(Equal([]bool{c.acl, c.dualStack}))
			var notes []string
			for _, note := range s.Review(s.Input).Notes {
				notes = append(notes, note.Message)
			}
			s.Expect(notes).To(ConsistOf(c.notes...))
		})
	}
}

func TestCachesWaitForTheirCredentialsAndKeepForeignKeys(t *testing.T) {
	s := newStory(t, "aws")
	s.RegistryCache = true
	s.Runtime.Spec.ImageRegistryCache = []kimv1.ImageRegistryCache{{UID: "1", Config: kimv1.RegistryCacheConfigSpec{Upstream: "a.example.org", SecretReferenceName: new("login")}}}
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.configOf("registry-cache")).To(BeEmpty())
	s.CacheSecrets = map[string]string{"1": "reg-cache-1"}
	s.Expect(s.step()).To(Succeed())
	s.Expect(shoot.RefersTo(s.Live, "reg-cache-1")).To(BeTrue())

	const head = `{"apiVersion":"registry.extensions.gardener.cloud/v1alpha3","kind":"RegistryConfig","caches":[{"upstream":"a.example.org","foreign":1`
	s.Live.Spec.Extensions[len(s.Live.Spec.Extensions)-1].ProviderConfig = &runtime.RawExtension{Raw: []byte(head + `,"secretReferenceName":"reg-cache-1"}]}`)}
	s.CacheSecrets = nil
	s.Expect(s.Review(s.Input)).To(BeZero(), "whoever does not know the Secrets sees no difference")
	s.Runtime.Spec.ImageRegistryCache[0].Config.SecretReferenceName = nil
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.configOf("registry-cache")).To(MatchJSON(head + `}]}`))
	s.Expect(shoot.RefersTo(s.Live, "reg-cache-1")).To(BeFalse())
}

func TestForceMovesOnlyASharedAuditTenant(t *testing.T) {
	own := config.AuditTenant{TenantID: "own", ServiceURL: "https://own.example.org", SecretName: "own"}
	for name, c := range map[string]struct {
		oldName  bool
		evidence func(*story)
		stays    bool
	}{
		"the reference's name": {false, func(*story) {}, true},
		"the AuditLog":         {true, func(s *story) { s.OwnAuditTenant = &own }, true},
		"the spec":             {true, func(s *story) { s.Runtime.Spec.AuditLogAccessEnabled = new(true) }, true},
		"the status":           {true, func(s *story) { s.Runtime.Status.AuditLogCR = "own" }, true},
		"no sign of its own":   {true, func(*story) {}, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t, "aws")
			tenants := s.Config.AuditLogging.Tenants[kimv1.ProviderAWS]
			shared := tenants["eu-central-1"]
			s.OwnAuditTenant = &own
			if c.oldName {
				s.OwnAuditTenant, tenants["eu-central-1"] = nil, own
			}
			s.Expect(s.step()).To(Succeed())
			before := s.configOf("shoot-auditlog-service")

			s.OwnAuditTenant, tenants["eu-central-1"], s.Force = nil, shared, true
			c.evidence(s)
			s.Expect(s.step()).To(Succeed())
			tenant, _ := shoot.AuditTenantOf(s.Live)
			s.Expect(tenant).To(Equal(map[bool]config.AuditTenant{true: own, false: shared}[c.stays]))
			if c.stays {
				s.Expect(s.configOf("shoot-auditlog-service")).To(Equal(before))
			}
		})
	}
}

func TestTrustBundleGatesAreReloadedAndStay(t *testing.T) {
	s := newStory(t, "aws")
	s.Expect(s.step()).To(Succeed())
	s.Bootstrapper, s.TrustBundle = true, "bundle"
	s.Applied, _ = s.LastApplied(s.Input)
	s.Expect(s.Plan(s.Input)).To(And(HaveField("Reload", true), HaveField("Changes", Not(BeEmpty()))))
	s.Expect(s.step()).To(Succeed())
	s.TrustBundle, s.Force = "", true
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.Live.Spec.Kubernetes.Kubelet.FeatureGates).To(Equal(map[string]bool{"ClusterTrustBundleProjection": true}))
}

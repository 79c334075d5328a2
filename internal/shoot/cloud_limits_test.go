package shoot_test

import (
	"fmt"
	"strings"
	"testing"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// beRefused matches the error that fails a Runtime with ConversionErr. Without a message, it matches no error.
func beRefused(message string) types.GomegaMatcher {
	if message == "" {
		return Succeed()
	}
	return And(BeAssignableToTypeOf(&shoot.Invalid{}), HaveField("Reason", kimv1.ReasonConversionErr), MatchError(ContainSubstring(message)))
}

func TestSubnetSizesOfANewShoot(t *testing.T) {
	for _, c := range []struct {
		provider    string
		bits, zones int
		complaint   string
	}{
		{"aws", 15, 1, "must be from 16 to 24"},
		{"aws", 16, 8, ""},
		{"aws", 22, 8, ""},
		{"aws", 22, 9, "has no room for zone 9"},
		{"aws", 23, 5, ""},
		{"aws", 23, 6, "10.250.0.0/23 has no room for zone 6: 5 zones hold subnets, which never move and are kept when no pool uses them. Keep to the zones 1, 2, 3, 4, 5"},
		{"aws", 24, 4, ""},
		{"aws", 24, 5, "has no room for zone 5"},
		{"aws", 25, 1, "must be from 16 to 24"},
		{"azure", 24, 8, ""},
		{"azure", 25, 1, "must be from 16 to 24"},
		{"azure", 29, 0, ""},
		{"azure", 30, 0, "no subnet on azure can be smaller than a /29"},
		{"alicloud", 24, 8, ""},
		{"alicloud", 25, 1, "must be from 16 to 24"},
		{"gcp", 15, 9, ""},
		{"gcp", 29, 3, ""},
		{"gcp", 30, 1, "spec.shoot.networking.nodes: 10.250.0.0/30 is too small: no subnet on gcp can be smaller than a /29"},
		{"openstack", 30, 3, ""},
		{"openstack", 31, 1, "no subnet on openstack can be smaller than a /30"},
	} {
		t.Run(fmt.Sprintf("%s %d bits %d zones", c.provider, c.bits, c.zones), func(t *testing.T) {
			s := newStory(t, c.provider)
			spec := &s.Runtime.Spec.Shoot
			spec.Networking.Nodes = kimv1.Network(fmt.Sprint("10.250.0.0/", c.bits))
			spec.Provider.Workers[0].Zones = strings.Fields("1 2 3 4 5 6 7 8 9")[:c.zones]
			s.Expect(s.step()).To(beRefused(c.complaint))
		})
	}
}

func TestAShootWithTooSmallSubnetsKeepsThem(t *testing.T) {
	s := newStory(t, "aws")
	s.Runtime.Spec.Shoot.Networking.Nodes = "10.250.0.0/23"
	pool := &s.Runtime.Spec.Shoot.Provider.Workers[0]
	pool.Zones = []string{"a", "b", "c"}
	s.Expect(s.step()).To(Succeed())
	config := s.Live.Spec.Provider.InfrastructureConfig
	config.Raw = []byte(strings.Replace(string(config.Raw), "}]",
		`},{"name":"d","workers":"10.250.1.128/29","public":"10.250.1.136/29","internal":"10.250.1.144/29"}]`, 1))

	pool.Zones, s.Force = append(pool.Zones, "d"), true
	s.Expect(s.step()).To(Succeed())
	s.Expect(s.Live.Spec.Provider.InfrastructureConfig.Raw).To(MatchJSON(config.Raw))
	s.Expect(s.Review(s.Input)).To(BeZero())

	pool.Zones = append(pool.Zones, "e")
	s.Expect(s.step()).To(Succeed())
	s.Expect(zonesIn(s)[4]).To(And(HaveKeyWithValue("workers", "10.250.1.176/28"), HaveKeyWithValue("internal", "10.250.1.208/28")))
}

func TestAlicloudKeepsARangeForItself(t *testing.T) {
	for field, set := range map[string]func(*kimv1.Networking){
		"nodes":    func(n *kimv1.Networking) { n.Nodes = "100.127.0.0/16" },
		"pods":     func(n *kimv1.Networking) { n.Pods = "100.64.0.0/12" },
		"services": func(n *kimv1.Networking) { n.Services = "100.0.0.0/9" },
	} {
		for provider, complaint := range map[string]string{"alicloud": "spec.shoot.networking." + field + ": 100.", "aws": ""} {
			s := newStory(t, provider)
			set(&s.Runtime.Spec.Shoot.Networking)
			s.Expect(s.step()).To(beRefused(complaint))
		}
	}
}

func TestPoolsHaveZonesIfTheShootHas(t *testing.T) {
	for _, c := range []struct {
		provider         string
		main, additional []string
		complaint        string
	}{
		{"aws", []string{"1"}, nil, "pool extra needs at least one zone"},
		{"gcp", []string{"1"}, nil, "pool extra needs at least one zone"},
		{"openstack", []string{"1"}, nil, "pool extra needs at least one zone"},
		{"alicloud", []string{"1"}, nil, "pool extra needs at least one zone"},
		{"azure", []string{"1"}, nil, "pool extra needs at least one zone"},
		{"azure", []string{"1"}, []string{"2"}, ""},
		{"azure", nil, nil, ""},
		{"azure", nil, []string{"1"}, "pool extra cannot have zones"},
	} {
		t.Run(fmt.Sprint(c.provider, c.main, c.additional), func(t *testing.T) {
			s := newStory(t, c.provider)
			provider := &s.Runtime.Spec.Shoot.Provider
			provider.Workers[0].Zones = c.main
			s.Expect(s.step()).To(Succeed())
			provider.AdditionalWorkers = []kimv1.Worker{{Name: "extra", Zones: c.additional}}
			s.Expect(s.step()).To(beRefused(c.complaint))

			s.Live = nil
			s.Expect(s.step()).To(beRefused(strings.Replace(c.complaint, "extra cannot have zones", "cpu-worker-0 needs at least one zone", 1)))
		})
	}
}

func TestAPoolStaysInTheControlPlanesZoneOnGCP(t *testing.T) {
	s := newStory(t, "gcp")
	pool := &s.Runtime.Spec.Shoot.Provider.Workers[0]
	pool.Zones = []string{"a", "b"}
	s.Expect(s.step()).To(Succeed())
	pool.Name, pool.Zones = "replacement", []string{"b"}
	s.Expect(s.step()).To(beRefused("one pool must stay in zone a"))
	pool.Zones = []string{"b", "a"}
	s.Expect(s.step()).To(Succeed())
}

func TestAVolumeGetsTheTypeThatItsProviderRequires(t *testing.T) {
	for provider, want := range map[string]*string{
		"aws": new("gp3"), "azure": new("StandardSSD_LRS"), "gcp": new("pd-balanced"), "alicloud": new("cloud_essd"), "openstack": nil,
	} {
		t.Run(provider, func(t *testing.T) {
			s := newStory(t, provider)
			s.Runtime.Spec.Shoot.Provider.Workers[0].Volume = &gardener.Volume{VolumeSize: "50Gi"}
			s.Runtime.Spec.Shoot.Provider.Workers[0].DataVolumes = []gardener.DataVolume{{Name: "data", VolumeSize: "9Gi"}}
			s.Expect(s.step()).To(Succeed())
			s.Expect(s.Live.Spec.Provider.Workers[0].DataVolumes).To(Equal([]gardener.DataVolume{{Name: "data", Type: want, VolumeSize: "9Gi"}}))
			s.Expect(s.Live.Spec.Provider.Workers[0].Volume).To(Equal(&gardener.Volume{Type: want, VolumeSize: "50Gi"}))
		})
	}
}

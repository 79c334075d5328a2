package network_test

import (
	"fmt"
	"math/rand"
	"net/netip"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
)

func meta(namespace, name string, second int) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, CreationTimestamp: metav1.NewTime(time.Unix(int64(second), 0))}
}

func vpc(namespace string, second int, vni int32) api.Vpc {
	return api.Vpc{ObjectMeta: meta(namespace, "vpc", second), Spec: api.VpcSpec{Range: api.Range{IP: "10.0.0.0", Prefix: 16}}, Status: api.VpcStatus{VNI: vni}}
}

func subnet(namespace, name string, second int, ip string, prefix, vni int32) api.Subnet {
	return api.Subnet{ObjectMeta: meta(namespace, name, second), Spec: api.SubnetSpec{VPC: "vpc", Range: api.Range{IP: ip, Prefix: prefix}}, Status: api.SubnetStatus{VNI: vni}}
}

func TestParseRange(t *testing.T) {
	for _, c := range []struct {
		r     api.Range
		cause string
	}{
		{api.Range{IP: "10.0.0.1", Prefix: 24}, "not the start"},
		{api.Range{IP: "fd00::", Prefix: 24}, "not the start"},
		{api.Range{IP: "10.0.0.0", Prefix: 33}, "out of range"},
		{api.Range{IP: "0.0.0.0", Prefix: 16}, "reserved"},
		{api.Range{IP: "239.0.0.0", Prefix: 8}, "reserved"},
		{api.Range{IP: "255.255.255.0", Prefix: 24}, "reserved"},
	} {
		NewWithT(t).Expect(network.ParseRange(c.r)).Error().To(MatchError(ContainSubstring(c.cause)), "%v", c.r)
	}
}

func TestPodAddresses(t *testing.T) {
	for prefix, want := range map[string]string{
		"10.0.0.0/30":   "[10.0.0.2]",
		"10.0.0.248/29": "[10.0.0.250 10.0.0.251 10.0.0.252 10.0.0.253 10.0.0.254]",
	} {
		NewWithT(t).Expect(fmt.Sprint(slices.Collect(network.PodAddresses(netip.MustParsePrefix(prefix))))).To(Equal(want))
	}
	NewWithT(t).Expect(slices.Collect(network.PodAddresses(netip.MustParsePrefix("10.0.0.0/20")))).To(HaveLen(4093))
}

func TestAnAcceptedSubnetKeepsItsPlace(t *testing.T) {
	owner := vpc("red", 0, 7)
	NewWithT(t).Expect(fmt.Sprint(network.RefuseSubnets(&owner, []api.Subnet{
		subnet("red", "older", 1, "10.0.0.0", 24, 0), subnet("red", "accepted", 2, "10.0.0.0", 25, 7), subnet("red", "beside", 3, "10.0.0.128", 25, 0),
		subnet("red", "of-an-earlier-vpc", 4, "10.0.0.128", 26, 6), subnet("red", "around", 5, "10.0.0.0", 15, 0),
	}))).To(Equal("map[around:10.0.0.0/15 does not lie inside 10.0.0.0/16 of the Vpc vpc " +
		"of-an-earlier-vpc:10.0.0.128/26 overlaps 10.0.0.128/25 of the Subnet beside older:10.0.0.0/24 overlaps 10.0.0.0/25 of the Subnet accepted]"))
}

func TestTheDefaultSubnetIsAcceptedFirst(t *testing.T) {
	owner := vpc("red", 0, 7)
	NewWithT(t).Expect(network.RefuseSubnets(&owner, []api.Subnet{subnet("red", "older", 1, "10.0.1.0", 24, 0), subnet("red", "vpc-default", 2, "10.0.0.0", 20, 0)})).
		To(HaveKeyWithValue("older", MatchError(ContainSubstring("overlaps 10.0.0.0/20 of the Subnet vpc-default, which a Vpc without spec.defaultSubnet gets"))))
}

func TestAcceptedSubnetsNeverOverlap(t *testing.T) {
	g, random, owner := NewWithT(t), rand.New(rand.NewSource(1)), vpc("red", 0, 7)
	var subnets []api.Subnet
	for i := range 600 {
		prefix := netip.PrefixFrom(netip.AddrFrom4([4]byte{10, 0, byte(random.Intn(256)), byte(random.Intn(256))}), 23+random.Intn(8)).Masked()
		subnets = append(subnets, subnet("red", fmt.Sprint(i), random.Intn(10), prefix.Addr().String(), int32(prefix.Bits()), 0))
		if i%20 != 19 {
			continue
		}
		random.Shuffle(len(subnets), func(a, b int) { subnets[a], subnets[b] = subnets[b], subnets[a] })
		refused := network.RefuseSubnets(&owner, subnets)
		var accepted []netip.Prefix
		for j := range subnets {
			if s := &subnets[j]; refused[s.Name] == nil {
				prefix, err := network.ParseRange(s.Spec.Range)
				g.Expect(slices.ContainsFunc(accepted, prefix.Overlaps), err).To(BeFalse())
				accepted, s.Status.VNI = append(accepted, prefix), 7
			} else {
				g.Expect(s.Status.VNI).To(BeZero(), "it had been accepted")
			}
		}
		if i == 599 {
			g.Expect(accepted).To(HaveLen(network.MaxSubnets))
		}
	}
}

func TestPlace(t *testing.T) {
	droplets := network.Droplets{"a": api.StateProvisioned, "b": api.StateProvisioned, "failed": api.StateFailed, "new": api.StateInit}
	working, filling := func(name string) network.Placement { return network.Placement{Droplet: name, Provisioned: true} }, func(name string) network.Placement { return network.Placement{Droplet: name} }
	type placements = []network.Placement
	for name, c := range map[string]struct {
		wanted          int
		current         placements
		placed, serving []string
	}{
		"more are wanted than there are":       {3, nil, []string{"a", "b"}, nil},
		"one stays on a":                       {1, placements{working("a")}, []string{"a"}, []string{"a"}},
		"one stays on b":                       {1, placements{working("b")}, []string{"b"}, []string{"b"}},
		"the one that works stays":             {1, placements{filling("a"), working("b")}, []string{"b"}, []string{"b"}},
		"a failed one serves until then":       {1, placements{working("failed"), filling("a")}, []string{"a", "failed"}, []string{"failed"}},
		"a failed one goes once another works": {1, placements{working("failed"), working("a")}, []string{"a"}, []string{"a"}},
		"one that never worked goes":           {1, placements{filling("failed"), filling("b")}, []string{"b"}, nil},
		"one without a Droplet goes":           {1, placements{working("gone"), filling("b")}, []string{"b"}, nil},
	} {
		NewWithT(t).Expect(network.Place("owner", c.wanted, c.current, droplets)).To(Equal(c.placed), name)
		NewWithT(t).Expect(network.Serving(c.current, droplets)).To(Equal(c.serving), name)
	}
	NewWithT(t).Expect(network.Place("owner", 1, placements{working("failed")}, network.Droplets{"failed": api.StateFailed})).To(ConsistOf("failed"))
}

func TestPlaceSpreadsTheOwners(t *testing.T) {
	droplets, load := network.Droplets{}, map[string]int{}
	for i := range 10 {
		droplets[fmt.Sprint("node-", i)] = api.StateProvisioned
	}
	for i := range 1000 {
		load[network.Place(fmt.Sprint("owner-", i), 1, nil, droplets)[0]]++
	}
	NewWithT(t).Expect(load).To(And(HaveLen(10), HaveEach(BeNumerically("~", 100, 35))))
}

func TestRoutes(t *testing.T) {
	provisioned := api.Progress{State: api.StateProvisioned}
	vpcs := []api.Vpc{vpc("copy", 9, 1), vpc("blue", 2, 2), vpc("red", 1, 1), vpc("new", 3, 0)}
	vpcs[1].UID, vpcs[2].UID = "of-blue", "of-red"
	NewWithT(t).Expect(network.TagOf(&vpcs[1])).NotTo(Equal(network.TagOf(&vpcs[2])))
	routes := network.Routes(network.Objects{
		Vpcs: slices.Clone(vpcs),
		Subnets: []api.Subnet{
			subnet("red", "second", 1, "10.0.1.0", 24, 1), subnet("red", "first", 1, "10.0.0.0", 24, 1), subnet("red", "refused", 1, "10.0.0.0", 25, 0),
			subnet("blue", "first", 1, "10.0.0.0", 24, 2), subnet("copy", "first", 1, "10.0.9.0", 24, 1),
		},
		Bouncers: []api.Bouncer{
			{ObjectMeta: meta("red", "1", 0), Spec: api.BouncerSpec{VPC: "vpc", Subnet: "first", Droplet: "a"}, Status: provisioned},
			{ObjectMeta: meta("red", "2", 0), Spec: api.BouncerSpec{VPC: "vpc", Subnet: "second", Droplet: "a"}},
		},
		Dividers: []api.Divider{{ObjectMeta: meta("blue", "1", 0), Spec: api.DividerSpec{VPC: "vpc", Droplet: "a"}, Status: provisioned}},
		Droplets: []api.Droplet{{ObjectMeta: meta("", "a", 0), Spec: api.DropletSpec{IP: "192.0.2.1"}, Status: api.DropletStatus{Progress: provisioned}}},
	})
	a, first := []netip.Addr{netip.MustParseAddr("192.0.2.1")}, netip.MustParsePrefix("10.0.0.0/24")
	NewWithT(t).Expect(routes, routes.Validate()).To(Equal(daemonapi.VPCs{
		{VNI: 1, Tenant: "red", Tag: network.TagOf(&vpcs[2]), Subnets: []daemonapi.Subnet{{Range: first, Bouncers: a}, {Range: netip.MustParsePrefix("10.0.1.0/24")}}},
		{VNI: 2, Tenant: "blue", Tag: network.TagOf(&vpcs[1]), Dividers: a, Subnets: []daemonapi.Subnet{{Range: first}}},
	}))
}

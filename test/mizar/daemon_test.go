package mizar_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/internal/companions/mizar/daemon"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/serving"
	"github.com/kyma-project/kim/test/mizar/lab"
)

func mutualTLS(dir string) *tls.Config {
	GinkgoHelper()
	return must(must(serving.LoadCertificate(dir)).Mutual())
}

// noKernel accepts everything, which lets the daemon's API run without root.
type noKernel struct{ daemon.Kernel }

func (noKernel) Host() daemonapi.Host                                   { return daemonapi.Host{} }
func (noKernel) SetVPCs(daemonapi.VPCs) error                           { return nil }
func (noKernel) SetEndpoints(daemonapi.VNI, []daemonapi.Endpoint) error { return nil }
func (noKernel) SetPeers(daemonapi.Peers) error                         { return nil }
func (noKernel) SetServices(daemonapi.VNI, daemonapi.Members) error     { return nil }
func (noKernel) ConnectPods(daemonapi.VPC, []daemonapi.Pod) error       { return nil }

var _ = Describe("The daemon's API", func() {
	var (
		node     = daemonapi.Node{Name: "node", IP: "127.0.0.1"}
		vpcs     = daemonapi.VPCs{{VNI: 1, Tenant: "red"}, {VNI: 2, Tenant: "blue"}}
		pod      = daemonapi.Pod{UID: "uid", Address: netip.MustParsePrefix("10.0.0.2/24"), Gateway: netip.MustParseAddr("10.0.0.1")}
		members  = daemonapi.Members{Pods: []daemonapi.Pod{pod}}
		stateDir string
		port     uint16
	)
	start := func() {
		handler := must(daemon.NewNode(ctx, node.Name, noKernel{}, stateDir)).OperatorAPI()
		listener := must(tls.Listen("tcp", "127.0.0.1:0", mutualTLS(must(world.Authority.Daemon()))))
		port = netip.MustParseAddrPort(listener.Addr().String()).Port()
		running, stop := context.WithCancel(ctx)
		ended := make(chan error)
		go func() { ended <- serving.Serve(running, "operators", listener, handler) }()
		DeferCleanup(func() {
			stop()
			Expect(<-ended).To(Succeed())
		})
	}
	as := func(group, name string) *daemonapi.Client {
		return daemonapi.NewClient(mutualTLS(must(world.Authority.Client(group, name))), port)
	}
	central := func() *daemonapi.Client { return as(daemonapi.GroupCentral, "central") }
	tenant := func(name string) *daemonapi.Client { return as(daemonapi.GroupTenants, name) }
	BeforeEach(func() {
		stateDir = GinkgoT().TempDir()
		start()
		Expect(central().PutVPCs(ctx, node, vpcs)).To(Succeed())
		Expect(tenant("red").PutMembers(ctx, node, 1, members)).To(Succeed())
	})

	It("takes the same writes again, and keeps them across a restart", func() {
		Expect(central().PutVPCs(ctx, node, vpcs)).To(Succeed())
		Expect(tenant("red").PutMembers(ctx, node, 1, members)).To(Succeed())
		start()
		Expect(central().VPCs(ctx, node)).To(Equal(vpcs))
		Expect(central().Host(ctx, node)).To(HaveField("VPCsDigest", must(vpcs.Digest())))
		Expect(tenant("red").Members(ctx, node, 1)).To(Equal(members))
	})

	It("keeps a tenant to its own VNI", func() {
		const notYours = `has not given the VNI %d to the tenant "blue"`
		Expect(tenant("blue").PutMembers(ctx, node, 1, daemonapi.Members{})).To(MatchError(HaveSuffix(notYours, 1)))
		Expect(tenant("blue").PutMembers(ctx, node, 3, members)).To(MatchError(HaveSuffix(notYours, 3)))
		Expect(tenant("blue").Members(ctx, node, 1)).Error().To(MatchError(HaveSuffix(notYours, 1)))
		Expect(tenant("").PutMembers(ctx, node, 3, members)).To(MatchError(ContainSubstring("has not given")))
		Expect(tenant("blue").PutVPCs(ctx, node, daemonapi.VPCs{{VNI: 1, Tenant: "blue"}})).To(MatchError(ContainSubstring("needs a certificate of the organization mizar:central")))
		Expect(tenant("blue").VPCs(ctx, node)).Error().To(MatchError(ContainSubstring("mizar:central")))
		Expect(as("others", "red").PutMembers(ctx, node, 1, daemonapi.Members{})).To(MatchError(ContainSubstring("mizar:tenants")))
		Expect(tenant("red").Members(ctx, node, 1)).To(Equal(members))
	})

	It("starts a VNI empty that has passed to another tenant", func() {
		Expect(central().PutVPCs(ctx, node, daemonapi.VPCs{{VNI: 1, Tenant: "blue"}})).To(Succeed())
		Expect(tenant("blue").Members(ctx, node, 1)).To(BeZero())
		start()
		Expect(tenant("blue").Members(ctx, node, 1)).To(BeZero())
	})

	It("tells a tenant when it has yet to hear from the central operator", func() {
		stateDir = GinkgoT().TempDir()
		start()
		Expect(tenant("red").PutMembers(ctx, node, 1, members)).To(MatchError(ContainSubstring("the central operator has not reached the node node yet")))
	})

	It("authenticates both ends", func() {
		foreign := must(lab.NewAuthority(GinkgoT().TempDir()))
		stranger := must(foreign.Client(daemonapi.GroupCentral, "central"))
		Expect(daemonapi.NewClient(mutualTLS(stranger), port).Host(ctx, node)).Error().To(MatchError(ContainSubstring("certificate signed by unknown authority")))
		Expect(os.WriteFile(filepath.Join(stranger, "ca.crt"), world.Authority.PEM, 0o600)).To(Succeed())
		anonymous := mutualTLS(stranger)
		anonymous.GetClientCertificate = nil
		for _, config := range []*tls.Config{mutualTLS(stranger), anonymous, mutualTLS(must(world.Authority.Daemon()))} {
			Expect(daemonapi.NewClient(config, port).PutVPCs(ctx, node, daemonapi.VPCs{})).NotTo(Succeed())
		}
		Expect(central().Host(ctx, daemonapi.Node{Name: "other", IP: node.IP})).Error().To(MatchError(ContainSubstring("this is the node node")))
		Expect(central().VPCs(ctx, node)).To(Equal(vpcs))
	})

	It("refuses a bad request as a whole, and names the cause", func() {
		for cause, bad := range map[string]daemonapi.Members{
			"two pods have the address 10.0.0.2": {Pods: []daemonapi.Pod{pod, pod}},
			"needs an IPv4 address":              {Pods: []daemonapi.Pod{{UID: "uid"}}},
			"needs two IPv4 addresses":           {Endpoints: []daemonapi.Endpoint{{Address: pod.Gateway}}},
			"at most 1024 pods":                  {Pods: make([]daemonapi.Pod, 1025)},
		} {
			Expect(tenant("red").PutMembers(ctx, node, 1, bad)).To(MatchError(ContainSubstring(cause)))
		}
		for cause, bad := range map[string]daemonapi.VPCs{
			"must be a list of VPCs":          nil,
			"is not between 1 and 16777215":   {{VNI: 1 << 24, Tenant: "red"}},
			"is listed twice":                 {vpcs[0], vpcs[0]},
			"must be at most 8 IPv4":          {{VNI: 1, Tenant: "red", Dividers: make([]netip.Addr, 9)}},
			"is not the start of an IPv4 ran": {{VNI: 1, Tenant: "red", Subnets: []daemonapi.Subnet{{Range: pod.Address}}}},
		} {
			Expect(central().PutVPCs(ctx, node, bad)).To(MatchError(ContainSubstring(cause)))
		}
		Expect(tenant("red").Members(ctx, node, 1)).To(Equal(members))
	})

	It("lets no tenant take another's pod by its UID, on a real node", func() {
		needPackets()
		a, b := run(red, "rp1-a"), run(red, "rp2-a")
		port = daemonapi.DefaultPort
		target, redVNI, blueVNI := daemonapi.Node{Name: a.Node.Name, IP: a.Node.IP}, daemonapi.VNI(vniOf(vpcOf(red))), daemonapi.VNI(vniOf(vpcOf(blue)))
		Expect(tenant("blue").PutMembers(ctx, target, redVNI, daemonapi.Members{})).To(MatchError(ContainSubstring(fmt.Sprint("has not given the VNI ", redVNI))))
		Expect(tenant("blue").PutMembers(ctx, target, blueVNI, must(tenant("red").Members(ctx, target, redVNI)))).To(Succeed())
		DeferCleanup(func() { Expect(tenant("blue").PutMembers(ctx, target, blueVNI, daemonapi.Members{})).To(Succeed()) })
		a.expectToReach(b)
		again := daemonapi.Sandbox{Attachment: daemonapi.Attachment{ContainerID: "other", Interface: "eth0"}, PodUID: string(a.pod.UID), Netns: a.Path()}
		Expect(daemonapi.NewLocalClient(a.Node.Socket).Check(ctx, again)).Error().To(And(MatchError(HaveSuffix("has been given 2 addresses")), HaveField("Status", http.StatusServiceUnavailable)))
	})
})

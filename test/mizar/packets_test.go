package mizar_test

import (
	"net"
	"net/netip"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/test/mizar/lab"
)

const datagramPort = 9000

// inbox counts the UDP datagrams that reach a pod, by whether they carry the name of its tenant.
type inbox struct{ own, foreign atomic.Int64 }

func openInbox(pod *lab.Sandbox, tenant string) (*inbox, net.PacketConn) {
	var socket net.PacketConn
	Expect(pod.Do(func() (err error) {
		socket, err = net.ListenUDP("udp4", &net.UDPAddr{Port: datagramPort})
		return err
	})).To(Succeed())
	received := &inbox{}
	go func() {
		for buffer := make([]byte, fullSize); ; {
			length, _, err := socket.ReadFrom(buffer)
			switch {
			case err != nil:
				return
			case string(buffer[:length]) == tenant:
				received.own.Add(1)
			default:
				received.foreign.Add(1)
			}
		}
	}()
	return received, socket
}

func (p *runningPod) inbox() *inbox {
	received, socket := openInbox(p.Sandbox, p.tenant.Name)
	DeferCleanup(socket.Close)
	return received
}

// post sends datagrams that carry the name of the pod's tenant. Nothing answers them.
func post(from *lab.Sandbox, tenant string, to netip.Addr, count int) {
	Expect(from.Do(func() error {
		socket, err := net.ListenUDP("udp4", nil)
		for i := 0; i < count && err == nil; i++ {
			_, err = socket.WriteToUDPAddrPort([]byte(tenant), netip.AddrPortFrom(to, datagramPort))
		}
		if err != nil {
			return err
		}
		return socket.Close()
	})).To(Succeed())
}

var _ = Describe("Packets", func() {
	BeforeEach(needPackets)

	// Whichever nodes the bouncers and the divider are on, some pair has them on the sender, on the receiver and on a third.
	DescribeTable("pass between any two nodes, and within each", func(subnet string) {
		var sources, targets []*runningPod
		for _, node := range nodesBut() {
			sources, targets = append(sources, run(red, node)), append(targets, run(red, node, subnet))
		}
		for _, source := range sources {
			for _, target := range targets {
				source.expectToReach(target)
			}
		}
	}, Entry("in one subnet", "red-default"), Entry("between subnets", "database"))

	It("take the direct path after the first, which a bouncer answers", func() {
		// In a subnet that other specs use, a node may still have a path to the same address.
		subnet := create(world.Mizar, newSubnet(red, "10.0.82.0", 24))
		Eventually(bouncersOf(red, subnet.Name)).Should(beTwoThatWork())
		Eventually(func() error { return red.Create(ctx, lab.NewPod("probe", nowhere, subnet.Name), client.DryRunAll) }).Should(Succeed())
		a, b := run(red, "rp1-a", subnet.Name), run(red, "rp2-a", subnet.Name)
		bounced := passed("bounced")
		Eventually(func() error { return a.Ping(b.IP, small, moment) }).Should(Succeed())
		Expect(bounced()).To(BeEquivalentTo(1), "the ARP request")
		direct := passed("sent_direct", a.Node)
		a.expectToReach(b)
		Expect(direct()).To(BeNumerically(">", 10))
		Expect(bounced()).To(BeEquivalentTo(1))
	})

	It("go through a bouncer once their direct path has aged out", func() {
		bouncer := redBouncer()
		sender := world.Node(nodesBut(bouncer)[0])
		restartWith(sender.Daemon, "--path-lifetime=1ns")
		a, b := run(red, sender.Name), run(red, nodesBut(bouncer)[2])
		a.expectToReach(b)
		bounced, received, sent := passed("bounced", bouncer), b.inbox(), 0
		Eventually(func() (float64, error) {
			sent++
			post(a.Sandbox, "red", b.IP, 1)
			return bounced()
		}).Should(BeNumerically(">", 10))
		Eventually(received.own.Load).Should(BeEquivalentTo(sent))
	})

	It("keep the divider on their way between subnets", func() {
		a, b := run(red, "rp1-a"), run(red, "rp2-a", "database")
		a.expectToReach(b)
		dividers := must(dividersOf(red)())
		divided, direct := passed("divided", world.Node(dividers[0]), world.Node(dividers[1])), passed("sent_direct")
		Expect(a.Ping(b.IP, small, patience)).To(Succeed())
		Expect(divided()).To(BeNumerically(">=", 2))
		Expect(direct()).To(BeZero())
	})

	It("arrive once, though the underlay's bridge floods", func() {
		a, b := run(red, "rp1-a"), run(red, "rp2-a")
		a.expectToReach(b)
		received, delivered, lost := b.inbox(), passed("delivered", world.Node("rp2-b")), dropped("unknown_destination")
		returned := passed("returned")
		Expect(world.Node("rp2-a").SetFlooded(true)).To(Succeed())
		DeferCleanup(world.Node("rp2-a").SetFlooded, false)
		post(a.Sandbox, "red", b.IP, 50)
		Eventually(received.own.Load).Should(BeEquivalentTo(50))
		Consistently(received.own.Load).Should(BeEquivalentTo(50))
		Expect([]float64{must(delivered()), must(lost()), must(returned())}).To(HaveEach(BeZero()))
	})

	It("are cut into fragments by the pod when they are too large for it", func() {
		a, b := run(red, "rp1-a"), run(red, "rp2-a")
		a.expectToReach(b)
		Expect(a.Ping(b.IP, 9000, patience)).To(Succeed())
	})

	It("never reach another tenant, at equal addresses or on the same node", func() {
		reds := []*runningPod{run(red, "rp1-a"), run(red, "rp2-a"), run(red, "rp1-a"), run(red, "rp2-b", "database")}
		blues := []*runningPod{run(blue, "rp2-a"), run(blue, "rp1-a")}
		Expect([]netip.Addr{blues[0].IP, blues[1].IP}).To(Equal([]netip.Addr{reds[0].IP, reds[1].IP}))
		reds[0].expectToReach(reds[1])
		blues[0].expectToReach(blues[1])

		inboxes, all := map[*runningPod]*inbox{}, append(reds[:4:4], blues...)
		for _, pod := range all {
			inboxes[pod] = pod.inbox()
		}
		unknown := dropped("unknown_destination")
		for _, from := range all {
			for _, to := range reds {
				post(from.Sandbox, from.tenant.Name, to.IP, 5)
			}
		}
		for _, pod := range reds {
			Eventually(inboxes[pod].own.Load).Should(BeEquivalentTo(5*len(reds)), pod.Name)
		}
		for _, pod := range blues {
			Eventually(inboxes[pod].own.Load).Should(BeEquivalentTo(5*len(blues)), pod.Name)
		}
		for _, only := range reds[2:] {
			Expect(blues[1].Ping(only.IP, small, moment)).NotTo(Succeed())
		}
		Expect(unknown()).To(BeNumerically(">", 0))
		for _, pod := range all {
			Expect(inboxes[pod].foreign.Load()).To(BeZero(), pod.Name)
		}
	})

	// After a restore of etcd, a node that the operators have yet to reach still has the VPC that had the VNI before.
	It("do not cross between two VPCs that two nodes know by the same VNI", func() {
		restartWith(world.Node("rp1-a").Daemon, "--path-lifetime=1h")
		a, b := run(red, "rp1-a"), run(red, "rp2-a")
		run(blue, "rp1-b")
		stranger := run(blue, "rp2-a")
		Expect(stranger.IP).To(Equal(b.IP))
		a.expectToReach(b)
		for _, program := range []*lab.Program{red.Operator, blue.Operator, world.Central} {
			kill(program)
		}
		node, redVNI, blueVNI := daemonOf(b.Node), daemonapi.VNI(vniOf(vpcOf(red))), daemonapi.VNI(vniOf(vpcOf(blue)))
		asBlue := daemonapi.NewClient(mutualTLS(must(world.Authority.Client(daemonapi.GroupTenants, "blue"))), daemonapi.DefaultPort)
		members, successor := must(asBlue.Members(ctx, node, blueVNI)), must(asCentral().VPCs(ctx, node)).Find(blueVNI)
		successor.VNI = redVNI
		Expect(asCentral().PutVPCs(ctx, node, daemonapi.VPCs{successor})).To(Succeed())
		Expect(asBlue.PutMembers(ctx, node, redVNI, members)).To(Succeed())

		received, foreign := stranger.inbox(), dropped("foreign_vpc", b.Node)
		post(a.Sandbox, "red", b.IP, 10)
		Eventually(func() float64 { return must(foreign()) + float64(received.foreign.Load()) }).Should(BeNumerically(">=", 10))
		Expect(received.foreign.Load()).To(BeZero())
	})

	It("reach neither their own node nor the underlay", func() {
		pod := run(red, "rp1-a")
		noRoute := dropped("no_route", pod.Node)
		for _, address := range []string{pod.Node.IP, world.Node("rp1-b").IP} {
			Expect(pod.Ping(netip.MustParseAddr(address), small, moment)).NotTo(Succeed())
		}
		Eventually(noRoute).Should(BeEquivalentTo(2))
	})

	It("follow an address that is reused on another node, and none is lost to the old path", func() {
		a, b := run(red, "rp1-a"), run(red, "rp1-b")
		restartWith(a.Node.Daemon, "--path-lifetime=1h")
		a.expectToReach(b)
		b.remove()
		moved, witness := run(red, "rp2-a"), run(red, "rp2-b")
		Expect(moved.IP).To(Equal(b.IP))
		witness.expectToReach(moved)

		returned := passed("returned", b.Node)
		Expect(a.Ping(moved.IP, fullSize, patience)).To(Succeed())
		a.expectToReach(moved)
		Expect(returned()).To(BeEquivalentTo(1))
	})

	It("do not follow an address to another tenant that reuses it on the same node", func() {
		a, b := run(red, "rp1-a"), run(red, "rp2-a")
		run(blue, "rp1-b")
		a.expectToReach(b)
		b.remove()
		stranger := run(blue, "rp2-a")
		Expect(stranger.IP).To(Equal(b.IP))
		received, unknown := stranger.inbox(), dropped("unknown_destination")
		post(a.Sandbox, "red", b.IP, 5)
		Eventually(unknown).Should(BeNumerically(">=", 5))
		Expect(received.foreign.Load()).To(BeZero())
	})
})

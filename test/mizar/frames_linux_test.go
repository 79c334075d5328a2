package mizar_test

import (
	"encoding/binary"
	"errors"
	"math/rand"
	"net"
	"net/netip"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/test/mizar/lab"
)

func macOf(address netip.Addr) []byte {
	return append([]byte{0x02, 0x6d}, address.AsSlice()...)
}

// datagram is a whole frame with a UDP datagram for an inbox.
func datagram(from, to netip.Addr, text string) []byte {
	ip := slices.Concat([]byte{0x45, 0, 0, byte(28 + len(text)), 0, 0, 0, 0, 64, unix.IPPROTO_UDP, 0, 0}, from.AsSlice(), to.AsSlice())
	var sum uint32
	for word := range slices.Chunk(ip, 2) {
		sum += uint32(binary.BigEndian.Uint16(word))
	}
	binary.BigEndian.PutUint16(ip[10:], ^uint16(sum&0xffff+sum>>16))
	udp := []byte{0x30, 0x39, datagramPort >> 8, datagramPort & 0xff, 0, byte(8 + len(text)), 0, 0}
	return slices.Concat(macOf(to), macOf(from), []byte{0x08, 0x00}, ip, udp, []byte(text))
}

// geneve is the payload of a packet on the direct path.
func geneve(vni int32, sourceNode string, frame []byte) []byte {
	return slices.Concat([]byte{2, 0, 0x65, 0x58, byte(vni >> 16), byte(vni >> 8), byte(vni), 0, 0xff, 0x4d, 1, 1}, netip.MustParseAddr(sourceNode).AsSlice(), frame)
}

func edited(original []byte, offset int, replacement ...byte) []byte {
	changed := slices.Clone(original)
	copy(changed[offset:], replacement)
	return changed
}

func (p *runningPod) sendFrames(frames ...[]byte) {
	GinkgoHelper()
	Expect(p.Do(func() error {
		link, err := netlink.LinkByName("eth0")
		if err != nil {
			return err
		}
		socket, err := unix.Socket(unix.AF_PACKET, unix.SOCK_RAW|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return err
		}
		for _, frame := range frames {
			err = errors.Join(err, unix.Sendto(socket, frame, 0, &unix.SockaddrLinklayer{Ifindex: link.Attrs().Index}))
		}
		return errors.Join(err, unix.Close(socket))
	})).To(Succeed())
}

// tagged puts the tag of red's VPC where a frame has its MACs, as a node does.
func tagged(frame []byte) []byte {
	tag := binary.BigEndian.AppendUint64(nil, uint64(network.TagOf(must(current(world.Mizar, vpcOf(red))()))))
	return slices.Concat([]byte{0x02, 0x74}, tag[:4], []byte{0x02, 0x74}, tag[4:], frame[12:])
}

// sendGeneve sends from a node's own address.
func sendGeneve(from, to *lab.Node, payloads ...[]byte) {
	GinkgoHelper()
	socket := must(from.Dial("udp4", netip.MustParseAddr(to.IP), 6081, patience))
	for _, payload := range payloads {
		Expect(socket.Write(payload)).To(Equal(len(payload)))
	}
	Expect(socket.Close()).To(Succeed())
}

var _ = Describe("A bad frame", func() {
	var (
		a, b     *runningPod
		received *inbox
		good     []byte
	)
	BeforeEach(func() {
		needPackets()
		a, b = run(red, "rp1-a"), run(red, "rp2-a")
		a.expectToReach(b)
		received, good = b.inbox(), datagram(a.IP, b.IP, "red")
	})
	other := netip.MustParseAddr("10.0.0.99")
	arp := func(senderMAC []byte, sender netip.Addr) []byte {
		return slices.Concat(good[:12], []byte{0x08, 0x06, 0, 1, 0x08, 0, 6, 4, 0, 2}, senderMAC, sender.AsSlice(), macOf(b.IP), b.IP.AsSlice())
	}

	It("from a pod is dropped and counted", func() {
		for _, bad := range []struct {
			what, reason string
			frame        []byte
		}{
			{"another's address", "forged_source", edited(datagram(other, b.IP, "forged"), 6, macOf(a.IP)...)},
			{"another's MAC", "forged_source", edited(good, 6, macOf(other)...)},
			{"an ARP reply for another's address", "forged_source", arp(macOf(a.IP), other)},
			{"an ARP reply with another's MAC", "forged_source", arp(macOf(other), a.IP)},
			{"half an ARP reply", "malformed", arp(macOf(a.IP), a.IP)[:30]},
			{"half an IP header", "malformed", good[:24]},
			{"an IP header that is too short", "malformed", edited(good, 14, 0x42)},
			{"a length beyond its end", "malformed", edited(good, 16, 0x05, 0x00)},
			{"IPv6", "unsupported", edited(good, 12, 0x86, 0xdd)},
			{"a VLAN tag", "unsupported", slices.Concat(good[:12], []byte{0x81, 0x00, 0, 7}, good[12:])},
		} {
			By("sending " + bad.what)
			count := dropped(bad.reason, a.Node)
			a.sendFrames(bad.frame)
			Eventually(count).Should(BeEquivalentTo(1))
		}
		a.sendFrames(good)
		Eventually(received.own.Load).Should(BeEquivalentTo(1))
		Expect(received.foreign.Load()).To(BeZero())
	})

	It("from the underlay is dropped and counted", func() {
		wrapped := geneve(vniOf(vpcOf(red)), a.Node.IP, tagged(good))
		bad := [][]byte{
			{}, wrapped[:7], wrapped[:16], wrapped[:16+20], edited(wrapped, 0, 0x42), edited(wrapped, 0, 0), edited(wrapped, 2, 0x08, 0x00),
			edited(wrapped, 8, 0x01, 0x02), edited(wrapped, 10, 99), edited(wrapped, 11, 5), edited(wrapped, 16+14, 0x65),
		}
		malformed := dropped("malformed", b.Node)
		sendGeneve(a.Node, b.Node, append(bad, wrapped)...)
		Eventually(malformed).Should(BeEquivalentTo(len(bad)))
		Eventually(received.own.Load).Should(BeEquivalentTo(1))
	})

	It("from a machine that is no node is dropped and counted, though it has the right tag", func() {
		unknown, socket := dropped("unknown_sender", b.Node), must(net.Dial("udp4", b.Node.IP+":6081"))
		DeferCleanup(socket.Close)
		Expect(socket.Write(geneve(vniOf(vpcOf(red)), a.Node.IP, tagged(good)))).Error().NotTo(HaveOccurred())
		Eventually(unknown).Should(BeEquivalentTo(1))
		Expect(received.own.Load()).To(BeZero())
	})

	It("from a node is dropped and counted if it has no tag, or another", func() {
		foreign, vni, right := dropped("foreign_vpc", b.Node), vniOf(vpcOf(red)), tagged(good)
		sendGeneve(a.Node, b.Node, geneve(vni, a.Node.IP, good), geneve(vni, a.Node.IP, edited(right, 2, ^right[2])), geneve(vni, a.Node.IP, edited(right, 11, ^right[11])))
		Eventually(foreign).Should(BeEquivalentTo(3))
		Expect(received.own.Load()).To(BeZero())
	})

	It("cannot name another tenant's VNI", func() {
		strangers := []*runningPod{run(blue, "rp1-a"), run(blue, "rp2-a")}
		wrapped := geneve(vniOf(vpcOf(red)), a.Node.IP, datagram(a.IP, b.IP, "blue"))
		noRoute := dropped("no_route")
		for _, stranger := range strangers {
			socket := must(stranger.Dial("udp4", netip.MustParseAddr(b.Node.IP), 6081, patience))
			Expect(socket.Write(wrapped)).To(Equal(len(wrapped)))
			Expect(socket.Close()).To(Succeed())
		}
		Eventually(noRoute).Should(BeEquivalentTo(2))
		Expect(received.foreign.Load()).To(BeZero())
	})

	It("harms nobody, whatever is changed in it at random", func() {
		strangers := []*runningPod{run(blue, "rp1-b"), run(blue, "rp2-a")}
		strangers[0].expectToReach(strangers[1])
		inboxes, random := []*inbox{strangers[0].inbox(), strangers[1].inbox()}, rand.New(rand.NewSource(GinkgoRandomSeed()))
		pings := keepPinging(strangers[0].Sandbox, strangers[1].Sandbox)
		for range 5000 {
			frame := [][]byte{good, arp(macOf(a.IP), a.IP)}[random.Intn(2)]
			for range 1 + random.Intn(3) {
				frame = edited(frame, random.Intn(len(frame)), byte(random.Intn(256)))
			}
			a.sendFrames(frame[:max(14, len(frame)-random.Intn(2)*random.Intn(len(frame)))])
		}
		expectNoLoss(pings)
		Expect(received.own.Load()).To(BeNumerically(">", 0), "some changes leave a frame whole")
		Expect([]int64{inboxes[0].foreign.Load(), inboxes[1].foreign.Load()}).To(HaveEach(BeZero()))
		a.expectToReach(b)
	})
})

package mizar_test

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/test/mizar/lab"
)

// expose makes a Service that goes with the spec. Its backends answer UDP as they do TCP.
func expose(tenant *lab.Tenant, address string, backends ...*runningPod) *lab.Service {
	GinkgoHelper()
	service := must(tenant.Expose(ctx, unique("service"), address, lab.EchoPort))
	DeferCleanup(func() { Expect(client.IgnoreNotFound(tenant.Delete(ctx, service.Service))).To(Succeed()) })
	var ready []*lab.Sandbox
	for _, backend := range backends {
		backend.serveUDP()
		ready = append(ready, backend.Sandbox)
	}
	Expect(service.SetBackends(ctx, ready)).To(Succeed())
	return service
}

func (p *runningPod) serveUDP() {
	var socket net.PacketConn
	Expect(p.Do(func() (err error) {
		socket, err = net.ListenUDP("udp4", &net.UDPAddr{Port: lab.EchoPort})
		return err
	})).To(Succeed())
	DeferCleanup(socket.Close)
	go func() {
		for buffer := make([]byte, 1<<16); ; {
			length, from, err := socket.ReadFrom(buffer)
			if err != nil {
				return
			}
			// The client sees any failure.
			_, _ = socket.WriteTo(fmt.Appendf(nil, "%s\n%s", p.Name, buffer[:length]), from)
		}
	}()
}

// askOverUDP sends a datagram of the size, wants it back, and returns the name of the pod that has answered.
func askOverUDP(socket net.Conn, size int) (string, error) {
	sent, buffer := strings.Repeat("x", size), make([]byte, 1<<16)
	_, err := socket.Write([]byte(sent))
	if err := errors.Join(err, socket.SetReadDeadline(time.Now().Add(moment))); err != nil {
		return "", err
	}
	length, err := socket.Read(buffer)
	name, text, _ := strings.Cut(string(buffer[:length]), "\n")
	if err == nil && text != sent {
		err = errors.New("other bytes came back")
	}
	return name, err
}

func (p *runningPod) open(network string, service *lab.Service) net.Conn {
	GinkgoHelper()
	socket := must(p.Dial(network, service.Address, lab.ServicePort, patience))
	DeferCleanup(socket.Close)
	return socket
}

// ask opens a new TCP connection, and returns who has answered.
func (p *runningPod) ask(service *lab.Service) func() (string, error) {
	return func() (string, error) { return p.EchoAt(service.Address, lab.ServicePort, 1, moment) }
}

// answerers are the pods that answer 40 new connections.
func (p *runningPod) answerers(service *lab.Service) func() ([]string, error) {
	return func() ([]string, error) {
		names := sets.New[string]()
		for range 40 {
			name, err := p.ask(service)()
			if err != nil {
				return nil, err
			}
			names.Insert(name)
		}
		return names.UnsortedList(), nil
	}
}

func (p *runningPod) expectToReachThrough(service *lab.Service, backend *runningPod) {
	GinkgoHelper()
	Eventually(p.ask(service)).Should(Equal(backend.Name))
	Expect(p.EchoAt(service.Address, lab.ServicePort, 1<<20, patience)).To(Equal(backend.Name))
	socket := p.open("udp4", service)
	for _, size := range []int{small, 9000} {
		Eventually(askOverUDP).WithArguments(socket, size).Should(Equal(backend.Name))
	}
}

var _ = Describe("A Service", func() {
	BeforeEach(needPackets)

	DescribeTable("carries TCP and UDP, also in fragments, to a backend", func(node, subnet string) {
		caller, backend := run(red, "rp1-a"), run(red, node, subnet)
		caller.expectToReachThrough(expose(red, "", backend), backend)
		caller.expectToReach(backend)
	},
		Entry("on the same node", "rp1-a", ""), Entry("on another node", "rp2-a", ""),
		Entry("in another subnet", "rp2-a", "database"), Entry("in another subnet on the same node", "rp1-a", "database"),
	)

	It("leads a pod to itself", func() {
		pod := run(red, "rp1-a")
		pod.expectToReachThrough(expose(red, "", pod), pod)
	})

	It("leads each tenant to its own backends, at one address and on the same nodes", func() {
		redCaller, redBackend, blueCaller, blueBackend := run(red, "rp1-a"), run(red, "rp2-a"), run(blue, "rp1-a"), run(blue, "rp2-a")
		redService := expose(red, "10.96.0.80", redBackend)
		redCaller.expectToReachThrough(redService, redBackend)
		Expect(blueCaller.ask(redService)()).Error().To(HaveOccurred())
		blueCaller.expectToReachThrough(expose(blue, "10.96.0.80", blueBackend), blueBackend)
		Expect(redCaller.answerers(redService)()).To(ConsistOf(redBackend.Name))
	})

	It("keeps a connection with its backend, and gives no new one to a backend that is not ready", func() {
		caller, backends := run(red, "rp1-a"), []*runningPod{run(red, "rp2-a"), run(red, "rp2-b")}
		service := expose(red, "", backends...)
		Eventually(caller.answerers(service)).Should(ConsistOf(backends[0].Name, backends[1].Name))
		connection := caller.open("tcp4", service)
		Expect(connection.SetDeadline(time.Now().Add(time.Minute))).To(Succeed())
		lines := bufio.NewReader(connection)
		leaving, staying := backends[0], backends[1]
		if must(lines.ReadString('\n')) != leaving.Name+"\n" {
			leaving, staying = staying, leaving
		}

		Expect(service.SetBackends(ctx, []*lab.Sandbox{staying.Sandbox}, leaving.Sandbox)).To(Succeed())
		Eventually(caller.answerers(service)).Should(ConsistOf(staying.Name))
		Expect(caller.Node.Daemon.Restart(ctx)).To(Succeed())
		Expect(fmt.Fprintln(connection, "still here")).Error().NotTo(HaveOccurred())
		Expect(lines.ReadString('\n')).To(Equal("still here\n"))
		Expect(caller.answerers(service)()).To(ConsistOf(staying.Name))
	})

	It("keeps an idle connection while more flows come and go than a node remembers", func() {
		caller, backend := run(red, "rp1-a"), run(red, "rp2-a")
		var listener net.Listener
		Expect(backend.Do(func() (err error) {
			listener, err = net.Listen("tcp4", fmt.Sprint(":", streamPort))
			return err
		})).To(Succeed())
		DeferCleanup(listener.Close)
		quiet := must(red.Expose(ctx, unique("service"), "", streamPort))
		DeferCleanup(func() { Expect(red.Delete(ctx, quiet.Service)).To(Succeed()) })
		Expect(quiet.SetBackends(ctx, []*lab.Sandbox{backend.Sandbox})).To(Succeed())
		var busy []*lab.Service
		for range 3 {
			other := run(red, "rp1-b")
			busy = append(busy, expose(red, "", other))
			Eventually(caller.ask(busy[len(busy)-1])).Should(Equal(other.Name))
		}
		clientEnd := caller.open("tcp4", quiet)
		serverEnd := must(listener.Accept())
		DeferCleanup(serverEnd.Close)

		Expect(caller.Do(func() (err error) {
			for port := 35000; port < 55000 && err == nil; port++ {
				socket := must(net.ListenUDP("udp4", &net.UDPAddr{Port: port}))
				for _, service := range busy {
					_, sendErr := socket.WriteToUDPAddrPort(nil, netip.AddrPortFrom(service.Address, lab.ServicePort))
					err = errors.Join(err, sendErr)
				}
				err = errors.Join(err, socket.Close())
			}
			return err
		})).To(Succeed())
		Expect(fmt.Fprintln(serverEnd, "news")).Error().NotTo(HaveOccurred())
		Expect(clientEnd.SetDeadline(time.Now().Add(patience))).To(Succeed())
		Expect(bufio.NewReader(clientEnd).ReadString('\n')).To(Equal("news\n"))
	})

	It("keeps a UDP socket with its backend while that is ready", func() {
		caller, first := run(red, "rp1-a"), run(red, "rp2-a")
		service := expose(red, "", first)
		socket, others := caller.open("udp4", service), []*lab.Sandbox{}
		Eventually(askOverUDP).WithArguments(socket, small).Should(Equal(first.Name))
		for _, node := range nodesBut() {
			other := run(red, node)
			other.serveUDP()
			others = append(others, other.Sandbox)
		}
		Expect(service.SetBackends(ctx, append(others, first.Sandbox))).To(Succeed())
		Eventually(caller.answerers(service)).Should(HaveLen(5))
		Eventually(askOverUDP).WithArguments(socket, small).Should(Equal(first.Name))
		Expect(service.SetBackends(ctx, others[:1])).To(Succeed())
		Eventually(askOverUDP).WithArguments(socket, small).Should(Equal(others[0].Name))
	})

	It("refuses at once without a ready backend, and passes on a backend's refusal", func() {
		caller, backend := run(red, "rp1-a"), run(red, "rp2-a")
		service, refused := expose(red, ""), dropped("no_backend", caller.Node)
		expectRefusals := func() {
			Eventually(func() error { _, err := caller.ask(service)(); return err }).Should(MatchError(syscall.ECONNREFUSED))
			socket := caller.open("udp4", service)
			Eventually(func() error { _, err := askOverUDP(socket, small); return err }).Should(MatchError(syscall.ECONNREFUSED))
		}
		expectRefusals()
		Expect(refused()).To(BeNumerically(">=", 2))

		Expect(service.SetBackends(ctx, []*lab.Sandbox{backend.Sandbox})).To(Succeed())
		Eventually(caller.ask(service)).Should(Equal(backend.Name))
		_, err := askOverUDP(caller.open("udp4", service), small)
		Expect(err).To(MatchError(syscall.ECONNREFUSED), "the backend does not listen for UDP")
	})

	It("opens no way out of the VPC, and ends with its deletion", func() {
		caller, backend := run(red, "rp1-a"), run(red, "rp2-a")
		service := expose(red, "")
		Expect(service.SetBackends(ctx, []*lab.Sandbox{backend.Sandbox, {IP: netip.MustParseAddr(backend.Node.IP)}})).To(Succeed())
		Eventually(caller.answerers(service)).Should(ConsistOf(backend.Name))
		Eventually(kubectl).WithArguments(red.Partition, "get", "events", "--field-selector=involvedObject.name="+service.Name).Should(ContainSubstring("BackendOutsideVPC"))
		Expect(red.Delete(ctx, service.Service)).To(Succeed())
		Eventually(func() error { _, err := caller.ask(service)(); return err }).Should(HaveOccurred())
	})
})

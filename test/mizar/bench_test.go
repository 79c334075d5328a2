package mizar_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/vishvananda/netlink"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/mizar/lab"
)

// BenchmarkMizar fails on a lost or leaked packet, and on too much memory. It only reports a missed time or rate,
// which depends on the machine.
func BenchmarkMizar(b *testing.B) {
	if notIsolated != nil {
		b.Fatal("It cannot send packets: ", notIsolated)
	}
	RegisterTestingT(b)
	world = must(lab.Start(ctx, lab.Options{Bin: landscape.RepositoryBin(), Isolated: true}))
	red, blue = world.Red, world.Blue
	b.Cleanup(func() { Expect(world.Stop()).To(Succeed()) })
	for _, part := range []struct {
		name    string
		measure func(*testing.B)
	}{{"Speed", measureSpeed}, {"Start", measureStart}, {"Restart", measureRestart}, {"Isolation", measureIsolation}, {"Aggregator", measureAggregator}, {"Central", measureCentral}} {
		b.Run(part.name, func(b *testing.B) {
			RegisterTestingT(b)
			part.measure(b)
			removeAllPods()
		})
	}
}

func removeAllPods() {
	for _, tenant := range []*lab.Tenant{red, blue} {
		Expect(tenant.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace("default"), client.GracePeriodSeconds(0))).To(Succeed())
		Eventually(endpointsOf(tenant)).Should(BeEmpty())
	}
	for _, node := range world.Nodes {
		Eventually(linksIn(node.Namespace)).ShouldNot(ContainElement(HavePrefix("mz")))
	}
}

func report(what string, value float64, unit string) {
	fmt.Printf("  %-76s %10.3f %s\n", what, value, unit)
}

func reportTarget(what string, value float64, unit, target string, met bool) {
	if !met {
		target += "  MISSED"
	}
	report(what, value, fmt.Sprintf("%-7s %s", unit, target))
}

func enforce(b *testing.B, what string, value float64, unit string, limit float64) {
	b.Helper()
	reportTarget(what, value, unit, fmt.Sprint("limit ", limit), value <= limit)
	if value > limit {
		b.Errorf("%s: %v is over the limit of %v", what, value, limit)
	}
}

func quantile(samples []float64, q float64) float64 {
	slices.Sort(samples)
	return samples[int(q*float64(len(samples)-1)+0.5)]
}

// vxlanPod is a namespace on the same node, joined to its peer by a veth, a bridge and a VXLAN device.
func vxlanPod(node, peer *lab.Node, address string) *lab.Sandbox {
	pod := &lab.Sandbox{Namespace: must(lab.NewNamespace()), IP: netip.MustParseAddr(address)}
	Expect(node.Do(func() error {
		vxlan := &netlink.Vxlan{LinkAttrs: netlink.NewLinkAttrs(), VxlanId: 1, Port: 4789, SrcAddr: net.ParseIP(node.IP), Group: net.ParseIP(peer.IP)}
		vxlan.Name, vxlan.MTU = "vxlan", 1450
		return errors.Join(netlink.LinkAdd(vxlan), netlink.LinkSetUp(vxlan), pod.AddVeth("vxlan-pod", "eth0", address+"/24", ""), lab.AddBridge("vxlan-bridge", "", "vxlan", "vxlan-pod"))
	})).To(Succeed())
	Expect(pod.Do(func() error { return netlink.LinkSetMTU(must(netlink.LinkByName("eth0")), 1450) })).To(Succeed())
	return pod
}

const streamPort = 5201

// stream returns the Gbit/s that one TCP connection carries. The address is the pod's, or that of a Service in front of it.
func stream(from, to *lab.Sandbox, address netip.AddrPort, duration time.Duration) float64 {
	var listener net.Listener
	Expect(to.Do(func() (err error) {
		listener, err = net.Listen("tcp4", fmt.Sprint(":", streamPort))
		return err
	})).To(Succeed())
	sender := must(from.Dial("tcp4", address.Addr(), address.Port(), patience))
	receiver, start, received := must(listener.Accept()), time.Now(), 0
	sent := make(chan error, 1)
	go func() {
		var err error
		for block := make([]byte, 128<<10); err == nil && time.Since(start) < duration; {
			_, err = sender.Write(block)
		}
		sent <- errors.Join(err, sender.Close())
	}()
	for block := make([]byte, 128<<10); ; {
		length, err := receiver.Read(block)
		received += length
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			Expect(err).NotTo(HaveOccurred())
		}
	}
	Expect(errors.Join(<-sent, receiver.Close(), listener.Close())).To(Succeed())
	return float64(received) * 8 / 1e9 / time.Since(start).Seconds()
}

// roundTrips returns the microseconds that each of many pings takes.
func roundTrips(from, to *lab.Sandbox) (samples []float64) {
	pinger := must(from.NewPinger(to.IP))
	for range 5000 {
		samples = append(samples, must(pinger.Ping(small, patience)).Seconds()*1e6)
	}
	Expect(pinger.Close()).To(Succeed())
	return samples
}

// measureSpeed takes turns, so that all see the same load.
func measureSpeed(*testing.B) {
	a, b := run(red, "rp1-a"), run(red, "rp2-a")
	x, y := vxlanPod(a.Node, b.Node, "172.16.0.1"), vxlanPod(b.Node, a.Node, "172.16.0.2")
	a.expectToReach(b)
	Eventually(x.Ping).WithArguments(y.IP, small, moment).Should(Succeed())
	service := must(red.Expose(ctx, "stream", "", streamPort))
	Expect(service.SetBackends(ctx, []*lab.Sandbox{b.Sandbox})).To(Succeed())
	var rate, serviceRate, vxlanRate, trip, vxlanTrip []float64
	for range 5 {
		rate = append(rate, stream(a.Sandbox, b.Sandbox, netip.AddrPortFrom(b.IP, streamPort), 3*time.Second))
		serviceRate = append(serviceRate, stream(a.Sandbox, b.Sandbox, netip.AddrPortFrom(service.Address, lab.ServicePort), 3*time.Second))
		vxlanRate = append(vxlanRate, stream(x, y, netip.AddrPortFrom(y.IP, streamPort), 3*time.Second))
		trip, vxlanTrip = append(trip, roundTrips(a.Sandbox, b.Sandbox)...), append(vxlanTrip, roundTrips(x, y)...)
	}
	share, factor := 100*quantile(rate, 0.5)/quantile(vxlanRate, 0.5), quantile(trip, 0.5)/quantile(vxlanTrip, 0.5)
	report("One TCP stream between nodes, median of 5", quantile(rate, 0.5), "Gbit/s")
	report("  with VXLAN", quantile(vxlanRate, 0.5), "Gbit/s")
	reportTarget("  share of that", share, "%", "target 100", share >= 100)
	serviceShare := 100 * quantile(serviceRate, 0.5) / quantile(rate, 0.5)
	report("  through a Service", quantile(serviceRate, 0.5), "Gbit/s")
	reportTarget("  share of the direct path", serviceShare, "%", "target 90", serviceShare >= 90)
	report("Round trip on the direct path, median of 25,000", quantile(trip, 0.5), "µs")
	report("  with VXLAN", quantile(vxlanTrip, 0.5), "µs")
	reportTarget("  multiple of that", factor, "", "target 1.2", factor <= 1.2)
}

// measureStart times each pod from the request that creates it on its node to the reply to its first ping.
func measureStart(*testing.B) {
	for _, pace := range []struct {
		name     string
		interval time.Duration
	}{{"10 a second", 100 * time.Millisecond}, {"20 a second", 50 * time.Millisecond}, {"all at once", time.Nanosecond}} {
		peer, samples, failures := run(red, "rp1-a"), make([]float64, 200), make([]error, 200)
		var starting sync.WaitGroup
		tick := time.Tick(pace.interval)
		for i := range samples {
			<-tick
			starting.Go(func() {
				start := time.Now()
				pod, err := red.Run(ctx, lab.NewPod(unique("pod"), world.Nodes[1+i%3].Name, ""))
				if err == nil {
					err = pod.Ping(peer.IP, small, patience)
				}
				samples[i], failures[i] = time.Since(start).Seconds()*1e3, err
			})
		}
		starting.Wait()
		Expect(errors.Join(failures...)).To(Succeed())
		p99 := quantile(samples, 0.99)
		reportTarget("From a scheduled pod to its first reply, 200 pods, "+pace.name+": p99", p99, "ms", "target 500", p99 <= 500)
		report("  median", quantile(samples, 0.5), "ms")
		removeAllPods()
	}
}

func measureRestart(b *testing.B) {
	a, near, far := run(red, "rp1-a"), run(red, "rp2-a"), run(red, "rp2-b", "database")
	a.expectToReach(near)
	a.expectToReach(far)
	direct, divided := keepPinging(a.Sandbox, near.Sandbox), keepPinging(a.Sandbox, far.Sandbox)
	for range 5 {
		for _, node := range world.Nodes {
			Expect(node.Daemon.Restart(ctx)).To(Succeed())
		}
	}
	sent, lost := direct()
	alsoSent, alsoLost := divided()
	enforce(b, fmt.Sprintf("Pings lost while each daemon is killed 5 times, of %d", sent+alsoSent), float64(lost+alsoLost), "", 0)
}

// measureIsolation has each pod send to each address, while blue has only the lower half of red's.
func measureIsolation(b *testing.B) {
	var (
		pods                 []*runningPod
		inboxes              []*inbox
		sent, own, delivered int64
	)
	for i := range 12 {
		pod := run([]*lab.Tenant{red, red, blue}[i%3], world.Nodes[i%4].Name)
		received, socket := openInbox(pod.Sandbox, pod.tenant.Name)
		b.Cleanup(func() { Expect(socket.Close()).To(Succeed()) })
		pods, inboxes = append(pods, pod), append(inboxes, received)
	}
	for range 20 {
		for _, from := range pods {
			for _, to := range pods {
				post(from.Sandbox, from.tenant.Name, to.IP, 25)
				sent += 25
			}
		}
	}
	for _, received := range inboxes {
		own, delivered = own+received.own.Load(), delivered+received.foreign.Load()
	}
	Expect(own).To(BeNumerically(">", 0))
	enforce(b, fmt.Sprintf("Datagrams across tenants, of %d (%d within one)", sent, own), float64(delivered), "", 0)
}

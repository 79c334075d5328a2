package mizar_test

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/procfs"
	"github.com/vishvananda/netlink"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/test/mizar/lab"
)

// keepPinging pings every millisecond, and the function that it returns ends that and says how many were sent and lost.
func keepPinging(from, to *lab.Sandbox) func() (sent, lost int) {
	pinger, err := from.NewPinger(to.IP)
	Expect(err).NotTo(HaveOccurred())
	running, stop := context.WithCancel(ctx)
	var sent, lost int
	done := make(chan error, 1)
	go func() {
		for tick := time.Tick(time.Millisecond); running.Err() == nil; <-tick {
			sent++
			if _, err := pinger.Ping(fullSize, 5*time.Second); err != nil {
				lost++
			}
		}
		done <- pinger.Close()
	}()
	return func() (int, int) {
		stop()
		Expect(<-done).To(Succeed())
		return sent, lost
	}
}

// closedSockets lists the peers of the sockets whose data the kernel goes on sending, though their program has given up.
func closedSockets() (peers []string, err error) {
	const finWait1 = 4
	sockets, err := must(procfs.NewDefaultFS()).NetTCP() //nolint:staticcheck // Netlink would need the kernel's tcp_diag.
	for _, socket := range sockets {
		if socket.St == finWait1 {
			peers = append(peers, socket.RemAddr.String())
		}
	}
	return peers, err
}

func expectNoLoss(end func() (sent, lost int)) {
	GinkgoHelper()
	sent, lost := end()
	Expect(sent).To(BeNumerically(">", 0))
	Expect(lost).To(BeZero(), "of %d pings", sent)
}

var _ = Describe("When something fails", func() {
	BeforeEach(needPackets)

	DescribeTable("no packet is lost, and new pods start afterwards", func(programs func() []*lab.Program) {
		a, b, c := run(red, "rp1-a"), run(red, "rp2-a"), run(red, "rp2-b", "database")
		a.expectToReach(b)
		a.expectToReach(c)
		direct, divided := keepPinging(a.Sandbox, b.Sandbox), keepPinging(a.Sandbox, c.Sandbox)
		for _, program := range programs() {
			Expect(program.Restart(ctx)).To(Succeed())
		}
		run(red, "rp1-a").expectToReach(b)
		expectNoLoss(direct)
		expectNoLoss(divided)
		b.remove()
	},
		Entry("if each daemon is killed", func() (daemons []*lab.Program) {
			for _, node := range world.Nodes {
				daemons = append(daemons, node.Daemon)
			}
			return daemons
		}),
		Entry("if the central operator is killed", func() []*lab.Program { return []*lab.Program{world.Central} }),
		Entry("if the tenant's operator is killed", func() []*lab.Program { return []*lab.Program{red.Operator} }),
		Entry("if the aggregators are killed", func() []*lab.Program { return []*lab.Program{world.Mizar.Aggregator, red.Aggregator} }),
	)

	It("a daemon that has lost its files keeps its pods connected, and is sent everything again", func() {
		restartWith(world.Central, "--resync-period=1s")
		a, b := run(red, "rp1-a"), run(red, "rp2-a")
		a.expectToReach(b)
		pings := keepPinging(a.Sandbox, b.Sandbox)
		kill(a.Node.Daemon)
		Expect(os.WriteFile(filepath.Join(a.Node.StateDir, "vpcs.json"), []byte(`[{"vni":`), 0o600)).To(Succeed())
		Expect(a.Node.Daemon.Start(ctx)).To(Succeed())
		Expect(a.Node.Daemon.Log()).To(ContainSubstring("Ignoring the stored state"))
		members := filepath.Join(a.Node.StateDir, fmt.Sprintf("members-%d.json", vniOf(vpcOf(red))))
		Eventually(os.ReadFile).WithArguments(members).Should(ContainSubstring(string(a.pod.UID)))
		run(red, "rp1-a").expectToReach(b)
		expectNoLoss(pings)
	})

	It("a daemon that has lost its pins fills the kernel from its files, without the operators", func() {
		bouncer := redBouncer()
		a, b := run(red, bouncer.Name), run(red, nodesBut(bouncer)[0])
		a.expectToReach(b)
		kill(world.Central)
		kill(red.Operator)
		kill(a.Node.Daemon)
		Expect(os.RemoveAll(a.Node.PinDir)).To(Succeed())
		Eventually(func() error { return a.Ping(b.IP, small, moment) }).ShouldNot(Succeed())
		Expect(a.Node.Daemon.Start(ctx)).To(Succeed())
		a.expectToReach(b)
	})

	It("a daemon whose uplink is replaced exits, and the next one attaches to the new uplink", func() {
		node := redBouncer()
		a, b := run(red, nodesBut(node)[0]), run(red, node.Name)
		DeferCleanup(func() { Expect(node.Daemon.Restart(ctx)).To(Succeed()) })
		Expect(node.ReplaceUplink()).To(Succeed())
		Eventually(node.Daemon.Exited()).Should(BeClosed())
		Expect(node.Daemon.Log()).To(ContainSubstring("is on a new interface"))
		Expect(node.Daemon.Start(ctx)).To(Succeed())
		a.expectToReach(b)
	})

	It("a write that has timed out does not arrive when its node is back", func() {
		node, vni := world.Node("rp1-b"), daemonapi.VNI(vniOf(vpcOf(blue)))
		kill(blue.Operator)
		operator := daemonapi.NewClient(mutualTLS(must(world.Authority.Client(daemonapi.GroupTenants, "blue"))), daemonapi.DefaultPort)
		daemon := daemonOf(node)
		Expect(operator.PutMembers(ctx, daemon, vni, daemonapi.Members{})).To(Succeed())
		unplug(node)
		impatient, cancel := context.WithTimeout(ctx, moment)
		defer cancel()
		outdated := daemonapi.Members{Endpoints: []daemonapi.Endpoint{{Address: netip.MustParseAddr("10.0.0.9"), Node: netip.MustParseAddr(node.IP)}}}
		Expect(operator.PutMembers(impatient, daemon, vni, outdated)).NotTo(Succeed())
		Eventually(closedSockets).WithTimeout(time.Second).ShouldNot(ContainElement(node.IP))
		Expect(node.SetCable(true)).To(Succeed())
		Consistently(operator.Members).WithArguments(ctx, daemon, vni).Should(BeZero())
	})

	It("a bouncer whose node dies is placed anew, and the direct paths last meanwhile", func() {
		dead := redBouncer()
		others := nodesBut(dead)
		a, b := run(red, others[0]), run(red, others[1])
		a.expectToReach(b)
		pings := keepPinging(a.Sandbox, b.Sandbox)
		unplug(dead)
		Eventually(current(world.Mizar, droplet(dead.Name))).Should(beIn(api.StateFailed, "the daemon of the node "+dead.Name))
		Eventually(bouncersOf(red, "red-default")).Should(ConsistOf(BeElementOf(others)))
		run(red, others[2]).expectToReach(a)
		expectNoLoss(pings)
	})

	DescribeTable("new paths go round a dead node without the operators", func(placed func() func() ([]string, error), subnet string) {
		relays := must(placed()())
		Expect(relays).To(beTwoThatWork())
		// One of the two is the first choice for the pair.
		for _, name := range relays {
			dead := world.Node(name)
			others := nodesBut(dead)
			a, b := run(red, others[0]), run(red, others[1], subnet)
			Eventually(current(world.Mizar, b.endpoint())).Should(beIn(api.StateProvisioned, ""))
			kill(world.Central)
			unplug(dead)
			a.expectToReach(b)
			Expect(dead.SetCable(true)).To(Succeed())
			Expect(world.Central.Start(ctx)).To(Succeed())
		}
	},
		Entry("that had a bouncer", func() func() ([]string, error) { return bouncersOf(red, "red-default") }, "red-default"),
		Entry("that had a divider", func() func() ([]string, error) { return dividersOf(red) }, "database"),
	)

	It("a smaller MTU between the partitions is counted, and transfers go on", func() {
		a, b, routed := run(red, "rp1-a"), run(red, "rp2-a"), run(red, "rp2-b", "database")
		for _, name := range []string{"rp1", "rp2"} {
			bridge := must(netlink.LinkByName(name))
			Expect(netlink.LinkSetMTU(bridge, 1300)).To(Succeed())
			DeferCleanup(netlink.LinkSetMTU, bridge, 1500)
		}
		tooBig := dropped("too_big_for_path")
		for _, to := range []*runningPod{b, routed} {
			Expect(a.Echo(to.IP, 1<<20, patience)).To(Equal(to.Name))
		}
		Expect(tooBig()).To(BeNumerically(">=", 2))
	})

	It("a divider whose Node is deleted is placed anew", func() {
		dead := redDivider()
		others := nodesBut(dead)
		a, b := run(red, others[0]), run(red, others[1], "database")
		a.expectToReach(b)
		unplug(dead)
		Expect(a.Ping(b.IP, small, moment)).NotTo(Succeed())
		Expect(dead.Partition.Delete(ctx, newNode(dead.Name, nil))).To(Succeed())
		DeferCleanup(func() { Expect(dead.Register(ctx)).To(Succeed()) })
		Eventually(dividersOf(red)).Should(ConsistOf(BeElementOf(others)))
		a.expectToReach(b)
	})

	It("an address stays taken while its node cannot confirm that it is free, and is freed with the Node", func() {
		dead := world.Node(nodesBut(redBouncer())[0])
		others := nodesBut(dead)
		a, old := run(red, others[0]), run(red, dead.Name)
		a.expectToReach(old)
		unplug(dead)
		Expect(red.Delete(ctx, old.pod, client.GracePeriodSeconds(0))).To(Succeed())
		Eventually(current(world.Mizar, old.endpoint())).Should(beIn(api.StateReleasing, "the daemon of the node "+dead.Name))
		Expect(run(red, others[1]).IP).NotTo(Equal(old.IP))

		Expect(dead.Partition.Delete(ctx, newNode(dead.Name, nil))).To(Succeed())
		DeferCleanup(func() { Expect(dead.Register(ctx)).To(Succeed()) })
		Eventually(gone(world.Mizar, old.endpoint())).Should(BeTrue())
		moved := run(red, others[2])
		Expect(moved.IP).To(Equal(old.IP))
		By("waiting for the path to the dead node to age out")
		a.expectToReach(moved)
	})

	It("running pods keep their network when their Endpoints, Subnet, Bouncers and Droplets are deleted", func() {
		subnet := create(world.Mizar, newSubnet(red, "10.0.80.0", 24))
		Eventually(func() error { return red.Create(ctx, lab.NewPod("probe", nowhere, subnet.Name), client.DryRunAll) }).Should(Succeed())
		a, b := run(red, "rp1-a", subnet.Name), run(red, "rp2-a", subnet.Name)
		a.expectToReach(b)
		pings := keepPinging(a.Sandbox, b.Sandbox)
		Expect(world.Mizar.Delete(ctx, subnet)).To(Succeed())
		Expect(kubectl(world.Mizar, "delete", "endpoints.mizar.com,bouncers,dividers,droplets", "--all", "--all-namespaces", "--wait=false")).To(ContainSubstring("deleted"))
		Eventually(bouncersOf(red, subnet.Name)).Should(beTwoThatWork())
		run(red, "rp1-b").expectToReach(b)
		expectNoLoss(pings)
	})

	It("a Bouncer and an Endpoint whose status says Init by mistake are Provisioned again before the resync", func() {
		subnet := create(world.Mizar, newSubnet(red, "10.0.81.0", 24))
		Eventually(func() error { return red.Create(ctx, lab.NewPod("probe", nowhere, subnet.Name), client.DryRunAll) }).Should(Succeed())
		endpoint := run(red, "rp1-a", subnet.Name).endpoint()
		Eventually(bouncersOf(red, subnet.Name)).Should(beTwoThatWork())
		var bouncers api.BouncerList
		Expect(world.Mizar.List(ctx, &bouncers, client.InNamespace(red.Name))).To(Succeed())
		bouncer := &bouncers.Items[slices.IndexFunc(bouncers.Items, func(b api.Bouncer) bool { return b.Spec.Subnet == subnet.Name })]

		// Twice, since a pass that was still due could mend the first by chance.
		setBack := client.RawPatch(types.MergePatchType, []byte(`{"status":{"state":"Init"}}`))
		for range 2 {
			Expect(world.Mizar.Status().Patch(ctx, bouncer, setBack)).To(Succeed())
			Eventually(current(world.Mizar, bouncer)).Should(beIn(api.StateProvisioned, ""))
			Expect(world.Mizar.Status().Patch(ctx, endpoint, setBack)).To(Succeed())
			Eventually(current(world.Mizar, endpoint)).Should(beIn(api.StateProvisioned, ""))
		}
	})

	It("a running pod whose Endpoint is lost gets the same address again", func() {
		gap, a, b := run(red, "rp1-b"), run(red, "rp1-a"), run(red, "rp2-a")
		gap.remove()
		lost := must(current(world.Mizar, b.endpoint())())
		Expect(removeByForce(lost)).To(Succeed())
		Eventually(current(world.Mizar, b.endpoint())).Should(And(HaveField("UID", Not(Equal(lost.UID))), beIn(api.StateProvisioned, "")))
		a.expectToReach(b)
	})
})

package mizar_test

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/kyma-project/kim/test/mizar/lab"
)

var _ = Describe("An upgrade from the daemon of the release before tags", Label("upgrade"), func() {
	expectVersions := func(version int) {
		GinkgoHelper()
		for _, node := range world.Nodes {
			Eventually(current(world.Mizar, droplet(node.Name))).Should(HaveField("Status.Version", BeEquivalentTo(version)))
		}
	}
	BeforeEach(func() {
		needPackets()
		if os.Getenv("KIM_MIZAR_UPGRADE") == "" {
			Skip("'make test-mizar-upgrade' builds that release and runs this.")
		}
		restartWith(world.Central, "--resync-period=1s")
		for _, node := range world.Nodes {
			node.Daemon.Kill()
			Expect(os.RemoveAll(node.PinDir)).To(Succeed())
			Expect(os.RemoveAll(node.StateDir)).To(Succeed())
			node.Daemon.UseBinary(lab.EarlierRelease)
			Expect(node.Daemon.Start(ctx)).To(Succeed())
		}
		expectVersions(0)
	})

	DescribeTable("loses no packet, and ends packets without a tag", func(operatorRuns bool) {
		a, b, c := run(red, "rp1-a"), run(red, "rp2-a"), run(red, "rp2-b", "database")
		a.expectToReach(b)
		a.expectToReach(c)
		received, untagged := b.inbox(), geneve(vniOf(vpcOf(red)), a.Node.IP, datagram(a.IP, b.IP, "red"))
		sendGeneve(a.Node, b.Node, untagged)
		Eventually(received.own.Load).Should(BeEquivalentTo(1))

		direct, divided := keepPinging(a.Sandbox, b.Sandbox), keepPinging(a.Sandbox, c.Sandbox)
		if !operatorRuns {
			kill(world.Central)
		}
		for _, node := range world.Nodes {
			node.Daemon.UseBinary("mizar")
			Expect(node.Daemon.Restart(ctx)).To(Succeed())
			if operatorRuns {
				Eventually(current(world.Mizar, droplet(node.Name))).Should(HaveField("Status.Version", BeEquivalentTo(2)))
			}
			run(red, node.Name).expectToReach(b)
		}
		Expect(world.Central.Restart(ctx)).To(Succeed())
		expectVersions(2)
		foreign := dropped("foreign_vpc", b.Node)
		Eventually(func() (float64, error) {
			sendGeneve(a.Node, b.Node, untagged)
			return foreign()
		}).Should(BeNumerically(">", 0))
		a.expectToReachThrough(expose(red, "", b), b)
		expectNoLoss(direct)
		expectNoLoss(divided)
	}, Entry("with the central operator upgraded first", true), Entry("with the central operator started last", false))
})

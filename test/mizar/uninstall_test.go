package mizar_test

import (
	"net/netip"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("mizar uninstall leaves nothing on a drained node, and refuses any other", func() {
	needPackets()
	pod := run(red, "rp1-b")
	node := pod.Node
	cniDirs := []string{"--bin-dir", node.CNIBin, "--conf-dir", node.CNIConf, "--socket", node.Socket}
	uninstall := func(args ...string) (output string, err error) {
		err = node.Do(func() (err error) {
			output, err = execute("mizar", append(append([]string{"uninstall", "--pin-dir", node.PinDir, "--state-dir", node.StateDir}, cniDirs...), args...)...)
			return err
		})
		return output, err
	}
	expectRefusal := func(cause string, args ...string) {
		GinkgoHelper()
		output, err := uninstall(args...)
		Expect(err).To(HaveOccurred())
		Expect(output).To(ContainSubstring(cause))
	}
	expectRefusal("the daemon still runs")
	kill(node.Daemon)
	expectRefusal("the interfaces of 1 pods")
	Expect(node.Daemon.Start(ctx)).To(Succeed())
	pod.remove()
	Eventually(linksIn(node.Namespace)).ShouldNot(ContainElement(HavePrefix("mz")))
	kill(node.Daemon)
	expectRefusal("does not hold Mizar's pins", "--pin-dir", node.StateDir)
	expectRefusal("does not exist", "--pin-dir", filepath.Join(node.PinDir, "mistyped"))

	DeferCleanup(func() { must(execute("mizar", append([]string{"install-cni"}, cniDirs...)...)) })
	must(uninstall())
	must(uninstall())
	Expect(linksIn(node.Namespace)()).NotTo(ContainElement(HavePrefix("mizar")))
	Expect(node.PinDir).NotTo(BeADirectory())
	for _, dir := range []string{node.StateDir, node.CNIBin, node.CNIConf} {
		Expect(os.ReadDir(dir)).To(BeEmpty())
	}
	By("seeing the node's own network stack refuse a Geneve packet, which the program would have taken")
	socket := must(world.Node("rp1-a").Dial("udp4", netip.MustParseAddr(node.IP), 6081, patience))
	DeferCleanup(socket.Close)
	Eventually(func() error { _, err := askOverUDP(socket, 1); return err }).Should(MatchError(ContainSubstring("connection refused")))
})

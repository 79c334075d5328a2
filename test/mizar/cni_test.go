package mizar_test

import (
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/vishvananda/netlink"
	corev1 "k8s.io/api/core/v1"

	"github.com/kyma-project/kim/internal/companions/mizar/cni"
	"github.com/kyma-project/kim/test/mizar/lab"
)

func linksIn(namespace *lab.Namespace) func() ([]string, error) {
	return func() (names []string, err error) {
		err = namespace.Do(func() error {
			links, err := netlink.LinkList()
			for _, link := range links {
				if link.Type() == "veth" {
					names = append(names, link.Attrs().Name)
				}
			}
			return err
		})
		return names, err
	}
}

// plugin runs the plugin as a runtime would, for what cnitool cannot ask.
func plugin(node *lab.Node, command, config string, env ...string) (string, error) {
	return callPlugin(node, "mizar", command, fmt.Sprintf(`{"cniVersion":"1.1.0","name":"mizar","type":"mizar","socket":%q%s}`, node.Socket, config), env...)
}

func callPlugin(node *lab.Node, name, command, config string, env ...string) (string, error) {
	process := exec.Command(filepath.Join(node.CNIBin, name))
	process.Env = append([]string{"CNI_COMMAND=" + command, "CNI_PATH=" + node.CNIBin, "GORACE=atexit_sleep_ms=0"}, env...)
	process.Stdin = strings.NewReader(config)
	var output []byte
	err := node.Do(func() (err error) {
		output, err = process.CombinedOutput()
		return err
	})
	return string(output), err
}

var _ = Describe("The CNI plugin", func() {
	var (
		node      *lab.Node
		namespace *lab.Namespace
		pod       *corev1.Pod
		cacheDir  string
	)
	// cnitool keeps its results in /var/lib/cni, so it gets a /var/lib of its own.
	cnitoolAt := func(path, command string) (string, error) {
		process := exec.Command("unshare", "--mount", "sh", "-c", `mount --bind "$0" /var/lib && exec ./cnitool "$@"`, cacheDir, command, "mizar", path)
		process.Dir = world.Bin
		process.Env = append(os.Environ(), "NETCONFPATH="+node.CNIConf, "CNI_PATH="+node.CNIBin, "CNI_IFNAME=eth0", "GORACE=atexit_sleep_ms=0",
			"CNI_ARGS=K8S_POD_NAME="+pod.Name+strings.TrimSuffix(";K8S_POD_UID="+string(pod.UID), ";K8S_POD_UID="))
		output, err := process.CombinedOutput()
		return string(output), err
	}
	cnitool := func(command string) (string, error) { return cnitoolAt(namespace.Path(), command) }
	failure := func(output string, err error) string {
		GinkgoHelper()
		Expect(err).To(HaveOccurred(), output)
		return output
	}
	newPod := func(nodeName string) *corev1.Pod {
		pod := lab.NewPod(unique("pod"), nodeName, "")
		pod.Annotations, pod.Spec.SchedulerName = map[string]string{lab.AnnotationNoKubelet: "true"}, "none"
		Expect(red.Create(ctx, pod)).To(Succeed())
		return pod
	}
	BeforeEach(func() {
		needPackets()
		node, cacheDir = world.Node("rp1-a"), GinkgoT().TempDir()
		Eventually(linksIn(node.Namespace)).Should(ConsistOf("eth0", "mizar-probes", "mizar-probes-in"))
		namespace, pod = must(lab.NewNamespace()), newPod(node.Name)
		Eventually(addressesOf(red, pod)).Should(ConsistOf("10.0.0.2"))
		DeferCleanup(func() {
			Expect(cnitool("del")).To(BeEmpty())
			Expect(namespace.Close()).To(Succeed())
			Eventually(os.ReadDir).WithArguments(filepath.Join(node.PinDir, "links")).Should(ConsistOf(HaveField("Name()", "uplink"), HaveField("Name()", "mizar-probes-in")))
		})
	})

	It("adds, checks and deletes, each of them twice", func() {
		peer := run(red, "rp2-a")
		result := must(cnitool("add"))
		Expect(result).To(And(ContainSubstring(`"cniVersion": "1.1.0"`), ContainSubstring(`"address": "10.0.0.2/20"`),
			ContainSubstring(`"gateway": "10.0.0.1"`), ContainSubstring(`"mtu": 1442`), ContainSubstring(`"mac": "02:6d:0a:00:00:02"`)))
		Expect(cnitool("add")).To(Equal(result))
		Eventually(namespace.Echo).WithArguments(peer.IP, 1, moment).Should(Equal(peer.Name))
		for _, command := range []string{"status", "check", "check", "del", "del"} {
			Expect(cnitool(command)).To(BeEmpty(), command)
		}
		Expect(linksIn(namespace)()).To(BeEmpty())
		Expect(failure(cnitool("check"))).To(ContainSubstring("has no veth"))
	})

	attachment := func(containerID string) []string {
		return []string{"CNI_CONTAINERID=" + containerID, "CNI_IFNAME=eth0", "CNI_NETNS=" + namespace.Path(), "CNI_ARGS=K8S_POD_UID=" + string(pod.UID)}
	}

	It("deletes the interface while the daemon is down, which clears away the rest when it starts", func() {
		neighbour, peer := run(red, node.Name), run(red, "rp2-a")
		must(plugin(node, "ADD", "", attachment("own")...))
		kill(node.Daemon)

		By("leaving the interface alone in the DEL of another container")
		Expect(plugin(node, "DEL", "", attachment("other")...)).To(BeEmpty())
		Expect(linksIn(namespace)()).To(ConsistOf("eth0"))

		By("needing no path of the sandbox")
		Expect(plugin(node, "DEL", "", "CNI_CONTAINERID=own", "CNI_IFNAME=eth0")).To(BeEmpty())
		Expect(linksIn(namespace)()).To(BeEmpty())
		Expect(plugin(node, "DEL", "", attachment("own")...)).To(BeEmpty())

		Expect(node.Daemon.Start(ctx)).To(Succeed())
		neighbour.expectToReach(peer)
		neighbour.remove()
	})

	It("adds to the result of the plugins before it", func() {
		Expect(failure(plugin(node, "ADD", `,"prevResult":{"ips":"none"}`, attachment("chained")...))).To(ContainSubstring("reading prevResult"))
		Expect(linksIn(namespace)()).To(BeEmpty())

		result := must(plugin(node, "ADD", `,"prevResult":{"cniVersion":"1.1.0","interfaces":[{"name":"net1"}],"ips":[{"interface":0,"address":"172.16.0.5/24"}],
			"routes":[{"dst":"172.17.0.0/16"}],"dns":{"nameservers":["172.16.0.1"]}}`, attachment("chained")...))
		veths := slices.DeleteFunc(must(linksIn(node.Namespace)()), func(name string) bool { return !strings.HasPrefix(name, "mz") })
		Expect(result).To(MatchJSON(fmt.Sprintf(`{"cniVersion":"1.1.0",
			"interfaces":[{"name":"net1"},{"name":%q},{"name":"eth0","mac":"02:6d:0a:00:00:02","mtu":1442,"sandbox":%q}],
			"ips":[{"interface":0,"address":"172.16.0.5/24"},{"interface":2,"address":"10.0.0.2/20","gateway":"10.0.0.1"}],
			"routes":[{"dst":"172.17.0.0/16"},{"dst":"0.0.0.0/0","gw":"10.0.0.1"}],"dns":{"nameservers":["172.16.0.1"]}}`, veths[0], namespace.Path())))
		Expect(plugin(node, "CHECK", `,"prevResult":`+result, attachment("chained")...)).To(BeEmpty())
		Expect(plugin(node, "DEL", "", attachment("chained")...)).To(BeEmpty())
	})

	It("is the plugin loopback under that name", func() {
		loopback := func(command, config string) (string, error) {
			return callPlugin(node, "loopback", command, `{"cniVersion":"1.0.0","name":"lo","type":"loopback"`+config+"}", attachment("sandbox")...)
		}
		Expect(namespace.Do(func() error { return netlink.LinkSetDown(must(netlink.LinkByName("lo"))) })).To(Succeed())
		Expect(failure(loopback("CHECK", ""))).To(ContainSubstring("the interface lo is down"))
		Expect(loopback("ADD", "")).To(MatchJSON(fmt.Sprintf(
			`{"cniVersion":"1.0.0","interfaces":[{"name":"lo","sandbox":%q}],"ips":[{"interface":0,"address":"127.0.0.1/8"}]}`, namespace.Path())))
		Expect(namespace.Ping(netip.MustParseAddr("127.0.0.1"), small, patience)).To(Succeed())
		Expect(loopback("CHECK", "")).To(BeEmpty())
		const previous = `{"cniVersion":"1.0.0","ips":[{"address":"172.16.0.5/24"}]}`
		Expect(loopback("ADD", `,"prevResult":`+previous)).To(MatchJSON(previous))
		Expect(loopback("DEL", "")).To(BeEmpty())
	})

	It("tells its versions", func() {
		Expect(plugin(node, "VERSION", "")).To(MatchJSON(`{"cniVersion":"1.1.0","supportedVersions":["0.3.0","0.3.1","0.4.0","1.0.0","1.1.0"]}`))
	})

	It("says in CHECK what is wrong with an interface", func() {
		must(cnitool("add"))
		Expect(namespace.Do(func() error {
			link := must(netlink.LinkByName("eth0"))
			return netlink.AddrDel(link, must(netlink.ParseAddr("10.0.0.2/20")))
		})).To(Succeed())
		Expect(failure(cnitool("check"))).To(ContainSubstring("eth0 does not have the address 10.0.0.2/20"))
		must(cnitool("add"))
		Expect(cnitool("check")).To(BeEmpty())
	})

	It("waits for the operator, but not for ever", func() {
		pod = newPod("")
		Expect(failure(cnitool("add"))).To(ContainSubstring("no tenant's operator has given the pod " + string(pod.UID) + " an address on the node rp1-a"))
		Expect(linksIn(namespace)()).To(BeEmpty())
		added := make(chan error)
		go func() {
			_, err := cnitool("add")
			added <- err
		}()
		Consistently(added).ShouldNot(Receive())
		Expect(red.SubResource("binding").Create(ctx, pod, &corev1.Binding{ObjectMeta: pod.ObjectMeta, Target: corev1.ObjectReference{Name: node.Name}})).To(Succeed())
		Eventually(added).Should(Receive(Succeed()))
	})

	It("removes in GC all but the valid attachments, across a restart of the daemon", func() {
		valid, peer := run(red, node.Name), run(red, "rp2-a")
		must(cnitool("add"))
		Expect(node.Daemon.Restart(ctx)).To(Succeed())
		Expect(plugin(node, "GC", fmt.Sprintf(`,"cni.dev/valid-attachments":[{"containerID":"sandbox-%s","ifname":"eth0"}]`, valid.pod.UID))).To(BeEmpty())
		Expect(linksIn(namespace)()).To(BeEmpty())
		valid.expectToReach(peer)

		By("asking cnitool, to which no attachment is valid")
		Expect(cnitool("gc")).To(BeEmpty())
		Expect(linksIn(node.Namespace)()).To(ConsistOf("eth0", "mizar-probes", "mizar-probes-in"))
	})

	It("moves a pod to its new sandbox, which the late DEL of the old one leaves alone", func() {
		peer, old := run(red, "rp2-a"), must(lab.NewNamespace())
		oldPath := old.Path()
		must(cnitoolAt(oldPath, "add"))
		must(cnitool("add"))
		Expect(linksIn(old)()).To(BeEmpty())
		Expect(old.Close()).To(Succeed())
		Expect(cnitoolAt(oldPath, "del")).To(BeEmpty())
		Eventually(peer.Ping).WithArguments(netip.MustParseAddr("10.0.0.2"), small, moment).Should(Succeed())
	})

	It("names the cause of each failure, and leaves nothing behind", func() {
		Expect(failure(cnitoolAt(filepath.Join(cacheDir, "missing"), "add"))).To(ContainSubstring("opening the network namespace"))
		Expect(failure(cnitoolAt(node.Path(), "add"))).To(ContainSubstring("is the node's own network namespace"))
		Expect(namespace.Do(func() error { return lab.AddBridge("eth0", "") })).To(Succeed())
		Expect(failure(cnitool("add"))).To(ContainSubstring("the sandbox has an interface eth0 already"))
		Expect(linksIn(node.Namespace)()).To(ConsistOf("eth0", "mizar-probes", "mizar-probes-in"))
		kill(node.Daemon)
		Expect(failure(cnitool("add"))).To(ContainSubstring("Mizar's daemon does not answer on " + node.Socket))
		Expect(failure(cnitool("status"))).To(ContainSubstring("Mizar's daemon is not ready"))
		pod.UID = ""
		Expect(failure(cnitool("add"))).To(ContainSubstring("CNI_ARGS must name the pod in K8S_POD_UID"))
	})
})

var _ = Describe("Installing the CNI plugin", func() {
	var binDir, confDir, loopback string
	install := func() {
		GinkgoHelper()
		must(execute("mizar", "install-cni", "--bin-dir", binDir, "--conf-dir", confDir))
	}
	BeforeEach(func() {
		binDir, confDir = GinkgoT().TempDir(), GinkgoT().TempDir()
		loopback = filepath.Join(binDir, "loopback")
	})

	It("provides loopback, renews its own, and is undone by Uninstall", func() {
		others := []string{filepath.Join(binDir, "bridge"), filepath.Join(confDir, "20-other.conflist")}
		for _, path := range others {
			Expect(os.WriteFile(path, nil, 0o600)).To(Succeed())
		}
		install()
		first := must(os.Stat(loopback))
		install()
		Expect(os.SameFile(first, must(os.Stat(loopback)))).To(BeFalse())
		Expect(filepath.Glob(binDir + "/*")).To(ConsistOf(others[0], loopback, filepath.Join(binDir, "mizar")))
		for range 2 {
			Expect(cni.Uninstall(binDir, confDir)).To(Succeed())
			Expect(slices.Concat(must(filepath.Glob(binDir+"/*")), must(filepath.Glob(confDir+"/*")))).To(Equal(others))
		}
	})

	DescribeTable("neither replaces nor removes another's loopback", func(provide func() error) {
		Expect(provide()).To(Succeed())
		original := must(os.Lstat(loopback))
		install()
		Expect(cni.Uninstall(binDir, confDir)).To(Succeed())
		Expect(os.SameFile(original, must(os.Lstat(loopback)))).To(BeTrue())
		Expect(filepath.Glob(binDir + "/*")).To(ConsistOf(loopback))
	},
		Entry("a script", func() error { return os.WriteFile(loopback, []byte("#!/bin/sh\n"), 0o700) }),
		Entry("a Go program", func() error {
			return os.WriteFile(loopback, must(os.ReadFile(filepath.Join(world.Bin, "cnitool"))), 0o700)
		}),
		Entry("a link to a file that only the node sees", func() error { return os.Symlink("/usr/lib/cni/missing", loopback) }),
	)
})

package mizar_test

import (
	"net/netip"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kyma-project/kim/test/mizar/lab"
)

// runProbed starts a pod with a probe, and returns the host that a kubelet would connect to.
func runProbed(tenant *lab.Tenant, node string) (*runningPod, netip.Addr) {
	GinkgoHelper()
	pod := lab.NewPod(unique("pod"), node, "")
	pod.Spec.Containers[0].ReadinessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(lab.EchoPort)}}}
	sandbox := must(tenant.Run(ctx, pod))
	return &runningPod{sandbox, pod, tenant}, must(netip.ParseAddr(pod.Spec.Containers[0].ReadinessProbe.TCPSocket.Host))
}

var _ = Describe("A probe", func() {
	BeforeEach(needPackets)

	It("reaches its own pod, where two tenants have the same address on one node", func() {
		redPod, redHost := runProbed(red, "rp1-a")
		bluePod, blueHost := runProbed(blue, "rp1-a")
		Expect(bluePod.IP).To(Equal(redPod.IP))
		node := redPod.Node
		for range 2 {
			Expect(node.Echo(redHost, 1<<20, patience)).To(Equal(redPod.Name))
			Expect(node.Echo(blueHost, 1<<20, patience)).To(Equal(bluePod.Name))
			Expect(node.Daemon.Restart(ctx)).To(Succeed())
		}
		Expect(node.EchoAt(redHost, lab.EchoPort+1, 1, patience)).Error().To(MatchError(ContainSubstring("connection refused")))
	})

	It("opens no way for other pods or other nodes, and reaches nobody once its pod is gone", func() {
		pod, host := runProbed(red, "rp1-a")
		Expect(run(blue, "rp1-a").Echo(host, 1, moment)).Error().To(HaveOccurred())
		Expect(world.Node("rp1-b").Echo(host, 1, moment)).Error().To(HaveOccurred())
		Expect(pod.Node.Echo(host, 1, patience)).To(Equal(pod.Name))
		pod.remove()
		successor, _ := runProbed(red, "rp1-a")
		Expect(successor.IP).To(Equal(pod.IP))
		Expect(pod.Node.Echo(host, 1, moment)).Error().To(HaveOccurred())
	})
})

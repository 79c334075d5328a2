package kubelet_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/vishvananda/netlink"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

var _ = Describe("On real kubelets", func() {
	BeforeEach(func() {
		runDaemons()
		// The first clean-up to be registered runs last.
		DeferCleanup(func() { Eventually(podsIn(metav1.NamespaceDefault)).Should(BeEmpty()) })
	})

	It("the shipped DaemonSet's pods are Ready, and connect pods on two nodes", func() {
		server := newPod("server", "node-a", serve)
		// The node has no plugin loopback but Mizar's.
		server.Spec.Containers[0].ReadinessProbe = &corev1.Probe{PeriodSeconds: 1, TimeoutSeconds: 5, ProbeHandler: corev1.ProbeHandler{
			Exec: &corev1.ExecAction{Command: []string{"wget", "-q", "-O", "-", "http://127.0.0.1:8080/"}},
		}}
		server = await(create(server), beReady())
		Expect(server.Status.PodIP).To(HavePrefix("10.0.0."))
		Eventually(logOf(create(newPod("client", "node-b", fetch(server.Status.PodIP, webPort))))).Should(ContainSubstring(" server\n"))
		Expect(podsIn(api.SystemNamespace)()).To(HaveEach(And(beReady(), haveNoRestarts())))
	})

	It("a Deployment's pods pass their HTTP probes, and are reached through a Service", func() {
		labels := map[string]string{"app": "web"}
		spec := podSpec(serve)
		spec.Containers[0].LivenessProbe, spec.Containers[0].ReadinessProbe = httpProbe("/live"), httpProbe("/ready")
		spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{
			{MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: &metav1.LabelSelector{MatchLabels: labels}},
		}
		name := metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "web"}
		create(&appsv1.Deployment{ObjectMeta: name, Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(2)), Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec},
		}})
		service := create(&corev1.Service{ObjectMeta: name, Spec: corev1.ServiceSpec{
			Selector: labels, Ports: []corev1.ServicePort{{Port: 80, TargetPort: intstr.FromInt32(webPort)}},
		}})
		Eventually(podsIn(name.Namespace)).Should(HaveExactElements(beReady(), beReady()))
		backends := must(podsIn(name.Namespace)())
		Expect(backends).To(ConsistOf(HaveField("Spec.NodeName", "node-a"), HaveField("Spec.NodeName", "node-b")))

		client := create(newPod("client", "node-a", fetch(service.Spec.ClusterIP, 80)))
		for _, backend := range backends {
			Eventually(logOf(client)).Should(ContainSubstring(" " + backend.Name + "\n"))
			// Three failures in a row would have ended the run that writes this log.
			Eventually(logOf(&backend)).Should(WithTransform(func(log string) int { return strings.Count(log, "url:/live") }, BeNumerically(">=", 10)))
			Expect(current(&backend)()).To(And(beReady(), haveNoRestarts()))
		}
	})

	It("a pod that listens on nothing is not Ready, although a host of the underlay answers at its address", func() {
		pod := newPod("silent", "node-a", idle)
		pod.Spec.Containers[0].ReadinessProbe = httpProbe("/ready")
		pod = await(create(pod), HaveField("Status.PodIP", Not(BeEmpty())))
		address := netip.MustParseAddr(pod.Status.PodIP)
		serveInUnderlay(address)
		Expect(must(world.Node("node-a").Dial("tcp4", address, webPort, 20*time.Second)).Close()).To(Succeed())

		// A refusal comes from the pod itself. A probe that is lost on its way times out.
		refusals := func() (count int32, err error) {
			events, err := eventsOf(pod)()
			for _, event := range events {
				if event.Reason == "Unhealthy" && strings.Contains(event.Message, "connection refused") {
					count += event.Count
				}
			}
			return count, err
		}
		Eventually(refusals).Should(BeNumerically(">=", must(refusals())+5))
		Expect(current(pod)()).NotTo(beReady())
	})

	It("a deleted pod goes while the daemon is down, and its address is free once the daemon is back", func() {
		pod := await(create(newPod("leaving", "node-a", idle)), beReady())
		Expect(cluster.Delete(ctx, &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: "daemon"}})).To(Succeed())
		Eventually(podsIn(api.SystemNamespace)).Should(BeEmpty())

		Expect(cluster.Delete(ctx, pod)).To(Succeed())
		Eventually(podsIn(pod.Namespace)).Should(BeEmpty())

		runDaemons()
		Eventually(func() ([]api.Endpoint, error) {
			var endpoints api.EndpointList
			err := world.Mizar.List(ctx, &endpoints)
			return endpoints.Items, err
		}).Should(BeEmpty())
		await(create(newPod("next", "node-a", idle)), beReady())
	})
})

// serveInUnderlay gives the address to the nodes' router until the spec ends, and answers every request to webPort there.
func serveInUnderlay(address netip.Addr) {
	GinkgoHelper()
	loopback, host := must(netlink.LinkByName("lo")), must(netlink.ParseAddr(address.String()+"/32"))
	Expect(netlink.AddrAdd(loopback, host)).To(Succeed())
	DeferCleanup(netlink.AddrDel, loopback, host)
	server := &httptest.Server{
		Listener: must(net.Listen("tcp4", netip.AddrPortFrom(address, webPort).String())),
		Config:   &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})},
	}
	server.Start()
	DeferCleanup(server.Close)
}

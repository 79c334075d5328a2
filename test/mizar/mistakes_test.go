package mizar_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/mizar/lab"
)

// pretendToRun gives a pod an Endpoint, and reports the address as its kubelet would.
func pretendToRun(tenant *lab.Tenant) (*corev1.Pod, *api.Endpoint) {
	GinkgoHelper()
	pod := createPod(tenant, nowhere, "")
	Eventually(addressesOf(tenant, pod)).Should(HaveLen(1))
	endpoints := must(endpointsOf(tenant)())
	endpoint := &endpoints[slices.IndexFunc(endpoints, func(e api.Endpoint) bool { return e.Spec.Pod.UID == pod.UID })]
	pod.Status.Phase, pod.Status.PodIP = corev1.PodRunning, endpoint.Spec.IP
	Expect(tenant.Status().Update(ctx, pod)).To(Succeed())
	return pod, endpoint
}

var _ = Describe("After an SRE's mistake", func() {
	It("a tenant's namespace cannot be deleted while it has a Vpc", func() {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "blue"}}
		Eventually(func() error { return world.Mizar.Delete(ctx, namespace, client.DryRunAll) }).Should(MatchError(ContainSubstring("still has the Vpc blue")))
		empty := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: unique("empty")}}
		Expect(world.Mizar.Create(ctx, empty)).To(Succeed())
		Expect(world.Mizar.Delete(ctx, empty)).To(Succeed())
	})

	It("a tenant's operator does not start on another tenant's partition", func() {
		mistaken := must(red.Operator.Replica())
		Expect(mistaken.Launch("--kubeconfig", must(world.WriteKubeconfig(blue.Config)))).To(Succeed())
		DeferCleanup(mistaken.Kill)
		Eventually(mistaken.Exited()).Should(BeClosed())
		Expect(mistaken.Log()).To(ContainSubstring("belongs to the Vpc blue/blue, not to red/red"))
	})

	It("a running pod gets its own address back from an older Endpoint that was restored", func() {
		pod, endpoint := pretendToRun(red)
		kill(red.Operator)
		Expect(removeByForce(endpoint.DeepCopy())).To(Succeed())
		restored := &api.Endpoint{ObjectMeta: metav1.ObjectMeta{Namespace: endpoint.Namespace, Name: endpoint.Name, Finalizers: []string{api.Finalizer, "example.com/held"}}, Spec: endpoint.Spec}
		restored.Spec.Pod.Name, restored.Spec.Pod.UID = "earlier", "earlier"
		Expect(world.Mizar.Create(ctx, restored)).To(Succeed())
		DeferCleanup(removeByForce, restored)
		Expect(red.Operator.Start(ctx)).To(Succeed())
		Eventually(eventsOf(red, pod)).Should(ContainElement(HavePrefix("AddressLost: ")))
		Expect(addressesOf(red, pod)()).To(BeEmpty())
		Expect(removeByForce(restored)).To(Succeed())
		Eventually(addressesOf(red, pod)).Should(ConsistOf(pod.Status.PodIP))
	})

	It("a running pod whose Endpoint is lost stays in its subnet, though the default has changed", func() {
		pod, endpoint := pretendToRun(red)
		kill(red.Operator)
		Expect(merge(world.Mizar, vpcOf(red), `{"spec":{"defaultSubnet":"database"}}`)).To(Succeed())
		DeferCleanup(merge, world.Mizar, vpcOf(red), `{"spec":{"defaultSubnet":null}}`)
		Expect(removeByForce(endpoint)).To(Succeed())
		Expect(red.Operator.Start(ctx)).To(Succeed())
		Eventually(addressesOf(red, pod)).Should(ConsistOf(pod.Status.PodIP))
	})

	It("running pods are connected again when their Vpc is restored with a new VNI", func() {
		needPackets()
		a, b := run(blue, "rp1-a"), run(blue, "rp2-a")
		a.expectToReach(b)
		old := must(current(world.Mizar, vpcOf(blue))())
		kill(world.Central)
		Expect(removeByForce(vpcOf(blue))).To(Succeed())
		Expect(world.Central.Start(ctx)).To(Succeed())
		restored := vpcOf(blue)
		restored.Spec = old.Spec
		DeferCleanup(func() { Expect(client.IgnoreAlreadyExists(world.Mizar.Create(ctx, restored.DeepCopy()))).To(Succeed()) })
		Eventually(current(world.Mizar, a.endpoint())).Should(beIn(api.StateInit, "The Vpc blue is gone"))
		Expect(world.Mizar.Create(ctx, restored.DeepCopy())).To(Succeed())
		Expect(vniOf(restored)).NotTo(Equal(old.Status.VNI))
		a.expectToReach(b)
	})

	It("a node whose Node is deleted is disconnected before its addresses are free, and is back when it registers again", func() {
		needPackets()
		node := world.Node(nodesBut(redBouncer())[0])
		inside, outside := run(red, node.Name), run(red, redBouncer().Name)
		inside.expectToReach(outside)
		Expect(node.Partition.Delete(ctx, newNode(node.Name, nil))).To(Succeed())
		DeferCleanup(func() { Expect(node.Register(ctx)).To(Succeed()) })
		Eventually(gone(world.Mizar, droplet(node.Name))).Should(BeTrue())
		Expect(inside.Ping(outside.IP, small, moment)).NotTo(Succeed())
		Eventually(current(world.Mizar, inside.endpoint())).Should(beIn(api.StateInit, "No resource partition has a Node "+node.Name))
		Expect(node.Register(ctx)).To(Succeed())
		inside.expectToReach(outside)
	})
})

package mizar_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/mizar/lab"
)

var _ = Describe("The admission", func() {
	It("puts a pod in its tenant's VPC, and keeps it there", func() {
		Expect(createPod(blue, nowhere, "").Annotations).To(Equal(map[string]string{api.AnnotationVPC: "blue"}))
		pod := createPod(red, nowhere, "database")
		Expect(pod.Annotations).To(Equal(map[string]string{api.AnnotationVPC: "red", api.AnnotationSubnet: "database"}))
		Expect(merge(red, pod, `{"metadata":{"annotations":{"mizar.com/vpc":"blue"}}}`)).To(MatchError(ContainSubstring("must stay red")))
		Expect(merge(red, pod, `{"metadata":{"annotations":{"mizar.com/subnet":"red-default"}}}`)).To(MatchError(ContainSubstring("cannot be changed")))
		Expect(merge(red, pod, `{"metadata":{"annotations":{"mizar.com/vpc":null}}}`)).To(Succeed())
		Expect(pod.Annotations).To(HaveKeyWithValue(api.AnnotationVPC, "red"))
	})

	DescribeTable("refuses a pod", func(edit func(*corev1.Pod), cause string) {
		pod := lab.NewPod("refused", nowhere, "")
		edit(pod)
		Expect(red.Create(ctx, pod)).To(MatchError(ContainSubstring(cause)))
	},
		Entry("in a foreign VPC", func(pod *corev1.Pod) { pod.Annotations = map[string]string{api.AnnotationVPC: "blue"} },
			`names "blue", but the pods of this partition belong to the VPC red`),
		Entry("in a subnet of another tenant", func(pod *corev1.Pod) { pod.Annotations = map[string]string{api.AnnotationSubnet: "blue-default"} },
			`the VPC red has no subnet "blue-default"`),
		Entry("on the node's network", func(pod *corev1.Pod) { pod.Spec.HostNetwork = true }, "spec.hostNetwork is not allowed"),
	)

	It("holds up only new pods while the operator is down", func() {
		pod := createPod(red, nowhere, "")
		kill(red.Operator)
		Expect(merge(red, pod, `{"metadata":{"labels":{"edited":"yes"},"annotations":{"edited":"yes"}}}`)).To(Succeed())
		Expect(red.Create(ctx, lab.NewPod("held", nowhere, ""))).To(MatchError(ContainSubstring("pods.mizar.com")))
	})
})

var _ = Describe("The tenant's operator", func() {
	bind := func(pod *corev1.Pod, node string) {
		GinkgoHelper()
		Expect(red.SubResource("binding").Create(ctx, pod, &corev1.Binding{ObjectMeta: pod.ObjectMeta, Target: corev1.ObjectReference{Name: node}})).To(Succeed())
	}
	unscheduled := func() *corev1.Pod {
		pod := lab.NewPod(unique("pod"), "", "")
		pod.Spec.SchedulerName = "none"
		Expect(red.Create(ctx, pod)).To(Succeed())
		return pod
	}

	It("gives a pod its address when it is scheduled, and takes it back when the pod has finished", func() {
		pod := unscheduled()
		Consistently(endpointsOf(red)).Should(BeEmpty())
		bind(pod, nowhere)
		Eventually(endpointsOf(red)).Should(ConsistOf(And(HaveField("Name", "red.10.0.0.2"), beIn(api.StateInit, "No resource partition has a Node nowhere"))))
		pod = must(current(red, pod)())
		pod.Status.Phase = corev1.PodSucceeded
		Expect(red.Status().Update(ctx, pod)).To(Succeed())
		Eventually(endpointsOf(red)).Should(BeEmpty())
	})

	DescribeTable("gives each pod one address of its own", func(secondOperator bool) {
		var pods []*corev1.Pod
		for range 45 {
			pods = append(pods, unscheduled())
		}
		if secondOperator {
			startReplica(red.Operator)
		}
		for i, pod := range pods {
			bind(pod, nowhere)
			if i%15 == 10 {
				Expect(red.Operator.Restart(ctx)).To(Succeed())
			}
		}
		Eventually(func(g Gomega) {
			owners := map[string]string{}
			for _, endpoint := range must(endpointsOf(red)()) {
				g.Expect(owners).NotTo(HaveKey(endpoint.Spec.Pod.Name))
				g.Expect(owners).NotTo(ContainElement(endpoint.Spec.IP))
				owners[endpoint.Spec.Pod.Name] = endpoint.Spec.IP
			}
			g.Expect(owners).To(HaveLen(len(pods)))
		}).Should(Succeed())
	}, Entry("across crashes", false), Entry("across crashes, beside a second operator", true))

	It("cleans up after the pods that went or were replaced while it was down", func() {
		leaving, staying := createPod(red, nowhere, ""), createPod(red, nowhere, "")
		Eventually(endpointsOf(red)).Should(HaveLen(2))
		address := must(addressesOf(red, staying)())
		kill(red.Operator)
		Expect(red.Delete(ctx, leaving, client.GracePeriodSeconds(0))).To(Succeed())
		Expect(red.Operator.Start(ctx)).To(Succeed())
		successor := lab.NewPod(leaving.Name, nowhere, "")
		Expect(red.Create(ctx, successor)).To(Succeed())
		Eventually(endpointsOf(red)).Should(ConsistOf(HaveField("Spec.Pod.UID", staying.UID), HaveField("Spec.Pod.UID", successor.UID)))
		Expect(addressesOf(red, staying)()).To(Equal(address))
	})

	It("says that a subnet is full, serves the other subnets, and goes on when an address is free", func() {
		tiny := create(world.Mizar, newSubnet(red, "10.0.64.0", 30))
		first := createPod(red, nowhere, tiny.Name)
		Eventually(addressesOf(red, first)).Should(ConsistOf("10.0.64.2"))
		second := createPod(red, nowhere, tiny.Name)
		Eventually(eventsOf(red, second)).Should(ContainElement(fmt.Sprintf("SubnetFull: The pod gets no address: all addresses of the subnet %s (10.0.64.0/30) are in use", tiny.Name)))
		Eventually(addressesOf(red, createPod(red, nowhere, ""))).Should(HaveLen(1))
		Expect(red.Delete(ctx, first, client.GracePeriodSeconds(0))).To(Succeed())
		Eventually(addressesOf(red, second)).Should(ConsistOf("10.0.64.2"))
	})

	It("gives no address in a foreign VPC to a pod that got past the admission", func() {
		Expect(red.Delete(ctx, &admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "mizar"}})).To(Succeed())
		Expect(red.Delete(ctx, &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "mizar"}})).To(Succeed())
		pod := lab.NewPod(unique("pod"), nowhere, "")
		pod.Annotations = map[string]string{api.AnnotationVPC: "blue"}
		DeferCleanup(func() {
			Expect(execute("mizar", red.CreateArgs...)).Error().NotTo(HaveOccurred())
			Eventually(func(g Gomega) {
				admitted, refused := lab.NewPod("admitted", nowhere, ""), lab.NewPod("refused", nowhere, "")
				refused.Spec.HostPID = true
				g.Expect(red.Create(ctx, admitted, client.DryRunAll)).To(Succeed())
				g.Expect(admitted.Annotations).To(HaveKey(api.AnnotationVPC))
				g.Expect(red.Create(ctx, refused, client.DryRunAll)).NotTo(Succeed())
			}).Should(Succeed())
		})
		Eventually(func() error { return red.Create(ctx, pod) }).Should(Succeed())
		Eventually(eventsOf(red, pod)).Should(ContainElement(HavePrefix("ForeignVPC: ")))
		Expect(endpointsOf(red)()).To(BeEmpty())
		Expect(endpointsOf(blue)()).To(BeEmpty())
	})

	It("releases no address of the right partition when its kubeconfig leads to one that no operator has used", func() {
		pod := createPod(red, nowhere, "")
		Eventually(addressesOf(red, pod)).Should(HaveLen(1))
		before := must(endpointsOf(red)())[0]
		record := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: "mizar-vpc"}}
		Expect(client.IgnoreNotFound(blue.Delete(ctx, record))).To(Succeed())
		DeferCleanup(func() {
			Expect(client.IgnoreNotFound(blue.Delete(ctx, record))).To(Succeed())
			Expect(blue.Operator.Restart(ctx)).To(Succeed())
		})
		mistaken := must(red.Operator.Replica())
		Expect(mistaken.Start(ctx, "--kubeconfig", must(world.WriteKubeconfig(blue.Config)))).To(Succeed())
		DeferCleanup(mistaken.Kill)
		Eventually(mistaken.Metric).WithArguments(`controller_runtime_reconcile_total{controller="pod",result="success"}`).Should(BeNumerically(">", 0))
		Consistently(current(world.Mizar, &before)).Should(And(HaveField("UID", before.UID), HaveField("Status.State", api.StateInit)))
	})
})

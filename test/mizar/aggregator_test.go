package mizar_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/landscape"
	"github.com/kyma-project/kim/test/mizar/lab"
)

var fourNodes = []string{"rp1/rp1-a", "rp1/rp1-b", "rp2/rp2-a", "rp2/rp2-b"}

func newNode(name string, labels map[string]string) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}
}

// nodesOf lists each Node as its partition and name.
func nodesOf(reader client.Reader, options ...client.ListOption) func() ([]string, error) {
	return func() (listed []string, err error) {
		var nodes corev1.NodeList
		err = reader.List(ctx, &nodes, options...)
		for _, node := range nodes.Items {
			listed = append(listed, node.Labels[api.LabelPartition]+"/"+node.Name)
		}
		return listed, err
	}
}

var _ = Describe("The aggregator", func() {
	var rp1, rp2 *lab.ResourcePartition
	BeforeEach(func() {
		rp1, rp2 = world.Resources[0], world.Resources[1]
		for _, partition := range []*lab.Partition{world.Mizar, red.Partition} {
			Eventually(nodesOf(partition.Aggregated)).Should(Equal(fourNodes))
		}
	})
	cut := func(partition *lab.ResourcePartition) {
		partition.Link.Cut()
		DeferCleanup(func() {
			partition.Link.Mend()
			for _, p := range []*lab.Partition{world.Mizar, red.Partition, blue.Partition} {
				Eventually(p.Aggregator.Metric).WithArguments(`mizar_partition_up{partition="rp2"}`).Should(BeEquivalentTo(1))
			}
		})
	}

	It("lets an unmodified kube-scheduler place a tenant's pods on the nodes of both partitions", func() {
		if !world.HasSchedulers {
			Skip("bin has no kube-scheduler")
		}
		var pods []*corev1.Pod
		for range 4 {
			pod := lab.NewPod(unique("pod"), "", "")
			pod.Labels = map[string]string{"app": "spread"}
			pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
				{TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: pod.Labels}},
			}}}
			pods = append(pods, create(red.Aggregated, pod))
		}
		Eventually(func() (nodes []string) {
			for _, pod := range pods {
				nodes = append(nodes, must(current(red, pod)()).Spec.NodeName)
			}
			return nodes
		}).Should(ConsistOf("rp1-a", "rp1-b", "rp2-a", "rp2-b"))
		Expect(nodesOf(red)()).To(BeEmpty(), "the tenant's own API server has no Nodes")
	})

	It("serves kubectl, and selectors", func() {
		Expect(kubectl(red.Partition, "get", "nodes")).To(MatchRegexp(`NAME +STATUS +PARTITION +AGE\nrp1-a +Ready +rp1 .*\n.*\nrp2-a +Ready +rp2 `))
		Expect(kubectl(red.Partition, "get", "nodes", "--sort-by=.status.capacity.cpu", "-o", "wide")).To(MatchRegexp(`AGE +INTERNAL-IP\n(rp.*\n){4}$`))
		Expect(kubectl(red.Partition, "get", "node", "rp2-b", "-o", "yaml")).To(And(ContainSubstring("kind: Node"), ContainSubstring("mizar.com/partition: rp2")))
		Expect(nodesOf(red.Aggregated, client.MatchingLabels{api.LabelPartition: "rp2"})()).To(Equal(fourNodes[2:]))
		Expect(nodesOf(red.Aggregated, client.MatchingFields{"metadata.name": "rp1-b"})()).To(Equal(fourNodes[1:2]))
		Expect(nodesOf(red.Aggregated, client.MatchingFields{"spec.podCIDR": "x"})()).Error().To(MatchError(ContainSubstring("field label not supported: spec.podCIDR")))
		Expect(gone(red.Aggregated, newNode("missing", nil))()).To(BeTrue())
	})

	DescribeTable("serves one watch of both partitions, from the version of a list", func(contentType string) {
		config := rest.CopyConfig(red.Aggregated.Config)
		config.ContentType = contentType
		nodes, options := kubernetes.NewForConfigOrDie(config).CoreV1().Nodes(), metav1.ListOptions{LabelSelector: "watched=yes"}
		options.ResourceVersion = must(nodes.List(ctx, options)).ResourceVersion
		first := create(rp1, newNode(unique("first"), map[string]string{"watched": "yes"}))
		Eventually(nodesOf(red.Aggregated)).Should(ContainElement("rp1/" + first.Name))

		watcher := must(nodes.Watch(ctx, options))
		defer watcher.Stop()
		next := func() string {
			var event watch.Event
			Eventually(watcher.ResultChan()).Should(Receive(&event))
			return fmt.Sprint(event.Type, " ", event.Object.(*corev1.Node).Name)
		}
		Expect(next()).To(Equal("ADDED " + first.Name))
		second := create(rp2, newNode(unique("second"), nil))
		Expect(merge(rp2, second, `{"metadata":{"labels":{"watched":"yes"}}}`)).To(Succeed())
		Expect(next()).To(Equal("ADDED " + second.Name))
		Expect(merge(rp1, first, `{"spec":{"unschedulable":true}}`)).To(Succeed())
		Expect(next()).To(Equal("MODIFIED " + first.Name))
		Expect(merge(rp1, first, `{"metadata":{"labels":{"watched":"no"}}}`)).To(Succeed())
		Expect(next()).To(Equal("DELETED " + first.Name))
		Expect(rp2.Delete(ctx, second)).To(Succeed())
		Expect(next()).To(Equal("DELETED " + second.Name))
	}, Entry("in JSON", runtime.ContentTypeJSON), Entry("in protobuf", runtime.ContentTypeProtobuf))

	It("passes all other requests on with the caller's own rights, and shows Nodes only to those who may see them", func() {
		configMap := create(red.Aggregated, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: unique("passed")}})
		Expect(current(red, configMap)()).To(HaveField("UID", configMap.UID))

		nobody := must(landscape.NewServer(must(red.NewAccount(ctx, red.Aggregated.Config, unique("nobody")))))
		Expect(nobody.Get(ctx, client.ObjectKeyFromObject(configMap), configMap)).To(Satisfy(apierrors.IsForbidden))
		Expect(nodesOf(nobody)()).Error().To(Satisfy(apierrors.IsForbidden))
		for token, cause := range map[string]string{"": "needs a bearer token", blue.Aggregated.Config.BearerToken: "Unauthorized"} {
			config := rest.CopyConfig(red.Aggregated.Config)
			config.BearerToken = token
			_, err := kubernetes.NewForConfigOrDie(config).CoreV1().Nodes().List(ctx, metav1.ListOptions{})
			Expect(err).To(And(Satisfy(apierrors.IsUnauthorized), MatchError(ContainSubstring(cause))))
		}
	})

	It("says where to send a write to a Node", func() {
		Expect(red.Aggregated.Create(ctx, newNode("written", nil))).To(MatchError(ContainSubstring("API server of the Node's resource partition")))
		Expect(red.Aggregated.Delete(ctx, newNode("rp1-a", nil))).To(Satisfy(apierrors.IsMethodNotSupported))
		Expect(nodesOf(red)()).To(BeEmpty())
	})

	It("keeps the Nodes of an unreachable partition, and catches up when it is back", func() {
		leaving := create(rp2, newNode("z-leaving", nil))
		Eventually(nodesOf(red.Aggregated)).Should(HaveLen(5))
		cut(rp2)
		Eventually(red.Aggregator.Metric).WithArguments(`mizar_partition_up{partition="rp2"}`).Should(BeZero())
		Expect(kubectl(red.Partition, "get", "--raw", "/mizar/v1/partitions")).To(ContainSubstring(`{"name":"rp1","nodes":2},{"name":"rp2","nodes":3,"unreachable":"`))
		Expect(rp2.Delete(ctx, leaving)).To(Succeed())
		create(rp1, newNode("z-new", nil))
		Eventually(nodesOf(red.Aggregated)).Should(Equal(append(fourNodes[:4:4], "rp2/z-leaving", "rp1/z-new")))
		rp2.Link.Mend()
		Eventually(nodesOf(red.Aggregated)).Should(Equal(append(fourNodes[:4:4], "rp1/z-new")))
	})

	It("serves no half list when it is restarted while a partition is unreachable", func() {
		before := must(current(world.Mizar, droplet("rp2-a"))())
		cut(rp2)
		kill(world.Mizar.Aggregator)
		Expect(world.Mizar.Aggregator.Launch()).To(Succeed())
		Eventually(func() error {
			_, err := nodesOf(world.Mizar.Aggregated)()
			return err
		}).Should(And(Satisfy(apierrors.IsServiceUnavailable), MatchError(ContainSubstring("the Nodes of the partition rp2 are not known yet"))))
		Expect(world.Mizar.Aggregator.Ready()).NotTo(Succeed())
		Consistently(current(world.Mizar.Aggregated, before)).Should(HaveField("UID", before.UID))

		rp2.Link.Mend()
		create(rp2, newNode("z-later", nil))
		Eventually(current(world.Mizar, droplet("z-later"))).Should(HaveField("Spec.Partition", "rp2"))
		Expect(current(world.Mizar, before)()).To(HaveField("UID", before.UID))
	})

	It("has an informer list again after a restart, so that it misses no deletion", func() {
		leaving := create(rp1, newNode("z-leaving", nil))
		clientset := kubernetes.NewForConfigOrDie(blue.Aggregated.Config)
		informer := informers.NewSharedInformerFactory(clientset, 0).Core().V1().Nodes().Informer()
		running, stop := context.WithCancel(ctx)
		defer stop()
		go informer.RunWithContext(running)
		Eventually(informer.GetStore().ListKeys).Should(ContainElement("z-leaving"))
		version := informer.LastSyncResourceVersion()

		kill(blue.Aggregator)
		Expect(rp1.Delete(ctx, leaving)).To(Succeed())
		Expect(blue.Aggregator.Start(ctx)).To(Succeed())
		Eventually(informer.GetStore().ListKeys).Should(ConsistOf("rp1-a", "rp1-b", "rp2-a", "rp2-b"))
		stale := must(clientset.CoreV1().Nodes().Watch(ctx, metav1.ListOptions{ResourceVersion: version}))
		defer stale.Stop()
		Eventually(stale.ResultChan()).Should(Receive(HaveField("Object", HaveField("Reason", metav1.StatusReasonExpired))))
	})

	It("serves the older of two Nodes with one name, and reports the other", func() {
		duplicate := create(rp2, newNode("rp1-a", nil))
		Eventually(current(red.Aggregated, duplicate)).Should(HaveField("Annotations", HaveKeyWithValue(api.AnnotationDuplicateIn, "rp2")))
		Expect(nodesOf(red.Aggregated)()).To(Equal(fourNodes))
		Expect(red.Aggregator.Metric("mizar_duplicate_nodes")).To(BeEquivalentTo(1))
		Expect(kubectl(red.Partition, "get", "nodes")).To(ContainSubstring("rp1 (duplicate in rp2)"))
		Expect(red.Aggregator.Log()).To(ContainSubstring("Several partitions have a Node of the same name"))

		Expect(rp2.Delete(ctx, duplicate)).To(Succeed())
		Eventually(current(red.Aggregated, duplicate)).Should(HaveField("Annotations", BeEmpty()))
		Expect(nodesOf(red.Aggregated)()).To(Equal(fourNodes))
	})
})

package mizar_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/procfs"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"

	"github.com/kyma-project/kim/test/mizar/lab"
)

// busyNode has the 50 images that a kubelet reports at most, out of 500 in all, and a cloud's usual labels.
func busyNode(i int) *corev1.Node {
	name, random := fmt.Sprintf("node-%05d.eu-central-1.compute.internal", i), rand.New(rand.NewSource(int64(i)))
	room := corev1.ResourceList{"cpu": resource.MustParse("16"), "memory": resource.MustParse("64Gi"), "pods": resource.MustParse("110"),
		"ephemeral-storage": resource.MustParse("100Gi"), "hugepages-1Gi": {}, "hugepages-2Mi": {}}
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(name)))[:32]
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
			corev1.LabelHostname: name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64", corev1.LabelInstanceTypeStable: "m6i.4xlarge",
			corev1.LabelTopologyRegion: "eu-central-1", corev1.LabelTopologyZone: "eu-central-1a", "beta.kubernetes.io/os": "linux", "beta.kubernetes.io/arch": "amd64",
		}, Annotations: map[string]string{"node.alpha.kubernetes.io/ttl": "0", "volumes.kubernetes.io/controller-managed-attach-detach": "true"}},
		Spec: corev1.NodeSpec{ProviderID: "aws:///eu-central-1a/i-" + id[:17]},
		Status: corev1.NodeStatus{
			Capacity: room, Allocatable: room,
			Addresses: []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: fmt.Sprintf("10.250.%d.%d", i/250, i%250)}, {Type: corev1.NodeHostName, Address: name}},
			NodeInfo: corev1.NodeSystemInfo{MachineID: id, SystemUUID: id, BootID: id, KernelVersion: "6.12.0-cloud-amd64", OSImage: "Garden Linux",
				ContainerRuntimeVersion: "containerd://2.1.4", KubeletVersion: "v1.34.1", OperatingSystem: "linux", Architecture: "amd64"},
		},
	}
	for _, kind := range []corev1.NodeConditionType{corev1.NodeMemoryPressure, corev1.NodeDiskPressure, corev1.NodePIDPressure, corev1.NodeReady} {
		node.Status.Conditions = append(node.Status.Conditions, corev1.NodeCondition{
			Type: kind, Status: corev1.ConditionFalse, Reason: "KubeletHasNo" + string(kind), Message: "kubelet has no " + string(kind), LastHeartbeatTime: metav1.Now(), LastTransitionTime: metav1.Now(),
		})
	}
	for _, image := range random.Perm(500)[:50] {
		repository := fmt.Sprint("registry.example.com/releases/project/component-", image)
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{
			Names: []string{fmt.Sprintf("%s@sha256:%x", repository, sha256.Sum256([]byte(repository))), repository + ":v1.2.3"}, SizeBytes: 100 << 20,
		})
	}
	return node
}

// measureAggregator uses two partitions of its own, which no operator sees.
func measureAggregator(b *testing.B) {
	const nodes = 10_000
	partitions := []*lab.ResourcePartition{must(world.StartResourcePartition(ctx, "large1")), must(world.StartResourcePartition(ctx, "large2"))}
	var creating errgroup.Group
	creating.SetLimit(8)
	for i := range nodes {
		creating.Go(func() error { return partitions[i%2].Create(ctx, busyNode(i)) })
	}
	Expect(creating.Wait()).To(Succeed())
	own := partitions[0]
	aggregator, anonymous, err := own.NewAggregator(ctx, own.Config, partitions...)
	Expect(err).NotTo(HaveOccurred())
	config := must(own.NewAccount(ctx, anonymous, "reader", "system:kube-scheduler"))
	config.ContentType = runtime.ContentTypeProtobuf
	clientset := kubernetes.NewForConfigOrDie(config)

	start := time.Now()
	Expect(aggregator.Start(ctx)).To(Succeed())
	synced := time.Since(start).Seconds()
	reportTarget(fmt.Sprintf("The aggregator with 10,000 Nodes of %.1f kB, until synced", float64(busyNode(0).Size())/1000), synced, "s", "target 10", synced <= 10)

	running, stop := context.WithCancel(ctx)
	defer stop()
	informer := informers.NewSharedInformerFactory(clientset, 0).Core().V1().Nodes().Informer()
	start = time.Now()
	go informer.RunWithContext(running)
	Eventually(informer.HasSynced).Should(BeTrue())
	report("  until a client's informer has them all", time.Since(start).Seconds(), "s")
	Expect(informer.GetStore().ListKeys()).To(HaveLen(nodes))
	Expect(must(clientset.CoreV1().Nodes().List(ctx, metav1.ListOptions{})).Items).To(HaveLen(nodes))

	for i := range nodes {
		creating.Go(func() error { return merge(partitions[i%2], busyNode(i), `{"spec":{"unschedulable":true}}`) })
	}
	Expect(creating.Wait()).To(Succeed())
	Eventually(informer.GetStore().List).Should(HaveEach(HaveField("Spec.Unschedulable", true)))
	status := must(must(procfs.NewProc(aggregator.PID())).NewStatus())
	enforce(b, "  peak memory, after a list and a change of each Node too", float64(status.VmHWM)/(1<<20), "MiB", 256)
}

package weeder_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/test/weeder/companion"
)

const namespaces, podsEach, outages = 500, 20, 50

// BenchmarkSeed runs the weeder with its default flags on a full Seed. It fails above 100 MiB, or a second for a deletion.
func BenchmarkSeed(b *testing.B) {
	RegisterTestingT(b)
	host = companion.Install(b, "weeder", "garden", "weeder")
	planes := make([]plane, namespaces)
	var filling errgroup.Group
	filling.SetLimit(8)
	for n := range planes {
		filling.Go(func() error {
			p := plane(host.NewNamespace(ctx))
			p.slice(etcd, "", unready)
			p.slice(apiServer, "", unready)
			for i := range podsEach {
				p.pod(fmt.Sprint("component-", i), "component", lifeSize)
			}
			planes[n] = p
			return nil
		})
	}
	Expect(filling.Wait()).To(Succeed())
	var sample corev1.Pod
	Expect(host.Get(ctx, client.ObjectKey{Namespace: string(planes[0]), Name: "component-0"}, &sample)).To(Succeed())

	weeder := launch(b, "1h").AwaitReady()
	for _, p := range planes {
		p.slice(etcd, "", ready)
		p.slice(apiServer, "", ready)
	}
	Eventually(weeder.Metric(etcdWindows)).Should(BeEquivalentTo(namespaces))
	var delays []time.Duration
	// Outages come no faster than the default rate limit allows deletions.
	pace := time.Tick(250 * time.Millisecond)
	for _, p := range planes[:outages] {
		<-pace
		delays = append(delays, recovery(p, weeder))
	}
	slices.Sort(delays)
	peak := peakMiB(weeder.PID())

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(sample.Size()), "bytes/pod")
	b.ReportMetric(peak, "peak-MiB")
	b.ReportMetric(delays[outages/2].Seconds()*1000, "median-ms")
	b.ReportMetric(delays[outages-1].Seconds()*1000, "slowest-ms")
	Expect(peak).To(BeNumerically("<", 100))
	Expect(delays[outages-1]).To(BeNumerically("<", time.Second))
}

// lifeSize gives a pod the bulk of a real one, so that a cache of whole pods would show.
func lifeSize(pod *corev1.Pod) {
	pod.Annotations = map[string]string{}
	main := &pod.Spec.Containers[0]
	for i := range 15 {
		name := fmt.Sprint("setting-", i)
		pod.Labels["networking.example.com/to-"+name] = "allowed"
		pod.Annotations["checksum/"+name] = strings.Repeat("0", 64)
		main.Args = append(main.Args, "--"+name+"=/srv/kubernetes/"+name+"/bundle.crt")
		main.VolumeMounts = append(main.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: "/srv/kubernetes/" + name})
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}})
	}
}

// recovery is the time from making a Service ready to seeing its dependant deleted.
func recovery(p plane, weeder *companion.Program) time.Duration {
	p.slice(etcd, "", unready)
	Eventually(weeder.Metric(etcdWindows)).Should(BeEquivalentTo(namespaces - 1))
	pod := crash(p.pod("api", "apiserver", lifeSize))
	changes, err := host.Watch(ctx, &corev1.PodList{}, client.InNamespace(string(p)), &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: pod.ResourceVersion}})
	Expect(err).NotTo(HaveOccurred())
	defer changes.Stop()
	began := time.Now()
	p.slice(etcd, "", ready)
	Eventually(changes.ResultChan()).WithPolling(time.Millisecond).Should(Receive(HaveField("Type", watch.Deleted)))
	return time.Since(began)
}

// peakMiB is the most resident memory that the process has ever had. It needs Linux.
func peakMiB(pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	Expect(err).NotTo(HaveOccurred())
	kib, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1]), 64)
	Expect(err).NotTo(HaveOccurred())
	return kib / 1024
}

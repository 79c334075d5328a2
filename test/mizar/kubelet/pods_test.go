package kubelet_test

import (
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	gomegatypes "github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	webPort = 8080
	// serve answers with the pod's name on webPort, and logs the path of each request.
	serve = "mkdir /www && cd /www && hostname >index.html && : >live && : >ready && exec httpd -f -vv -p 8080"
	idle  = "exec sleep inf"
)

// fetch asks a server again and again, and logs each answer.
func fetch(host string, port int) string {
	return fmt.Sprintf("while :; do timeout 2 wget -q -O - http://%s:%d/; sleep 0.2; done", host, port)
}

func podSpec(script string) corev1.PodSpec {
	return corev1.PodSpec{
		// The first process of a container ignores SIGTERM unless it has a handler.
		TerminationGracePeriodSeconds: new(int64(1)),
		Containers:                    []corev1.Container{{Name: "main", Image: busyboxImage, Command: []string{"sh", "-c", script}}},
	}
}

func newPod(name, node, script string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}, Spec: podSpec(script)}
	pod.Spec.NodeName = node
	return pod
}

func httpProbe(path string) *corev1.Probe {
	return &corev1.Probe{PeriodSeconds: 1, TimeoutSeconds: 5, ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromInt32(webPort)}}}
}

// create makes an object that goes with the spec.
func create[T client.Object](object T) T {
	GinkgoHelper()
	Expect(cluster.Create(ctx, object)).To(Succeed())
	DeferCleanup(func() { Expect(client.IgnoreNotFound(cluster.Delete(ctx, object))).To(Succeed()) })
	return object
}

// await returns the pod once it matches.
func await(pod *corev1.Pod, matcher gomegatypes.GomegaMatcher) *corev1.Pod {
	GinkgoHelper()
	Eventually(current(pod)).Should(matcher)
	return must(current(pod)())
}

func current(pod *corev1.Pod) func() (*corev1.Pod, error) {
	return func() (*corev1.Pod, error) {
		fresh := &corev1.Pod{}
		return fresh, cluster.Get(ctx, client.ObjectKeyFromObject(pod), fresh)
	}
}

func podsIn(namespace string) func() ([]corev1.Pod, error) {
	return func() ([]corev1.Pod, error) {
		var pods corev1.PodList
		err := cluster.List(ctx, &pods, client.InNamespace(namespace))
		return pods.Items, err
	}
}

// logOf reads what the first run of the pod's container has written.
func logOf(pod *corev1.Pod) func() (string, error) {
	return func() (string, error) {
		dir := fmt.Sprintf("%s_%s_%s", pod.Namespace, pod.Name, pod.UID)
		text, err := os.ReadFile(filepath.Join(world.Dir, pod.Spec.NodeName, "logs", dir, "main", "0.log"))
		return string(text), err
	}
}

func eventsOf(pod *corev1.Pod) func() ([]corev1.Event, error) {
	return func() ([]corev1.Event, error) {
		var events corev1.EventList
		err := cluster.List(ctx, &events, client.MatchingFields{"involvedObject.uid": string(pod.UID)})
		return events.Items, err
	}
}

func beReady() gomegatypes.GomegaMatcher {
	return HaveField("Status.Conditions", ContainElement(And(HaveField("Type", corev1.PodReady), HaveField("Status", corev1.ConditionTrue))))
}

func haveNoRestarts() gomegatypes.GomegaMatcher {
	return HaveField("Status.ContainerStatuses", HaveEach(HaveField("RestartCount", BeZero())))
}

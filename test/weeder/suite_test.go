// Package weeder_test runs the weeder's binary, with only the rights in config/weeder, on a real API server.
// There is no kubelet: the specs write the status of pods and EndpointSlices themselves.
package weeder_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/weeder/companion"
)

const (
	etcd      = "etcd-main-client"
	apiServer = "kube-apiserver"
)

var (
	ctx  = context.Background()
	host *companion.Host
)

func TestWeeder(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Weeder")
}

var _ = BeforeSuite(func() { host = companion.Install(GinkgoTB(), "weeder", "garden", "weeder") })

// launch starts the weeder with the configuration that we ship, but for its watchDuration.
func launch(t testing.TB, watchDuration string, args ...string) *companion.Program {
	shipped, err := config.Files.ReadFile("weeder/config.yaml")
	Expect(err).NotTo(HaveOccurred())
	path := filepath.Join(t.TempDir(), "config.yaml")
	Expect(os.WriteFile(path, []byte(strings.Replace(string(shipped), "5m", watchDuration, 1)), 0o600)).To(Succeed())
	return host.Launch(t, "--metrics-bind-addr", "--health-bind-addr", append([]string{"--config-file", path}, args...)...)
}

// A plane is a namespace with a control plane in it.
type plane string

// slice makes or changes an EndpointSlice, with one endpoint for each value of ready.
func (p plane) slice(service, suffix string, ready ...*bool) *discoveryv1.EndpointSlice {
	slice := &discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{Namespace: string(p), Name: service + suffix}}
	Expect(controllerutil.CreateOrUpdate(ctx, host, slice, func() error {
		slice.Labels, slice.AddressType, slice.Endpoints = map[string]string{discoveryv1.LabelServiceName: service}, discoveryv1.AddressTypeIPv4, nil
		for _, r := range ready {
			slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{Addresses: []string{"192.0.2.1"}, Conditions: discoveryv1.EndpointConditions{Ready: r}})
		}
		return nil
	})).Error().NotTo(HaveOccurred())
	return slice
}

// serve makes a pod that started at the given time ready just now, as the only endpoint of etcd.
func (p plane) serve(pod *corev1.Pod, started time.Time) {
	now := metav1.Now()
	pod.Status.StartTime = &metav1.Time{Time: started}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: now}}
	Expect(host.Status().Update(ctx, pod)).To(Succeed())
	slice := p.slice(etcd, "", ready)
	slice.Annotations = map[string]string{corev1.EndpointsLastChangeTriggerTime: now.UTC().Format(time.RFC3339)}
	slice.Endpoints[0].TargetRef = &corev1.ObjectReference{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID}
	Expect(host.Update(ctx, slice)).To(Succeed())
}

// pod makes a running pod of the control plane, with an owner of its own.
func (p plane) pod(name, role string, edits ...func(*corev1.Pod)) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: string(p), Name: name, Labels: map[string]string{"gardener.cloud/role": "controlplane", "role": role}},
		Spec: corev1.PodSpec{
			InitContainers: []corev1.Container{{Name: "init", Image: "init"}},
			Containers:     []corev1.Container{{Name: "main", Image: "main"}},
		},
	}
	ownedBy(name)(pod)
	for _, edit := range edits {
		edit(pod)
	}
	Expect(host.Create(ctx, pod)).To(Succeed())
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "main", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}}
	Expect(host.Status().Update(ctx, pod)).To(Succeed())
	return pod
}

func ownedBy(name string) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "StatefulSet", Name: name, UID: types.UID(name), Controller: new(true)}}
	}
}

func waitingIn(container, reason string) []corev1.ContainerStatus {
	return []corev1.ContainerStatus{{Name: container, State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}}}
}

func crash(pod *corev1.Pod) *corev1.Pod {
	pod.Status.ContainerStatuses = waitingIn("main", "CrashLoopBackOff")
	Expect(host.Status().Update(ctx, pod)).To(Succeed())
	return pod
}

// pods lists the names of the pods.
func (p plane) pods() ([]string, error) {
	var pods corev1.PodList
	err := host.List(ctx, &pods, client.InNamespace(string(p)))
	var names []string
	for _, pod := range pods.Items {
		names = append(names, pod.Name)
	}
	return names, err
}

// events lists each Event as its object, reason and message.
func (p plane) events() ([]string, error) {
	var events corev1.EventList
	err := host.List(ctx, &events, client.InNamespace(string(p)))
	var lines []string
	for _, event := range events.Items {
		lines = append(lines, event.InvolvedObject.Name+" "+event.Reason+": "+event.Message)
	}
	return lines, err
}

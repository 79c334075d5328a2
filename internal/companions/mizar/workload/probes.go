package workload

import (
	"crypto/rand"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

// NewProbeAddress draws an address at random, since the operators of the tenants that share a node do not know of each other.
func NewProbeAddress() netip.Addr {
	for {
		var octets [4]byte
		rand.Read(octets[:])
		octets[0] = api.ProbeRange.Addr().As4()[0] | octets[0]>>api.ProbeRange.Bits()
		if address := netip.AddrFrom4(octets); api.IsProbeAddress(address) {
			return address
		}
	}
}

// SetProbeAddress writes the address into each host of a probe or HTTP hook that is empty, or that was copied from
// another pod. It returns the JSON pointers of the hosts that it has changed.
func SetProbeAddress(pod *corev1.Pod, address netip.Addr) (changed []string) {
	for _, t := range targetsOf(pod) {
		if *t.host != address.String() && (*t.host == "" || inProbeRange(*t.host)) {
			*t.host = address.String()
			changed = append(changed, t.pointer)
		}
	}
	return changed
}

func inProbeRange(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && api.ProbeRange.Contains(address)
}

func checkProbes(f *Findings, pod *corev1.Pod) {
	address := api.ProbeAddressOf(pod)
	for _, t := range targetsOf(pod) {
		switch {
		case address.IsValid() && *t.host == address.String():
		case *t.host == "" || inProbeRange(*t.host):
			f.refuse("the %s of the container %s lacks the pod's probe address; a mutating webhook has changed it after Mizar's, or Mizar's is not installed", t.name, t.container)
		default:
			f.refuse("the %s of the container %s has the host %q, which the kubelet would look for outside the VPC; remove the host, and set a Host header in httpHeaders if the server needs one",
				t.name, t.container, *t.host)
		}
	}
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, p := range probesOf(&container) {
			if p.GRPC != nil {
				f.refuse("the %s of the container %s uses grpc, which has no host with which Mizar could lead the kubelet to the pod; use tcpSocket, httpGet, or exec with grpc_health_probe",
					p.name, container.Name)
			}
		}
	}
}

// A target is the host of one probe or hook.
type target struct {
	container, name, pointer string
	host                     *string
}

func targetsOf(pod *corev1.Pod) []target {
	return append(targetsIn("initContainers", pod.Spec.InitContainers), targetsIn("containers", pod.Spec.Containers)...)
}

func targetsIn(field string, containers []corev1.Container) (targets []target) {
	for i, container := range containers {
		add := func(name, path string, host *string) {
			targets = append(targets, target{container.Name, name, fmt.Sprintf("/spec/%s/%d/%s/host", field, i, path), host})
		}
		for _, p := range probesOf(&container) {
			if p.HTTPGet != nil {
				add(p.name, p.name+"/httpGet", &p.HTTPGet.Host)
			}
			if p.TCPSocket != nil {
				add(p.name, p.name+"/tcpSocket", &p.TCPSocket.Host)
			}
		}
		hooks := container.Lifecycle
		if hooks != nil && hooks.PostStart != nil && hooks.PostStart.HTTPGet != nil {
			add("postStart hook", "lifecycle/postStart/httpGet", &hooks.PostStart.HTTPGet.Host)
		}
		if hooks != nil && hooks.PreStop != nil && hooks.PreStop.HTTPGet != nil {
			add("preStop hook", "lifecycle/preStop/httpGet", &hooks.PreStop.HTTPGet.Host)
		}
	}
	return targets
}

type namedProbe struct {
	*corev1.Probe

	name string
}

func probesOf(container *corev1.Container) []namedProbe {
	probes := []namedProbe{{container.StartupProbe, "startupProbe"}, {container.LivenessProbe, "livenessProbe"}, {container.ReadinessProbe, "readinessProbe"}}
	return slices.DeleteFunc(probes, func(p namedProbe) bool { return p.Probe == nil })
}

package api

import (
	"net/netip"

	corev1 "k8s.io/api/core/v1"
)

// ProbeRange has the addresses at which a kubelet reaches the pods of its node. A pod's own address would not do, since
// another tenant's pod on the node, or a host of the underlay, may have it too. The range is reserved, so no VPC can overlap it.
var ProbeRange = netip.MustParsePrefix("248.0.0.0/6")

// ProberAddress is the node's own address in ProbeRange.
var ProberAddress = ProbeRange.Addr().Next()

// IsProbeAddress tells whether a pod may have the address.
func IsProbeAddress(address netip.Addr) bool {
	return ProberAddress.Less(address) && ProbeRange.Contains(address.Next())
}

// ProbeAddressOf is the address that the admission has put in the host of a pod's probes and HTTP hooks. It is not valid for a pod without any.
func ProbeAddressOf(pod *corev1.Pod) netip.Addr {
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			for _, host := range probedHosts(&containers[i]) {
				if address, err := netip.ParseAddr(host); err == nil && IsProbeAddress(address) {
					return address
				}
			}
		}
	}
	return netip.Addr{}
}

func probedHosts(container *corev1.Container) (hosts []string) {
	for _, probe := range []*corev1.Probe{container.StartupProbe, container.LivenessProbe, container.ReadinessProbe} {
		switch {
		case probe == nil:
		case probe.HTTPGet != nil:
			hosts = append(hosts, probe.HTTPGet.Host)
		case probe.TCPSocket != nil:
			hosts = append(hosts, probe.TCPSocket.Host)
		}
	}
	if hooks := container.Lifecycle; hooks != nil {
		for _, hook := range []*corev1.LifecycleHandler{hooks.PostStart, hooks.PreStop} {
			if hook != nil && hook.HTTPGet != nil {
				hosts = append(hosts, hook.HTTPGet.Host)
			}
		}
	}
	return hosts
}

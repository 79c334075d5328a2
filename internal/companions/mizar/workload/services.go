package workload

import (
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

// HasClusterIP is false for the Services that are only names in the DNS, and so need nothing from Mizar.
func HasClusterIP(service *corev1.Service) bool {
	return service.Spec.Type != corev1.ServiceTypeExternalName && service.Spec.ClusterIP != corev1.ClusterIPNone
}

// Service refuses what a client would rely on, and warns of what is only a preference.
func Service(service *corev1.Service) (f Findings) {
	if !HasClusterIP(service) {
		return f
	}
	spec := service.Spec
	if spec.Type != corev1.ServiceTypeClusterIP {
		f.refuse("the type %s is not supported: Mizar serves a Service only at its cluster IP, inside the VPC", spec.Type)
	}
	for _, ip := range spec.ExternalIPs {
		f.refuse("%s in externalIPs is not supported: Mizar serves a Service only at its cluster IP, inside the VPC", ip)
	}
	if slices.Contains(spec.IPFamilies, corev1.IPv6Protocol) {
		f.refuse("IPv6 is not supported: set ipFamilyPolicy to SingleStack, and ipFamilies to IPv4")
	}
	for _, port := range spec.Ports {
		if port.Protocol != corev1.ProtocolTCP && port.Protocol != corev1.ProtocolUDP {
			f.refuse("the port %d uses %s, but Mizar's Services carry only TCP and UDP", port.Port, port.Protocol)
		}
	}
	if spec.SessionAffinity == corev1.ServiceAffinityClientIP {
		f.refuse("sessionAffinity ClientIP is not supported: Mizar chooses a backend for each connection")
	}
	if ptr.Deref(spec.InternalTrafficPolicy, "") == corev1.ServiceInternalTrafficPolicyLocal {
		f.refuse("internalTrafficPolicy Local is not supported: Mizar chooses among the backends on all nodes")
	}
	if spec.TrafficDistribution != nil {
		f.warn("trafficDistribution has no effect: Mizar chooses among the backends on all nodes")
	}
	for _, key := range []string{corev1.AnnotationTopologyMode, corev1.DeprecatedAnnotationTopologyAwareHints} {
		if value := service.Annotations[key]; value != "" && !strings.EqualFold(value, "disabled") {
			f.warn("the annotation %s has no effect: Mizar chooses among the backends on all nodes", key)
		}
	}
	return f
}

// ServiceRanges refuses the ranges in which an address could mean both a Service and a pod, or a Service and the kubelet.
func ServiceRanges(vpc netip.Prefix, ranges []netip.Prefix) (f Findings) {
	for _, services := range ranges {
		if services.Overlaps(vpc) {
			f.refuse("the Service range %s overlaps the VPC's range %s", services, vpc)
		}
		if services.Overlaps(api.ProbeRange) {
			f.refuse("the Service range %s overlaps %s, which Mizar uses for probes", services, api.ProbeRange)
		}
	}
	return f
}

// NetworkPolicy refuses every policy, since its author would take the pods to be protected.
func NetworkPolicy() (f Findings) {
	f.refuse("Mizar does not enforce NetworkPolicies: all pods of a VPC reach each other, and no other pods")
	return f
}

// Ingress only warns, since a controller inside the VPC may serve one to the VPC's own pods.
func Ingress() (f Findings) {
	f.warn("an Ingress gets no traffic from outside the VPC: Mizar has no gateway, load balancer or node port")
	return f
}

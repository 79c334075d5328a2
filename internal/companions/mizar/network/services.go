package network

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// A ServiceProblem says what of a Service is not carried out.
type ServiceProblem struct {
	Service         *corev1.Service
	Reason, Message string
}

// Services is what the nodes with pods of a VPC are told of its Services. The order of the objects does not show in it.
// If they are too many, the newest are left out, so that one more Service breaks none that works.
func Services(vpc netip.Prefix, services []corev1.Service, endpointSlices []discoveryv1.EndpointSlice) (ports []daemonapi.Service, problems []ServiceProblem) {
	byService := map[types.NamespacedName][]discoveryv1.EndpointSlice{}
	for _, slice := range endpointSlices {
		key := types.NamespacedName{Namespace: slice.Namespace, Name: slice.Labels[discoveryv1.LabelServiceName]}
		byService[key] = append(byService[key], slice)
	}
	backends := 0
	for _, service := range slices.SortedFunc(slices.Values(services), func(a, b corev1.Service) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}) {
		// A headless Service and an ExternalName have no address.
		address, err := netip.ParseAddr(service.Spec.ClusterIP)
		if err != nil || !address.Is4() {
			continue
		}
		problem := func(reason, format string, args ...any) {
			problems = append(problems, ServiceProblem{&service, reason, fmt.Sprintf(format, args...)})
		}
		own, count, outside := portsOf(&service, address, vpc, byService[types.NamespacedName{Namespace: service.Namespace, Name: service.Name}])
		switch {
		case vpc.Contains(address):
			problem("AddressInVPC", "The Service gets no traffic, because its address %s lies in the VPC %s, where a pod may have it", address, vpc)
		case len(ports)+len(own) > daemonapi.MaxServices || backends+count > daemonapi.MaxBackends:
			problem("TooManyServices", "The Service gets no traffic, because a VPC's Services may have %d ports and %d ready backends together", daemonapi.MaxServices, daemonapi.MaxBackends)
		default:
			ports, backends = append(ports, own...), backends+count
			if outside.IsValid() {
				problem("BackendOutsideVPC", "The backend %s gets no traffic, because a pod reaches only its VPC %s", outside, vpc)
			}
		}
	}
	return ports, problems
}

// portsOf also returns the number of all their backends, and one backend outside the VPC, if there is any.
func portsOf(service *corev1.Service, address netip.Addr, vpc netip.Prefix, endpointSlices []discoveryv1.EndpointSlice) (ports []daemonapi.Service, count int, outside netip.Addr) {
	for _, port := range service.Spec.Ports {
		if port.Protocol != corev1.ProtocolTCP && port.Protocol != corev1.ProtocolUDP {
			continue
		}
		backends := slices.DeleteFunc(readyBackends(port, endpointSlices), func(backend netip.AddrPort) bool {
			if !vpc.Contains(backend.Addr()) {
				outside = cmp.Or(outside, backend.Addr())
			}
			return !vpc.Contains(backend.Addr())
		})
		ports = append(ports, daemonapi.Service{Address: netip.AddrPortFrom(address, uint16(port.Port)), Protocol: daemonapi.Protocol(port.Protocol), Backends: backends}) //nolint:gosec // The API server has checked it.
		count += len(backends)
	}
	return ports, count, outside
}

// readyBackends has each once, although a backend is in two slices while it moves between them.
func readyBackends(port corev1.ServicePort, endpointSlices []discoveryv1.EndpointSlice) (backends []netip.AddrPort) {
	for _, slice := range endpointSlices {
		i := slices.IndexFunc(slice.Ports, func(p discoveryv1.EndpointPort) bool {
			return ptr.Deref(p.Name, "") == port.Name && ptr.Deref(p.Protocol, corev1.ProtocolTCP) == port.Protocol
		})
		if i < 0 || slice.AddressType != discoveryv1.AddressTypeIPv4 {
			continue
		}
		target := ptr.Deref(slice.Ports[i].Port, 0)
		for _, endpoint := range slice.Endpoints {
			if len(endpoint.Addresses) == 0 || !ptr.Deref(endpoint.Conditions.Ready, true) || target < 1 || target > 65535 {
				continue
			}
			if address, err := netip.ParseAddr(endpoint.Addresses[0]); err == nil {
				backends = append(backends, netip.AddrPortFrom(address, uint16(target)))
			}
		}
	}
	slices.SortFunc(backends, netip.AddrPort.Compare)
	return slices.Compact(backends)
}

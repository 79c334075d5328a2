package lab

import (
	"context"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// ServicePort is where a Service of the lab listens, for TCP and for UDP.
const ServicePort = 80

// Service is a ClusterIP Service without a selector. The lab runs no kube-controller-manager, so SetBackends stands in for it.
type Service struct {
	*corev1.Service

	Address netip.Addr

	tenant *Tenant
	target int32
}

// Expose creates a Service that leads to a port of its backends. The API server chooses the address if that is empty.
func (t *Tenant) Expose(ctx context.Context, name, address string, target int32) (_ *Service, err error) {
	s := &Service{tenant: t, target: target, Service: &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
		Spec: corev1.ServiceSpec{ClusterIP: address, Ports: []corev1.ServicePort{
			{Name: "tcp", Protocol: corev1.ProtocolTCP, Port: ServicePort}, {Name: "udp", Protocol: corev1.ProtocolUDP, Port: ServicePort},
		}},
	}}
	if err := t.Create(ctx, s.Service); err != nil {
		return nil, err
	}
	s.Address, err = netip.ParseAddr(s.Spec.ClusterIP)
	return s, err
}

// SetBackends writes the Service's one EndpointSlice.
func (s *Service) SetBackends(ctx context.Context, ready []*Sandbox, notReady ...*Sandbox) error {
	slice := &discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.Name}, AddressType: discoveryv1.AddressTypeIPv4}
	_, err := controllerutil.CreateOrUpdate(ctx, s.tenant, slice, func() error {
		slice.Labels, slice.Ports, slice.Endpoints = map[string]string{discoveryv1.LabelServiceName: s.Name}, nil, nil
		for _, port := range s.Spec.Ports {
			slice.Ports = append(slice.Ports, discoveryv1.EndpointPort{Name: &port.Name, Protocol: &port.Protocol, Port: &s.target})
		}
		add := func(backends []*Sandbox, isReady bool) {
			for _, backend := range backends {
				slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{Addresses: []string{backend.IP.String()}, Conditions: discoveryv1.EndpointConditions{Ready: &isReady}})
			}
		}
		add(ready, true)
		add(notReady, false)
		return nil
	})
	return err
}

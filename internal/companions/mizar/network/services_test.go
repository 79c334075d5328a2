package network_test

import (
	"fmt"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
)

var vpcRange = netip.MustParsePrefix("10.0.0.0/16")

func service(name string, second int, address string, protocol corev1.Protocol) corev1.Service {
	return corev1.Service{ObjectMeta: meta("default", name, second), Spec: corev1.ServiceSpec{
		ClusterIP: address, Ports: []corev1.ServicePort{{Name: "web", Protocol: protocol, Port: 80}},
	}}
}

func endpointSlice(namespace, port string, ready *bool, addresses ...string) discoveryv1.EndpointSlice {
	slice := discoveryv1.EndpointSlice{ObjectMeta: meta(namespace, "slice", 0), AddressType: discoveryv1.AddressTypeIPv4, Ports: []discoveryv1.EndpointPort{{Name: &port, Port: ptr.To[int32](8080)}}}
	slice.Labels = map[string]string{discoveryv1.LabelServiceName: "shop"}
	for _, address := range addresses {
		slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{Addresses: []string{address}, Conditions: discoveryv1.EndpointConditions{Ready: ready}})
	}
	return slice
}

func TestServices(t *testing.T) {
	type slices = []discoveryv1.EndpointSlice
	shop, two := service("shop", 0, "10.96.0.1", corev1.ProtocolTCP), slices{endpointSlice("default", "web", nil, "10.0.0.3", "10.0.0.2")}
	for name, c := range map[string]struct {
		service       corev1.Service
		slices        slices
		ports, reason string
	}{
		"backends in two slices": {shop, append(slices{endpointSlice("default", "web", ptr.To(true), "10.0.0.3")}, two...), "[{10.96.0.1:80 TCP [10.0.0.2:8080 10.0.0.3:8080]}]", ""},
		"not ready":              {shop, slices{endpointSlice("default", "web", ptr.To(false), "10.0.0.2")}, "[{10.96.0.1:80 TCP []}]", ""},
		"another port":           {shop, slices{endpointSlice("default", "metrics", nil, "10.0.0.2")}, "[{10.96.0.1:80 TCP []}]", ""},
		"another protocol":       {service("shop", 0, "10.96.0.1", corev1.ProtocolUDP), two, "[{10.96.0.1:80 UDP []}]", ""},
		"another namespace":      {shop, slices{endpointSlice("other", "web", nil, "10.0.0.2")}, "[{10.96.0.1:80 TCP []}]", ""},
		"a backend outside":      {shop, slices{endpointSlice("default", "web", nil, "192.0.2.1", "10.0.0.2")}, "[{10.96.0.1:80 TCP [10.0.0.2:8080]}]", "BackendOutsideVPC"},
		"headless":               {service("shop", 0, corev1.ClusterIPNone, corev1.ProtocolTCP), two, "[]", ""},
		"an address in the VPC":  {service("shop", 0, "10.0.9.9", corev1.ProtocolTCP), two, "[]", "AddressInVPC"},
	} {
		t.Run(name, func(t *testing.T) {
			ports, problems := network.Services(vpcRange, []corev1.Service{c.service}, c.slices)
			reasons := ""
			for _, problem := range problems {
				reasons += problem.Reason
			}
			NewWithT(t).Expect([]string{fmt.Sprint(ports), reasons}).To(Equal([]string{c.ports, c.reason}))
		})
	}
}

func TestTheNewestOfTooManyServicesIsLeftOut(t *testing.T) {
	services := []corev1.Service{service("a-new-one", 1, "10.97.0.1", corev1.ProtocolTCP)}
	for i := range daemonapi.MaxServices {
		services = append(services, service(fmt.Sprint("old-", i), 0, fmt.Sprintf("10.96.%d.%d", i/256, i%256), corev1.ProtocolTCP))
	}
	ports, problems := network.Services(vpcRange, services, nil)
	g := NewWithT(t)
	g.Expect(ports).To(HaveLen(daemonapi.MaxServices))
	g.Expect(problems).To(ConsistOf(And(HaveField("Service.Name", "a-new-one"), HaveField("Reason", "TooManyServices"))))
}

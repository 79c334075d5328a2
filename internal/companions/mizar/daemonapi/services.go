package daemonapi

import (
	"fmt"
	"net/netip"
	"slices"
)

const (
	// MaxServices is the number of the ports of a VPC's Services.
	MaxServices = 10000
	// MaxBackends is the number of their ready backends together.
	MaxBackends = 100000
)

// Protocol is that of a Service's port.
type Protocol string

// The protocols.
const (
	TCP Protocol = "TCP"
	UDP Protocol = "UDP"
)

// Service is one port of a ClusterIP Service.
type Service struct {
	Address  netip.AddrPort `json:"address"`
	Protocol Protocol       `json:"protocol"`
	// Backends are those that are ready. Without any, a connection is refused.
	Backends []netip.AddrPort `json:"backends,omitempty"`
}

func validateServices(services []Service) error {
	invalid := func(address netip.AddrPort) bool { return !address.Addr().Is4() || address.Port() == 0 }
	backends := 0
	for _, service := range services {
		if invalid(service.Address) || slices.ContainsFunc(service.Backends, invalid) || service.Protocol != TCP && service.Protocol != UDP {
			return fmt.Errorf("the Service at %s needs TCP or UDP, and an IPv4 address and a port for itself and for each backend", service.Address)
		}
		backends += len(service.Backends)
	}
	if len(services) > MaxServices || backends > MaxBackends {
		return fmt.Errorf("a node takes at most %d ports of one VPC's Services with %d backends, not %d with %d", MaxServices, MaxBackends, len(services), backends)
	}
	return nil
}

package tenant

import (
	"context"
	"fmt"
	"net/netip"

	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ServiceRanges returns the ranges from which a partition gives out cluster IPs.
func ServiceRanges(ctx context.Context, partition client.Reader) (ranges []netip.Prefix, err error) {
	var cidrs networkingv1.ServiceCIDRList
	if err := partition.List(ctx, &cidrs); err != nil {
		return nil, fmt.Errorf("reading the tenant partition's ServiceCIDRs, which Kubernetes has since 1.33: %w", err)
	}
	for _, cidr := range cidrs.Items {
		// One that is being deleted gives out no more addresses.
		if cidr.DeletionTimestamp != nil {
			continue
		}
		more, err := rangesOf(&cidr)
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, more...)
	}
	return ranges, nil
}

func rangesOf(cidr *networkingv1.ServiceCIDR) (ranges []netip.Prefix, err error) {
	for _, text := range cidr.Spec.CIDRs {
		prefix, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, fmt.Errorf("the ServiceCIDR %s: %w", cidr.Name, err)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}

// Package data stands in for the one package of external-dns-management that the aws provider imports.
// The provider needs it to write DNS records, and its validators do not use it.
package data

// CanonicalHostedZones knows no load balancer's hosted zone.
func CanonicalHostedZones() map[string]string {
	return nil
}

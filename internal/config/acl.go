package config

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/kyma-project/kim/internal/document"
)

// OperatorCIDRs reads the ACL ConfigMap: the operators' addresses, then KCP's own.
func OperatorCIDRs(data map[string]string) ([]string, error) {
	const listKey, kcpKey = "acl-list.json", "kcp-external-nat-ip.json"
	var (
		cidrs []string
		kcp   string
	)
	if err := readKey(data, listKey, &cidrs); err != nil {
		return nil, err
	}
	if err := readKey(data, kcpKey, &kcp); err != nil {
		return nil, err
	}
	cidrs = append(cidrs, kcp)
	for i, cidr := range cidrs {
		if _, err := netip.ParsePrefix(cidr); err != nil {
			key := listKey
			if i == len(cidrs)-1 {
				key = kcpKey
			}
			return nil, fmt.Errorf("%s: %q is not a CIDR such as 203.0.113.7/32", key, cidr)
		}
	}
	return cidrs, nil
}

func readKey[T any](data map[string]string, key string, into *T) error {
	documents, err := document.Read(strings.NewReader(data[key]))
	if err == nil && len(documents) != 1 {
		return fmt.Errorf("%s: missing, or not one JSON value", key)
	}
	if err == nil {
		_, err = document.Decode(documents[0], into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

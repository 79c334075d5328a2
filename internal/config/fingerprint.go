package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// firstKeys and firstFeatures are the keys that the first stored digest covered. Never add to them.
const (
	firstKeys = `{"cluster": {"defaultSharedIASTenant": 0}, "converter": {
		"kubernetes": {"defaultVersion": 0, "enableKubernetesVersionAutoUpdate": 0, "enableMachineImageVersionAutoUpdate": 0, "defaultOperatorOidc": 0,
			"kubeApiServer": {"maxTokenExpiration": 0, "featureGates": 0, "runtimeConfig": 0, "acl": {"configMapName": 0}}, "kubelet": {"featureGates": 0}},
		"dns": {"secretName": 0, "domainPrefix": 0, "providerType": 0},
		"provider": {"aws": {"cloudProfileName": 0, "enableIMDSv2": 0}, "azure": {"cloudProfileName": 0}, "gcp": {"cloudProfileName": 0},
			"openstack": {"cloudProfileName": 0, "floatingPoolName": 0, "loadBalancerProvider": 0, "exposureClassName": 0}, "alicloud": {"cloudProfileName": 0},
			"gdch": {"cloudProfileName": 0, "parentReferenceName": 0, "parentReferenceNamespace": 0, "parentReferenceType": 0},
			"worker": {"defaultMaxEvictRetries": 0, "defaultMachineDrainTimeout": 0}},
		"machineImage": {"defaultName": 0, "defaultVersion": 0}, "gardener": {"projectName": 0, "enableCredentialBinding": 0},
		"auditLogging": {"policyConfigMapName": 0, "tenantConfigPath": 0}, "maintenanceWindow": {"windowMapPath": 0},
		"networking": {"enableDualStackIP": 0}, "euAccess": {"platformRegions": 0}, "tolerations": 0}}`
	firstFeatures = `{"AuditLogMandatory": 0, "NetworkRestriction": 0, "ACL": 0, "RegistryCache": 0, "DedicatedAudit": 0, "Bootstrapper": 0, "TrustBundle": 0}`
)

// Fingerprint is the JSON from which a rollout takes its digest of the configuration. A key or a flag that a later
// release adds is left out while it has its default, so an upgrade does not halt a rollout. The order of the fields counts.
func Fingerprint(c *Config, features Features) ([]json.RawMessage, error) {
	var defaults Config
	defaults.setDefaults()

	keys, keysErr := withoutLaterDefaults(*c, defaults, firstKeys)
	tenants, tenantsErr := json.Marshal(c.AuditLogging.Tenants)
	windows, windowsErr := json.Marshal(c.MaintenanceWindow.Windows)
	flags, flagsErr := withoutLaterDefaults(features, DefaultFlags().Features, firstFeatures)
	return []json.RawMessage{keys, tenants, windows, flags}, errors.Join(keysErr, tenantsErr, windowsErr, flagsErr)
}

func withoutLaterDefaults[T any](settings, defaults T, first string) (json.RawMessage, error) {
	settingsJSON, settingsErr := json.Marshal(settings)
	defaultsJSON, defaultsErr := json.Marshal(defaults)
	if err := errors.Join(settingsErr, defaultsErr); err != nil {
		return nil, err
	}
	return pruneObject(settingsJSON, defaultsJSON, json.RawMessage(first))
}

// pruneObject keeps the order and the bytes of the members that stay.
func pruneObject(settings, defaults, first json.RawMessage) (json.RawMessage, error) {
	var defaultOf, firstOf map[string]json.RawMessage
	decoder := jsontext.NewDecoder(bytes.NewReader(settings))
	_, err := decoder.ReadToken()
	if err := errors.Join(err, json.Unmarshal(defaults, &defaultOf), json.Unmarshal(first, &firstOf)); err != nil {
		return nil, err
	}
	var members [][]byte
	for decoder.PeekKind() == '"' {
		name, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		key := name.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		kept := json.RawMessage(value)
		firstBelow, isFirst := firstOf[key]
		if !isFirst {
			if bytes.Equal(kept, defaultOf[key]) {
				continue
			}
			firstBelow = json.RawMessage("{}")
		}
		if isObject(firstBelow) && isObject(defaultOf[key]) {
			kept, err = pruneObject(kept, defaultOf[key], firstBelow)
			if err != nil {
				return nil, err
			}
		}
		members = append(members, fmt.Appendf(nil, "%q:%s", key, kept))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

func isObject(value json.RawMessage) bool {
	return jsontext.Value(value).Kind() == '{'
}

package config

import (
	"encoding/json"
	"fmt"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

const (
	// PublishedName is the ConfigMap in KCP where the operator says what configuration it runs with.
	PublishedName = "kim-running-configuration"
	publishedKey  = "configuration.json"
	// maxPublishedSize leaves room for others' keys, of the 1 MiB that a ConfigMap may hold.
	maxPublishedSize = 900 << 10
)

// Published is the configuration as the operator has loaded it, with its flags that bear on a Shoot.
type Published struct {
	OperatorVersion string `json:"operatorVersion"`
	// Digest covers what is left out of Config too.
	Digest   string   `json:"digest"`
	Config   Config   `json:"config"`
	Features Features `json:"features"`
}

// stored adds the content of the files that the configuration points to.
type stored struct {
	Published
	Tenants map[kimv1.ProviderType]map[string]AuditTenant `json:"auditTenants"`
	Windows map[string]gardener.MaintenanceTimeWindow     `json:"maintenanceWindows"`
}

// Data returns the data of the ConfigMap. It leaves out the logins' clientAuthentication, which has a secret and no effect.
// A configuration that is too large gives an empty key, so that nobody goes on reading an earlier one.
func (p Published) Data() (map[string]string, error) {
	p.Config.Cluster.DefaultSharedIASTenant.ClientAuthentication = nil
	p.Config.Kubernetes.DefaultOperatorOidc.ClientAuthentication = nil
	text, err := json.Marshal(stored{Published: p, Tenants: p.Config.AuditLogging.Tenants, Windows: p.Config.MaintenanceWindow.Windows})
	if len(text) > maxPublishedSize {
		text = nil
	}
	return map[string]string{publishedKey: string(text)}, err
}

// ReadPublished takes the data of the ConfigMap. It returns nil if that holds no configuration.
func ReadPublished(data map[string]string) (*Published, error) {
	if data[publishedKey] == "" {
		return nil, nil
	}
	var s stored
	if err := json.Unmarshal([]byte(data[publishedKey]), &s); err != nil {
		return nil, fmt.Errorf("the key %s of the ConfigMap %s cannot be read: %w", publishedKey, PublishedName, err)
	}
	if s.Digest == "" {
		return nil, fmt.Errorf("the key %s of the ConfigMap %s is not as the operator writes it: it has no digest", publishedKey, PublishedName)
	}
	s.Config.AuditLogging.Tenants, s.Config.MaintenanceWindow.Windows = s.Tenants, s.Windows
	return &s.Published, nil
}

package shoot

import (
	"encoding/json"
	"reflect"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// SharedTenant is the shared login tenant that a Runtime's cluster was given. Like any other configuration, a
// new one reaches an existing cluster only in a forced update.
func SharedTenant(rt *kimv1.Runtime, configured kimv1.OIDCConfig) kimv1.OIDCConfig {
	var given kimv1.OIDCConfig
	if err := json.Unmarshal([]byte(carried(rt).SharedTenant), &given); err != nil {
		return configured // There is no record yet.
	}
	return given
}

// RecordSharedTenant returns what the checkpoint is to say. It is empty for a Runtime with logins of its own.
func (b Builder) RecordSharedTenant(rt *kimv1.Runtime, anew bool) string {
	tenant := b.Config.Cluster.DefaultSharedIASTenant
	if !rt.UsesSharedTenant() {
		return ""
	} else if !anew {
		tenant = SharedTenant(rt, tenant)
	}
	return string(encode(tenant))
}

func (b Builder) sharedTenantChanges(rt *kimv1.Runtime) []Change {
	configured := b.Config.Cluster.DefaultSharedIASTenant
	from, to := toTree(SharedTenant(rt, configured)), toTree(configured)
	if !rt.UsesSharedTenant() || reflect.DeepEqual(from, to) {
		return nil
	}
	var d differ
	d.value("cluster.defaultSharedIASTenant", "", from, to)
	return d.changes
}

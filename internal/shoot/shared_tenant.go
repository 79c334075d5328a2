package shoot

import (
	"encoding/json"
	"reflect"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/runtimecopy"
)

// recordedTenant is the later of the checkpoint's and the garden's copy's, which is the one that outlives a restore.
func recordedTenant(rt *kimv1.Runtime, live *gardener.Shoot) (text string, serial int64) {
	checkpoint := checkpointOrRescued(rt)
	header, _ := runtimecopy.Of(live)
	if header.SharedTenantSerial > checkpoint.SharedTenantSerial || header.SharedTenantSerial == checkpoint.SharedTenantSerial && checkpoint.SharedTenant == "" {
		return header.SharedTenant, header.SharedTenantSerial
	}
	return checkpoint.SharedTenant, checkpoint.SharedTenantSerial
}

// SharedTenant is the shared login tenant that a Runtime's cluster was given. Like any other configuration, a new one
// reaches an existing cluster only in a forced update. If it is not known, the cluster has to be asked, and the configured
// one stands in until then. The Shoot may be nil.
func (b Builder) SharedTenant(rt *kimv1.Runtime, live *gardener.Shoot) (tenant kimv1.OIDCConfig, known bool) {
	text, _ := recordedTenant(rt, live)
	if found := rt.Status.InCluster[kimv1.TaskLogins]; text == "" && found.UID == rt.UID {
		text = found.SharedTenant
	}
	if json.Unmarshal([]byte(text), &tenant) != nil {
		return b.configuredTenant(), !hasUnrecordedTenant(rt, live)
	}
	tenant.ClientAuthentication = nil // An earlier release recorded it.
	return tenant, true
}

// hasUnrecordedTenant is true after a takeover, or a restore without a copy. It is false if the cluster may
// still have a login of the customer's that an unfinished update removes.
func hasUnrecordedTenant(rt *kimv1.Runtime, live *gardener.Shoot) bool {
	if !rt.UsesSharedTenant() || live == nil || !Built(live) {
		return false
	}
	header, hasCopy := runtimecopy.Of(live)
	edited := AppliedGeneration(live) > 0 && AppliedGeneration(live) < rt.SpecGeneration()
	inheritedUpdate := rt.Status.Checkpoint == nil && rt.Status.ProvisioningCompleted && rt.Status.State != kimv1.StateReady
	return (!hasCopy || header.SharedTenantUnknown) && !edited && !inheritedUpdate
}

// configuredTenant has no clientAuthentication. That has no effect, and its secret must reach no status and no diff.
func (b Builder) configuredTenant() kimv1.OIDCConfig {
	tenant := b.Config.Cluster.DefaultSharedIASTenant
	tenant.ClientAuthentication = nil
	return tenant
}

// EncodeTenant is the form in which the records hold a tenant.
func EncodeTenant(tenant kimv1.OIDCConfig) string {
	return string(encode(tenant))
}

// RecordSharedTenant brings a checkpoint up to date, with the configured tenant if anew is set. The record is
// empty for a Runtime with logins of its own, and while the tenant is not known.
func (b Builder) RecordSharedTenant(in Input, checkpoint *kimv1.Checkpoint, anew bool) {
	tenant, known := b.SharedTenant(in.Runtime, in.Live)
	if anew {
		tenant, known = b.configuredTenant(), true
	}
	var text string
	if known && in.Runtime.UsesSharedTenant() {
		text = EncodeTenant(tenant)
	}
	earlier, serial := recordedTenant(in.Runtime, in.Live)
	if text != earlier {
		serial++
	}
	checkpoint.SharedTenant, checkpoint.SharedTenantSerial = text, serial
}

func (b Builder) sharedTenantChanges(in Input) []Change {
	given, _ := b.SharedTenant(in.Runtime, in.Live)
	if !in.Runtime.UsesSharedTenant() || reflect.DeepEqual(given, b.configuredTenant()) {
		return nil
	}
	return DiffOf("cluster.defaultSharedIASTenant", given, b.configuredTenant())
}

package shoot

import (
	"cmp"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
)

const (
	dedicatedAuditPart      = "dedicatedAudit"
	dedicatedAuditReference = "dedicated-auditlog-credentials"
)

// dedicatedAudit sends the audit log to the cluster's own tenant. Nothing ever sends it back.
var dedicatedAudit = part{
	name:      dedicatedAuditPart,
	dueAnyway: func(b *build) bool { return b.OwnAuditTenant != nil },
	inputs: func(b *build) any {
		if b.OwnAuditTenant == nil {
			return unknownInputs{}
		}
		return b.OwnAuditTenant
	},
	apply: func(b *build) error {
		own := b.OwnAuditTenant
		if own == nil {
			if !b.DedicatedAudit && AsksForOwnAuditTenant(b.Runtime) {
				b.note(kimv1.ReasonFeatureUnavailable, "spec.auditLogAccessEnabled is not applied: --dedicated-audit-logging-enabled is off")
			}
			return nil
		}
		live, reference := AuditTenantOf(b.shoot)
		switch {
		case live.TenantID != own.TenantID:
			// Whatever the record says: the Shoot may have been taken over between the claim and the move.
			b.setAuditTenant(*own, dedicatedAuditReference)
			if live.TenantID == "" {
				return auditPolicy.apply(b)
			}
		case live != *own && (b.all || Hash(own) != b.Applied.Parts[dedicatedAuditPart]):
			b.setAuditTenant(*own, cmp.Or(reference, dedicatedAuditReference))
		}
		return nil
	},
}

// AsksForOwnAuditTenant reads the Runtime's switch.
func AsksForOwnAuditTenant(rt *kimv1.Runtime) bool {
	return ptr.Deref(rt.Spec.AuditLogAccessEnabled, false)
}

// AuditTenantOf returns where a Shoot's audit log goes, and the name under which it refers to the tenant's Secret.
func AuditTenantOf(shoot *gardener.Shoot) (tenant config.AuditTenant, reference string) {
	var settings auditLogConfig
	if extension := findExtension(shoot, auditExtension); extension == nil || readConfig(extension.ProviderConfig, &settings) != nil {
		return tenant, ""
	}
	tenant = config.AuditTenant{TenantID: settings.TenantID, ServiceURL: settings.ServiceURL}
	for _, resource := range shoot.Spec.Resources {
		if resource.Name == settings.SecretReferenceName {
			tenant.SecretName = resource.ResourceRef.Name
		}
	}
	return tenant, settings.SecretReferenceName
}

// LeftSharedTenant tells whether a live Shoot is on a tenant of its own, without a look at any AuditLog.
func LeftSharedTenant(rt *kimv1.Runtime, live *gardener.Shoot) bool {
	_, reference := AuditTenantOf(live)
	return reference == dedicatedAuditReference || rt.Status.AuditLogCR != ""
}

// sharesAuditTenant tells whether the region's tenant may be written. Older Shoots refer to a tenant of
// their own by the shared name, so without the AuditLogs to ask, one that the Runtime asked for is left alone.
func (b *build) sharesAuditTenant() bool {
	switch {
	case b.OwnAuditTenant != nil:
		return false
	case b.creating():
		return true
	}
	live, _ := AuditTenantOf(b.Live)
	shared := b.Config.AuditLogging.Tenants[b.spec.Provider.Type][b.spec.Region]
	doubtful := AsksForOwnAuditTenant(b.Runtime) && live.TenantID != "" && live.TenantID != shared.TenantID
	return !LeftSharedTenant(b.Runtime, b.Live) && !doubtful
}

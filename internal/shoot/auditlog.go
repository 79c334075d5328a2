package shoot

import (
	"encoding/json"
	"fmt"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
)

const (
	auditExtension       = "shoot-auditlog-service"
	sharedAuditReference = "auditlog-credentials"
)

type auditLogConfig struct {
	metav1.TypeMeta     `json:",inline"`
	Type                string `json:"type"`
	TenantID            string `json:"tenantID"`
	ServiceURL          string `json:"serviceURL"`
	SecretReferenceName string `json:"secretReferenceName"`
}

// auditLog sends the audit log to the tenant that the region shares.
var auditLog = part{name: "auditLog", apply: func(b *build) error {
	if !b.sharesAuditTenant() {
		return nil
	}
	tenant, found := b.Config.AuditLogging.Tenants[b.spec.Provider.Type][b.spec.Region]
	if found {
		b.setAuditTenant(tenant, sharedAuditReference)
	} else if b.AuditLogMandatory {
		return &Invalid{Reason: kimv1.ReasonAuditLogErr, Message: fmt.Sprintf(
			"spec.shoot.region: no audit log tenant for %s in %s; add one to the file at converter.auditLogging.tenantConfigPath",
			b.spec.Provider.Type, b.spec.Region)}
	}
	return nil
}}

func (b *build) setAuditTenant(tenant config.AuditTenant, reference string) {
	extension := b.extension(auditExtension)
	extension.ProviderConfig = mergeConfig(extension.ProviderConfig, auditLogConfig{
		TypeMeta:            metav1.TypeMeta{APIVersion: "service.auditlog.extensions.gardener.cloud/v1alpha1", Kind: "AuditlogConfig"},
		Type:                "standard",
		TenantID:            tenant.TenantID,
		ServiceURL:          tenant.ServiceURL,
		SecretReferenceName: reference,
	})
	b.referSecret(reference, tenant.SecretName)
}

// AuditTenant is the one that a Shoot sends its audit log to, or empty.
func AuditTenant(live *gardener.Shoot) string {
	var settings auditLogConfig
	extension := findExtension(live, auditExtension)
	if extension == nil || ptr.Deref(extension.Disabled, false) || extension.ProviderConfig == nil || json.Unmarshal(extension.ProviderConfig.Raw, &settings) != nil {
		return ""
	}
	return settings.TenantID
}

var auditPolicy = part{
	name:   "auditPolicy",
	inputs: func(b *build) any { return b.Runtime.AnnotatedTrue(kimv1.AnnotationExperimentalAuditPolicy) },
	apply: func(b *build) error {
		name := b.Config.AuditLogging.PolicyConfigMapName
		if b.Runtime.AnnotatedTrue(kimv1.AnnotationExperimentalAuditPolicy) {
			name = "experimental-audit-policy"
		}
		if name != "" && findExtension(b.shoot, auditExtension) != nil {
			ensure(&ensure(&b.apiServer().AuditConfig).AuditPolicy).ConfigMapRef = &corev1.ObjectReference{Name: name}
		}
		return nil
	},
}

package v1

// Condition types that a Runtime has only while it uses an optional feature.
const (
	// ConditionRegistryCache is true when the Shoot has the Runtime's caches. RegistryCacheConfigs carry it too.
	ConditionRegistryCache = "RegistryCacheConfigured"
	// ConditionDedicatedAuditLog is true when the audit log goes to the cluster's own tenant.
	ConditionDedicatedAuditLog = "CustomAuditLogConfigured"
	// ConditionAuditLogCredentials is true when the cluster holds the credentials to read that tenant.
	ConditionAuditLogCredentials = "AuditLogCredentialsCopied"
	// ConditionBootstrapper is true when the runtime bootstrapper runs in the cluster, as configured.
	ConditionBootstrapper = "RuntimeBootstrapperReady"
)

// Reasons of those conditions.
const (
	ReasonCacheConfigured   = "RegistryCacheConfigured"
	ReasonCacheSecretErr    = "RegistryCacheGardenClusterConfigurationFailed"
	ReasonCacheExtensionErr = "RegistryCacheExtensionConfigurationFailed"
	ReasonCacheCleanupErr   = "RegistryCacheGardenClusterCleanupFailed"

	ReasonDedicatedAuditLog    = "CustomAuditLogConfigured"
	ReasonDedicatedAuditLogErr = "CustomAuditLogErr"
	ReasonCredentialsCopied    = "CredentialsCopied"
	ReasonCredentialsCopyErr   = "CredentialsCopyErr"

	ReasonBootstrapperConfigured       = "RuntimeBootstrapperConfigured"
	ReasonBootstrapperInstalling       = "RuntimeBootstrapperInstallationInProgress"
	ReasonBootstrapperInstallationErr  = "RuntimeBootstrapperInstallationFailed"
	ReasonBootstrapperUpgrading        = "RuntimeBootstrapperUpgradeInProgress"
	ReasonBootstrapperUpgradeErr       = "RuntimeBootstrapperUpgradeFailed"
	ReasonBootstrapperConfigurationErr = "RuntimeBootstrapperConfigurationFailed"
	ReasonBootstrapperStatusUnknown    = "RuntimeBootstrapperStatusUnknown"
)

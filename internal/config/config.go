// Package config loads and checks the operator's configuration files.
package config

import (
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/intstr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/provider"
)

// Config is the configuration file, with the files that it points to.
type Config struct {
	Cluster   Cluster `json:"cluster"`
	Converter `json:"converter"`
}

// Cluster configures what goes inside the customers' clusters.
type Cluster struct {
	// DefaultSharedIASTenant is the additional login of a Runtime that has no list of them.
	DefaultSharedIASTenant kimv1.OIDCConfig `json:"defaultSharedIASTenant"`
}

// Converter configures how a Runtime becomes a Shoot.
type Converter struct {
	Kubernetes        Kubernetes        `json:"kubernetes"`
	DNS               DNS               `json:"dns"`
	Provider          Providers         `json:"provider"`
	MachineImage      MachineImage      `json:"machineImage"`
	Gardener          Gardener          `json:"gardener"`
	AuditLogging      AuditLogging      `json:"auditLogging"`
	MaintenanceWindow MaintenanceWindow `json:"maintenanceWindow"`
	Networking        Networking        `json:"networking"`
	EUAccess          EUAccess          `json:"euAccess"`
	// Tolerations are the Seed taints that Shoots tolerate, by region.
	Tolerations map[string][]gardener.Toleration `json:"tolerations"`
}

// Kubernetes holds versions and control plane settings.
type Kubernetes struct {
	DefaultVersion                      string           `json:"defaultVersion"`
	EnableKubernetesVersionAutoUpdate   bool             `json:"enableKubernetesVersionAutoUpdate"`
	EnableMachineImageVersionAutoUpdate bool             `json:"enableMachineImageVersionAutoUpdate"`
	DefaultOperatorOidc                 kimv1.OIDCConfig `json:"defaultOperatorOidc"`
	KubeAPIServer                       KubeAPIServer    `json:"kubeApiServer"`
	Kubelet                             Kubelet          `json:"kubelet"`
}

// KubeAPIServer configures the Shoots' API servers.
type KubeAPIServer struct {
	MaxTokenExpiration Duration        `json:"maxTokenExpiration"`
	FeatureGates       map[string]bool `json:"featureGates"`
	RuntimeConfig      map[string]bool `json:"runtimeConfig"`
	ACL                ACL             `json:"acl"`
}

// ACL names the ConfigMap in KCP with the addresses that every ACL admits.
type ACL struct {
	ConfigMapName string `json:"configMapName"`
	// MaxRanges is how many ranges the garden's ACL extension takes, those of the operators and KCP included.
	MaxRanges uint16 `json:"maxRanges"`
}

// Kubelet configures the Shoots' kubelets.
type Kubelet struct {
	FeatureGates map[string]bool `json:"featureGates"`
}

// DNS is the provider of the clusters' domains. When it is empty, Gardener assigns them.
type DNS struct {
	SecretName   string `json:"secretName"`
	DomainPrefix string `json:"domainPrefix"`
	ProviderType string `json:"providerType"`
}

// Providers holds the settings of each cloud, and those of all worker pools.
type Providers struct {
	provider.Settings
	Worker Worker `json:"worker"`
}

// Worker holds the defaults for draining nodes.
type Worker struct {
	DefaultMaxEvictRetries     intstr.IntOrString `json:"defaultMaxEvictRetries"`
	DefaultMachineDrainTimeout Duration           `json:"defaultMachineDrainTimeout"`
}

// MachineImage is the image of a pool that names none.
type MachineImage struct {
	DefaultName    string `json:"defaultName"`
	DefaultVersion string `json:"defaultVersion"`
}

// Gardener names the project, and says how its cloud accounts are bound.
type Gardener struct {
	ProjectName             string `json:"projectName"`
	EnableCredentialBinding bool   `json:"enableCredentialBinding"`
}

// Namespace is the project's namespace in the garden.
func (g Gardener) Namespace() string {
	return "garden-" + g.ProjectName
}

// AuditLogging says where the clusters' audit logs go.
type AuditLogging struct {
	PolicyConfigMapName string `json:"policyConfigMapName"`
	TenantConfigPath    string `json:"tenantConfigPath"`
	// Tenants is the content of TenantConfigPath, by provider and region.
	Tenants map[kimv1.ProviderType]map[string]AuditTenant `json:"-"`
}

// AuditTenant receives audit logs.
type AuditTenant struct {
	TenantID   string `json:"tenantID"`
	ServiceURL string `json:"serviceURL"`
	SecretName string `json:"secretName"`
}

// MaintenanceWindow says when production clusters are maintained.
type MaintenanceWindow struct {
	WindowMapPath string `json:"windowMapPath"`
	// Windows is the content of WindowMapPath, by region.
	Windows map[string]gardener.MaintenanceTimeWindow `json:"-"`
}

// Networking holds the switches for networks.
type Networking struct {
	EnableDualStackIP bool `json:"enableDualStackIP"`
}

// EUAccess lists the platform regions whose clusters are operated from the EU only.
type EUAccess struct {
	PlatformRegions []string `json:"platformRegions"`
}

// Duration is text such as 15m. It stays text until validation, so that an error can name its key.
type Duration string

// Value is the duration of a validated configuration.
func (d Duration) Value() time.Duration {
	value, _ := time.ParseDuration(string(d))
	return value
}

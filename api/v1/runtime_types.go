package v1

import (
	"cmp"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Every validation rule sits on the smallest field that can carry it. The API server skips the
// rules of unchanged fields, so a Runtime stored before a rule existed can still be updated.

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Provider",type=string,JSONPath=`.spec.shoot.provider.type`
// +kubebuilder:printcolumn:name="Region",type=string,JSONPath=`.spec.shoot.region`
// +kubebuilder:printcolumn:name="Shoot",type=string,JSONPath=`.spec.shoot.name`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Runtime-ID",type=string,priority=1,JSONPath=`.metadata.labels.kyma-project\.io/runtime-id`
// +kubebuilder:printcolumn:name="Health",type=string,priority=1,JSONPath=`.status.shoot.health`
// +kubebuilder:printcolumn:name="Seed",type=string,priority=1,JSONPath=`.status.shoot.seed`
// +kubebuilder:printcolumn:name="Kubernetes",type=string,priority=1,JSONPath=`.status.shoot.kubernetesVersion`
// +kubebuilder:printcolumn:name="Progress",type=integer,priority=1,JSONPath=`.status.shootLastOperation.progress`
// +kubebuilder:printcolumn:name="In-Sync",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="ShootInSync")].status`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:selectablefield:JSONPath=`.spec.shoot.provider.type`
// +kubebuilder:selectablefield:JSONPath=`.spec.shoot.name`
// +kubebuilder:storageversion

// Runtime asks for a Kyma cluster: a Gardener Shoot, its kubeconfig and its administrators.
type Runtime struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   RuntimeSpec   `json:"spec"`
	Status RuntimeStatus `json:"status,omitempty"`
}

// +kubebuilder:object:root=true

// RuntimeList is a list of Runtimes.
type RuntimeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Runtime `json:"items"`
}

// ID is the runtime ID. KEB also names the Runtime by it, so the name stands in for a lost label.
func (r *Runtime) ID() string {
	return cmp.Or(r.Labels[LabelRuntimeID], r.Name)
}

// AnnotatedTrue tells whether one of the annotations that take "true" is on.
func (r *Runtime) AnnotatedTrue(annotation string) bool {
	return r.Annotations[annotation] == "true"
}

// MissingLabels lists the required labels that are absent or empty.
func (r *Runtime) MissingLabels() []string {
	var missing []string
	for _, label := range RequiredLabels {
		if r.Labels[label] == "" {
			missing = append(missing, label)
		}
	}
	return missing
}

// RuntimeSpec is the cluster that is asked for.
type RuntimeSpec struct {
	// Shoot describes the Gardener cluster.
	Shoot RuntimeShoot `json:"shoot"`
	// Security says who administers the cluster and which traffic is filtered.
	// +optional
	Security Security `json:"security"`
	// ImageRegistryCache lists pull-through caches. The operator fills it from the cluster's RegistryCacheConfigs.
	// +kubebuilder:validation:MaxItems=100
	ImageRegistryCache []ImageRegistryCache `json:"imageRegistryCache,omitempty"`
	// AuditLogAccessEnabled asks for an audit log tenant of the cluster's own. Clearing it later does not go back.
	AuditLogAccessEnabled *bool `json:"auditLogAccessEnabled,omitempty"`
	// Unreadable names the first stored field that could not be decoded, and the cause. The other fields are decoded.
	Unreadable string `json:"-"`
}

// RuntimeShoot describes the Gardener cluster.
type RuntimeShoot struct {
	// Name of the Shoot. Immutable.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="the Shoot's name is immutable"
	Name string `json:"name"`
	// Purpose is Gardener's class of the cluster, evaluation by default. Only production gets the region's maintenance window.
	// +optional
	Purpose gardener.ShootPurpose `json:"purpose"`
	// PlatformRegion is the BTP region. Some platform regions restrict access to the EU.
	// +optional
	PlatformRegion string `json:"platformRegion"`
	// Region is the provider's region. Immutable.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="the region is immutable"
	Region string `json:"region"`
	// LicenceType is recorded as an annotation of the Shoot.
	LicenceType *string `json:"licenceType,omitempty"`
	// SecretBindingName names the binding of the cloud account in the garden.
	// +kubebuilder:validation:MinLength=1
	SecretBindingName string `json:"secretBindingName"`
	// EnforceSeedLocation keeps the control plane in the cluster's own region. It counts at creation only.
	EnforceSeedLocation *bool `json:"enforceSeedLocation,omitempty"`
	// EnableNvidiaOpenshell turns on the NVIDIA OpenShell extension.
	EnableNvidiaOpenshell *bool `json:"enableNvidiaOpenshell,omitempty"`
	// Kubernetes holds the version and the logins.
	Kubernetes Kubernetes `json:"kubernetes,omitempty"`
	// Provider holds the cloud and the worker pools.
	Provider Provider `json:"provider"`
	// Networking holds the address ranges.
	Networking Networking `json:"networking"`
	// ControlPlane holds the failure tolerance, which can be set once.
	ControlPlane *gardener.ControlPlane `json:"controlPlane,omitempty"`
}

// Kubernetes holds the version and the logins.
type Kubernetes struct {
	// Version defaults to the operator's configuration. It can only rise.
	// +kubebuilder:validation:MaxLength=63
	Version *string `json:"version,omitempty"`
	// KubeAPIServer says who can reach the API server and log in.
	KubeAPIServer APIServer `json:"kubeAPIServer,omitempty"`
}

// APIServer says who can reach the API server and log in.
type APIServer struct {
	// OidcConfig is the main login. Without both issuerURL and clientID, the operators' login is used.
	OidcConfig OIDCConfig `json:"oidcConfig,omitempty"`
	// AdditionalOidcConfig lists further logins. An empty list means none. An absent list, or one
	// whose entries are all empty, means the shared tenant.
	// +kubebuilder:validation:MaxItems=100
	AdditionalOidcConfig *[]AdditionalOIDCConfig `json:"additionalOidcConfig,omitempty"`
	// ACL restricts the addresses that can reach the API server.
	ACL *ACL `json:"acl,omitempty"`
}

// ACL restricts the addresses that can reach the API server.
type ACL struct {
	// AllowedCIDRs may connect, beside the operators and KCP. Empty means everyone.
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=43
	// +kubebuilder:validation:items:XValidation:rule="isCIDR(self)",message="must be a CIDR such as 198.51.100.0/24"
	AllowedCIDRs []string `json:"allowedCIDRs,omitempty"`
}

// ProviderType names a cloud.
// +kubebuilder:validation:Enum=aws;azure;gcp;openstack;alicloud;gdch
type ProviderType string

// The supported clouds.
const (
	ProviderAWS       ProviderType = "aws"
	ProviderAzure     ProviderType = "azure"
	ProviderGCP       ProviderType = "gcp"
	ProviderOpenStack ProviderType = "openstack"
	ProviderAlicloud  ProviderType = "alicloud"
	ProviderGDCH      ProviderType = "gdch"
)

// Providers lists every ProviderType.
var Providers = []ProviderType{ProviderAWS, ProviderAzure, ProviderGCP, ProviderOpenStack, ProviderAlicloud, ProviderGDCH}

// Provider holds the cloud and the worker pools.
type Provider struct {
	// Type names the cloud. Immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="the provider is immutable"
	Type ProviderType `json:"type"`
	// Workers holds exactly one pool: the main one, which runs Kyma.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1
	Workers []Worker `json:"workers"`
	// AdditionalWorkers are the customer's own pools.
	// +kubebuilder:validation:MaxItems=100
	AdditionalWorkers []Worker `json:"additionalWorkers,omitempty"`
	// InfrastructureConfig is kept for stored Runtimes and has no effect.
	InfrastructureConfig *runtime.RawExtension `json:"infrastructureConfig,omitempty"`
	// ControlPlaneConfig is kept for stored Runtimes and has no effect.
	ControlPlaneConfig *runtime.RawExtension `json:"controlPlaneConfig,omitempty"`
}

// Networking holds three IPv4 ranges that must not overlap.
// +kubebuilder:validation:XValidation:rule="!isCIDR(self.nodes) || !isCIDR(self.pods) || !(cidr(self.nodes).containsCIDR(self.pods) || cidr(self.pods).containsCIDR(self.nodes))",message="nodes and pods overlap"
// +kubebuilder:validation:XValidation:rule="!isCIDR(self.nodes) || !isCIDR(self.services) || !(cidr(self.nodes).containsCIDR(self.services) || cidr(self.services).containsCIDR(self.nodes))",message="nodes and services overlap"
// +kubebuilder:validation:XValidation:rule="!isCIDR(self.pods) || !isCIDR(self.services) || !(cidr(self.pods).containsCIDR(self.services) || cidr(self.services).containsCIDR(self.pods))",message="pods and services overlap"
type Networking struct {
	// Type is the network plugin, calico by default. It counts at creation only.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self == oldSelf || [self, oldSelf].all(name, name in ['', 'calico'])",message="the network type is immutable"
	Type *string `json:"type,omitempty"`
	// Pods is the range of pod addresses. Immutable.
	Pods Network `json:"pods"`
	// Nodes is the range that the zones' subnets are cut from. Immutable.
	Nodes Network `json:"nodes"`
	// Services is the range of service addresses. Immutable.
	Services Network `json:"services"`
	// DualStack adds IPv6 on aws and gcp. It counts at creation only.
	DualStack *bool `json:"dualStack,omitempty"`
	// VPCNetwork is kept for stored Runtimes and has no effect.
	VPCNetwork *string `json:"vpcNetwork,omitempty"`
}

// Network is an IPv4 range in CIDR notation.
// +kubebuilder:validation:MaxLength=43
// +kubebuilder:validation:XValidation:rule="isCIDR(self) && cidr(self).ip().family() == 4 && cidr(self) == cidr(self).masked()",message="must be an IPv4 CIDR without host bits, such as 10.250.0.0/16"
// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="networks are immutable"
type Network string

// Security says who administers the cluster and which traffic is filtered.
type Security struct {
	// Administrators are the users who are bound to cluster-admin. Empty names are skipped.
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Administrators []string `json:"administrators"`
	// Networking holds the network filter.
	// +optional
	Networking NetworkingSecurity `json:"networking"`
}

// NetworkingSecurity holds the network filter.
type NetworkingSecurity struct {
	// Filter blocks traffic with embargoed networks.
	// +optional
	Filter Filter `json:"filter"`
}

// Filter blocks traffic with embargoed networks.
type Filter struct {
	// Ingress blocks incoming traffic too. It needs egress.
	Ingress *Ingress `json:"ingress,omitempty"`
	// Egress blocks outgoing traffic.
	// +optional
	Egress Egress `json:"egress"`
}

// Ingress is the filter of incoming traffic.
type Ingress struct {
	// Enabled turns the filter on.
	// +optional
	Enabled bool `json:"enabled"`
}

// Egress is the filter of outgoing traffic.
type Egress struct {
	// Enabled turns the filter on.
	// +optional
	Enabled bool `json:"enabled"`
}

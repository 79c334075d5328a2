package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Shoot",type=string,JSONPath=`.spec.shoot.name`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="KubeconfigManagement")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`

// GardenerCluster asks for a Secret that always holds a valid admin kubeconfig of a Shoot.
type GardenerCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   GardenerClusterSpec   `json:"spec"`
	Status GardenerClusterStatus `json:"status,omitempty"`
}

// +kubebuilder:object:root=true

// GardenerClusterList is a list of GardenerClusters.
type GardenerClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GardenerCluster `json:"items"`
}

// GardenerClusterSpec names the Shoot and the Secret.
type GardenerClusterSpec struct {
	// Kubeconfig says where the kubeconfig goes.
	Kubeconfig Kubeconfig `json:"kubeconfig"`
	// Shoot is the cluster that the kubeconfig is for.
	Shoot ShootReference `json:"shoot"`
}

// ShootReference names a Shoot of the operator's project.
type ShootReference struct {
	// Name of the Shoot.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// Kubeconfig says where a kubeconfig goes.
type Kubeconfig struct {
	// Secret receives the kubeconfig.
	Secret SecretKey `json:"secret"`
}

// SecretKey names one key of a Secret.
type SecretKey struct {
	// Name of the Secret.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Namespace of the Secret: the GardenerCluster's own.
	Namespace string `json:"namespace"`
	// Key in the Secret's data.
	// +kubebuilder:validation:MinLength=1
	Key string `json:"key"`
}

// ClusterState says whether the kubeconfig is looked after.
type ClusterState string

// The states of a GardenerCluster.
const (
	ClusterReady ClusterState = "Ready"
	ClusterError ClusterState = "Error"
)

// GardenerClusterStatus says whether the kubeconfig is looked after.
type GardenerClusterStatus struct {
	// State is Error while a kubeconfig is due and cannot be issued. The previous one stays in place.
	State ClusterState `json:"state,omitempty"`
	// Conditions holds KubeconfigManagement, which explains the state.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// The condition of a GardenerCluster and its reasons.
const (
	ConditionKubeconfigManagement = "KubeconfigManagement"

	ReasonKubeconfigCreated = "KubeconfigSecretCreated"
	ReasonKubeconfigRotated = "KubeconfigSecretRotated"
	ReasonKubeconfigErr     = "KubeconfigErr"
)

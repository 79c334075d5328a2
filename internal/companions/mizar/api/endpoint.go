package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Endpoint is a pod's address. Its name holds the address, so the API server refuses to give that out twice.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=mizar,shortName=mep
// +kubebuilder:validation:XValidation:rule="self.metadata.name == self.spec.vpc + '.' + self.spec.ip",message="the name must be spec.vpc, a dot, and spec.ip"
// +kubebuilder:printcolumn:name=Pod namespace,type=string,JSONPath=.spec.pod.namespace
// +kubebuilder:printcolumn:name=Pod,type=string,JSONPath=.spec.pod.name
// +kubebuilder:printcolumn:name=Droplet,type=string,JSONPath=.spec.droplet
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=.status.state
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=.status.message
type Endpoint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed"
	Spec EndpointSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={state: Init}
	Status Progress `json:"status,omitzero"`
}

// EndpointSpec ties an address to a pod and its node.
type EndpointSpec struct {
	// +kubebuilder:validation:MaxLength=55
	VPC    string `json:"vpc"`
	Subnet string `json:"subnet"`
	// +kubebuilder:validation:MaxLength=15
	// +kubebuilder:validation:XValidation:rule="isIP(self) && ip(self).family() == 4",message="must be an IPv4 address"
	IP      string       `json:"ip"`
	Droplet string       `json:"droplet"`
	Pod     PodReference `json:"pod"`
	// ProbeIP is where the kubelet reaches the pod, if that has HTTP or TCP probes.
	// +kubebuilder:validation:MaxLength=15
	ProbeIP string `json:"probeIP,omitempty"`
}

// PodReference names a pod in a tenant partition.
type PodReference struct {
	// Partition is the UID of the partition's namespace kube-system.
	Partition types.UID `json:"partition"`
	// +kubebuilder:validation:MinLength=1
	Namespace string `json:"namespace"`
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Type=string
	UID types.UID `json:"uid"`
}

// EndpointName is the name of the Endpoint for an address.
func EndpointName(vpc, ip string) string {
	return vpc + "." + ip
}

// EndpointList is a list of Endpoints.
// +kubebuilder:object:root=true
type EndpointList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Endpoint `json:"items"`
}

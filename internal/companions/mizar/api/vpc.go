package api

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Vpc is a tenant's network. Its pods reach each other, and nobody else.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=mizar
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 55",message="the name must have at most 55 characters"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.status) || !has(oldSelf.status.vni) || has(self.status) && has(self.status.vni) && self.status.vni == oldSelf.status.vni",message="status.vni cannot be changed"
// +kubebuilder:printcolumn:name=IP,type=string,JSONPath=.spec.ip
// +kubebuilder:printcolumn:name=Prefix,type=integer,JSONPath=.spec.prefix
// +kubebuilder:printcolumn:name=VNI,type=integer,JSONPath=.status.vni
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=.status.state
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=.status.message
type Vpc struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec VpcSpec `json:"spec"`
	// +optional
	Status VpcStatus `json:"status,omitzero"`
}

// VpcSpec has the addresses of a VPC.
type VpcSpec struct {
	Range `json:",inline"`
	// Dividers is the number of nodes that pass packets between the subnets.
	// +kubebuilder:default=2
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=8
	Dividers int32 `json:"dividers,omitempty"`
	// DefaultSubnet names the Subnet of the pods that ask for none. Without it, the central operator creates one.
	// +kubebuilder:validation:MaxLength=63
	DefaultSubnet string `json:"defaultSubnet,omitempty"`
}

// VpcStatus is written by the central operator.
type VpcStatus struct {
	Progress `json:",inline"`
	// VNI tells the VPC's packets from all others. It is drawn at random.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=16777215
	VNI int32 `json:"vni,omitempty"`
}

// DefaultSubnet is the name of the Subnet of the pods that ask for none.
func (v *Vpc) DefaultSubnet() string {
	if v.Spec.DefaultSubnet != "" {
		return v.Spec.DefaultSubnet
	}
	return v.Name + "-default"
}

// VpcList is a list of Vpcs.
// +kubebuilder:object:root=true
type VpcList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Vpc `json:"items"`
}

// Subnet is the part of a VPC from which a pod gets its address.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=mizar
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name must have at most 63 characters"
// +kubebuilder:printcolumn:name=VPC,type=string,JSONPath=.spec.vpc
// +kubebuilder:printcolumn:name=IP,type=string,JSONPath=.spec.ip
// +kubebuilder:printcolumn:name=Prefix,type=integer,JSONPath=.spec.prefix
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=.status.state
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=.status.message
type Subnet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec SubnetSpec `json:"spec"`
	// +optional
	Status SubnetStatus `json:"status,omitzero"`
}

// SubnetSpec has the addresses of a subnet.
// +kubebuilder:validation:XValidation:rule="self.prefix >= 16",message="must be at least 16",fieldPath=".prefix"
type SubnetSpec struct {
	// VPC names a Vpc in the same namespace.
	// +kubebuilder:validation:MaxLength=55
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed"
	VPC   string `json:"vpc"`
	Range `json:",inline"`
	// Bouncers is the number of nodes that know where each of the subnet's pods runs.
	// +kubebuilder:default=2
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=8
	Bouncers int32 `json:"bouncers,omitempty"`
}

// SubnetStatus is written by the central operator.
type SubnetStatus struct {
	Progress `json:",inline"`
	// VNI is that of the VPC, once the subnet has been accepted into it.
	VNI     int32  `json:"vni,omitempty"`
	Gateway string `json:"gateway,omitempty"`
}

// In says whether the subnet has been accepted into the VPC.
func (s *Subnet) In(vpc *Vpc) bool {
	return s.Namespace == vpc.Namespace && s.Spec.VPC == vpc.Name && s.Status.VNI != 0 && s.Status.VNI == vpc.Status.VNI
}

// SubnetList is a list of Subnets.
// +kubebuilder:object:root=true
type SubnetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Subnet `json:"items"`
}

package api

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Droplet is a node of any resource partition. It has the Node's name.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=mizar
// +kubebuilder:printcolumn:name=Partition,type=string,JSONPath=.spec.partition
// +kubebuilder:printcolumn:name=IP,type=string,JSONPath=.spec.ip
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=.status.state
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=.status.message
type Droplet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec DropletSpec `json:"spec"`
	// +optional
	Status DropletStatus `json:"status,omitzero"`
}

// DropletSpec is taken from the Node.
type DropletSpec struct {
	Partition string `json:"partition,omitempty"`
	// IP is the Node's internal IPv4 address.
	IP string `json:"ip,omitempty"`
}

// DropletStatus is what the node's daemon has reported. Only a Provisioned Droplet is made a bouncer or a divider.
type DropletStatus struct {
	Progress  `json:",inline"`
	MAC       string `json:"mac,omitempty"`
	Interface string `json:"itf,omitempty"`
	// DaemonID changes when the daemon restarts, upon which the tenants' operators send it their pods again.
	DaemonID string `json:"daemonID,omitempty"`
	// Version is that of the daemon's API, once the daemon has all that the central operator sends in that version.
	Version int32 `json:"version,omitempty"`
}

// AwaitsUpgrade tells whether the daemon is known to be of a release without tags, Services and probes.
func (d *Droplet) AwaitsUpgrade() bool {
	return d.Status.DaemonID != "" && d.Status.Version == 0
}

// DropletList is a list of Droplets.
// +kubebuilder:object:root=true
type DropletList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Droplet `json:"items"`
}

// Bouncer makes a node know where each pod of a subnet runs. It is Provisioned once the tenant's operator has told it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=mizar
// +kubebuilder:printcolumn:name=Subnet,type=string,JSONPath=.spec.subnet
// +kubebuilder:printcolumn:name=Droplet,type=string,JSONPath=.spec.droplet
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=.status.state
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=.status.message
type Bouncer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed"
	Spec BouncerSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={state: Init}
	Status Progress `json:"status,omitzero"`
}

// BouncerSpec places a bouncer.
type BouncerSpec struct {
	VPC     string `json:"vpc"`
	Subnet  string `json:"subnet"`
	Droplet string `json:"droplet"`
}

// BouncerList is a list of Bouncers.
// +kubebuilder:object:root=true
type BouncerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Bouncer `json:"items"`
}

// Divider makes a node pass packets between the subnets of a VPC. It is Provisioned once the node knows them.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=mizar
// +kubebuilder:printcolumn:name=VPC,type=string,JSONPath=.spec.vpc
// +kubebuilder:printcolumn:name=Droplet,type=string,JSONPath=.spec.droplet
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=.status.state
type Divider struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed"
	Spec DividerSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={state: Init}
	Status Progress `json:"status,omitzero"`
}

// DividerSpec places a divider.
type DividerSpec struct {
	VPC     string `json:"vpc"`
	Droplet string `json:"droplet"`
}

// DividerList is a list of Dividers.
// +kubebuilder:object:root=true
type DividerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Divider `json:"items"`
}

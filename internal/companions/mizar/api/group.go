// Package api holds the kinds of the Mizar partition. A tenant's objects are in a namespace of its own.
// +kubebuilder:object:generate=true
// +groupName=mizar.com
// +versionName=v1
package api

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// SystemNamespace holds the Droplets.
	SystemNamespace = "mizar-system"

	// AnnotationVPC names the VPC of a pod.
	AnnotationVPC = "mizar.com/vpc"
	// AnnotationSubnet names the subnet of a pod, if that is not its VPC's default.
	AnnotationSubnet = "mizar.com/subnet"
	// LabelPartition names the resource partition of a Node that the aggregator serves.
	LabelPartition = "mizar.com/partition"
	// AnnotationDuplicateIn lists the other resource partitions that have a Node of the same name.
	AnnotationDuplicateIn = "mizar.com/duplicate-in"

	// Finalizer keeps a VPC, a subnet or an address for as long as a pod uses it.
	Finalizer = "mizar.com/in-use"
)

// GroupVersion is Mizar's API.
var GroupVersion = schema.GroupVersion{Group: "mizar.com", Version: "v1"}

// AddToScheme registers the kinds.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(GroupVersion, &Vpc{}, &VpcList{}, &Subnet{}, &SubnetList{}, &Droplet{}, &DropletList{},
		&Bouncer{}, &BouncerList{}, &Divider{}, &DividerList{}, &Endpoint{}, &EndpointList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
}

// State is how far an object has come.
// +kubebuilder:validation:Enum=Init;Provisioned;Failed;Releasing
type State string

// The states.
const (
	StateInit        State = "Init"
	StateProvisioned State = "Provisioned"
	StateFailed      State = "Failed"
	// StateReleasing is that of an Endpoint whose pod is gone, until its node has disconnected the address.
	StateReleasing State = "Releasing"
)

// Progress is the part of the status that all kinds have.
type Progress struct {
	State State `json:"state,omitempty"`
	// Message says what is wrong, or what the object waits for.
	Message string `json:"message,omitempty"`
}

// Range is a range of IPv4 addresses.
// ---
// The rule checks octet by octet, since the API server takes cidr() of a computed string to be too costly.
// +kubebuilder:validation:XValidation:rule="!isIP(self.ip) || ip(self.ip).family() != 4 || self.prefix < 8 || [1, 2, 3].all(i, 8 * (i + 1) <= self.prefix || int(self.ip.split('.')[i]) % (8 * i >= self.prefix ? 256 : [256, 128, 64, 32, 16, 8, 4, 2][self.prefix % 8]) == 0)",message="must be the first address of the range, such as 10.0.0.0 for the prefix 16",fieldPath=".ip"
type Range struct {
	// IP is the first address of the range.
	// +kubebuilder:validation:MaxLength=45
	// +kubebuilder:validation:XValidation:rule="isIP(self) && ip(self).family() == 4",message="must be an IPv4 address such as 10.0.0.0; the length goes in prefix"
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed"
	IP string `json:"ip"`
	// Prefix is the length of the range's prefix.
	// +kubebuilder:validation:Minimum=8
	// +kubebuilder:validation:Maximum=30
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed"
	Prefix int32 `json:"prefix"`
}

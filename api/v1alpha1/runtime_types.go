package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Provider",type=string,JSONPath=`.spec.shoot.provider.type`
// +kubebuilder:printcolumn:name="Region",type=string,JSONPath=`.spec.shoot.region`
// +kubebuilder:printcolumn:name="Shoot",type=string,JSONPath=`.spec.shoot.name`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Runtime-ID",type=string,priority=1,JSONPath=`.metadata.labels.kyma-project\.io/runtime-id`
// +kubebuilder:printcolumn:name="Progress",type=integer,priority=1,JSONPath=`.status.shootLastOperation.progress`
// +kubebuilder:printcolumn:name="In-Sync",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="ShootInSync")].status`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:selectablefield:JSONPath=`.spec.shoot.provider.type`
// +kubebuilder:selectablefield:JSONPath=`.spec.shoot.name`

// Runtime asks for a Kyma cluster: a Gardener Shoot, its kubeconfig and its administrators.
type Runtime struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   kimv1.RuntimeSpec   `json:"spec"`
	Status kimv1.RuntimeStatus `json:"status,omitempty"`
}

// +kubebuilder:object:root=true

// RuntimeList is a list of Runtimes.
type RuntimeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Runtime `json:"items"`
}

// Package v1alpha1 serves the Runtime under its first version name. The schema is that of v1, so
// the API server converts between the two without a webhook.
// +kubebuilder:object:generate=true
// +groupName=infrastructuremanager.kyma-project.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// GroupVersion is served, but never stored.
var GroupVersion = schema.GroupVersion{Group: kimv1.GroupVersion.Group, Version: "v1alpha1"}

// AddToScheme registers the types of this version.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Runtime{}, &RuntimeList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

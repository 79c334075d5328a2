// Package v1 holds the Runtime, GardenerCluster, RuntimeRollout and RolloutCalendar APIs, and the names that other systems rely on.
// +kubebuilder:object:generate=true
// +groupName=infrastructuremanager.kyma-project.io
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the version that KEB uses and the API server stores.
var GroupVersion = schema.GroupVersion{Group: "infrastructuremanager.kyma-project.io", Version: "v1"}

// AddToScheme registers the types of this version.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Runtime{}, &RuntimeList{}, &GardenerCluster{}, &GardenerClusterList{}, &RuntimeRollout{}, &RuntimeRolloutList{}, &RolloutCalendar{}, &RolloutCalendarList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

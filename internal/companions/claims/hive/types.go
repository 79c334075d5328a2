// Package hive has the few fields of Hive's API that we use; Hive's own module brings the SDKs of several clouds.
// Decoding drops all other fields, so an object that was read must never be written back whole.
// +kubebuilder:object:generate=true
package hive

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is Hive's API.
var GroupVersion = schema.GroupVersion{Group: "hive.openshift.io", Version: "v1"}

// AddToScheme registers the kinds.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(GroupVersion, &ClusterClaim{}, &ClusterClaimList{}, &ClusterDeployment{}, &ClusterDeploymentList{}, &ClusterPool{}, &ClusterPoolList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
}

// ClusterClaim asks a pool for a cluster.
// +kubebuilder:object:root=true
type ClusterClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   ClusterClaimSpec   `json:"spec"`
	Status ClusterClaimStatus `json:"status,omitzero"`
}

// ClusterClaimSpec names the pool.
type ClusterClaimSpec struct {
	ClusterPoolName string           `json:"clusterPoolName"`
	Lifetime        *metav1.Duration `json:"lifetime,omitempty"`
	// Namespace is filled by Hive. It is both the namespace and the name of the ClusterDeployment.
	Namespace string `json:"namespace,omitempty"`
}

// ClusterClaimStatus is Hive's progress.
type ClusterClaimStatus struct {
	Conditions []Condition `json:"conditions,omitempty"`
	// Lifetime is the one that applies, after the pool's maximum.
	Lifetime metav1.Duration `json:"lifetime,omitzero"`
}

// Condition is one of a claim's conditions.
type Condition struct {
	Type               string                 `json:"type"`
	Status             corev1.ConditionStatus `json:"status"`
	Reason             string                 `json:"reason,omitempty"`
	Message            string                 `json:"message,omitempty"`
	LastTransitionTime metav1.Time            `json:"lastTransitionTime,omitzero"`
}

func (c *ClusterClaim) condition(kind string) Condition {
	for _, condition := range c.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return Condition{}
}

// Assigned says whether the claim has a cluster, and since when. The lifetime counts from then.
func (c *ClusterClaim) Assigned() (since time.Time, ok bool) {
	pending := c.condition("Pending")
	since = pending.LastTransitionTime.Time
	if since.IsZero() {
		since = c.CreationTimestamp.Time
	}
	return since, c.Spec.Namespace != "" && pending.Status == corev1.ConditionFalse
}

// HasCluster is Assigned without the time.
func (c *ClusterClaim) HasCluster() bool {
	_, assigned := c.Assigned()
	return assigned
}

// Usable says whether the claim has a cluster that is awake.
func (c *ClusterClaim) Usable() bool {
	return c.HasCluster() && c.condition("ClusterRunning").Status == corev1.ConditionTrue
}

// WaitingReason is Hive's reason and message for a claim that is not usable. It is empty if Hive gives none.
func (c *ClusterClaim) WaitingReason() string {
	if c.Usable() {
		return ""
	}
	blocking := c.condition("Pending")
	if c.HasCluster() {
		blocking = c.condition("ClusterRunning")
	}
	if blocking.Reason == "" || blocking.Message == "" {
		return blocking.Reason + blocking.Message
	}
	return blocking.Reason + ": " + blocking.Message
}

// ClusterDeleted says whether the claim's cluster is gone or going. Hive assigns no other.
func (c *ClusterClaim) ClusterDeleted() bool {
	running := c.condition("ClusterRunning")
	return running.Status == corev1.ConditionFalse && (running.Reason == "ClusterDeleting" || running.Reason == "ClusterDeleted")
}

// ClusterDeployment is a cluster.
// +kubebuilder:object:root=true
type ClusterDeployment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec ClusterDeploymentSpec `json:"spec"`
}

// ClusterDeploymentSpec says whose the cluster is, and where its kubeconfig is.
type ClusterDeploymentSpec struct {
	ClusterPoolRef  ClusterPoolReference `json:"clusterPoolRef,omitzero"`
	ClusterMetadata ClusterMetadata      `json:"clusterMetadata,omitzero"`
}

// ClusterPoolReference names the pool of a cluster, and the claim that holds it.
type ClusterPoolReference struct {
	Namespace string `json:"namespace"`
	PoolName  string `json:"poolName"`
	ClaimName string `json:"claimName,omitempty"`
}

// ClusterMetadata is absent until the cluster is installed.
type ClusterMetadata struct {
	AdminKubeconfigSecretRef corev1.LocalObjectReference `json:"adminKubeconfigSecretRef"`
}

// ClusterPool is a stock of clusters.
// +kubebuilder:object:root=true
type ClusterPool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec ClusterPoolSpec `json:"spec"`
}

// ClusterPoolSpec has the pool's size, and its rules for claims.
type ClusterPoolSpec struct {
	// Size is how many unclaimed clusters Hive keeps in stock.
	Size int32 `json:"size"`
	// MaxSize limits the claimed and unclaimed clusters together.
	MaxSize       *int32        `json:"maxSize,omitempty"`
	ClaimLifetime ClaimLifetime `json:"claimLifetime,omitzero"`
}

// ClaimLifetime has the lifetime of a claim that gives none, and the longest of any. Each is 0 if unset.
type ClaimLifetime struct {
	Default metav1.Duration `json:"default,omitzero"`
	Maximum metav1.Duration `json:"maximum,omitzero"`
}

// ClusterClaimList is a list of ClusterClaims.
// +kubebuilder:object:root=true
type ClusterClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []ClusterClaim `json:"items"`
}

// ClusterDeploymentList is a list of ClusterDeployments.
// +kubebuilder:object:root=true
type ClusterDeploymentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []ClusterDeployment `json:"items"`
}

// ClusterPoolList is a list of ClusterPools.
// +kubebuilder:object:root=true
type ClusterPoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []ClusterPool `json:"items"`
}

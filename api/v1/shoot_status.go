package v1

import (
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Health sums up Gardener's health conditions.
type Health string

// The values of Health, the worst first.
const (
	// HealthUnhealthy says that a condition is false.
	HealthUnhealthy Health = "Unhealthy"
	// HealthUnknown says that Gardener cannot check one, as when the Seed's gardenlet is down.
	HealthUnknown Health = "Unknown"
	// HealthProgressing says that a check fails, and that Gardener still expects it to recover.
	HealthProgressing Health = "Progressing"
	HealthHealthy     Health = "Healthy"
	HealthHibernated  Health = "Hibernated"
	// HealthMigrating and HealthDeleting say that Gardener takes the control plane down on purpose.
	HealthMigrating Health = "Migrating"
	HealthDeleting  Health = "Deleting"
)

// Healths lists the values of Health.
var Healths = []Health{HealthUnhealthy, HealthUnknown, HealthProgressing, HealthHealthy, HealthHibernated, HealthMigrating, HealthDeleting}

// Sick tells whether a person should look at the cluster.
func (h Health) Sick() bool {
	return h == HealthUnhealthy || h == HealthUnknown
}

// ShootStatus says where and how the cluster runs. It has no bearing on the Runtime's state.
type ShootStatus struct {
	// Seed hosts the control plane.
	Seed string `json:"seed,omitempty"`
	// TechnicalID is the namespace of the control plane, such as shoot--kyma--c-1a2b3c4.
	TechnicalID string `json:"technicalID,omitempty"`
	// Domain is the cluster's own.
	Domain string `json:"domain,omitempty"`
	// APIServerURLs has the one that customers use first.
	APIServerURLs []string `json:"apiServerURLs,omitempty"`
	// CloudProfile offers the versions. A NamespacedCloudProfile is written as NAMESPACE/NAME.
	CloudProfile string `json:"cloudProfile,omitempty"`
	// ObservedGeneration is the Shoot's generation in Gardener's last successful operation. A later one for the same generation is routine.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// KubernetesVersion is that of Gardener's last successful operation. The spec may ask for another.
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// PoolKubernetesVersions are those that pools had of their own in that operation, each once.
	PoolKubernetesVersions []string `json:"poolKubernetesVersions,omitempty"`
	// Images are those of the pools in that operation, each once.
	Images []Image `json:"images,omitempty"`
	// Hibernated is true while the cluster sleeps.
	Hibernated bool `json:"hibernated,omitempty"`
	// Health is Unhealthy, Unknown, Progressing, Healthy, Hibernated, Migrating or Deleting. It is empty until Gardener has checked the cluster.
	Health Health `json:"health,omitempty"`
	// Conditions are Gardener's health conditions.
	Conditions []HealthCondition `json:"conditions,omitempty"`
	// HealthUpdateTime is when they last changed here. They change at most once in 30 seconds.
	HealthUpdateTime *metav1.Time `json:"healthUpdateTime,omitempty"`
	// Constraints are those of Gardener's that are false.
	Constraints []HealthCondition `json:"constraints,omitempty"`
	// Ignored says that an annotation on the Shoot tells the gardenlet to leave it alone.
	Ignored bool `json:"ignored,omitempty"`
	// MaintenanceError is why Gardener's last maintenance has failed, if it has.
	MaintenanceError string `json:"maintenanceError,omitempty"`
	// CustomerError says that a condition or the last operation has a code for something that the customer has put in the cluster, such as a webhook.
	CustomerError bool `json:"customerError,omitempty"`
}

// Image is a machine image.
type Image struct {
	// Name is the operating system's.
	Name string `json:"name"`
	// Version includes the flavour.
	Version string `json:"version"`
	// Requires lists the architectures and the additional container runtimes of the pools that run it.
	Requires []string `json:"requires,omitempty"`
	// Kubelets are the Kubernetes versions of those pools.
	Kubelets []string `json:"kubelets,omitempty"`
	// AddedByHand says that the Runtime has none of those pools.
	AddedByHand bool `json:"addedByHand,omitempty"`
}

// HealthCondition is one of a Shoot's conditions or constraints, without its times.
type HealthCondition struct {
	// Type is Gardener's.
	Type gardener.ConditionType `json:"type"`
	// Status is True, False, Progressing or Unknown.
	Status gardener.ConditionStatus `json:"status"`
	// Reason is left out while the condition is true.
	Reason string `json:"reason,omitempty"`
	// Message is the one that the condition had when its status, reason or codes last changed.
	Message string `json:"message,omitempty"`
	// Codes are Gardener's error codes.
	Codes []gardener.ErrorCode `json:"codes,omitempty"`
}

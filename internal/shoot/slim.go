package shoot

import (
	"fmt"
	"slices"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/answer"
	"github.com/kyma-project/kim/internal/runtimecopy"
)

// maxErrors is how many of an operation's errors are kept.
const maxErrors = 20

// maxHealthMessage keeps the caches small in an outage, when every Shoot has five such messages.
const maxHealthMessage = 500

// Slim drops from a Shoot what no part and no controller reads, so that a fleet fits in memory. A
// slimmed Shoot must never be written back; Patch is safe, since it names only what a part changed. The pools stay whole.
func Slim(shoot *gardener.Shoot) {
	shoot.ManagedFields, shoot.Finalizers = LatestManagers(shoot.ManagedFields), nil
	delete(shoot.Annotations, corev1.LastAppliedConfigAnnotation)
	runtimecopy.Slim(shoot)

	spec, kubernetes := &shoot.Spec, &shoot.Spec.Kubernetes
	spec.SystemComponents, spec.Monitoring = nil, nil
	kubernetes.ClusterAutoscaler, kubernetes.VerticalPodAutoscaler = nil, nil
	if manager := kubernetes.KubeControllerManager; manager != nil {
		kubernetes.KubeControllerManager = &gardener.KubeControllerManagerConfig{KubernetesConfig: manager.KubernetesConfig}
	}
	if kubelet := kubernetes.Kubelet; kubelet != nil {
		kubernetes.Kubelet = &gardener.KubeletConfig{KubernetesConfig: kubelet.KubernetesConfig, KubeReserved: kubelet.KubeReserved}
	}
	if server := kubernetes.KubeAPIServer; server != nil {
		kubernetes.KubeAPIServer = &gardener.KubeAPIServerConfig{
			KubernetesConfig:         server.KubernetesConfig,
			RuntimeConfig:            server.RuntimeConfig,
			WatchCacheSizes:          server.WatchCacheSizes,
			AuditConfig:              server.AuditConfig,
			StructuredAuthentication: server.StructuredAuthentication,
		}
	}

	status := shoot.Status
	if last := status.LastOperation; last != nil {
		last.Description = kimv1.Shorten(last.Description, kimv1.MessageLimit)
		if last.LastUpdateTime.IsZero() {
			last.LastUpdateTime = shoot.CreationTimestamp // Gardener accepts it empty, but a Runtime's status would not.
		}
	}
	// Gardener passes on what a customer's webhook answers, at any length.
	status.LastErrors = slices.Clone(status.LastErrors[:min(len(status.LastErrors), maxErrors)])
	for i := range status.LastErrors {
		status.LastErrors[i].Description = kimv1.Shorten(status.LastErrors[i].Description, kimv1.MessageLimit)
	}
	shoot.Status = gardener.ShootStatus{
		ObservedGeneration:  status.ObservedGeneration,
		LastOperation:       status.LastOperation,
		LastErrors:          status.LastErrors,
		IsHibernated:        status.IsHibernated,
		SeedName:            status.SeedName,
		TechnicalID:         status.TechnicalID,
		AdvertisedAddresses: status.AdvertisedAddresses,
		InPlaceUpdates:      status.InPlaceUpdates,
	}
	shoot.Status.Conditions = slices.Grow(shoot.Status.Conditions, min(len(status.Conditions), len(HealthConditions)))
	for _, conditionType := range HealthConditions {
		if condition := helper.GetCondition(status.Conditions, conditionType); condition != nil {
			shoot.Status.Conditions = append(shoot.Status.Conditions, slimCondition(*condition))
		}
	}
	for _, constraint := range status.Constraints {
		if answer.Violated(constraint) && len(shoot.Status.Constraints) < maxErrors {
			constraint.Status = gardener.ConditionFalse // So that a routine reconcile changes nothing here.
			shoot.Status.Constraints = append(shoot.Status.Constraints, slimCondition(constraint))
		}
	}
	if maintenance := status.LastMaintenance; maintenance != nil {
		maintenance.Description = kimv1.Shorten(maintenance.Description, maxHistoryText)
		if maintenance.FailureReason != nil {
			maintenance.FailureReason = new(kimv1.Shorten(*maintenance.FailureReason, maxHistoryText))
		}
		shoot.Status.LastMaintenance = maintenance
	}
	if status.Credentials != nil && status.Credentials.Rotation != nil {
		rotation := status.Credentials.Rotation
		shoot.Status.Credentials = &gardener.ShootCredentials{Rotation: &gardener.ShootCredentialsRotation{
			CertificateAuthorities: rotation.CertificateAuthorities,
			ServiceAccountKey:      rotation.ServiceAccountKey,
			ETCDEncryptionKey:      rotation.ETCDEncryptionKey,
		}}
	}
}

func slimCondition(condition gardener.Condition) gardener.Condition {
	kept := gardener.Condition{Type: condition.Type, Status: condition.Status}
	if condition.Status != gardener.ConditionTrue {
		kept.Reason, kept.Message = kimv1.Shorten(condition.Reason, maxHistoryText), kimv1.Shorten(condition.Message, maxHealthMessage)
		kept.Codes = condition.Codes[:min(len(condition.Codes), maxErrors)]
	}
	return kept
}

// checkSlimmed refuses a change to a field that Slim drops. The part has not seen what the field holds in
// the garden, so its patch would wipe that.
func checkSlimmed(live, desired *gardener.Shoot, changes []Change) error {
	// Slim leaves the pools whole, and most changes are to those.
	if !slices.ContainsFunc(changes, func(c Change) bool { return !poolPath.MatchString(c.Path) }) {
		return nil
	}
	live, desired = live.DeepCopy(), desired.DeepCopy()
	Slim(live)
	Slim(desired)
	kept := Diff(live, desired)
	for _, change := range changes {
		if !slices.ContainsFunc(kept, func(c Change) bool { return c.Path == change.Path && c.To == change.To }) {
			return fmt.Errorf("a part changes %s, of which the cache drops something: keep it in shoot.Slim", change.Path)
		}
	}
	return nil
}

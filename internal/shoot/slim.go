package shoot

import (
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Slim drops from a Shoot what no part and no controller reads, so that a fleet fits in memory. A
// slimmed Shoot must never be written back; Patch is safe, since it names only what a part changed.
func Slim(shoot *gardener.Shoot) {
	shoot.ManagedFields, shoot.Finalizers = nil, nil
	// A cache may slim a Shoot twice, and the second time it shares the map with others.
	if metav1.HasAnnotation(shoot.ObjectMeta, corev1.LastAppliedConfigAnnotation) {
		delete(shoot.Annotations, corev1.LastAppliedConfigAnnotation)
	}

	spec, kubernetes := &shoot.Spec, &shoot.Spec.Kubernetes
	spec.Addons, spec.SystemComponents, spec.Monitoring = nil, nil, nil
	kubernetes.ClusterAutoscaler, kubernetes.VerticalPodAutoscaler = nil, nil
	kubernetes.KubeControllerManager, kubernetes.KubeScheduler, kubernetes.KubeProxy = nil, nil, nil
	if kubelet := kubernetes.Kubelet; kubelet != nil {
		kubernetes.Kubelet = &gardener.KubeletConfig{KubernetesConfig: kubelet.KubernetesConfig}
	}
	// Without the decoder's spare capacity.
	spec.Extensions, spec.Provider.Workers = slices.Clone(spec.Extensions), slices.Clone(spec.Provider.Workers)
	if server := kubernetes.KubeAPIServer; server != nil {
		kubernetes.KubeAPIServer = &gardener.KubeAPIServerConfig{
			KubernetesConfig:         server.KubernetesConfig,
			RuntimeConfig:            server.RuntimeConfig,
			AuditConfig:              server.AuditConfig,
			StructuredAuthentication: server.StructuredAuthentication,
		}
	}

	status := shoot.Status
	if last := status.LastOperation; last != nil && last.LastUpdateTime.IsZero() {
		last.LastUpdateTime = shoot.CreationTimestamp // Gardener accepts it empty, but a Runtime's status would not.
	}
	shoot.Status = gardener.ShootStatus{
		ObservedGeneration: status.ObservedGeneration,
		LastOperation:      status.LastOperation,
		LastErrors:         status.LastErrors,
		IsHibernated:       status.IsHibernated,
		SeedName:           status.SeedName,
	}
	if status.Credentials != nil && status.Credentials.Rotation != nil && status.Credentials.Rotation.CertificateAuthorities != nil {
		shoot.Status.Credentials = &gardener.ShootCredentials{
			Rotation: &gardener.ShootCredentialsRotation{CertificateAuthorities: status.Credentials.Rotation.CertificateAuthorities},
		}
	}
}

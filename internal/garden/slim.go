package garden

import (
	"bytes"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/seed"
	"github.com/kyma-project/kim/internal/shoot"
)

// slim prepares an object for the cache.
func slim(object any) (any, error) {
	switch object := object.(type) {
	case *gardener.Shoot:
		shoot.Slim(object)
		// A quantity stores its text when it is first encoded. That must happen before several passes can read it.
		_ = object.Spec.Size()
		// Sharing is worth its cost only for a version that stays.
		if last := object.Status.LastOperation; last != nil && last.State != gardener.LastOperationStateProcessing && last.State != gardener.LastOperationStatePending {
			share(object)
		}
	case *gardener.Seed:
		seed.Slim(object)
	case *gardener.CloudProfile:
		seed.SlimProfile(object)
	case *corev1.ConfigMap:
		// Those that the old operator wrote have no label, so the watch brings other people's too.
		if !strings.HasPrefix(object.Name, shoot.LoginPrefix) {
			*object = corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
				Name: object.Name, Namespace: object.Namespace, ResourceVersion: object.ResourceVersion,
			}}
		}
		kube.ShareMeta(object)
		kube.Share(&object.Data, &object.Labels)
	}
	if object, ok := object.(client.Object); ok {
		object.SetManagedFields(nil)
	}
	return object, nil
}

// share leaves out what names the Shoot itself, such as its domain.
func share(s *gardener.Shoot) {
	spec := &s.Spec
	kube.ShareMeta(s)
	kube.Share(&spec.CloudProfile, &spec.ControlPlane, &spec.Kubernetes.Kubelet, &spec.Maintenance, &spec.Networking,
		&spec.Provider, &spec.Resources, &spec.SeedSelector, &spec.Tolerations)
	for i, extension := range spec.Extensions {
		if config := extension.ProviderConfig; config == nil || !bytes.Contains(config.Raw, []byte(s.Name+".")) {
			kube.Share(&spec.Extensions[i])
		}
	}
	if server := spec.Kubernetes.KubeAPIServer; server != nil {
		kube.Share(&server.AuditConfig)
	}
}

package garden

import (
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/seed"
	"github.com/kyma-project/kim/internal/shoot"
)

// slim prepares an object for the cache.
func slim(object any) (any, error) {
	switch object := object.(type) {
	case *gardener.Shoot:
		shoot.Slim(object)
		return object, nil
	case *gardener.Seed:
		seed.Slim(object)
	case *gardener.CloudProfile:
		seed.SlimProfile(object)
	case *corev1.ConfigMap:
		// Those that the old operator wrote have no label, so the watch brings other people's too.
		if strings.HasPrefix(object.Name, shoot.LoginPrefix) {
			object.ManagedFields = shoot.LatestManagers(object.ManagedFields)
			return object, nil
		}
		kept := metav1.ObjectMeta{Name: object.Name, Namespace: object.Namespace, ResourceVersion: object.ResourceVersion}
		if object.Labels[runtimecopy.LabelShoot] != "" {
			kept.Labels = object.Labels
		}
		*object = corev1.ConfigMap{ObjectMeta: kept}
	}
	if object, ok := object.(client.Object); ok {
		object.SetManagedFields(nil)
	}
	return object, nil
}

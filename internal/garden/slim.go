package garden

import (
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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
		shareConfigs(&object.Spec)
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
		object.Data = kube.ShareMap(object.Data)
	}
	if object, ok := object.(client.Object); ok {
		kube.Compact(object)
	}
	return object, nil
}

func shareConfigs(spec *gardener.ShootSpec) {
	configs := []**runtime.RawExtension{&spec.Provider.InfrastructureConfig, &spec.Provider.ControlPlaneConfig}
	for i := range spec.Provider.Workers {
		configs = append(configs, &spec.Provider.Workers[i].ProviderConfig)
	}
	for i := range spec.Extensions {
		configs = append(configs, &spec.Extensions[i].ProviderConfig)
	}
	for _, config := range configs {
		*config = kube.ShareConfig(*config)
	}
}

package v1

import (
	"cmp"
	"reflect"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
)

// dropEmptyValues treats an empty value as an unset one. KEB writes Runtimes from Go types, which give
// both alike, and Gardener refuses the empty value where it would default the unset one.
func dropEmptyValues(pool *gardener.Worker) {
	unsetIfZero(&pool.CABundle)
	unsetIfZero(&pool.KubeletDataVolumeName)
	unsetIfZero(&pool.UpdateStrategy)
	unsetIfZero(&pool.Machine.Architecture)
	pool.Zones = slices.DeleteFunc(pool.Zones, isZero)
	pool.Taints = slices.DeleteFunc(pool.Taints, isZero)
	pool.DataVolumes = slices.DeleteFunc(pool.DataVolumes, isZero)
	for i := range pool.DataVolumes {
		unsetIfZero(&pool.DataVolumes[i].Type)
	}
	if pool.ProviderConfig != nil && string(pool.ProviderConfig.Raw) == "{}" {
		pool.ProviderConfig = nil
	}
	if volume := pool.Volume; volume != nil {
		unsetIfZero(&volume.Name)
		unsetIfZero(&volume.Type)
		unsetIfZero(&pool.Volume)
	}
	if kubernetes := pool.Kubernetes; kubernetes != nil {
		unsetIfZero(&kubernetes.Version)
		unsetIfZero(&kubernetes.Kubelet)
		unsetIfZero(&pool.Kubernetes)
	}
	if cri := pool.CRI; cri != nil {
		cri.ContainerRuntimes = slices.DeleteFunc(cri.ContainerRuntimes, isZero)
		cri.Name = cmp.Or(cri.Name, gardener.CRINameContainerD)
	}
}

func isZero[T any](value T) bool {
	return reflect.ValueOf(value).IsZero()
}

func unsetIfZero[T any](field **T) {
	if *field != nil && isZero(**field) {
		*field = nil
	}
}

package v1

import (
	"cmp"
	"reflect"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// dropEmptyValues treats an empty value as an unset one. KEB writes Runtimes from Go types, which give
// both alike, and Gardener refuses the empty value where it would default the unset one.
func dropEmptyValues(pool *gardener.Worker) {
	unsetIfZero(&pool.CABundle)
	unsetIfZero(&pool.KubeletDataVolumeName)
	unsetIfZero(&pool.UpdateStrategy)
	unsetIfZero(&pool.Machine.Architecture)
	for _, amount := range []**intstr.IntOrString{&pool.MaxSurge, &pool.MaxUnavailable} {
		if *amount != nil && **amount == intstr.FromString("") {
			*amount = nil
		}
	}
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
		if kubelet := kubernetes.Kubelet; kubelet != nil {
			unsetIfZero(&kubelet.CPUManagerPolicy)
			dropEmptyThresholds(&kubelet.EvictionHard)
			dropEmptyThresholds(&kubelet.EvictionSoft)
		}
		unsetIfZero(&kubernetes.Kubelet)
		unsetIfZero(&pool.Kubernetes)
	}
	if cri := pool.CRI; cri != nil {
		cri.ContainerRuntimes = slices.DeleteFunc(cri.ContainerRuntimes, isZero)
		cri.Name = cmp.Or(cri.Name, gardener.CRINameContainerD)
	}
}

// dropEmptyThresholds keeps a section that never had any: Gardener accepts that, so pools have been built with it.
func dropEmptyThresholds(section **gardener.KubeletConfigEviction) {
	e := *section
	if e == nil || isZero(*e) {
		return
	}
	for _, threshold := range []**string{&e.MemoryAvailable, &e.ImageFSAvailable, &e.ImageFSInodesFree, &e.NodeFSAvailable, &e.NodeFSInodesFree} {
		unsetIfZero(threshold)
	}
	unsetIfZero(section)
}

func isZero[T any](value T) bool {
	return reflect.ValueOf(value).IsZero()
}

func unsetIfZero[T any](field **T) {
	if *field != nil && isZero(**field) {
		*field = nil
	}
}

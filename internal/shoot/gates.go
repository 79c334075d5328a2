package shoot

import (
	"maps"
	"reflect"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/utils/validation/apigroups"
	"github.com/gardener/gardener/pkg/utils/validation/features"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var gates = part{name: "gates", apply: func(b *build) error {
	settings := b.Config.Kubernetes
	b.setGates(settings.KubeAPIServer.FeatureGates, settings.KubeAPIServer.RuntimeConfig, settings.Kubelet.FeatureGates)
	return nil
}}

func (b *build) setGates(apiServerGates, runtimeConfig, kubeletGates map[string]bool) {
	apiServer := b.apiServer()
	apiServer.FeatureGates = union(apiServer.FeatureGates, apiServerGates)
	apiServer.RuntimeConfig = union(apiServer.RuntimeConfig, runtimeConfig)
	if len(kubeletGates) == 0 {
		return
	}
	kubelet := ensure(&b.shoot.Spec.Kubernetes.Kubelet)
	kubelet.FeatureGates = union(kubelet.FeatureGates, kubeletGates)
	for _, pool := range b.shoot.Spec.Provider.Workers {
		if own := kubeletOf(pool); own != nil {
			own.FeatureGates = union(union(own.FeatureGates, kubeletGates), b.askedGates(pool.Name))
		}
	}
}

// inheritGates gives a pool that has kubelet settings of its own the Shoot's feature gates, since those
// settings replace the Shoot's as a whole.
func (b *build) inheritGates(pool gardener.Worker) {
	if own, shared := kubeletOf(pool), b.shoot.Spec.Kubernetes.Kubelet; own != nil && shared != nil {
		own.FeatureGates = union(maps.Clone(shared.FeatureGates), own.FeatureGates)
	}
}

func kubeletOf(pool gardener.Worker) *gardener.KubeletConfig {
	return ptr.Deref(pool.Kubernetes, gardener.WorkerKubernetes{}).Kubelet
}

// askedGates are the kubelet feature gates that the Runtime sets for a pool.
func (b *build) askedGates(name string) map[string]bool {
	for _, pool := range b.spec.Provider.Pools() {
		if own := kubeletOf(pool); pool.Name == name && own != nil {
			return own.FeatureGates
		}
	}
	return nil
}

// unsupported comes last, and takes out the feature gates and APIs that the Shoot's Kubernetes version lacks, as
// Gardener's maintenance does. Gardener would refuse the Shoot for them. It starts no write of its own.
var unsupported = part{
	name:      "unsupported",
	dueAnyway: func(b *build) bool { return !reflect.DeepEqual(b.Live.Spec, b.shoot.Spec) },
	apply: func(b *build) error {
		kubernetes := &b.shoot.Spec.Kubernetes
		for _, component := range gatesOfComponents(kubernetes) {
			dropGates(component, kubernetes.Version)
		}
		if server := kubernetes.KubeAPIServer; server != nil {
			maps.DeleteFunc(server.RuntimeConfig, func(api string, _ bool) bool {
				supported, _, unknown := apigroups.IsAPISupported(api, kubernetes.Version)
				return !supported && unknown == nil
			})
		}
		for _, pool := range b.shoot.Spec.Provider.Workers {
			own := kubeletOf(pool)
			if own == nil {
				continue
			}
			version := ptr.Deref(pool.Kubernetes.Version, kubernetes.Version)
			dropGates(own.FeatureGates, version)
			for _, gate := range slices.Sorted(maps.Keys(b.askedGates(pool.Name))) {
				if _, kept := own.FeatureGates[gate]; !kept {
					b.note(kimv1.ReasonFeatureUnavailable, "pool %s: the kubelet feature gate %s cannot be set so in Kubernetes %s", pool.Name, gate, version)
				}
			}
		}
		return nil
	},
}

func gatesOfComponents(kubernetes *gardener.Kubernetes) []map[string]bool {
	return []map[string]bool{
		ptr.Deref(kubernetes.KubeAPIServer, gardener.KubeAPIServerConfig{}).FeatureGates,
		ptr.Deref(kubernetes.KubeControllerManager, gardener.KubeControllerManagerConfig{}).FeatureGates,
		ptr.Deref(kubernetes.KubeScheduler, gardener.KubeSchedulerConfig{}).FeatureGates,
		ptr.Deref(kubernetes.KubeProxy, gardener.KubeProxyConfig{}).FeatureGates,
		ptr.Deref(kubernetes.Kubelet, gardener.KubeletConfig{}).FeatureGates,
	}
}

// dropGates removes those that the version lacks, or has locked to the other value. An unknown gate stays
// for the garden to judge, which may be newer than our copy of its list.
func dropGates(gates map[string]bool, version string) {
	maps.DeleteFunc(gates, func(gate string, on bool) bool {
		return slices.ContainsFunc(features.ValidateFeatureGates(map[string]bool{gate: on}, version, field.NewPath("featureGates")),
			func(problem *field.Error) bool { return problem.Type == field.ErrorTypeForbidden })
	})
}

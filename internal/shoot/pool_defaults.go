package shoot

import (
	"cmp"
	"net/netip"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// withDefaults returns a copy of a pool with what the configuration and the provider add to it.
func (b *build) withDefaults(asked gardener.Worker) gardener.Worker {
	pool := *asked.DeepCopy()

	image, fallback := ensure(&pool.Machine.Image), b.Config.MachineImage
	if image.Name == "" {
		image.Name = fallback.DefaultName
	}
	if image.Name == fallback.DefaultName && (image.Version == nil || *image.Version == "") {
		image.Version = new(fallback.DefaultVersion)
	}

	if volumeType := b.cloud.VolumeType; volumeType != "" {
		pool.Volume = cmp.Or(pool.Volume, &gardener.Volume{})
		pool.Volume.Type = cmp.Or(pool.Volume.Type, &volumeType)
		for i := range pool.DataVolumes {
			pool.DataVolumes[i].Type = cmp.Or(pool.DataVolumes[i].Type, &volumeType)
		}
	}
	if pool.Volume != nil {
		pool.Volume.VolumeSize = cmp.Or(pool.Volume.VolumeSize, "80Gi")
	}

	drain, defaults := ensure(&pool.MachineControllerManagerSettings), b.Config.Provider.Worker
	if drain.MachineDrainTimeout == nil {
		drain.MachineDrainTimeout = &metav1.Duration{Duration: defaults.DefaultMachineDrainTimeout.Value()}
	}
	if drain.MaxEvictRetries == nil {
		drain.MaxEvictRetries = new(int32(defaults.DefaultMaxEvictRetries.IntValue())) //nolint:gosec // Validated to fit.
	}

	if b.cloud.WorkerConfig != nil {
		if fields := b.cloud.WorkerConfig(b.Config.Provider.Settings); fields != nil {
			pool.ProviderConfig = mergeConfig(pool.ProviderConfig, overlay(toTree(b.cloud.Kind("WorkerConfig")), toTree(fields)))
		}
	}
	if pool.CRI != nil {
		for i := range pool.CRI.ContainerRuntimes {
			allowRawSockets(&pool.CRI.ContainerRuntimes[i])
		}
	}
	return pool
}

type gVisorConfig struct {
	metav1.TypeMeta `json:",inline"`
	ConfigFlags     map[string]string `json:"configFlags"`
}

// allowRawSockets lets gVisor run Istio's init container, unless the pool has a say of its own.
func allowRawSockets(runtime *gardener.ContainerRuntime) {
	if runtime.Type != "gvisor" {
		return
	}
	runtime.ProviderConfig = editConfig(runtime.ProviderConfig, func(config tree) {
		own := toTree(config)
		overlay(config, toTree(gVisorConfig{
			TypeMeta:    metav1.TypeMeta{APIVersion: "gvisor.runtime.extensions.config.gardener.cloud/v1alpha1", Kind: "GVisorConfiguration"},
			ConfigFlags: map[string]string{"net-raw": "true"},
		}))
		overlay(config, own)
	})
}

// limitMaxPods lowers the pools' maxPods to what a node, and then the pods range, can hold.
func limitMaxPods(pools []gardener.Worker, pods kimv1.Network) error {
	const perNode, field = 254, "spec.shoot.networking.pods"
	var (
		limits []*int32
		sum    int64
	)
	for _, pool := range pools {
		if k := pool.Kubernetes; k != nil && k.Kubelet != nil && k.Kubelet.MaxPods != nil {
			*k.Kubelet.MaxPods = min(*k.Kubelet.MaxPods, perNode)
			limits, sum = append(limits, k.Kubelet.MaxPods), sum+int64(*k.Kubelet.MaxPods)
		}
	}
	if len(limits) == 0 || pods == "" {
		return nil
	}
	prefix, err := netip.ParsePrefix(string(pods))
	if err != nil || !prefix.Addr().Is4() || prefix.Bits() < 2 {
		return invalid(field, "maxPods needs an IPv4 range from /2 to /32, not %q", pods)
	}
	addresses := int64(1) << (32 - prefix.Bits())
	if addresses > 2 {
		addresses -= 2
	}
	for _, limit := range slices.Backward(limits) {
		cut := max(0, min(sum-addresses, int64(*limit)-1))
		*limit, sum = *limit-int32(cut), sum-cut //nolint:gosec // The cut is less than the limit.
	}
	if sum > addresses {
		return invalid(field, "%s has %d addresses, too few for %d pools with maxPods", pods, addresses, len(limits))
	}
	return nil
}

package v1

import (
	"cmp"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// DefaultWorkerName is the name of a pool that has none.
const DefaultWorkerName = "cpu-worker-0"

// Pools returns copies of all pools as Gardener's type, each with a name and without empty values, the main pool first.
func (p Provider) Pools() []gardener.Worker {
	var pools []gardener.Worker
	for _, worker := range slices.Concat(p.Workers, p.AdditionalWorkers) {
		// This conversion stops compiling when Gardener's type gains a field that Worker lacks.
		pool := gardener.Worker(*worker.DeepCopy())
		pool.Name = cmp.Or(pool.Name, DefaultWorkerName)
		dropEmptyValues(&pool)
		pools = append(pools, pool)
	}
	return pools
}

// Worker is a Gardener worker pool whose name is optional.
// +kubebuilder:validation:XValidation:rule="self.minimum <= self.maximum",message="minimum must not be above maximum"
type Worker struct {
	// Annotations are put on the pool's nodes.
	// +kubebuilder:validation:MaxProperties=200
	Annotations map[string]string `json:"annotations,omitempty"`
	// CABundle is installed on the pool's machines.
	CABundle *string `json:"caBundle,omitempty"`
	// CRI selects the container runtimes, such as gvisor.
	CRI *gardener.CRI `json:"cri,omitempty"`
	// Kubernetes holds the pool's kubelet settings.
	Kubernetes *gardener.WorkerKubernetes `json:"kubernetes,omitempty"`
	// Labels are put on the pool's nodes.
	// +kubebuilder:validation:MaxProperties=200
	Labels map[string]string `json:"labels,omitempty"`
	// Name identifies the pool, cpu-worker-0 by default. A new name is a new pool.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name,omitempty"`
	// Machine holds the machine type and the image, which defaults to the operator's configuration.
	Machine gardener.Machine `json:"machine"`
	// Maximum is the most nodes that the pool scales to.
	// +kubebuilder:validation:Minimum=0
	Maximum int32 `json:"maximum"`
	// Minimum is the fewest nodes that the pool scales to.
	// +kubebuilder:validation:Minimum=0
	Minimum int32 `json:"minimum"`
	// MaxSurge is how many extra nodes an update may add.
	MaxSurge *intstr.IntOrString `json:"maxSurge,omitempty"`
	// MaxUnavailable is how many nodes an update may take away.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// ProviderConfig is the provider's WorkerConfig.
	ProviderConfig *runtime.RawExtension `json:"providerConfig,omitempty"`
	// Taints are put on the pool's nodes.
	// +kubebuilder:validation:MaxItems=200
	Taints []corev1.Taint `json:"taints,omitempty"`
	// Volume is the root disk: by default 80Gi of the provider's usual type, and none on OpenStack.
	// An empty size or type gets its default too.
	Volume *gardener.Volume `json:"volume,omitempty"`
	// DataVolumes are further disks.
	// +kubebuilder:validation:MaxItems=64
	DataVolumes []gardener.DataVolume `json:"dataVolumes,omitempty"`
	// KubeletDataVolumeName names the data volume that holds the kubelet's state.
	KubeletDataVolumeName *string `json:"kubeletDataVolumeName,omitempty"`
	// Zones are where the nodes run. Zones can be added; one that is dropped stays on the Shoot.
	// +kubebuilder:validation:MaxItems=32
	Zones []string `json:"zones,omitempty"`
	// SystemComponents says whether system pods may run on the pool.
	SystemComponents *gardener.WorkerSystemComponents `json:"systemComponents,omitempty"`
	// MachineControllerManagerSettings tunes how nodes are drained and replaced.
	MachineControllerManagerSettings *gardener.MachineControllerManagerSettings `json:"machineControllerManager,omitempty"`
	// Sysctls are kernel settings of the pool's machines.
	// +kubebuilder:validation:MaxProperties=200
	Sysctls map[string]string `json:"sysctls,omitempty"`
	// ClusterAutoscaler tunes the pool's scaling.
	ClusterAutoscaler *gardener.ClusterAutoscalerOptions `json:"clusterAutoscaler,omitempty"`
	// Priority orders the pools for scaling up.
	Priority *int32 `json:"priority,omitempty"`
	// UpdateStrategy says how machines are updated.
	UpdateStrategy *gardener.MachineUpdateStrategy `json:"updateStrategy,omitempty"`
	// ControlPlane is Gardener's setting for self-hosted Shoots.
	ControlPlane *gardener.WorkerControlPlane `json:"controlPlane,omitempty"`
}

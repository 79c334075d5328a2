package v1

import (
	"slices"
	"strings"
)

// RuntimeSelection picks Runtimes by what their labels do not say. The case of letters does not matter.
// +kubebuilder:validation:MinProperties=1
type RuntimeSelection struct {
	// Names are those of Runtimes or of their Shoots, or runtime IDs.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=20000
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	Names []string `json:"names,omitempty"`
	// Seeds host the control planes.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	Seeds []string `json:"seeds,omitempty"`
	// Regions are those of the workers.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	Regions []string `json:"regions,omitempty"`
	// Providers are such as aws.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=20
	Providers []ProviderType `json:"providers,omitempty"`
	// Versions are running ones of Kubernetes, of a pool or of an image, or their beginnings, such as "1.34".
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=64
	Versions []string `json:"versions,omitempty"`
}

// MaxSelectedNames is how many names a RuntimeSelection takes.
const MaxSelectedNames = 20000

// Runs tells whether the control plane, a pool or an image has a version, or one that begins so.
func (s *ShootStatus) Runs(version string) bool {
	version = strings.TrimPrefix(version, "v")
	is := func(running string) bool {
		return running == version || strings.HasPrefix(running, version+".") || strings.HasPrefix(running, version+"-")
	}
	return is(s.KubernetesVersion) || slices.ContainsFunc(s.PoolKubernetesVersions, is) || slices.ContainsFunc(s.Images, func(image Image) bool { return is(image.Version) })
}

package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ImageRegistryCache mirrors one RegistryCacheConfig of the cluster.
type ImageRegistryCache struct {
	// Name of the RegistryCacheConfig.
	Name string `json:"name"`
	// Namespace of the RegistryCacheConfig and of its Secret.
	Namespace string `json:"namespace"`
	// UID of the RegistryCacheConfig.
	UID string `json:"uid"`
	// Config is the RegistryCacheConfig's spec.
	Config RegistryCacheConfigSpec `json:"config"`
}

// RegistryCacheConfigSpec describes a pull-through cache of one registry.
type RegistryCacheConfigSpec struct {
	// Upstream is the registry's host, with an optional port.
	Upstream string `json:"upstream"`
	// RemoteURL is where the registry is reached, if not at https://<upstream>.
	RemoteURL *string `json:"remoteURL,omitempty"`
	// Volume is the cache's disk.
	Volume *RegistryCacheVolume `json:"volume,omitempty"`
	// GarbageCollection says how long images are kept.
	GarbageCollection *RegistryCacheGarbageCollection `json:"garbageCollection,omitempty"`
	// SecretReferenceName names the Secret in the cluster that holds the registry's credentials.
	SecretReferenceName *string `json:"secretReferenceName,omitempty"`
	// Proxy is used to reach the registry.
	Proxy *RegistryCacheProxy `json:"proxy,omitempty"`
	// HTTP configures the cache's own server.
	HTTP *RegistryCacheHTTP `json:"http,omitempty"`
}

// RegistryCacheVolume is a cache's disk.
type RegistryCacheVolume struct {
	// Size of the disk.
	// +kubebuilder:default="10Gi"
	Size *resource.Quantity `json:"size,omitempty"`
	// StorageClassName of the disk.
	StorageClassName *string `json:"storageClassName,omitempty"`
}

// RegistryCacheGarbageCollection says how long images are kept.
type RegistryCacheGarbageCollection struct {
	// TTL is how long an image is kept; 0s is for ever.
	// +kubebuilder:default="168h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^[^-]`
	TTL *metav1.Duration `json:"ttl,omitempty"`
}

// RegistryCacheProxy is used to reach a registry.
type RegistryCacheProxy struct {
	// HTTPProxy is the proxy for http.
	HTTPProxy *string `json:"httpProxy,omitempty"`
	// HTTPSProxy is the proxy for https.
	HTTPSProxy *string `json:"httpsProxy,omitempty"`
}

// RegistryCacheHTTP configures a cache's own server.
type RegistryCacheHTTP struct {
	// TLS serves the cache over https.
	// +optional
	TLS bool `json:"tls"`
}

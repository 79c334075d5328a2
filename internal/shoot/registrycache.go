package shoot

import (
	"maps"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

const (
	cacheExtension = "registry-cache"
	// CacheSecretPrefix starts the names of the garden Secrets with a registry's credentials.
	CacheSecretPrefix = "reg-cache-"
)

// cacheKeys are the keys of a cache that are ours.
var cacheKeys = []string{"upstream", "remoteURL", "volume", "garbageCollection", "secretReferenceName", "proxy", "http"}

// registryCache runs pull-through caches in the cluster. While the feature is off, or the garden lacks
// the credentials of one, the Shoot keeps the caches that it has.
var registryCache = part{
	name: "registryCache",
	inputs: func(b *build) any {
		caches, lacking := b.Caches()
		if !b.RegistryCache || b.KeepCaches || len(lacking) > 0 {
			return unknownInputs{}
		}
		return caches
	},
	apply: func(b *build) error {
		caches, lacking := b.Caches()
		switch {
		case b.RegistryCache && !b.KeepCaches && len(lacking) == 0:
			b.setCaches(caches)
		case !b.RegistryCache && len(b.Runtime.Spec.ImageRegistryCache) > 0:
			b.note(kimv1.ReasonFeatureUnavailable, "spec.imageRegistryCache is not applied: --registry-cache-config-controller-enabled is off")
		}
		return nil
	},
}

// Caches returns the Runtime's caches as the extension takes them, and names those whose credentials the garden lacks.
func (in Input) Caches() (caches []kimv1.RegistryCacheConfigSpec, lacking []string) {
	for _, entry := range in.Runtime.Spec.ImageRegistryCache {
		if cache, complete := in.cacheOf(entry); complete {
			caches = append(caches, cache)
		} else {
			lacking = append(lacking, entry.Namespace+"/"+entry.Name)
		}
	}
	return caches, lacking
}

// cacheOf falls back on the Secret that the Shoot uses already, which bridges the moment of a replacement.
func (in Input) cacheOf(entry kimv1.ImageRegistryCache) (cache kimv1.RegistryCacheConfigSpec, complete bool) {
	cache = entry.Config
	if cache.SecretReferenceName == nil || *cache.SecretReferenceName == "" {
		cache.SecretReferenceName = nil
		return cache, true
	}
	if name, known := in.CacheSecrets[entry.UID]; known {
		cache.SecretReferenceName = &name
	} else {
		_, live := findCache(in.Live, cache.Upstream)
		cache.SecretReferenceName = live.SecretReferenceName
	}
	return cache, cache.SecretReferenceName != nil
}

// HasCache tells whether the live Shoot holds a cache as its entry describes it.
func (in Input) HasCache(entry kimv1.ImageRegistryCache) bool {
	cache, complete := in.cacheOf(entry)
	_, live := findCache(in.Live, cache.Upstream)
	return complete && equality.Semantic.DeepEqual(live, cache)
}

// findCache returns a Shoot's cache of a registry twice: whole, and the fields that are ours.
func findCache(shoot *gardener.Shoot, upstream string) (whole tree, ours kimv1.RegistryCacheConfigSpec) {
	var config struct {
		Caches []*runtime.RawExtension `json:"caches"`
	}
	if shoot != nil && findExtension(shoot, cacheExtension) != nil && readConfig(findExtension(shoot, cacheExtension).ProviderConfig, &config) == nil {
		for _, item := range config.Caches {
			var cache kimv1.RegistryCacheConfigSpec
			if item != nil && readConfig(item, &cache) == nil && cache.Upstream == upstream {
				return parse(item.Raw), cache
			}
		}
	}
	return tree{}, ours
}

func (b *build) setCaches(caches []kimv1.RegistryCacheConfigSpec) {
	var (
		items   []any
		secrets []string
	)
	for _, cache := range caches {
		// 168h and 168h0m0s are the same, and writing one over the other would start a reconcile.
		item, live := findCache(b.shoot, cache.Upstream)
		if !equality.Semantic.DeepEqual(live, cache) {
			maps.DeleteFunc(item, func(key string, _ any) bool { return slices.Contains(cacheKeys, key) })
			overlay(item, toTree(cache))
		}
		items = append(items, item)
		if name := cache.SecretReferenceName; name != nil {
			secrets = append(secrets, *name)
			b.referSecret(*name, *name)
		}
	}
	spec := &b.shoot.Spec
	spec.Resources = slices.DeleteFunc(spec.Resources, func(r gardener.NamedResourceReference) bool {
		return strings.HasPrefix(r.Name, CacheSecretPrefix) && !slices.Contains(secrets, r.Name)
	})
	if len(caches) == 0 {
		spec.Extensions = slices.DeleteFunc(spec.Extensions, func(e gardener.Extension) bool { return e.Type == cacheExtension })
		return
	}
	extension := b.extension(cacheExtension)
	extension.Disabled = new(false)
	extension.ProviderConfig = editConfig(extension.ProviderConfig, func(config tree) {
		config["apiVersion"], config["kind"], config["caches"] = "registry.extensions.gardener.cloud/v1alpha3", "RegistryConfig", items
	})
}

// RefersTo tells whether a Shoot lists a garden Secret among its resources.
func RefersTo(shoot *gardener.Shoot, secret string) bool {
	return slices.ContainsFunc(shoot.Spec.Resources, func(r gardener.NamedResourceReference) bool { return r.ResourceRef == secretReference(secret) })
}

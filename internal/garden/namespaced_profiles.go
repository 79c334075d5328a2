package garden

import (
	"context"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/kyma-project/kim/internal/kube"
)

// NamespacedProfiles watches the project's NamespacedCloudProfiles. Every controller waits until all of the garden's
// main cache is filled, so these have a cache of their own: without the right to list them, only their versions are unknown.
type NamespacedProfiles struct {
	cache    cache.Cache
	informer cache.Informer
}

func (n *NamespacedProfiles) watch(ctx context.Context, own cache.Cache) (err error) {
	n.cache = own
	n.informer, err = own.GetInformer(ctx, &gardener.NamespacedCloudProfile{})
	return err
}

// Specs returns what each offers, by NAMESPACE/NAME. It returns none until the cache is filled.
func (n *NamespacedProfiles) Specs(ctx context.Context) (map[string]gardener.CloudProfileSpec, error) {
	if !n.informer.HasSynced() {
		return nil, nil
	}
	var list gardener.NamespacedCloudProfileList
	err := n.cache.List(ctx, &list)
	specs := map[string]gardener.CloudProfileSpec{}
	for _, profile := range list.Items {
		// Gardener merges the parent's versions into the status.
		if profile.Status.ObservedGeneration > 0 {
			specs[profile.Namespace+"/"+profile.Name] = profile.Status.CloudProfileSpec
		}
	}
	return specs, err
}

// OnChange returns a source that no controller has to wait for.
func (n *NamespacedProfiles) OnChange(changed func(kube.Queue)) source.Source {
	return source.Func(func(ctx context.Context, queue kube.Queue) error {
		go func() {
			if n.cache.WaitForCacheSync(ctx) {
				changed(queue)
			}
		}()
		_, err := n.informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc: func(any) { changed(queue) }, UpdateFunc: func(_, _ any) { changed(queue) }, DeleteFunc: func(any) { changed(queue) },
		})
		return err
	})
}

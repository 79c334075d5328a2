package garden

import (
	"context"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/shoot"
)

// shootsPerPage weighs the budget, of which each page takes a request, against the memory for a page of whole Shoots.
const shootsPerPage = 500

// newInformer fills the cache of Shoots from a list in pages. By default they would come one by one through
// a watch, which costs the garden's two API servers several times as much.
func newInformer(source toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	if _, ok := kind.(*gardener.Shoot); ok {
		lister := toolscache.ToListerWithContext(source)
		source = pagedShoots{&toolscache.ListWatch{
			WatchFuncWithContext: toolscache.ToWatcherWithContext(source).WatchWithContext,
			ListWithContextFunc: func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
				return listShoots(ctx, lister)
			},
		}}
	}
	return toolscache.NewSharedIndexInformer(source, kind, resync, indexers)
}

type pagedShoots struct{ *toolscache.ListWatch }

func (pagedShoots) IsWatchListSemanticsUnSupported() bool {
	return true
}

// listShoots asks for the latest state. For any that is older, a server may ignore the page size.
func listShoots(ctx context.Context, source toolscache.ListerWithContext) (runtime.Object, error) {
	all, _, err := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page, err := source.ListWithContext(ctx, options)
		if shoots, ok := page.(*gardener.ShootList); ok {
			for i := range shoots.Items {
				shoot.Slim(&shoots.Items[i])
			}
		}
		return page, err
	}).ListWithAlloc(ctx, metav1.ListOptions{Limit: shootsPerPage})
	return all, err
}

// listShoots reads the project's Shoots from the garden itself, for a decision that must not rest on a cache. They are slimmed, and by name.
func (g *Garden) listShoots(ctx context.Context) (map[string]*gardener.Shoot, error) {
	all, err := listShoots(ctx, &toolscache.ListWatch{ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page := &gardener.ShootList{}
		return page, g.Direct.List(ctx, page, client.InNamespace(g.Namespace), client.Limit(options.Limit), client.Continue(options.Continue))
	}})
	if err != nil {
		return nil, err
	}
	shoots := map[string]*gardener.Shoot{}
	return shoots, meta.EachListItem(all, func(item runtime.Object) error {
		if live, ok := item.(*gardener.Shoot); ok {
			shoots[live.Name] = live
		}
		return nil
	})
}

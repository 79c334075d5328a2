package kube

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

// ErrRewound says that an API server has gone back to an earlier state.
var ErrRewound = errors.New("the API server is behind our cache, as after a restore of etcd")

// WithRewindCheck calls stop instead of resuming from a resource version that the server has not reached. Such a
// watch would stay silent, and the cache would keep objects from before the restore until the process ends.
func WithRewindCheck(source toolscache.ListerWatcher, stop func(error)) toolscache.ListerWatcher {
	lister, watcher := toolscache.ToListerWithContext(source), toolscache.ToWatcherWithContext(source)
	check := func(ctx context.Context, seen string) error {
		if seen == "" || seen == "0" {
			return nil
		}
		page, err := lister.ListWithContext(ctx, metav1.ListOptions{Limit: 1})
		if err != nil {
			return err
		}
		list, err := meta.ListAccessor(page)
		if err != nil {
			return err
		}
		order, err := resourceversion.CompareResourceVersion(list.GetResourceVersion(), seen)
		if err == nil && order < 0 {
			err = fmt.Errorf("%w: it is at the resource version %s, and we have seen %s", ErrRewound, list.GetResourceVersion(), seen)
			stop(err)
		}
		return err
	}
	return &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			if err := check(ctx, options.ResourceVersion); err != nil {
				return nil, err
			}
			return lister.ListWithContext(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			if err := check(ctx, options.ResourceVersion); err != nil {
				return nil, err
			}
			return watcher.WatchWithContext(ctx, options)
		},
	}
}

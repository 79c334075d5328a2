// Package relist has an informer list again when its server may have been restored from a backup. A resumed watch would
// never report the objects that the restore has changed.
package relist

import (
	"context"
	"errors"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/kube"
)

// AfterRewind has the informer start from nothing when the server is behind the version that the informer has seen.
func AfterRewind(source toolscache.ListerWatcher) toolscache.ListerWatcher {
	checked := toolscache.ToListerWatcherWithContext(kube.WithRewindCheck(source, func(error) {}))
	expire := func(ctx context.Context, err error) error {
		if !errors.Is(err, kube.ErrRewound) {
			return err
		}
		log.FromContext(ctx).Info("Listing again", "cause", err.Error())
		return apierrors.NewResourceExpired(err.Error())
	}
	return &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := checked.ListWithContext(ctx, options)
			return list, expire(ctx, err)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			watcher, err := checked.WatchWithContext(ctx, options)
			return watcher, expire(ctx, err)
		},
	}
}

// AfterFailure resumes no watch after a failed request. A busy server that was restored meanwhile may already have
// passed the version that the informer has seen, so a comparison of versions would not notice the restore.
func AfterFailure(source toolscache.ListerWatcher) toolscache.ListerWatcher {
	next := toolscache.ToListerWatcherWithContext(source)
	var failed atomic.Bool
	return &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := next.ListWithContext(ctx, options)
			failed.Store(err != nil)
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			if resumes := !ptr.Deref(options.SendInitialEvents, false); resumes && failed.Load() {
				return nil, apierrors.NewResourceExpired("the server has not answered for a while, and may have been restored")
			}
			watcher, err := next.WatchWithContext(ctx, options)
			failed.Store(err != nil)
			return watcher, err
		},
	}
}

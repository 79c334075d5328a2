package kimctl

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// stateDeleted is shown once for a Runtime that has gone.
const stateDeleted kimv1.State = "Deleted"

// visible drops what the narrow table does not show.
func (q *query) visible(l listed) listed {
	if q.output == "" || q.output == "name" {
		return listed{Name: l.Name, State: l.State, Health: l.Health, Seed: l.Seed, Kubernetes: l.Kubernetes}
	}
	return l
}

// watchRuntimes prints a Runtime once more when it stops matching, so that one sees a cluster recover.
func (q *query) watchRuntimes(ctx context.Context, resourceVersion string, names []string, list []listed, printOne func(listed) error) error {
	shown := map[string]listed{}
	for _, l := range list {
		shown[l.Name] = l
	}
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, resourceVersion, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			request, err := q.requestForRuntimes(q.selector)
			if err != nil {
				return nil, err
			}
			return request.Param("watch", "true").Param("allowWatchBookmarks", "true").Param("resourceVersion", options.ResourceVersion).Watch(ctx)
		},
	})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		rt, ok := event.Object.(*kimv1.Runtime)
		if !ok {
			return fmt.Errorf("watching the Runtimes: %w", apierrors.FromObject(event.Object))
		}
		l, matches := listedOf(rt), q.matches(rt, names)
		if event.Type == watch.Deleted {
			matches = false
			if rt.DeletionTimestamp != nil || q.selector == "" {
				l.State = stateDeleted
			}
		}
		before, known := shown[rt.Name]
		delete(shown, rt.Name)
		if matches {
			shown[rt.Name] = l
		}
		if (matches || known) && !reflect.DeepEqual(q.visible(before), q.visible(l)) {
			if err := printOne(l); err != nil {
				return err
			}
		}
	}
	return errors.Join(errors.New("the watch has ended"), ctx.Err())
}

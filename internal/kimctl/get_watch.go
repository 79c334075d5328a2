package kimctl

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/view"
)

// stateDeleted is shown once for a Runtime that has gone.
const stateDeleted kimv1.State = "Deleted"

// visible drops what the narrow table does not show.
func (q *query) visible(l view.Listed) view.Listed {
	if q.output == "" || q.output == "name" {
		return view.Listed{Name: l.Name, State: l.State, Health: l.Health, Seed: l.Seed, Kubernetes: l.Kubernetes}
	}
	return l
}

// watchRuntimes prints a Runtime once more when it stops matching, so that one sees a cluster recover.
func (q *query) watchRuntimes(ctx context.Context, resourceVersion string, names []string, list []view.Listed, printOne func(view.Listed) error) error {
	shown := map[string]view.Listed{}
	for _, l := range list {
		shown[l.Name] = l
	}
	watcher, err := q.lister.Watch(ctx, q.selector, resourceVersion)
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		rt, ok := event.Object.(*kimv1.Runtime)
		if !ok {
			return fmt.Errorf("watching the Runtimes: %w", apierrors.FromObject(event.Object))
		}
		l, matches := view.ListedOf(rt), q.matches(rt, names)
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

package garden

import (
	"context"
	"maps"
	"sync"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/seed"
)

// Seeds returns the Seeds as last seen. While the garden is unreachable that is what
// was there before; until it has been reached once, Seeds waits rather than answer with none.
func (g *Garden) Seeds(ctx context.Context) (seed.World, error) {
	var (
		seeds    gardener.SeedList
		profiles gardener.CloudProfileList
	)
	for _, list := range []client.ObjectList{&seeds, &profiles} {
		if err := g.Cache.List(ctx, list); err != nil {
			return seed.World{}, err
		}
	}
	counts, err := g.usage.snapshot(ctx)
	world := seed.World{Seeds: seeds.Items, Profiles: map[string]gardener.CloudProfileSpec{}, Usage: counts, Project: g.project}
	for _, profile := range profiles.Items {
		world.Profiles[profile.Name] = profile.Spec
	}
	return world, err
}

// OnSeedChange returns the sources of all changes that can alter whether a Seed fits. Heartbeats are not among them.
func (g *Garden) OnSeedChange(changed func(kube.Queue)) []source.Source {
	return []source.Source{
		kube.OnChange(g.Cache, &gardener.Seed{}, func(_ context.Context, c kube.Change[*gardener.Seed], queue kube.Queue) {
			if c.Before != nil && c.After != nil {
				before := *c.Before
				before.ResourceVersion = c.After.ResourceVersion
				if equality.Semantic.DeepEqual(&before, c.After) {
					return
				}
			}
			changed(queue)
		}),
		kube.OnChange(g.Cache, &gardener.CloudProfile{}, func(_ context.Context, _ kube.Change[*gardener.CloudProfile], queue kube.Queue) {
			changed(queue)
		}),
		source.Func(func(ctx context.Context, queue kube.Queue) error {
			g.usage.subscribe(func(name string) {
				// Only a Seed with a limit can fill up.
				if s, err := kube.Find[gardener.Seed](ctx, g.Cache, "", name); err != nil || s != nil && s.Status.Allocatable != nil {
					changed(queue)
				}
			})
			return nil
		}),
	}
}

// usage counts our Shoots on each Seed as they come and go, so that no check has to scan the fleet.
type usage struct {
	synced <-chan struct{}

	mu          sync.Mutex
	counts      map[string]int
	subscribers []func(seed string)
}

func (u *usage) follow(ctx context.Context, watched cache.Cache) error {
	informer, err := watched.GetInformer(ctx, &gardener.Shoot{})
	if err != nil {
		return err
	}
	u.counts = map[string]int{}
	registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerDetailedFuncs{
		AddFunc:    func(after any, initial bool) { u.move(nil, after, initial) },
		UpdateFunc: func(before, after any) { u.move(before, after, false) },
		DeleteFunc: func(before any) { u.move(before, nil, false) },
	})
	if err != nil {
		return err
	}
	u.synced = registration.HasSyncedChecker().Done()
	return nil
}

func (u *usage) move(before, after any, initial bool) {
	from, to := seedsOf(before), seedsOf(after)
	if maps.Equal(from, to) {
		return
	}
	u.mu.Lock()
	for name := range from {
		u.counts[name]--
	}
	for name := range to {
		u.counts[name]++
	}
	subscribers := u.subscribers
	u.mu.Unlock()

	maps.Copy(from, to)
	for name := range from {
		for _, notify := range subscribers {
			if !initial {
				notify(name)
			}
		}
	}
}

func seedsOf(object any) map[string]int {
	if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	var shoots []*gardener.Shoot
	if shoot, ok := object.(*gardener.Shoot); ok {
		shoots = append(shoots, shoot)
	}
	return helper.CalculateSeedUsage(shoots)
}

func (u *usage) subscribe(notify func(seed string)) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.subscribers = append(u.subscribers, notify)
}

func (u *usage) snapshot(ctx context.Context) (map[string]int, error) {
	select {
	case <-u.synced:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	return maps.Clone(u.counts), nil
}

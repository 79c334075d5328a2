package facts

import (
	"cmp"
	"context"
	"slices"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/seed"
)

// Seeds returns what the scheduler would decide by. From a cache, that is what was last seen; until the garden
// has been reached once, Seeds waits rather than answer with none.
func (g Gatherer) Seeds(ctx context.Context) (seed.World, error) {
	var seeds gardener.SeedList
	if err := g.Garden.List(ctx, &seeds, client.UnsafeDisableDeepCopy); err != nil {
		return seed.World{}, err
	}
	profiles, err := g.CloudProfiles(ctx)
	if err != nil {
		return seed.World{}, err
	}
	world := seed.World{Seeds: seeds.Items, Profiles: map[string]gardener.CloudProfileSpec{}, Project: g.Builder.Config.Gardener.ProjectName}
	for _, profile := range profiles {
		world.Profiles[profile.Name] = profile.Spec
	}
	if slices.ContainsFunc(seeds.Items, func(s gardener.Seed) bool { return s.Status.Allocatable != nil }) {
		world.Usage, err = g.seedUsage(ctx)
	}
	return world, err
}

func (g Gatherer) seedUsage(ctx context.Context) (map[string]int, error) {
	var list gardener.ShootList
	err := g.Garden.List(ctx, &list, client.UnsafeDisableDeepCopy)
	shoots := make([]*gardener.Shoot, len(list.Items))
	for i := range list.Items {
		shoots[i] = &list.Items[i]
	}
	return helper.CalculateSeedUsage(shoots), err
}

// CloudProfiles lists those of the garden, by name.
func (g Gatherer) CloudProfiles(ctx context.Context) ([]gardener.CloudProfile, error) {
	var list gardener.CloudProfileList
	err := g.Garden.List(ctx, &list, client.UnsafeDisableDeepCopy)
	slices.SortFunc(list.Items, func(a, b gardener.CloudProfile) int { return cmp.Compare(a.Name, b.Name) })
	return list.Items, err
}

// SeedOf is nil for a Shoot without one.
func (g Gatherer) SeedOf(ctx context.Context, live *gardener.Shoot) (*gardener.Seed, error) {
	if live.Spec.SeedName == nil {
		return nil, nil
	}
	return kube.Peek[gardener.Seed](ctx, g.Garden, "", *live.Spec.SeedName)
}

// Info is the provisioning info of a Runtime's cluster.
func (g Gatherer) Info(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) (cluster.Info, error) {
	host, err := g.SeedOf(ctx, live)
	return cluster.InfoOf(rt, live, ptr.Deref(host, gardener.Seed{}).Spec.Provider.Region), err
}

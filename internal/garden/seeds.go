package garden

import (
	"context"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/kyma-project/kim/internal/kube"
)

// OnSeedChange returns the sources of all changes that can alter whether a Seed fits. Heartbeats are not among them.
func (g *Garden) OnSeedChange(changed func(kube.Queue)) []source.Source {
	return []source.Source{
		kube.OnChange(g.Cache, &gardener.Seed{}, func(_ context.Context, c kube.Change[*gardener.Seed], queue kube.Queue) {
			if c.Before == nil || c.After == nil || !isHeartbeat(*c.Before, c.After) {
				changed(queue)
			}
		}),
		kube.OnChange(g.Cache, &gardener.CloudProfile{}, func(_ context.Context, _ kube.Change[*gardener.CloudProfile], queue kube.Queue) {
			changed(queue)
		}),
		kube.OnChange(g.Cache, &gardener.Shoot{}, func(ctx context.Context, c kube.Change[*gardener.Shoot], queue kube.Queue) {
			from, to := seedsOf(c.Before), seedsOf(c.After)
			if !c.Initial && from != to && g.anyHasLimit(ctx, from.spec, from.status, to.spec, to.status) {
				changed(queue)
			}
		}),
	}
}

func isHeartbeat(before gardener.Seed, after *gardener.Seed) bool {
	before.ResourceVersion = after.ResourceVersion
	return equality.Semantic.DeepEqual(&before, after)
}

// seedNames differ while a control plane is migrated. The Shoot then counts on both Seeds.
type seedNames struct{ spec, status string }

func seedsOf(live *gardener.Shoot) seedNames {
	if live == nil {
		return seedNames{}
	}
	return seedNames{spec: ptr.Deref(live.Spec.SeedName, ""), status: ptr.Deref(live.Status.SeedName, "")}
}

// anyHasLimit tells whether one of the Seeds can fill up. One that cannot be read may.
func (g *Garden) anyHasLimit(ctx context.Context, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		seed, err := kube.Peek[gardener.Seed](ctx, g.Cache, "", name)
		return err != nil || seed != nil && seed.Status.Allocatable != nil
	})
}

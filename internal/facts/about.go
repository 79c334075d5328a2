package facts

import (
	"context"
	"errors"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/view"
)

// gardenPatience keeps a description quick when the garden is the problem.
const gardenPatience = 10 * time.Second

// A Connector returns a Gatherer that can read the garden too.
type Connector func(context.Context) (Gatherer, error)

// About gathers what describes a Runtime. A failed read becomes a note, and does not lose the rest.
func (g Gatherer) About(ctx context.Context, rt *kimv1.Runtime, connect Connector, now time.Time) view.RuntimeFacts {
	about := view.RuntimeFacts{Runtime: rt, Now: now}
	if stored, err := g.Kubeconfig(ctx, rt); err != nil {
		about.Notes = append(about.Notes, "The kubeconfig's dates are left out: "+err.Error())
	} else {
		about.Kubeconfig = stored
	}
	found := lookInGarden(ctx, rt, connect)
	about.Shoot, about.Seed = found.shoot, found.seed
	if found.shootErr != nil {
		about.Notes = append(about.Notes, "Shown from the Runtime's status: "+found.shootErr.Error())
	}
	if found.seedErr != nil {
		about.Notes = append(about.Notes, "The Seed is shown by its name alone: "+found.seedErr.Error())
	}
	return about
}

type inGarden struct {
	shoot             *gardener.Shoot
	seed              *gardener.Seed
	shootErr, seedErr error
}

func lookInGarden(ctx context.Context, rt *kimv1.Runtime, connect Connector) inGarden {
	g, err := connect(ctx)
	if err != nil {
		return inGarden{shootErr: err}
	}
	// Not by the context alone, which the client's discovery ignores.
	answers := make(chan inGarden, 1)
	go func() {
		live, err := g.Shoot(ctx, rt.Spec.Shoot.Name)
		found := inGarden{shootErr: err}
		if ownership.Owns(rt, live) {
			found.shoot = live
			found.seed, found.seedErr = g.SeedOf(ctx, live)
		}
		answers <- found
	}()
	select {
	case found := <-answers:
		return found
	case <-time.After(gardenPatience):
		return inGarden{shootErr: errors.New("the garden did not answer within " + gardenPatience.String())}
	}
}

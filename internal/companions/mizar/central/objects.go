package central

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
)

// placed is all bouncers and dividers.
type placed struct {
	bouncers []api.Bouncer
	dividers []api.Divider
}

func listPlaced(ctx context.Context, reader client.Reader, options ...client.ListOption) (placed, error) {
	var (
		bouncers api.BouncerList
		dividers api.DividerList
	)
	err := errors.Join(reader.List(ctx, &bouncers, options...), reader.List(ctx, &dividers, options...))
	return placed{bouncers.Items, dividers.Items}, err
}

func (p placed) droplets() sets.Set[string] {
	names := sets.New[string]()
	for _, bouncer := range p.bouncers {
		names.Insert(bouncer.Spec.Droplet)
	}
	for _, divider := range p.dividers {
		names.Insert(divider.Spec.Droplet)
	}
	return names
}

// readObjects gathers what the routes follow from. They are the cache's own objects.
func readObjects(ctx context.Context, reader client.Reader) (network.Objects, error) {
	var (
		vpcs     api.VpcList
		subnets  api.SubnetList
		droplets api.DropletList
	)
	shared := client.UnsafeDisableDeepCopy
	p, err := listPlaced(ctx, reader, shared)
	err = errors.Join(err, reader.List(ctx, &vpcs, shared), reader.List(ctx, &subnets, shared), reader.List(ctx, &droplets, shared))
	return network.Objects{Vpcs: vpcs.Items, Subnets: subnets.Items, Bouncers: p.bouncers, Dividers: p.dividers, Droplets: droplets.Items}, err
}

package central

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/kube"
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

// readObjects gathers what the routes follow from.
func readObjects(ctx context.Context, reader client.Reader) (network.Objects, error) {
	var (
		vpcs    api.VpcList
		subnets api.SubnetList
	)
	p, err := listPlaced(ctx, reader)
	if err := errors.Join(err, reader.List(ctx, &vpcs), reader.List(ctx, &subnets)); err != nil {
		return network.Objects{}, err
	}
	objects := network.Objects{Vpcs: vpcs.Items, Subnets: subnets.Items, Bouncers: p.bouncers, Dividers: p.dividers}
	for name := range p.droplets() {
		droplet, err := kube.Find[api.Droplet](ctx, reader, api.SystemNamespace, name)
		if err != nil {
			return network.Objects{}, err
		}
		if droplet != nil {
			objects.Droplets = append(objects.Droplets, *droplet)
		}
	}
	return objects, nil
}

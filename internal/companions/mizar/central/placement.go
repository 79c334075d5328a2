package central

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/kube"
)

// place creates the VPC's missing Bouncers and Dividers, and deletes all others.
func (p *vpcPass) place(ctx context.Context) error {
	var (
		bouncers []*api.Bouncer
		dividers []*api.Divider
	)
	for i := range p.subnets {
		subnet := &p.subnets[i]
		if p.refused[subnet.Name] != nil {
			continue
		}
		for _, droplet := range network.Place(string(subnet.UID), int(subnet.Spec.Bouncers), network.BouncersOf(subnet, p.placed.bouncers), p.droplets) {
			bouncers = append(bouncers, &api.Bouncer{ObjectMeta: placedMeta(subnet, droplet), Spec: api.BouncerSpec{VPC: p.key.Name, Subnet: subnet.Name, Droplet: droplet}})
		}
	}
	if p.working() && (!p.terminating() || len(p.subnets) > 0) {
		for _, droplet := range network.Place(string(p.vpc.UID), int(p.vpc.Spec.Dividers), network.DividersOf(p.vpc, p.placed.dividers), p.droplets) {
			dividers = append(dividers, &api.Divider{ObjectMeta: placedMeta(p.vpc, droplet), Spec: api.DividerSpec{VPC: p.key.Name, Droplet: droplet}})
		}
	}
	return errors.Join(
		replace(ctx, p.Client, p.placed.bouncers, bouncers, func(a, b *api.Bouncer) bool { return a.Spec == b.Spec }),
		replace(ctx, p.Client, p.placed.dividers, dividers, func(a, b *api.Divider) bool { return a.Spec == b.Spec }),
	)
}

// placedMeta hashes the Droplet's name, which alone may be as long as a name can be.
func placedMeta(owner client.Object, droplet string) metav1.ObjectMeta {
	sum := sha256.Sum256([]byte(droplet))
	return metav1.ObjectMeta{Namespace: owner.GetNamespace(), Name: fmt.Sprintf("%s-%x", owner.GetName(), sum[:5])}
}

func replace[T any, P interface {
	*T
	client.Object
}](ctx context.Context, writer client.Writer, current []T, wanted []P, same func(P, P) bool) (err error) {
	for i := range current {
		if !slices.ContainsFunc(wanted, func(object P) bool { return same(object, &current[i]) }) {
			err = errors.Join(err, kube.Remove(ctx, writer, P(&current[i])))
		}
	}
	for _, object := range wanted {
		if slices.ContainsFunc(current, func(existing T) bool { return same(object, &existing) }) {
			continue
		}
		// A namespace that is being deleted takes no new objects, and that must not hold up the rest of its deletion.
		if createErr := writer.Create(ctx, object); !apierrors.HasStatusCause(createErr, "NamespaceTerminating") {
			err = errors.Join(err, createErr)
		}
	}
	return err
}

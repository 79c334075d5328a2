package runtime

import (
	"cmp"
	"context"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// claim makes sure that the Shoot's name and the runtime ID are this Runtime's alone. Only then does
// it get the finalizer, so a Runtime that names what is another's can be deleted without harm.
func claim(ctx context.Context, p *pass) error {
	rt := p.Runtime
	if p.rival == nil && p.foreign == nil && !controllerutil.ContainsFinalizer(rt, kimv1.Finalizer) {
		p.claims.LockKey(rt.ID())
		defer func() { _ = p.claims.UnlockKey(rt.ID()) }()
		if err := p.weighClaims(ctx, p.Live); err != nil {
			return err
		}
	}
	switch {
	case p.rival != nil && p.rival.ID() == rt.ID():
		return stall(kimv1.ReasonConflict, "metadata.labels[%s]: the runtime ID %s belongs to the Runtime %s", kimv1.LabelRuntimeID, rt.ID(), p.rival.Name)
	case p.rival != nil:
		return stall(kimv1.ReasonConflict, "spec.shoot.name: the Shoot %s belongs to the Runtime %s", rt.Spec.Shoot.Name, p.rival.Name)
	case p.foreign != nil:
		return stall(kimv1.ReasonConflict, "spec.shoot.name: the Shoot %s exists, and its runtime ID is %q, not %q", p.foreign.Name, shoot.RuntimeID(p.foreign), rt.ID())
	case p.Live != nil && shoot.RuntimeID(p.Live) != rt.ID():
		return stall(kimv1.ReasonConflict, "metadata.labels[%s]: the runtime ID cannot change; set it back to %s", kimv1.LabelRuntimeID, shoot.RuntimeID(p.Live))
	}
	return retry(kimv1.ReasonKCPErr, "adding the finalizer", kube.EditMeta(ctx, p.KCP.Client, rt, func() { controllerutil.AddFinalizer(rt, kimv1.Finalizer) }))
}

// weighClaims finds out whether the Shoot of the Runtime's name, if there is one, is its own.
func (p *pass) weighClaims(ctx context.Context, live *gardener.Shoot) error {
	rt := p.Runtime
	p.Live, p.foreign, p.rival = nil, nil, nil
	others, err := p.rivalsOf(ctx, rt)
	if err != nil {
		return err
	}
	for _, listed := range others {
		// A list may lack the finalizer that another worker has just added; a get does not.
		other, err := kube.Find[kimv1.Runtime](ctx, p.KCP.Client, listed.Namespace, listed.Name)
		if err != nil {
			return err
		}
		theirs, err := kube.Find[gardener.Shoot](ctx, p.Garden.Cache, p.Garden.Namespace, listed.Spec.Shoot.Name)
		if err != nil {
			return err
		}
		if other != nil && outranks(other, theirs, rt, live) {
			p.rival = other
		}
	}
	if live != nil && (shoot.WrittenFor(live, rt) || p.rival == nil && shoot.RuntimeID(live) == rt.ID()) {
		p.Live = live
	} else {
		p.foreign = live
	}
	return nil
}

// rivalsOf lists the other Runtimes with the same runtime ID or Shoot name, for reading only.
func (r *Reconciler) rivalsOf(ctx context.Context, rt *kimv1.Runtime) ([]*kimv1.Runtime, error) {
	sameID, err := r.runtimesWith(ctx, byID, rt.ID())
	if err != nil {
		return nil, err
	}
	sameShoot, err := r.runtimesWith(ctx, byShoot, rt.Spec.Shoot.Name)
	return slices.DeleteFunc(append(sameID, sameShoot...), func(other *kimv1.Runtime) bool { return other.Name == rt.Name }), err
}

// outranks decides between two Runtimes, each with the Shoot of its name. A copied manifest brings its
// finalizer along, so the evidence that cannot be copied weighs most.
func outranks(a *kimv1.Runtime, aShoot *gardener.Shoot, b *kimv1.Runtime, bShoot *gardener.Shoot) bool {
	evidence := func(rt *kimv1.Runtime, live *gardener.Shoot) (weight int) {
		carriesID := live != nil && shoot.RuntimeID(live) == rt.ID()
		for _, holds := range []bool{
			carriesID && shoot.WrittenFor(live, rt),
			carriesID,
			rt.Status.ProvisioningCompleted,
			controllerutil.ContainsFinalizer(rt, kimv1.Finalizer),
			rt.Name == rt.ID(),
		} {
			if weight *= 2; holds {
				weight++
			}
		}
		return weight
	}
	return cmp.Or(
		cmp.Compare(evidence(b, bShoot), evidence(a, aShoot)),
		a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
		cmp.Compare(a.Name, b.Name),
	) < 0
}

// confirmShoot asks the garden itself about a Shoot that the cache does not have.
func (p *pass) confirmShoot(ctx context.Context) error {
	live, err := kube.Find[gardener.Shoot](ctx, p.Garden.Direct, p.Garden.Namespace, p.Runtime.Spec.Shoot.Name)
	if err != nil {
		return retry(kimv1.ReasonGardenErr, "checking that the Shoot is gone", err)
	}
	if live == nil {
		return nil
	}
	shoot.Slim(live)
	return p.weighClaims(ctx, live)
}

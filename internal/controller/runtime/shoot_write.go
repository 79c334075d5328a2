package runtime

import (
	"cmp"
	"context"
	"errors"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/answer"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// writeShoot creates the Shoot, or sends it what has changed in one patch.
func writeShoot(ctx context.Context, p *pass) error {
	err := p.applyChanges(ctx)
	p.unapplied = !status.Of(err).Done()
	return err
}

func (p *pass) applyChanges(ctx context.Context) error {
	if missing := p.Runtime.MissingLabels(); len(missing) > 0 {
		return status.Stall(kimv1.ReasonMissingLabels, "metadata.labels lacks %s", strings.Join(missing, ", "))
	}
	plan, err := p.Builder.Plan(p.Input)
	if errors.Is(err, shoot.ErrOperatorCIDRs) {
		_, problem := p.Facts.OperatorCIDRs(ctx)
		return status.Wait(kimv1.ReasonKCPErr, "%v", errors.Join(err, problem))
	} else if err != nil {
		return err
	}
	if plan.OnlyGeneration {
		p.generationToRecord, plan.Shoot = plan.Shoot, nil
	}
	changes := p.Live == nil || len(plan.Changes) > 0 || p.Force
	switch {
	case p.Runtime.Suspended() && changes:
		return errSuspended
	case p.Runtime.Suspended():
		return nil
	case plan.Shoot == nil:
		p.closeForcedUpdate()
		return nil
	}
	err = p.carryOut(ctx, plan)
	if plan.Reload || !changes {
		return status.AsUpkeep(err)
	}
	return cmp.Or[error](err, status.ErrChanged)
}

// carryOut lets a customer's change go before those that nobody waits for.
func (p *pass) carryOut(ctx context.Context, plan shoot.Plan) error {
	if plan.Reload || p.Runtime.InRollout() {
		release, ok := p.Garden.Reloads.Try()
		if !ok {
			p.wakeAt(p.Clock.Now().Add(garden.Pause()))
			return status.Continue(kimv1.ReasonShootUpdating, "Waiting for a turn to update the Shoot")
		}
		defer release()
	} else if priorityOf(p.Runtime) == kube.Background {
		ctx = garden.WithPriority(ctx, kube.UnderWay) // A changed label leaves the generation alone, but a customer waits.
	}
	if err := p.checkSeeds(ctx, plan.Shoot); err != nil {
		return err
	}
	if err := p.sendUnlessRefused(p.withLastLook(ctx, plan), plan); err != nil {
		return err
	}
	p.closeForcedUpdate()
	return nil
}

// closeForcedUpdate notes what comes with a forced update besides the Shoot's write.
func (p *pass) closeForcedUpdate() {
	if p.Force {
		p.fulfilled = append(p.fulfilled, kimv1.AnnotationForce)
		p.Builder.RecordSharedTenant(p.Input, p.records.Checkpoint, shoot.ForcesSharedTenant(p.Runtime))
	}
}

// withLastLook stops an update that has been taken back, or suspended, while it waited for the budget. It may delete a pool.
func (p *pass) withLastLook(ctx context.Context, plan shoot.Plan) context.Context {
	if !plan.Operates {
		return ctx
	}
	return garden.WithLastLook(ctx, func() error {
		rt := p.Runtime
		latest, err := kube.Find[kimv1.Runtime](ctx, p.KCP.Direct, rt.Namespace, rt.Name)
		if err != nil {
			return status.Retry(kimv1.ReasonKCPErr, "reading the Runtime once more", err)
		}
		if latest == nil || latest.UID != rt.UID || latest.Generation != rt.Generation || latest.Suspended() || p.Force && !latest.Requested(kimv1.AnnotationForce) {
			return status.Continue(kimv1.ReasonNewGeneration, "The Runtime has changed while its update waited for the garden")
		}
		return nil
	})
}

var errSuspended = status.Wait(kimv1.ReasonSuspended, "A change waits until the annotation %s is removed", kimv1.AnnotationSuspend)

// checkSeeds applies only before the Shoot exists: afterwards, the state of the Seeds is Gardener's concern.
func (p *pass) checkSeeds(ctx context.Context, desired *gardener.Shoot) error {
	spec := p.Runtime.Spec.Shoot
	if p.Live != nil || !ptr.Deref(spec.EnforceSeedLocation, false) {
		return nil
	}
	// Noted before the look, so that a Seed which turns usable right after it still wakes us.
	p.seedless.Store(p.Runtime.Name, struct{}{})
	world, err := p.Facts.Seeds(ctx)
	if err != nil {
		return status.RetryGarden("reading the Seeds", err)
	}
	refusal := world.Refusal(desired, func(region string) *gardener.Shoot { return p.Builder.Placement(spec.Provider.Type, region) })
	if refusal != "" {
		return status.Stall(kimv1.ReasonSeedNotFound, "%s", refusal)
	}
	p.seedless.Delete(p.Runtime.Name)
	return nil
}

// sendUnlessRefused repeats a write that Gardener has refused only when the write, or the Shoot's state, has changed, or after a while.
func (p *pass) sendUnlessRefused(ctx context.Context, plan shoot.Plan) error {
	known := &p.memory.shootRefusal
	write := shoot.Hash([]any{plan.Shoot.Spec, plan.Shoot.Labels, plan.Shoot.Annotations, shoot.State(plan.Shoot), p.Runtime.Generation, p.Runtime.Annotations})
	if !known.appliesTo(write, p.Clock.Now()) {
		*known = refusal{}
		err := p.sendWithNeededFields(ctx, plan)
		_, final := errors.AsType[*shoot.Invalid](err)
		_, stopped := errors.AsType[*status.Outcome](err)
		switch meaning := answer.Classify(err); {
		case err == nil || final || stopped:
			return err
		case meaning != answer.NotNow && meaning != answer.Invalid:
			return status.RetryGarden("writing the Shoot", err)
		case meaning == answer.Invalid && p.refusesCaches(err):
			p.keepCachesAfter(err)
			return p.applyChanges(ctx)
		}
		*known = refusal{write: write, until: p.Clock.Now().Add(refusalTime), outcome: p.outcomeOfRefusal(plan, err)}
	}
	if p.Live == nil && p.Login != nil {
		if err := kube.Remove(ctx, p.Garden.Client, p.Login); err != nil {
			return status.RetryGarden("removing the authentication ConfigMap of a refused Shoot", err)
		}
	}
	p.wakeAt(known.until)
	return known.outcome
}

// sendWithNeededFields lets a customer's update win over a kept field. Only Gardener can tell that the update needs
// one: it refuses the Shoot as long as that stays, and accepts it otherwise.
func (p *pass) sendWithNeededFields(ctx context.Context, plan shoot.Plan) error {
	refusal := p.sendAll(ctx, plan)
	if answer.Classify(refusal) != answer.Invalid || p.Live == nil || p.Force || plan.Reload || p.Runtime.InRollout() {
		return refusal
	}
	for _, needed := range shoot.KeptOneByOne(p.Runtime) {
		in := p.Input
		in.Needed = needed
		wider, err := p.Builder.Plan(in)
		if err != nil || wider.Shoot == nil || len(wider.Overrides) == len(plan.Overrides) {
			continue
		}
		if err := p.sendAll(ctx, wider); answer.Classify(err) != answer.Invalid {
			return err
		}
	}
	return refusal
}

func (p *pass) sendAll(ctx context.Context, plan shoot.Plan) error {
	if err := p.reserveAuditLog(ctx); err != nil {
		return err
	}
	if err := p.writeLogin(ctx, plan.Login); err != nil {
		return err
	}
	return p.send(ctx, plan)
}

func (p *pass) outcomeOfRefusal(plan shoot.Plan, refusal error) error {
	switch {
	case answer.Classify(refusal) == answer.NotNow:
		return status.Wait(kimv1.ReasonShootBusy, "The change is sent when the Shoot's state allows it: %v", refusal)
	case plan.Reload:
		return status.Wait(kimv1.ReasonUpdateErr, "Gardener refuses a change that nobody has asked for in the Runtime: %v", refusal)
	case p.Live == nil:
		return status.Stall(kimv1.ReasonCreationErr, "Gardener refuses the Shoot: %v", refusal)
	}
	return status.Stall(kimv1.ReasonUpdateErr, "Gardener refuses the Shoot: %v", refusal)
}

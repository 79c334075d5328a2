package runtime

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

// writeShoot creates the Shoot, or sends it what has changed in one patch.
func writeShoot(ctx context.Context, p *pass) error {
	p.unapplied = true
	if missing := p.Runtime.MissingLabels(); len(missing) > 0 {
		return stall(kimv1.ReasonMissingLabels, "metadata.labels lacks %s", strings.Join(missing, ", "))
	}
	plan, err := p.Builder.Plan(p.Input)
	if errors.Is(err, shoot.ErrOperatorCIDRs) {
		_, problem := p.readOperatorCIDRs(ctx)
		return wait(kimv1.ReasonKCPErr, "%v", errors.Join(err, problem))
	} else if err != nil {
		return err
	}
	if plan.OnlyGeneration {
		p.generationToRecord, plan.Shoot = plan.Shoot, nil
	}
	changes := p.Live == nil || len(plan.Changes) > 0 || p.Force
	if p.suspended() {
		p.unapplied = changes
		if !changes {
			return nil
		}
		p.settled = false
		return errSuspended
	}
	if plan.Shoot != nil {
		p.settled = p.settled && (plan.Reload || !changes)
		if plan.Reload || p.Runtime.InRollout() {
			release, ok := p.Garden.Reloads.Try()
			if !ok {
				p.wakeAt(p.Clock.Now().Add(garden.Pause()))
				return &outcome{severity: busy, reason: kimv1.ReasonShootUpdating, message: "Waiting for a turn to update the Shoot"}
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
	}
	p.unapplied = false
	p.closeForcedUpdate()
	return nil
}

// closeForcedUpdate notes what comes with a forced update besides the Shoot's write.
func (p *pass) closeForcedUpdate() {
	if p.Force {
		p.fulfilled = append(p.fulfilled, kimv1.AnnotationForce)
		p.Builder.RecordSharedTenant(p.Input, p.checkpoint, true)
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
			return retry(kimv1.ReasonKCPErr, "reading the Runtime once more", err)
		}
		if latest == nil || latest.UID != rt.UID || latest.Generation != rt.Generation || latest.Suspended() || p.Force && !latest.Requested(kimv1.AnnotationForce) {
			return &outcome{severity: busy, reason: kimv1.ReasonNewGeneration, message: "The Runtime has changed while its update waited for the garden"}
		}
		return nil
	})
}

var errSuspended = wait(kimv1.ReasonSuspended, "A change waits until the annotation %s is removed", kimv1.AnnotationSuspend)

// checkSeeds applies only before the Shoot exists: afterwards, the state of the Seeds is Gardener's concern.
func (p *pass) checkSeeds(ctx context.Context, desired *gardener.Shoot) error {
	spec := p.Runtime.Spec.Shoot
	if p.Live != nil || !ptr.Deref(spec.EnforceSeedLocation, false) {
		return nil
	}
	// Noted before the look, so that a Seed which turns usable right after it still wakes us.
	p.seedless.Store(p.Runtime.Name, true)
	world, err := p.Garden.Seeds(ctx)
	if err != nil {
		return retryGarden("reading the Seeds", err)
	}
	refusal := world.Refusal(desired, func(region string) *gardener.Shoot { return p.Builder.Placement(spec.Provider.Type, region) })
	if refusal != "" {
		return stall(kimv1.ReasonSeedNotFound, "%s", refusal)
	}
	p.seedless.Delete(p.Runtime.Name)
	return nil
}

// sendUnlessRefused repeats a write that Gardener has refused only when the write, or the Shoot's state, has changed, or after a while.
func (p *pass) sendUnlessRefused(ctx context.Context, plan shoot.Plan) error {
	known := &p.backoff.shootRefusal
	write := shoot.Hash([]any{plan.Shoot.Spec, plan.Shoot.Labels, plan.Shoot.Annotations, shoot.State(plan.Shoot), p.Runtime.Generation, p.Runtime.Annotations})
	if !known.appliesTo(write, p.Clock.Now()) {
		*known = refusal{}
		if err := p.reserveAuditLog(ctx); err != nil {
			return err
		}
		err := p.writeLogin(ctx, plan.Login)
		if err == nil {
			err = p.send(ctx, plan)
		}
		_, final := errors.AsType[*shoot.Invalid](err)
		if _, stopped := errors.AsType[*outcome](err); final || stopped || err == nil {
			return err
		}
		var result error
		switch answer := garden.Classify(err); {
		case answer == garden.NotNow:
			result = wait(kimv1.ReasonShootBusy, "The change is sent when the Shoot's state allows it: %v", err)
		case answer != garden.Invalid:
			return retryGarden("writing the Shoot", err)
		case p.blameCaches(err):
			return writeShoot(ctx, p)
		case plan.Reload:
			result = wait(kimv1.ReasonUpdateErr, "Gardener refuses a change that nobody has asked for in the Runtime: %v", err)
		case p.Live == nil:
			result = stall(kimv1.ReasonCreationErr, "Gardener refuses the Shoot: %v", err)
		default:
			result = stall(kimv1.ReasonUpdateErr, "Gardener refuses the Shoot: %v", err)
		}
		*known = refusal{write: write, until: p.Clock.Now().Add(refusalTime), outcome: result}
	}
	if p.Live == nil && p.Login != nil {
		if err := kube.Remove(ctx, p.Garden.Client, p.Login); err != nil {
			return retryGarden("removing the authentication ConfigMap of a refused Shoot", err)
		}
	}
	p.wakeAt(known.until)
	return known.outcome
}

// writeLogin comes before the Shoot's write, since Gardener checks that the authentication ConfigMap exists.
func (p *pass) writeLogin(ctx context.Context, login *corev1.ConfigMap) (err error) {
	switch {
	case login == nil:
		return nil
	case p.Login == nil:
		err = p.Garden.Client.Create(ctx, login)
	default:
		err = p.Garden.Client.Update(ctx, login)
	}
	if err == nil {
		p.Login = login
	} else if apierrors.IsAlreadyExists(err) {
		// The cache leaves out the ConfigMaps that Gardener publishes for each Shoot, so it would never get this one.
		var hidden corev1.ConfigMapList
		readErr := p.Garden.Direct.List(ctx, &hidden, client.InNamespace(login.Namespace), client.MatchingFields{"metadata.name": login.Name})
		if len(hidden.Items) > 0 && slices.Contains(garden.PublishedRoles, hidden.Items[0].Labels[constants.GardenRole]) {
			return &shoot.Invalid{Reason: kimv1.ReasonConflict, Message: "the ConfigMap " + login.Name + " in the garden has Gardener's label " + constants.GardenRole + "; remove the label"}
		}
		err = cmp.Or(readErr, err)
	}
	return err
}

func (p *pass) send(ctx context.Context, plan shoot.Plan) error {
	if cause := p.causeOf(plan); cause != "" {
		p.noteCause(plan.Shoot, cause, strings.Join(shoot.Paths(plan.Changes), ", "))
	}
	if p.Live != nil {
		log.FromContext(ctx).Info("Updating the Shoot", "fields", shoot.Paths(plan.Changes))
		// The copy says how things stand once this write has succeeded.
		after := *p
		after.checkpoint, after.fulfilled = p.checkpoint.DeepCopy(), slices.Clone(p.fulfilled)
		after.closeForcedUpdate()
		after.addCopy(plan.Shoot)
		var rollouts kimv1.RuntimeRolloutList
		if err := p.KCP.Cache.List(ctx, &rollouts); err != nil {
			return retry(kimv1.ReasonKCPErr, "reading the RuntimeRollouts", err)
		}
		rollout.CopyRecords(p.Runtime, rollouts.Items, plan.Shoot)
		return p.patchShootOnly(ctx, plan.Shoot)
	}
	log.FromContext(ctx).Info("Creating the Shoot")
	p.addCopy(plan.Shoot)
	if err := p.Garden.Client.Create(ctx, plan.Shoot); err != nil {
		if garden.Unanswered(err) {
			p.checkpoint.UnansweredCreate = new(metav1.NewTime(p.Clock.Now()))
		}
		return err
	}
	p.checkpoint = &kimv1.Checkpoint{UID: p.Runtime.UID, ShootUID: plan.Shoot.UID, SharedTenant: p.checkpoint.SharedTenant, SharedTenantSerial: p.checkpoint.SharedTenantSerial}
	return p.wrote(plan.Shoot)
}

// patchShoot takes the Runtime's copy along.
func (p *pass) patchShoot(ctx context.Context, desired *gardener.Shoot) error {
	if len(shoot.Diff(p.Live, desired)) == 0 {
		return nil
	}
	p.addCopy(desired)
	return p.patchShootOnly(ctx, desired)
}

// patchShootOnly sends an empty patch only for a request for a retry that is on the Shoot already: Gardener takes that up with a write.
func (p *pass) patchShootOnly(ctx context.Context, desired *gardener.Shoot) error {
	if len(shoot.Diff(p.Live, desired)) == 0 && !shoot.RetryWaitsForWrite(desired) {
		return nil
	}
	if err := p.Garden.Client.Patch(ctx, desired, client.RawPatch(types.JSONPatchType, shoot.Patch(p.Live, desired))); err != nil {
		return err
	}
	return p.wrote(desired)
}

// wrote lets the later steps see the Shoot that the garden answered with.
func (p *pass) wrote(live *gardener.Shoot) error {
	shoot.Slim(live)
	p.Garden.Written.Note(live)
	p.Live = live
	p.judge()
	if p.Runtime.DeletionTimestamp != nil {
		return nil
	}
	return p.readRecord()
}

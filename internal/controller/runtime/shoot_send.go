package runtime

import (
	"cmp"
	"context"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/answer"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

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
	p.notePlan(plan)
	if p.Live != nil {
		log.FromContext(ctx).Info("Updating the Shoot", "fields", shoot.Paths(plan.Changes))
		// The copy says how things stand once this write has succeeded.
		after := *p
		after.records.Checkpoint, after.fulfilled = p.records.Checkpoint.DeepCopy(), slices.Clone(p.fulfilled)
		after.closeForcedUpdate()
		after.addCopy(plan.Shoot)
		rollouts, err := p.Facts.Rollouts(ctx)
		if err != nil {
			return status.Retry(kimv1.ReasonKCPErr, "reading the RuntimeRollouts", err)
		}
		rollout.CopyRecords(p.Runtime, rollouts, plan.Shoot)
		return p.patchShootOnly(ctx, plan.Shoot)
	}
	log.FromContext(ctx).Info("Creating the Shoot")
	p.addCopy(plan.Shoot)
	if err := p.Garden.Client.Create(ctx, plan.Shoot); err != nil {
		if answer.Unanswered(err) {
			p.records.Checkpoint.UnansweredCreate = new(metav1.NewTime(p.Clock.Now()))
		}
		return err
	}
	p.records.Checkpoint = &kimv1.Checkpoint{UID: p.Runtime.UID, ShootUID: plan.Shoot.UID, SharedTenant: p.records.Checkpoint.SharedTenant, SharedTenantSerial: p.records.Checkpoint.SharedTenantSerial}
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
	p.Applied, p.Baseline = p.Builder.LastApplied(p.Input)
	return p.keepBaseline()
}

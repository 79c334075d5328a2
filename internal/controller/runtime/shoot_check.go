package runtime

import (
	"context"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// checkShoot keeps a lost cluster from being replaced by an empty one, and brings the checkpoint up to date with the Shoot.
func checkShoot(ctx context.Context, p *pass) error {
	p.records.Recreating = p.recreating()
	if p.Live == nil && !p.records.Recreating {
		if err := p.checkLost(ctx); err != nil {
			return err
		}
	}
	if p.Live != nil && p.Live.DeletionTimestamp != nil {
		return status.Stall(kimv1.ReasonShootLost, "someone else is deleting the Shoot %s", p.Live.Name)
	}
	// An earlier release could stop between the confirmation and the deletion.
	if _, rescued := p.Runtime.Rescued(); rescued {
		if err := p.withdrawConfirmation(ctx); err != nil {
			return status.AsUpkeep(err)
		}
	}
	p.Builder.RecordSharedTenant(p.Input, p.records.Checkpoint, p.Live == nil)
	return p.keepBaseline()
}

// keepBaseline puts the last-applied record in the checkpoint while the Shoot does not have all of it.
func (p *pass) keepBaseline() error {
	if !p.Baseline {
		p.records.Checkpoint.Baseline = ""
		return nil
	}
	if err := p.Applied.CheckSize(); err != nil {
		return err
	}
	p.records.Checkpoint.Baseline = p.Applied.String()
	return nil
}

// recreating stays true for the new Shoot, in case we stopped before the annotations were tidied.
func (p *pass) recreating() bool {
	if !p.Runtime.Requested(kimv1.AnnotationRecreate) {
		return false
	}
	earlier := shoot.Checkpoint(p.Runtime).ShootUID
	return p.Live == nil || shoot.WrittenFor(p.Live, p.Runtime) && (!shoot.Built(p.Live) || earlier != "" && earlier != p.Live.UID)
}

func (p *pass) checkLost(ctx context.Context) error {
	// A backup of the old operator's Runtimes has neither status nor annotation, but it has the GardenerCluster.
	if !p.provisioned() && p.Evidence.Cluster == nil {
		return nil
	}
	if err := p.gatherAgain(ctx, p.Garden.Confirmed()); err != nil {
		return status.AsUpkeep(err)
	}
	switch {
	case p.Owner.Conflict != "":
		return status.Stall(kimv1.ReasonConflict, "%s", p.Owner.Conflict)
	case p.Live != nil:
		return holdOutdated(ctx, p)
	}
	return status.Stall(kimv1.ReasonShootLost, "the Shoot %s was provisioned and no longer exists; to get a new, empty cluster, annotate the Runtime with %s=true",
		p.Runtime.Spec.Shoot.Name, kimv1.AnnotationRecreate)
}

package runtime

import (
	"context"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// loadLastApplied finds out what the Shoot was last given, and keeps a lost cluster from being replaced by an empty one.
func loadLastApplied(ctx context.Context, p *pass) error {
	if p.recreating() {
		p.provisioned, p.status.ProvisioningCompleted = false, false
	} else if p.Live == nil {
		if err := p.checkLost(ctx); err != nil {
			return err
		}
	}
	if p.Live != nil && p.Live.DeletionTimestamp != nil {
		return stall(kimv1.ReasonShootLost, "someone else is deleting the Shoot %s", p.Live.Name)
	}
	// An earlier release could stop between the confirmation and the deletion.
	if _, rescued := p.Runtime.Rescued(); rescued {
		if err := p.withdrawConfirmation(ctx); err != nil {
			return err
		}
	}
	p.Builder.RecordSharedTenant(p.Input, p.checkpoint, p.Live == nil)
	return p.readRecord()
}

func (p *pass) readRecord() error {
	var baseline bool
	p.Applied, baseline = p.Builder.LastApplied(p.Input)
	if !baseline {
		p.checkpoint.Baseline = ""
	} else if err := p.Applied.CheckSize(); err != nil {
		return err
	} else {
		p.checkpoint.Baseline = p.Applied.String()
	}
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
	cluster, err := kube.Find[kimv1.GardenerCluster](ctx, p.KCP.Client, kimv1.Namespace, p.Runtime.ID())
	if err != nil || !p.provisioned && cluster == nil {
		return err
	}
	switch err := p.decideOwner(ctx, p.Garden.Direct); {
	case err != nil:
		return err
	case p.owner.Conflict != "":
		return stall(kimv1.ReasonConflict, "%s", p.owner.Conflict)
	case p.Live != nil:
		return holdOutdated(ctx, p)
	}
	return stall(kimv1.ReasonShootLost, "the Shoot %s was provisioned and no longer exists; to get a new, empty cluster, annotate the Runtime with %s=true",
		p.Runtime.Spec.Shoot.Name, kimv1.AnnotationRecreate)
}

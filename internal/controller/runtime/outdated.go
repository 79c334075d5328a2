package runtime

import (
	"context"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/restore"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// judge compares the Runtime with the garden's copy of it.
func (p *pass) judge() {
	if p.Live != nil {
		p.records.Copy = new(restore.Judge(p.Builder, p.Runtime, p.Live))
	}
}

// outdated says why the Runtime may be older than its cluster, or is empty.
func (p *pass) outdated() string {
	if p.Live == nil {
		return ""
	}
	return p.records.Copy.Outdated
}

// holdOutdated keeps a restored Runtime from undoing what its customer has asked for since the backup.
func holdOutdated(_ context.Context, p *pass) error {
	if p.Live == nil {
		return nil
	}
	p.fulfilled = append(p.fulfilled, kimv1.AnnotationAccept)
	if cause := p.outdated(); cause != "" {
		if _, onShoot := shoot.RecordOn(p.Live); onShoot {
			p.records.Checkpoint.Baseline = "" // It is from the backup, and the Shoot's own record is later.
		}
		return status.Wait(kimv1.ReasonMayBeOutdated, "Nothing is changed, because the Runtime may be older than its cluster: %s. Run 'kimctl recover %s'. To apply the Runtime as it is, annotate it with %s=%s",
			cause, p.Runtime.Name, kimv1.AnnotationAccept, restore.Token(p.Runtime, p.Live))
	}
	return nil
}

// noteFailureBeforeRestore keeps a Runtime that was restored, or that adopts a Shoot, from retrying an operation that
// may be Gardener's own: the checkpoint that could tell is lost. It tells whether the status has changed. The note must
// be stored before anything is written to the Shoot, which then has this Runtime's UID and no longer shows the restore.
func noteFailureBeforeRestore(rt *kimv1.Runtime, claimed *gardener.Shoot) (changed bool) {
	if claimed == nil || !shoot.Failed(claimed) || shoot.RuntimeID(claimed) != rt.ID() {
		return false
	}
	record, onShoot := shoot.RecordOn(claimed)
	checkpoint := shoot.Checkpoint(rt)
	_, rescued := rt.Rescued()
	newObject := record.UID != rt.UID && checkpoint.ShootUID == "" && !rescued
	wasHeld := rt.Status.Copy != nil && rt.Status.Copy.Outdated != ""
	if !onShoot || !newObject && !wasHeld || checkpoint.FailedBeforeRestore == record.Operation {
		return false
	}
	checkpoint.FailedBeforeRestore = record.Operation
	rt.Status.Checkpoint = checkpoint
	return true
}

// runHeld keeps a cluster within reach while its Runtime or its deletion is held.
func (p *pass) runHeld(ctx context.Context) {
	if p.Live == nil || !p.provisioned() && !shoot.Built(p.Live) {
		return
	}
	held := []step{{run: ensureKubeconfig, condition: kubeconfigReady}, {run: reportRevocation, condition: status.Condition{Type: kimv1.ConditionConfigured}}}
	// A backup may hold a request for a rotation that has been served since.
	if p.outdated() == "" {
		held = append(held, step{run: rotateCA, condition: caRotated})
	}
	p.runAll(ctx, held)
}

// reportRevocation shows removed access that is left while nothing else is done inside the cluster.
func reportRevocation(_ context.Context, p *pass) error {
	onlyWaits := []string{kimv1.ReasonMayBeOutdated, kimv1.ReasonGrantsPending, kimv1.ReasonSuspended}
	for _, task := range []kimv1.Task{kimv1.TaskAdministrators, kimv1.TaskLogins} {
		if record := p.Runtime.Status.InCluster[task]; record.UID == p.Runtime.UID && record.LastError != nil && !slices.Contains(onlyWaits, record.LastError.Reason) {
			return status.Warn(record.LastError.Reason, "%s", record.LastError.Message)
		}
	}
	if p.outdated() != "" || !meta.IsStatusConditionTrue(p.Runtime.Status.Conditions, kimv1.ConditionConfigured) {
		return status.ErrSkipped
	}
	return nil
}

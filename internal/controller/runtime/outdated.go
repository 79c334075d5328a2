package runtime

import (
	"context"
	"slices"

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

// noteFailureBeforeRestore keeps a restored Runtime from retrying an operation that may be Gardener's own: the
// checkpoint that could tell is lost. It is no step, since a pass that ends early stores the new checkpoint too.
func (p *pass) noteFailureBeforeRestore() {
	record, onShoot := shoot.RecordOn(p.Live)
	_, rescued := p.Runtime.Rescued()
	newObject := record.UID != p.Runtime.UID && shoot.Checkpoint(p.Runtime).ShootUID == "" && !rescued
	wasHeld := p.Runtime.Status.Copy != nil && p.Runtime.Status.Copy.Outdated != ""
	if onShoot && shoot.Failed(p.Live) && (wasHeld || newObject) {
		p.records.Checkpoint.FailedBeforeRestore = record.Operation
	}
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

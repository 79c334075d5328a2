package runtime

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/restore"
	"github.com/kyma-project/kim/internal/shoot"
)

// judge compares the Runtime with the garden's copy of it.
func (p *pass) judge() {
	if p.Live != nil {
		p.status.Copy = new(restore.Judge(p.Builder, p.Runtime, p.Live))
	}
}

// outdated says why the Runtime may be older than its cluster, or is empty.
func (p *pass) outdated() string {
	if p.Live == nil {
		return ""
	}
	return p.status.Copy.Outdated
}

// holdOutdated keeps a restored Runtime from undoing what its customer has asked for since the backup.
func holdOutdated(_ context.Context, p *pass) error {
	if p.Live == nil {
		return nil
	}
	p.fulfilled = append(p.fulfilled, kimv1.AnnotationAccept)
	if cause := p.outdated(); cause != "" {
		p.settled = false
		if _, onShoot := shoot.RecordOn(p.Live); onShoot {
			p.checkpoint.Baseline = "" // It is from the backup, and the Shoot's own record is later.
		}
		return wait(kimv1.ReasonMayBeOutdated, "Nothing is changed, because the Runtime may be older than its cluster: %s. Run 'kimctl recover %s'. To apply the Runtime as it is, annotate it with %s=%s",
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
		p.checkpoint.FailedBeforeRestore = record.Operation
	}
}

// runHeld keeps a cluster within reach while its Runtime or its deletion is held.
func (p *pass) runHeld(ctx context.Context) {
	if p.Live == nil || !p.provisioned && !shoot.Built(p.Live) {
		return
	}
	held := []step{{run: ensureKubeconfig, condition: kubeconfigReady}, {run: reportRevocation, condition: condition{name: kimv1.ConditionConfigured}}}
	// A backup may hold a request for a rotation that has been served since.
	if p.outdated() == "" {
		held = append(held, step{run: rotateCA, condition: caRotated})
	}
	for _, s := range held {
		p.run(ctx, []step{s})
	}
}

// reportRevocation shows removed access that is left while nothing else is done inside the cluster.
func reportRevocation(_ context.Context, p *pass) error {
	onlyWaits := []string{kimv1.ReasonMayBeOutdated, kimv1.ReasonGrantsPending, kimv1.ReasonSuspended}
	for _, task := range []kimv1.Task{kimv1.TaskAdministrators, kimv1.TaskLogins} {
		if record := p.status.InCluster[task]; record.UID == p.Runtime.UID && record.LastError != nil && !slices.Contains(onlyWaits, record.LastError.Reason) {
			return warn(record.LastError.Reason, "%s", record.LastError.Message)
		}
	}
	if p.outdated() != "" || !meta.IsStatusConditionTrue(p.status.Conditions, kimv1.ConditionConfigured) {
		return errSkip
	}
	return nil
}

package runtime

import (
	"cmp"
	"context"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/metrics"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

var deletionSteps = []step{
	{run: adopt, condition: status.Deprovisioned, required: true},
	{run: deleteShoot, condition: status.Deprovisioned, required: true},
}

// cleanupSteps run in order once the Shoot is gone, unless it was another's.
var cleanupSteps = []step{
	{run: findRuntimeIDs, condition: status.Deprovisioned, required: true},
	{run: releaseAuditLogs, condition: status.Deprovisioned, required: true},
	{run: removeCacheSecrets, condition: status.Deprovisioned, required: true},
	{run: removeCopyParts, condition: status.Deprovisioned, required: true},
	{run: removeLogin, condition: status.Deprovisioned, required: true},
	{run: removeKubeconfig, condition: status.Deprovisioned, required: true},
}

// loserSteps run for a Runtime whose Shoot has been adopted by another.
var loserSteps = []step{{run: removeFormerKubeconfig, condition: status.Deprovisioned, required: true}}

// admissionTime is how long the garden may go on with a request that we have given up on.
const admissionTime = time.Minute

// finalize lets the Runtime go once nothing of it is left. KEB then frees the cloud account.
func (p *pass) finalize(ctx context.Context) (err error) {
	rt := p.Runtime
	if p.memory.released || !controllerutil.ContainsFinalizer(rt, kimv1.Finalizer) {
		return nil
	}
	if p.memory.deletionSeen.IsZero() {
		p.memory.deletionSeen = p.Clock.Now()
	}
	if !p.removeAll(ctx) {
		return p.reportDeletion(ctx)
	}
	err = kube.EditMeta(ctx, p.KCP.Client, rt, func() { controllerutil.RemoveFinalizer(rt, kimv1.Finalizer) })
	if err == nil && !p.DryRun {
		metrics.CountDeletion(rt, p.Clock.Now())
	}
	err = client.IgnoreNotFound(err)
	p.memory.released = err == nil
	return err
}

// removeAll tells whether the Runtime may go.
func (p *pass) removeAll(ctx context.Context) bool {
	// It is too late to spare a Shoot that is being deleted, so we see that out.
	if p.Live == nil || p.Live.DeletionTimestamp == nil {
		uninstalling, err := p.Uninstalling(ctx, "runtimes")
		if err != nil {
			failure := status.Of(status.Retry(kimv1.ReasonKCPErr, "checking whether the operator is being uninstalled", err))
			failure.Condition = status.Deprovisioned
			p.outcomes = append(p.outcomes, failure)
			return false
		}
		if uninstalling {
			log.FromContext(ctx).Info("Leaving the Shoot in place, because the Runtime CRD or its namespace is being deleted")
			return true
		}
	}
	if !p.run(ctx, deletionSteps) {
		return false
	}
	switch {
	case p.Owner.Verdict == ownership.Absent:
		return p.run(ctx, cleanupSteps)
	case p.Owner.Verdict == ownership.Anothers && ownership.HasOwned(p.Runtime):
		return p.run(ctx, loserSteps)
	}
	return true
}

// reportDeletion first keeps the cluster within reach, if its deletion is held or delayed.
func (p *pass) reportDeletion(ctx context.Context) error {
	reason := status.Worst(p.outcomes).Reason
	if slices.Contains(kimv1.DeletionHolds, reason) || reason == kimv1.ReasonDeletionDelayed {
		p.Builder.RecordSharedTenant(p.Input, p.records.Checkpoint, false)
		p.runHeld(ctx)
		p.runOne(ctx, step{run: keepCopy, condition: copyStored})
	}
	return p.report(ctx)
}

// deleteShoot is done when the garden itself says that no Shoot of ours is there.
func deleteShoot(ctx context.Context, p *pass) error {
	if p.Owner.Verdict == ownership.Absent || p.Owner.Verdict == ownership.Anothers {
		if err := p.gatherAgain(ctx, p.Garden.Confirmed()); err != nil {
			return err
		}
	}
	if p.Live == nil {
		return p.awaitAbsence(ctx)
	}
	live, desired := p.Live, p.Live.DeepCopy()
	if live.DeletionTimestamp != nil {
		p.records.Deletion.Phase, p.records.Deletion.HeldByBrake = kimv1.DeletionStarted, false
	}
	switch {
	case live.DeletionTimestamp == nil:
		if err := p.startDeletion(ctx); err != nil {
			return err
		}
	case shoot.Failed(live):
		if at := shoot.RetryDeletionAt(live, p.RetryDelay); p.Clock.Now().Before(at) && !p.Runtime.Requested(kimv1.AnnotationRetry) {
			p.wakeAt(at)
		} else {
			metav1.SetMetaDataAnnotation(&desired.ObjectMeta, constants.GardenerOperation, constants.ShootOperationRetry)
			if err := p.patchShootOnly(ctx, desired); err != nil {
				return status.RetryGarden("asking Gardener to retry the deletion", err)
			}
			p.fulfilled = append(p.fulfilled, kimv1.AnnotationRetry)
		}
		fallthrough
	case shoot.Troubled(live) && live.Status.LastOperation.Type == gardener.LastOperationTypeDelete:
		return status.Wait(kimv1.ReasonGardenerErr, "The deletion is blocked, and will be tried again: %s", shoot.Errors(live))
	}
	return status.Wait(kimv1.ReasonShootDeleting, "Gardener is deleting the cluster")
}

// awaitAbsence holds a Runtime without a Shoot of its own while a cluster may still run on its cloud account.
func (p *pass) awaitAbsence(ctx context.Context) error {
	switch p.Owner.Verdict {
	case ownership.Disputed:
		return status.Wait(kimv1.ReasonConflict, "Nothing is deleted while it is not clear whose the Shoot is: %s", p.Owner.Conflict)
	case ownership.Anothers:
		return nil
	}
	if sent := p.lastPossibleCreate(); p.Clock.Since(sent) < admissionTime {
		p.wakeAt(sent.Add(admissionTime))
		return status.Wait(kimv1.ReasonShootDeleting, "Waiting to see whether Gardener still creates the Shoot: the request for it got no answer")
	}
	// The garden may have lost a Shoot whose cluster runs on, and KEB frees the cloud account once the Runtime has gone.
	if p.records.Deletion.Phase == "" {
		return p.passGuards(ctx)
	}
	return nil
}

// lastPossibleCreate is the latest time at which a request to create the Shoot may have gone unanswered, or zero.
func (p *pass) lastPossibleCreate() time.Time {
	if sent := p.records.Checkpoint.UnansweredCreate; sent != nil {
		return sent.Time
	}
	// The authentication ConfigMap is written right before the Shoot, so the last leader may have died during that request.
	if p.Login != nil && p.records.Checkpoint.ShootUID == "" && !p.provisioned() && p.records.Deletion.Phase == "" && !p.memory.seenAlive {
		return p.memory.deletionSeen
	}
	return time.Time{}
}

// findRuntimeIDs goes by the GardenerClusters that we made for the Shoot, since the label may have changed.
func findRuntimeIDs(ctx context.Context, p *pass) error {
	clusters, err := p.Facts.ClustersOf(ctx, p.Runtime.Spec.Shoot.Name)
	for _, cluster := range clusters {
		if ownership.MadeForRuntime(&cluster) {
			p.ids = append(p.ids, cluster.Name)
		}
	}
	if len(p.ids) == 0 {
		p.ids = []string{p.Runtime.ID()}
	}
	return status.Retry(kimv1.ReasonKCPErr, "looking for the GardenerCluster", err)
}

// warnOfLeftover is for what a feature has left behind when its rights went with it. That holds up no deletion.
func (p *pass) warnOfLeftover(ctx context.Context, reason, message string, cause error) {
	log.FromContext(ctx).Error(cause, "Warning: cannot clean up after a feature that is off", "leftover", message)
	p.event(corev1.EventTypeWarning, reason, message+": "+cause.Error())
}

// removeLogin deletes the authentication ConfigMap, which belongs to the Shoot of its name.
func removeLogin(ctx context.Context, p *pass) error {
	// By name, since one that was created by a request without an answer may not be in the cache yet.
	login := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: p.Garden.Namespace, Name: shoot.LoginPrefix + p.Runtime.Spec.Shoot.Name}}
	return status.RetryGarden("removing the authentication ConfigMap", client.IgnoreNotFound(p.Garden.Direct.Delete(ctx, login)))
}

// removeKubeconfig comes last: modules need the kubeconfig to clean up while the Shoot is being deleted.
func removeKubeconfig(ctx context.Context, p *pass) (err error) {
	for _, id := range p.ids {
		err = cmp.Or(err, p.removeKubeconfigOf(ctx, id))
	}
	return err
}

// removeFormerKubeconfig leaves the kubeconfig of a runtime ID that the Shoot or another Runtime has too.
func removeFormerKubeconfig(ctx context.Context, p *pass) error {
	id := p.Runtime.ID()
	e, err := p.Facts.Evidence(ctx, p.Runtime)
	if err != nil || e.Shoot == nil || shoot.RuntimeID(e.Shoot) == id || slices.ContainsFunc(e.Others, func(other ownership.Claim) bool { return other.Runtime.ID() == id }) {
		return status.RetryGarden("finding out whose the kubeconfig is", err)
	}
	return p.removeKubeconfigOf(ctx, id)
}

func (p *pass) removeKubeconfigOf(ctx context.Context, id string) error {
	name := p.Runtime.Spec.Shoot.Name
	cluster, err := kube.Find[kimv1.GardenerCluster](ctx, p.KCP.Direct, kimv1.Namespace, id)
	if cluster != nil && cluster.Spec.Shoot.Name == name && ownership.MadeForRuntime(cluster) {
		err = kube.Remove(ctx, p.KCP.Direct, cluster)
	}
	if err != nil {
		return status.Retry(kimv1.ReasonKCPErr, "removing the GardenerCluster", err)
	}
	secret, err := kube.Find[corev1.Secret](ctx, p.KCP.Direct, kimv1.Namespace, kimv1.KubeconfigSecret(id).Name)
	if secret != nil && secret.Labels[kimv1.LabelClusterName] == id && secret.Labels[kimv1.LabelShootName] == name {
		err = kube.Remove(ctx, p.KCP.Direct, secret)
	}
	return status.Retry(kimv1.ReasonKCPErr, "removing the kubeconfig", err)
}

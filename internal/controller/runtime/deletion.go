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
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

var deprovisioned = condition{name: kimv1.ConditionDeprovisioned}

var deletionSteps = []step{
	{run: adopt, condition: deprovisioned, required: true},
	{run: deleteShoot, condition: deprovisioned, required: true},
}

// cleanupSteps run in order once the Shoot is gone, unless it was another's.
var cleanupSteps = []step{
	{run: findRuntimeIDs, condition: deprovisioned, required: true},
	{run: releaseAuditLogs, condition: deprovisioned, required: true},
	{run: removeCacheSecrets, condition: deprovisioned, required: true},
	{run: removeCopyParts, condition: deprovisioned, required: true},
	{run: removeLogin, condition: deprovisioned, required: true},
	{run: removeKubeconfig, condition: deprovisioned, required: true},
}

// loserSteps run for a Runtime whose Shoot has been adopted by another.
var loserSteps = []step{{run: removeFormerKubeconfig, condition: deprovisioned, required: true}}

// admissionTime is how long the garden may go on with a request that we have given up on.
const admissionTime = time.Minute

// finalize lets the Runtime go once nothing of it is left. KEB then frees the cloud account.
func (p *pass) finalize(ctx context.Context) (err error) {
	rt := p.Runtime
	if p.backoff.released || !controllerutil.ContainsFinalizer(rt, kimv1.Finalizer) {
		return nil
	}
	if p.backoff.deletionSeen.IsZero() {
		p.backoff.deletionSeen = p.Clock.Now()
	}
	// It is too late to spare a Shoot that is being deleted, so we see that out.
	var uninstalling bool
	if p.Live == nil || p.Live.DeletionTimestamp == nil {
		uninstalling, err = p.Uninstalling(ctx, "runtimes")
	}
	switch {
	case err != nil:
		p.outcomes = []outcome{outcomeOf(retry(kimv1.ReasonKCPErr, "checking whether the operator is being uninstalled", err), 0)}
		return p.writeStatus(ctx)
	case uninstalling:
		log.FromContext(ctx).Info("Leaving the Shoot in place, because the Runtime CRD or its namespace is being deleted")
	case !p.run(ctx, deletionSteps), p.owner.Verdict == ownership.Absent && !p.run(ctx, cleanupSteps),
		p.owner.Verdict == ownership.Anothers && ownership.HasOwned(rt) && !p.run(ctx, loserSteps):
		if reason := worst(p.outcomes).reason; slices.Contains(kimv1.DeletionHolds, reason) || reason == kimv1.ReasonDeletionDelayed {
			p.Builder.RecordSharedTenant(p.Input, p.checkpoint, false)
			p.runHeld(ctx)
			p.run(ctx, []step{{run: keepCopy, condition: copyStored}})
		}
		if err := p.writeStatus(ctx); err != nil {
			return err
		}
		return p.tidyAnnotations(ctx)
	}
	err = client.IgnoreNotFound(kube.EditMeta(ctx, p.KCP.Client, rt, func() { controllerutil.RemoveFinalizer(rt, kimv1.Finalizer) }))
	p.backoff.released = err == nil
	return err
}

// deleteShoot is done when the garden itself says that no Shoot of ours is there.
func deleteShoot(ctx context.Context, p *pass) error {
	if p.owner.Verdict == ownership.Absent || p.owner.Verdict == ownership.Anothers {
		if err := p.decideOwner(ctx, p.Garden.Direct); err != nil {
			return err
		}
	}
	if p.Live == nil {
		return p.awaitAbsence(ctx)
	}
	live, desired := p.Live, p.Live.DeepCopy()
	if live.DeletionTimestamp != nil {
		p.status.Deletion.Phase, p.status.Deletion.HeldByBrake = kimv1.DeletionStarted, false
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
				return retryGarden("asking Gardener to retry the deletion", err)
			}
			p.fulfilled = append(p.fulfilled, kimv1.AnnotationRetry)
		}
		fallthrough
	case shoot.Troubled(live) && live.Status.LastOperation.Type == gardener.LastOperationTypeDelete:
		return wait(kimv1.ReasonGardenerErr, "The deletion is blocked, and will be tried again: %s", shoot.Errors(live))
	}
	return wait(kimv1.ReasonShootDeleting, "Gardener is deleting the cluster")
}

// awaitAbsence holds a Runtime without a Shoot of its own while a cluster may still run on its cloud account.
func (p *pass) awaitAbsence(ctx context.Context) error {
	switch p.owner.Verdict {
	case ownership.Disputed:
		return wait(kimv1.ReasonConflict, "Nothing is deleted while it is not clear whose the Shoot is: %s", p.owner.Conflict)
	case ownership.Anothers:
		return nil
	}
	if sent := p.lastPossibleCreate(); p.Clock.Since(sent) < admissionTime {
		p.wakeAt(sent.Add(admissionTime))
		return wait(kimv1.ReasonShootDeleting, "Waiting to see whether Gardener still creates the Shoot: the request for it got no answer")
	}
	// The garden may have lost a Shoot whose cluster runs on, and KEB frees the cloud account once the Runtime has gone.
	if p.status.Deletion.Phase == "" {
		return p.passGuards(ctx)
	}
	return nil
}

// lastPossibleCreate is the latest time at which a request to create the Shoot may have gone unanswered, or zero.
func (p *pass) lastPossibleCreate() time.Time {
	if sent := p.checkpoint.UnansweredCreate; sent != nil {
		return sent.Time
	}
	// The authentication ConfigMap is written right before the Shoot, so the last leader may have died during that request.
	if p.Login != nil && p.checkpoint.ShootUID == "" && !p.provisioned && p.status.Deletion.Phase == "" && !p.backoff.seenAlive {
		return p.backoff.deletionSeen
	}
	return time.Time{}
}

// findRuntimeIDs goes by the GardenerClusters that we made for the Shoot, since the label may have changed.
func findRuntimeIDs(ctx context.Context, p *pass) error {
	var clusters kimv1.GardenerClusterList
	err := p.KCP.Cache.List(ctx, &clusters, client.MatchingFields{fleet.ByShoot: p.Runtime.Spec.Shoot.Name})
	for _, cluster := range clusters.Items {
		if ownership.MadeForRuntime(&cluster) {
			p.ids = append(p.ids, cluster.Name)
		}
	}
	if len(p.ids) == 0 {
		p.ids = []string{p.Runtime.ID()}
	}
	return retry(kimv1.ReasonKCPErr, "looking for the GardenerCluster", err)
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
	return retryGarden("removing the authentication ConfigMap", client.IgnoreNotFound(p.Garden.Direct.Delete(ctx, login)))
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
	e, err := p.Evidence(ctx, p.Runtime, p.Garden.Client)
	if err != nil || e.Shoot == nil || shoot.RuntimeID(e.Shoot) == id || slices.ContainsFunc(e.Others, func(other ownership.Claim) bool { return other.Runtime.ID() == id }) {
		return retryGarden("finding out whose the kubeconfig is", err)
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
		return retry(kimv1.ReasonKCPErr, "removing the GardenerCluster", err)
	}
	secret, err := kube.Find[corev1.Secret](ctx, p.KCP.Direct, kimv1.Namespace, kimv1.KubeconfigSecret(id).Name)
	if secret != nil && secret.Labels[kimv1.LabelClusterName] == id && secret.Labels[kimv1.LabelShootName] == name {
		err = kube.Remove(ctx, p.KCP.Direct, secret)
	}
	return retry(kimv1.ReasonKCPErr, "removing the kubeconfig", err)
}

package runtime

import (
	"context"
	"errors"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/status"
)

// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimes,verbs=get

// startDeletion takes two passes. The first only says in the status that the deletion starts. Under its optimistic
// lock, either that write or a rescue comes first; and reading it back shows that the cache has all earlier deletions.
func (p *pass) startDeletion(ctx context.Context) error {
	if err := p.passGuards(ctx); err != nil {
		return err
	}
	if p.records.Deletion.Phase == "" && !p.DryRun {
		p.records.Deletion.Phase = kimv1.DeletionStarting
		p.wakeAt(p.Clock.Now())
		return status.Wait(kimv1.ReasonDeletionStarting, "The deletion is being passed on to Gardener")
	}

	guarded := garden.WithLastLook(ctx, func() error { return p.lookAtDeletion(ctx) })
	err := p.patchShootOnly(guarded, withAnnotations(p.Live, map[string]string{constants.ConfirmationDeletion: "true"}))
	if err == nil {
		log.FromContext(ctx).Info("Deleting the Shoot")
		// With this version as a precondition, a request that got no answer cannot be carried out once the confirmation is withdrawn.
		err = client.IgnoreNotFound(p.Garden.Client.Delete(guarded, p.Live.DeepCopy(), client.Preconditions{UID: &p.Live.UID, ResourceVersion: &p.Live.ResourceVersion}))
	}
	if stopped, ok := errors.AsType[*status.Outcome](err); ok {
		p.wakeAt(p.Clock.Now().Add(garden.Pause()))
		if err := p.withdrawConfirmation(ctx); err != nil {
			return err
		}
		return stopped
	}
	if err == nil {
		p.records.Deletion.Phase = kimv1.DeletionStarted
	}
	return status.RetryGarden("deleting the Shoot", err)
}

// passGuards is done when the deletion may start. It reports a hold only once no earlier request can delete the Shoot any more.
func (p *pass) passGuards(ctx context.Context) error {
	hold, err := p.checkGuards(ctx, p.Runtime, p.KCP.Client)
	if err != nil {
		return err
	}
	record := p.records.Deletion
	record.HeldByBrake = hold != nil && hold.Reason == kimv1.ReasonDeletionHeld
	if hold == nil {
		return nil
	}
	if hold.Reason == kimv1.ReasonDeletionDelayed {
		p.wakeAt(p.memory.deletionSeen.Add(p.DeletionDelay))
	}
	held := &status.Outcome{Severity: status.Waiting, Reason: hold.Reason, Message: hold.Message, Cause: p.withdrawConfirmation(ctx)}
	if held.Cause != nil && record.Phase != "" {
		return held.Cause
	}
	record.Phase = ""
	return held
}

// checkGuards returns nil if they let a version of the Runtime pass.
func (p *pass) checkGuards(ctx context.Context, rt *kimv1.Runtime, configMaps client.Reader) (*deletion.Hold, error) {
	cluster, err := kube.Find[kimv1.GardenerCluster](ctx, p.KCP.Cache, kimv1.Namespace, rt.ID())
	if err != nil {
		return nil, status.Retry(kimv1.ReasonKCPErr, "reading the GardenerCluster", err)
	}
	situation := deletion.Situation{
		Runtime: rt, Shoot: p.Live, Cluster: cluster, Outdated: p.outdated(), DelayEnds: p.memory.deletionSeen.Add(p.DeletionDelay), Now: p.Clock.Now(),
	}
	situation.BrakeCause, err = p.brake.count(ctx, configMaps)
	if err != nil {
		return nil, status.Retry(kimv1.ReasonKCPErr, "counting the deletion", err)
	}
	return deletion.Check(situation), nil
}

// lookAtDeletion asks KCP itself, after the wait for the garden's budget. Much can happen during that wait.
func (p *pass) lookAtDeletion(ctx context.Context) error {
	stop := func(message string) error { return status.Continue(kimv1.ReasonDeletionStarting, message) }
	if uninstalling, err := p.Uninstalling(ctx, "runtimes"); err != nil {
		return status.Retry(kimv1.ReasonKCPErr, "checking whether the operator is being uninstalled", err)
	} else if uninstalling {
		return stop("The Runtime CRD or its namespace is being deleted")
	}
	latest, err := kube.Find[kimv1.Runtime](ctx, p.KCP.Direct, p.Runtime.Namespace, p.Runtime.Name)
	if err != nil {
		return status.Retry(kimv1.ReasonKCPErr, "reading the Runtime once more", err)
	}
	if latest == nil || latest.UID != p.Runtime.UID || latest.DeletionTimestamp == nil || latest.Deletion().Phase == "" {
		return stop("The Runtime has been replaced or restored, so its Shoot stays")
	}
	evidence, err := p.Facts.From(p.Garden.Cached()).Evidence(ctx, latest)
	if err != nil {
		return status.RetryGarden("finding out whose the Shoot is", err)
	}
	if ownership.Decide(evidence).Verdict != ownership.Ours {
		return stop("It is no longer clear whose the Shoot is")
	}
	hold, err := p.checkGuards(ctx, latest, p.KCP.Direct)
	if hold != nil {
		return stop("A guard has stopped the deletion")
	}
	return err
}

// withdrawConfirmation keeps a saved Shoot from being one 'kubectl delete' away from its end.
func (p *pass) withdrawConfirmation(ctx context.Context) error {
	if p.Live == nil || p.Live.Annotations[constants.ConfirmationDeletion] == "" {
		return nil
	}
	desired := p.Live.DeepCopy()
	delete(desired.Annotations, constants.ConfirmationDeletion)
	return status.RetryGarden("withdrawing the confirmation of the Shoot's deletion", p.patchShootOnly(ctx, desired))
}

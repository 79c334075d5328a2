package runtime

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// +kubebuilder:rbac:groups="",namespace=kcp-system,resources=configmaps,resourceNames=kim-deletions,verbs=patch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimes,verbs=get

// byDeletion indexes the Runtimes that are being deleted, under the value terminating.
const byDeletion, terminating = "deletion", "terminating"

func deletionOf(rt *kimv1.Runtime) string {
	if rt.DeletionTimestamp != nil {
		return terminating
	}
	return ""
}

var errProtected = wait(kimv1.ReasonDeletionProtected, "The cluster goes on running. To delete it, remove the annotation %s; to keep it, rescue the Runtime with kimctl", kimv1.AnnotationProtection)

func isHold(reason string) bool {
	return reason == kimv1.ReasonDeletionProtected || reason == kimv1.ReasonDeletionHeld
}

func held(cause string) error {
	return wait(kimv1.ReasonDeletionHeld, "The cluster goes on running, because %s. To delete it, annotate the Runtime with %s=true or release the brake; to keep it, rescue the Runtime with kimctl",
		cause, kimv1.AnnotationConfirmDeletion)
}

// checkGuards is done when the Shoot's deletion may start. Gardener cannot take that back.
func (p *pass) checkGuards(ctx context.Context) error {
	switch rt := p.Runtime; {
	case rt.Protected():
		return errProtected
	case p.MaxDeletions == 0 || rt.Switched(kimv1.AnnotationConfirmDeletion) || !shoot.Production(p.Input):
		return nil
	}
	// The workers take turns. Against a second process, the ConfigMap is written under an optimistic lock.
	p.brakeTurn.Lock()
	defer p.brakeTurn.Unlock()
	stored, err := kube.Find[corev1.ConfigMap](ctx, p.KCP.Client, kimv1.Namespace, deletion.ConfigMapName)
	if err != nil {
		return retry(kimv1.ReasonKCPErr, "reading the deletion brake", err)
	}
	now := metav1.NewTime(p.Clock.Now())
	var brake deletion.Brake
	if stored == nil {
		if brake, err = p.recoverBrake(ctx, now); err != nil {
			return retry(kimv1.ReasonKCPErr, "looking for held deletions", err)
		}
	} else if brake, err = deletion.ReadBrake(stored.Data); err != nil {
		return held(err.Error())
	}
	brake, admitted := brake.Admit(deletion.Start{Shoot: p.Live.Name, UID: p.Live.UID, Time: now}, p.MaxDeletions)
	if err := p.storeBrake(ctx, stored, brake); err != nil || admitted {
		return retry(kimv1.ReasonKCPErr, "counting the deletion", err)
	}
	return held("too many production clusters were deleted within an hour, which has tripped the deletion brake")
}

// recoverBrake keeps the loss of the ConfigMap, as in a 'kubectl delete' of everything, from releasing the brake.
func (p *pass) recoverBrake(ctx context.Context, now metav1.Time) (brake deletion.Brake, err error) {
	deleted, err := p.Runtimes(ctx, byDeletion, terminating)
	if slices.ContainsFunc(deleted, func(rt kimv1.Runtime) bool { return rt.DeletionHold() == kimv1.ReasonDeletionHeld }) {
		brake.TrippedAt = &now
	}
	return brake, err
}

func (p *pass) storeBrake(ctx context.Context, stored *corev1.ConfigMap, brake deletion.Brake) error {
	data, err := brake.Data()
	switch {
	case err != nil:
		return err
	case stored == nil:
		return p.KCP.Client.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: deletion.ConfigMapName}, Data: data})
	}
	return kube.Edit(ctx, p.KCP.Client, stored, func() { stored.Data = data })
}

// checkStillDeleted asks KCP itself, last of all. While a pass waits for the garden's budget, a person may protect or rescue its Runtime.
func (p *pass) checkStillDeleted(ctx context.Context) error {
	latest, err := kube.Find[kimv1.Runtime](ctx, p.KCP.Direct, p.Runtime.Namespace, p.Runtime.Name)
	switch {
	case err != nil:
		return retry(kimv1.ReasonKCPErr, "reading the Runtime once more", err)
	case latest == nil || latest.UID != p.Runtime.UID:
		return wait(kimv1.ReasonConflict, "The Runtime has gone, so its Shoot stays")
	case latest.Protected():
		return errProtected
	}
	return nil
}

// brakeChanged wakes the held deletions when a person has edited or removed the brake.
func (r *Reconciler) brakeChanged(ctx context.Context, c kube.Change[*corev1.ConfigMap], queue kube.Queue) {
	if c.Object.Name != deletion.ConfigMapName || c.Before == nil {
		return
	}
	if before, err := deletion.ReadBrake(c.Before.Data); err != nil || before.TrippedAt != nil {
		r.ForEach(ctx, byDeletion, terminating, func(rt *kimv1.Runtime) { kube.Enqueue(queue, rt.Name, fleet.PriorityOf(rt), 0) })
	}
}

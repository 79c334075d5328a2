package runtime

import (
	"context"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// The steps in this file carry out what an SRE asks for by an annotation.

// adopt marks a disputed or unmarked Shoot as this Runtime's. A refused request is dropped, so that it cannot take effect by surprise later.
func adopt(ctx context.Context, p *pass) error {
	if !p.Runtime.Requested(kimv1.AnnotationAdopt) {
		return nil
	}
	evidence, err := p.Facts.From(p.Garden.Confirmed()).Evidence(ctx, p.Runtime)
	if err != nil {
		return status.RetryGarden("finding out whose the Shoot is", err)
	}
	if refusal := ownership.CheckAdoption(evidence); refusal != nil {
		p.event(corev1.EventTypeWarning, "AdoptionRefused", refusal.Error())
	} else if owner := ownership.Decide(evidence); owner.Conflict != "" {
		log.FromContext(ctx).Info("Adopting the Shoot", "conflict", owner.Conflict)
		if err := p.markShoot(ctx, evidence); err != nil {
			p.Live = nil
			return err
		}
		p.event(corev1.EventTypeNormal, "Adopted", "The Shoot "+p.Live.Name+" is this Runtime's now")
		if err := p.gatherAgain(ctx, p.Garden.Current()); err != nil {
			return err
		}
	}
	p.fulfilled = append(p.fulfilled, kimv1.AnnotationAdopt)
	return nil
}

func (p *pass) markShoot(ctx context.Context, evidence ownership.Evidence) error {
	asOwner, err := p.Facts.Given(ctx, evidence, ownership.Decision{Verdict: ownership.Ours})
	if err != nil {
		return err
	}
	p.Input = asOwner.Input
	p.Builder.RecordSharedTenant(p.Input, p.records.Checkpoint, false)
	return status.RetryGarden("adopting the Shoot", p.patchShoot(ctx, p.Builder.Adopt(p.Input)))
}

// retryOnRequest has Gardener try a failed operation again, with the Shoot's spec as it is.
func retryOnRequest(ctx context.Context, p *pass) error {
	if !p.Runtime.Requested(kimv1.AnnotationRetry) {
		return nil
	}
	if p.Live != nil && shoot.Failed(p.Live) {
		if p.Runtime.Suspended() {
			return errSuspended
		}
		log.FromContext(ctx).Info("Retrying the Shoot's failed operation on request")
		if err := p.patchShoot(ctx, p.noteRequest(p.Builder.RetryAnew(p.Input), kimv1.AnnotationRetry, kimv1.CauseRetry, "On request")); err != nil {
			return status.RetryGarden("asking Gardener to retry", err)
		}
	}
	p.fulfilled = append(p.fulfilled, kimv1.AnnotationRetry)
	return nil
}

// reconcileOnRequest has Gardener reconcile the Shoot with its spec as it is. That hands on cloud credentials which were rotated in place.
func reconcileOnRequest(ctx context.Context, p *pass) error {
	if !p.Runtime.Requested(kimv1.AnnotationReconcile) {
		return nil
	}
	if p.Runtime.Suspended() {
		return errSuspended
	}
	// The request is noted as served in the same write as the history's entry.
	askedAlready := p.Live != nil && p.Awaited() && shoot.UnreportedCause(p.Live, p.Runtime.Status.History) == kimv1.CauseReconcile
	if p.Live != nil && p.Live.Status.LastOperation != nil && !askedAlready {
		log.FromContext(ctx).Info("Having the Shoot reconciled on request")
		if err := p.patchShoot(ctx, p.noteRequest(p.Builder.RetryAnew(p.Input), kimv1.AnnotationReconcile, kimv1.CauseReconcile, "On request")); err != nil {
			return status.RetryGarden("asking Gardener to reconcile", err)
		}
	}
	p.fulfilled = append(p.fulfilled, kimv1.AnnotationReconcile)
	return nil
}

// rotateCA drives both phases of Gardener's rotation of the cluster's certificate authorities. That takes access
// away, so it does not wait for the end of a suspension. The Runtime's state is left alone.
func rotateCA(ctx context.Context, p *pass) error {
	token, asked := p.Runtime.Token(kimv1.AnnotationRotateCA), p.records.Checkpoint.CARotation
	switch requested := p.Runtime.Requested(kimv1.AnnotationRotateCA); {
	case requested && (asked == nil || asked.Token != token):
		// Stored before anything is asked of Gardener, so that a restart can tell our rotation from an earlier one.
		p.records.Checkpoint.CARotation = shoot.RequestCARotation(p.Live, token)
		p.wakeAt(p.Clock.Now())
		return status.Warn(kimv1.ReasonRotatingCA, "The operator has seen the request")
	case requested:
	// One that has begun goes on without its request, which an older manifest drops. Half of it would end no kubeconfig.
	case asked == nil || p.Live == nil || !shoot.CARotationBegun(p.Live, *asked) || meta.IsStatusConditionTrue(p.Runtime.Status.Conditions, caRotated.Type):
		// A finished rotation stays in the condition, and one whose request was taken back leaves it.
		p.records.Checkpoint.CARotation = nil
		if meta.IsStatusConditionTrue(p.Runtime.Status.Conditions, caRotated.Type) {
			return nil
		}
		return status.ErrSkipped
	}
	next := shoot.NextOfCARotation(p.Live, *asked)
	if next.Done {
		p.event(corev1.EventTypeNormal, caRotated.Reason, caRotated.Message)
		if asked.Token != "" {
			p.records.ServedRequests = kimv1.MergeServed(p.records.ServedRequests, []kimv1.ServedRequest{{Annotation: kimv1.AnnotationRotateCA, Token: asked.Token}})
		}
		// The record of a request with "true" stays until the annotation is gone, or a restart in between would rotate again.
		if p.Runtime.AnnotatedTrue(kimv1.AnnotationRotateCA) {
			p.fulfilled = append(p.fulfilled, kimv1.AnnotationRotateCA)
		} else {
			p.records.Checkpoint.CARotation = nil
		}
		return nil
	}
	if next.Operation == constants.OperationRotateCAComplete {
		// The second phase ends the kubeconfig that KCP's services have, unless they have been given the new one.
		if usable, err := p.Facts.HasKubeconfig(ctx, p.Runtime, p.Live, p.Clock.Now()); err != nil {
			return err
		} else if !usable {
			return status.Warn(kimv1.ReasonRotatingCA, "Waiting for a kubeconfig from the new certificate authority")
		}
	}
	if next.Operation != "" {
		log.FromContext(ctx).Info("Rotating the cluster's certificate authorities", "operation", next.Operation)
		desired := shoot.WithOperation(p.Live, next.Operation)
		if len(shoot.Diff(p.Live, desired)) > 0 {
			p.noteRequest(desired, kimv1.AnnotationRotateCA, kimv1.CauseRotateCA, next.Operation)
		}
		if err := p.patchShoot(ctx, desired); err != nil {
			return status.RetryGarden("asking Gardener for "+next.Operation, err)
		}
	}
	return status.Warn(kimv1.ReasonRotatingCA, "%s", next.Message)
}

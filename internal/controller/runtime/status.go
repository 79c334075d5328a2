package runtime

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/metrics"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// report stores the status, and then removes the requests that it has served.
func (p *pass) report(ctx context.Context) error {
	if err := p.writeStatus(ctx); err != nil {
		return err
	}
	if p.Live != nil && shoot.Succeeded(p.Live) && p.Runtime.Status.Shoot != nil {
		p.atRest.Store(p.Live.Name, new(shoot.ReportedIn(p.Runtime.Status.Shoot)))
	}
	if p.worthAReview() {
		p.reviewer.requests.Pull(p.Runtime.Name, priorityOf(p.Runtime))
	}
	return p.tidyAnnotations(ctx)
}

// worthAReview is true early enough for the review to ride on the write that says Ready.
func (p *pass) worthAReview() bool {
	return p.Live != nil && p.Runtime.DeletionTimestamp == nil && p.tooLarge == nil && p.outdated() == "" &&
		(shoot.Built(p.Live) || p.unapplied || p.Runtime.Status.State == kimv1.StateFailed)
}

// writeStatus writes the status if it has changed.
func (p *pass) writeStatus(ctx context.Context) error {
	rt := p.Runtime
	p.records.ServedRequests = p.servedRequests()
	review, _ := p.reviewer.unshown.Load(rt.Name)
	edits := p.unreportedEdits()
	derived := status.Derive(status.Facts{
		Runtime: rt, Shoot: p.Live, Records: p.records, Review: review, Edits: edits,
		Unapplied: p.unapplied, TooLarge: p.tooLarge != nil, StepConditions: stepConditions(), Now: p.Clock.Now(),
	}, p.outcomes)
	if !derived.Due.IsZero() {
		p.wakeAt(derived.Due)
	}
	if derived.WorthAWrite {
		before := rt.Status
		rt.Status = derived.Status
		if err := kube.PatchStatus(ctx, p.KCP.Client, rt, &rt.Status); err != nil {
			return client.IgnoreNotFound(err)
		}
		p.announce(ctx, &before)
	}
	p.edits.forget(rt.Spec.Shoot.Name, edits)
	return nil
}

// announce marks a new state, a new reason to be Failed, or a hold, with a log line and an Event.
func (p *pass) announce(ctx context.Context, before *kimv1.RuntimeStatus) {
	ready, was := meta.FindStatusCondition(p.Runtime.Status.Conditions, kimv1.ConditionReady), meta.FindStatusCondition(before.Conditions, kimv1.ConditionReady)
	state, eventType := p.Runtime.Status.State, corev1.EventTypeNormal
	warning := state == kimv1.StateFailed || slices.Contains(kimv1.DeletionHolds, ready.Reason) || ready.Reason == kimv1.ReasonMayBeOutdated
	if state == before.State && (!warning || was != nil && was.Reason == ready.Reason) {
		return
	}
	log.FromContext(ctx).Info("State changed", "state", state, "reason", ready.Reason, "message", ready.Message)
	if p.DryRun {
		return
	}
	if warning {
		eventType = corev1.EventTypeWarning
	}
	metrics.CountState(p.Runtime, before, p.Clock.Now())
	p.event(eventType, ready.Reason, ready.Message)
}

func (p *pass) event(eventType, reason, message string) {
	const noteLimit = 1024
	if !p.DryRun {
		p.Events.Eventf(p.Runtime, nil, eventType, reason, string(p.Runtime.Status.State), "%s", kimv1.Shorten(message, noteLimit))
	}
}

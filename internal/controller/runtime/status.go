package runtime

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/metrics"
	"github.com/kyma-project/kim/internal/shoot"
)

// writeStatus writes the status if it has changed.
func (p *pass) writeStatus(ctx context.Context) error {
	rt, before := p.Runtime, p.Runtime.Status.DeepCopy()
	p.deriveStatus(ctx)
	compared := p.status
	if worst(p.outcomes).severity == busy {
		compared.Conditions = before.Conditions // Another pass follows in a moment, so new wording alone is not worth a write.
	}
	if reason := worst(p.outcomes).reason; !p.provisioned && (reason == kimv1.ReasonKubeconfigPending || reason == kimv1.ReasonConfiguring) {
		compared.Shoot = before.Shoot // The first health check of a new cluster can ride on the write that makes it Ready.
	}
	if equality.Semantic.DeepEqual(before, &compared) {
		return nil
	}
	rt.Status = p.status
	if err := kube.PatchStatus(ctx, p.KCP.Client, rt, &rt.Status); err != nil {
		return client.IgnoreNotFound(err)
	}
	p.announce(ctx, before)
	return nil
}

// deriveStatus derives the whole status from what the pass saw.
func (p *pass) deriveStatus(ctx context.Context) {
	c, overall := conditions{&p.status, p.Runtime.Generation, p.Clock.Now()}, worst(p.outcomes)
	switch {
	case p.Runtime.DeletionTimestamp != nil:
		overall = worst(p.outcomes, deprovisioned)
		c.summarise(kimv1.StateTerminating, overall.reason, overall.message)
	case p.outdated() != "" && worst(p.outcomes, provisioned).reason == kimv1.ReasonMayBeOutdated:
		overall = worst(p.outcomes, provisioned)
		c.summarise(kimv1.StatePending, overall.reason, overall.message)
	case overall.severity == stalled:
		c.summarise(kimv1.StateFailed, overall.reason, overall.message)
	case overall.done() || p.settled:
		// Trouble that nobody asked for shows in the step's own condition, and the state does not flap.
		c.summarise(kimv1.StateReady, kimv1.ReasonReady, "The cluster is ready")
		p.status.ProvisioningCompleted = true
	default:
		c.summarise(kimv1.StatePending, overall.reason, overall.message)
	}
	for _, o := range p.outcomes {
		c.setFrom(worst(p.outcomes, o.condition))
	}
	p.status.ServedRequests = p.servedRequests()
	if p.tooLarge != nil {
		shrink(&p.status)
	} else {
		p.setShootStatus(ctx, c)
	}

	// Only the old operator wrote conditions without a generation. Those that a step will take over may stay.
	p.status.Conditions = slices.DeleteFunc(p.status.Conditions, func(c metav1.Condition) bool {
		return c.ObservedGeneration == 0 && !slices.ContainsFunc(steps, func(s step) bool { return s.condition.name == c.Type })
	})
	// A checkpoint is evidence of ownership, which a Runtime must not gain while it is held.
	gainsEvidence := p.outdated() != "" && shoot.Checkpoint(p.Runtime).ShootUID == ""
	if (p.checkpoint.ShootUID != "" || p.checkpoint.UnansweredCreate != nil) && !gainsEvidence {
		p.status.Checkpoint = p.checkpoint
	}
}

func (p *pass) setShootStatus(ctx context.Context, c conditions) {
	if p.Live == nil {
		c.remove(kimv1.ConditionShootHealthy, kimv1.ConditionShootInSync, kimv1.ConditionSpecHonoured)
		p.status.Shoot = nil
		return
	}
	running, healthDue := shoot.StatusOf(p.Live, &p.status, c.now)
	if !healthDue.IsZero() {
		p.wakeAt(healthDue)
	}
	p.status.Shoot, p.status.History = running, shoot.HistoryOf(p.Live, &p.status, c.now)
	p.status.ShootLastOperation, p.status.ShootLastErrors = p.Live.Status.LastOperation, p.Live.Status.LastErrors
	switch {
	case shoot.Troubled(p.Live):
		c.set(kimv1.ConditionShootHealthy, metav1.ConditionFalse, kimv1.ReasonGardenerErr, shoot.Errors(p.Live))
	case running.Health.Sick():
		c.set(kimv1.ConditionShootHealthy, metav1.ConditionFalse, kimv1.ReasonUnhealthy, shoot.Symptoms(running))
	default:
		c.set(kimv1.ConditionShootHealthy, metav1.ConditionTrue, "NoErrors", "Gardener's latest operation has met no error")
	}
	// A review says little while work is under way, and nothing about a spec that cannot be read.
	if state := p.status.State; p.Runtime.Spec.Unreadable == "" && p.outdated() == "" && (state == kimv1.StateReady || state == kimv1.StateFailed || p.unapplied) {
		review := p.Builder.Review(p.Input)
		c.setInSync(ctx, review)
		c.setHonoured(slices.Concat(review.Notes, p.notes))
	}
}

// announce marks a new state, a new reason to be Failed, or a hold, with a log line and an Event.
func (p *pass) announce(ctx context.Context, before *kimv1.RuntimeStatus) {
	ready, was := meta.FindStatusCondition(p.status.Conditions, kimv1.ConditionReady), meta.FindStatusCondition(before.Conditions, kimv1.ConditionReady)
	state, eventType := p.status.State, corev1.EventTypeNormal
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
		p.recorder.Eventf(p.Runtime, nil, eventType, reason, string(p.status.State), "%s", kimv1.Shorten(message, noteLimit))
	}
}

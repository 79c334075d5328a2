package view

import (
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A template is advice that lacks only the Runtime's name.
type template struct {
	text  string
	kinds []ActionKind
	// needsEvidence marks advice to do nothing.
	needsEvidence bool
}

func say(text string, kinds ...ActionKind) template {
	return template{text: text, kinds: kinds}
}

// plain is for a text that holds no action, and may hold anything else.
func plain(text string) template {
	return template{text: text}
}

func (t template) about(name string) Advice {
	actions := make([]any, len(t.kinds))
	for i, kind := range t.kinds {
		actions[i] = kind.On(name)
	}
	return Advise(t.text, actions...)
}

func nothingToDo(rest string, kinds ...ActionKind) template {
	return template{text: "Nothing to do" + rest, kinds: kinds, needsEvidence: true}
}

var waitForIt = nothingToDo(": %s follows the progress.", Wait)

// byReason is what to do about each reason. The operator's message holds the cause.
var byReason = map[string]template{
	kimv1.ReasonNewGeneration:       say("Wait a moment. If this lasts, check that the operator can reach the garden."),
	kimv1.ReasonShootCreating:       waitForIt,
	kimv1.ReasonShootUpdating:       waitForIt,
	kimv1.ReasonShootDeleting:       waitForIt,
	kimv1.ReasonKubeconfigPending:   waitForIt,
	kimv1.ReasonConfiguring:         waitForIt,
	kimv1.ReasonShootRetrying:       say("The operator retries by itself. Remove the cause, such as a quota, before the retries run out."),
	kimv1.ReasonSuspended:           say("Run %s to see what waits, and %s to apply it.", Diff, Resume),
	kimv1.ReasonHibernated:          say("Wake the Shoot up in the garden; the set-up goes on by itself."),
	kimv1.ReasonGardenErr:           say("The operator keeps trying. Check that the garden is up."),
	kimv1.ReasonGardenRefused:       say("The operator keeps trying. Create what the message misses in the garden, or check the operator's credentials and role there."),
	kimv1.ReasonShootBusy:           say("The operator goes on when the Shoot's state changes. If the Shoot is hibernated, wake it up."),
	kimv1.ReasonKCPErr:              say("The operator keeps trying. Check what the message names in KCP, and the operator's role."),
	kimv1.ReasonClusterErr:          say("The operator keeps trying. Check that the cluster's API server is up and that its ACL admits KCP."),
	kimv1.ReasonClusterRefused:      say("The operator keeps trying. Ask the customer to lift the policy or the webhook that the message names."),
	kimv1.ReasonAccessNotRevoked:    say("Somebody who was removed still has access. The operator keeps trying; remove what blocks it in the cluster."),
	kimv1.ReasonKubeconfigErr:       say("The operator keeps trying. Check that it may create shoots/adminkubeconfig in the garden."),
	kimv1.ReasonSeedNotFound:        say("Run %s to see why each Seed is ruled out. Make one usable, or order the cluster in another region.", JudgeSeeds),
	kimv1.ReasonAuditLogErr:         say("Add the region to the audit log tenants in the operator's configuration, and restart the operator."),
	kimv1.ReasonConversionErr:       say("Correct the field that the message names in the Runtime. %s tries an edit on a live Shoot.", TryFile),
	kimv1.ReasonGardenerErr:         say("Remove the cause that Gardener names, then run %s.", Retry),
	kimv1.ReasonCreationErr:         say("Correct the Runtime, or what it refers to in the garden; the operator sends the Shoot again within 10 minutes."),
	kimv1.ReasonUpdateErr:           say("Run %s to see what Gardener refuses. Correct the Runtime, and try the edit with %s.", Diff, TryFile),
	kimv1.ReasonMissingLabels:       say("Add the labels that the message names to the Runtime."),
	kimv1.ReasonConflict:            say("Run %s to see the evidence. Adopt the Shoot for the right Runtime, or correct what the message names.", PreviewAdoption),
	kimv1.ReasonDeletionProtected:   say("To keep the cluster, run %s. To delete it, run %s.", Rescue, Unprotect),
	kimv1.ReasonDeletionHeld:        say("Run %s to see what else is held. To keep the cluster, run %s. To delete it, run %s.", ListDeletions, Rescue, ConfirmDeletion),
	kimv1.ReasonDeletionUnconfirmed: say("To keep the cluster, run %s. If its customer has asked for the deletion, run %s.", Recover, ConfirmDeletion),
	kimv1.ReasonDeletionDelayed:     say("If the deletion is an accident, run %s now, and then %s. Otherwise there is nothing to do.", Protect, Rescue),
	kimv1.ReasonDeletionStarting:    say("If the deletion is an accident, run %s now, which says whether it came in time. Otherwise there is nothing to do.", Protect),
	kimv1.ReasonMayBeOutdated:       say("Run %s. It shows how the Runtime differs from the garden's copy, and asks before it brings the Runtime forward.", Recover),
	kimv1.ReasonUnhealthy:           say("Run %s to see whether others on its Seed or in its region are sick too, and %s for what has changed.", ListSick, History),
	kimv1.ReasonRotatingCA:          nothingToDo(": %s follows the rotation of the certificate authorities.", Revoke),
	kimv1.ReasonKeepInvalid:         say("Correct the annotation that the message names, or remove it with %s.", Unkeep),
	kimv1.ReasonKeptFieldChanged:    say("Run %s to see what the update has changed. Keep the field again to accept that, or end the exception with %s.", History, Unkeep),
	kimv1.ReasonShootLost:           say("Find out who deleted the Shoot. For a new, empty cluster, annotate the Runtime with " + kimv1.AnnotationRecreate + "=true."),
}

// NextFor is what an SRE should do about a Runtime, by its status alone.
func NextFor(rt *kimv1.Runtime, now time.Time) Advice {
	f := RuntimeFacts{Runtime: rt, Now: now}
	return f.next(f.findings())
}

// next says that there is nothing to do only if the facts show that.
func (f RuntimeFacts) next(findings []Finding) Advice {
	chosen := templateFor(f.Runtime)
	if chosen.needsEvidence && len(findings) > 0 {
		return findings[0].Next
	}
	if doubt, found := f.doubt(); chosen.needsEvidence && found {
		chosen = doubt
	}
	return chosen.about(f.Runtime.Name)
}

// doubt is the advice while Gardener has not shown that it is at work, or that the cluster is well.
func (f RuntimeFacts) doubt() (_ template, found bool) {
	last, lastErrors := f.lastOperation()
	reason, health := f.Runtime.Summary().Reason, f.running().Health
	awaitsGardener := reason == kimv1.ReasonShootCreating || reason == kimv1.ReasonShootUpdating || reason == kimv1.ReasonShootDeleting
	switch {
	case last != nil && last.State == gardener.LastOperationStateFailed && !awaitsGardener:
		return byReason[kimv1.ReasonGardenerErr], true
	case last != nil && last.State == gardener.LastOperationStateError, len(lastErrors) > 0:
		return gardenerKeepsTrying, true
	case awaitsGardener && !f.begun():
		return say("Wait a moment: Gardener has not begun. If this lasts, ask its operators about the Seed. %s follows the progress.", Wait), true
	case f.Runtime.Status.State != kimv1.StateReady:
		return template{}, false
	case health.Sick():
		return byReason[kimv1.ReasonUnhealthy], true
	case health == kimv1.HealthMigrating:
		return say("Wait: Gardener is moving the control plane to another Seed, and the API server is down meanwhile."), true
	case health != kimv1.HealthHealthy:
		return say("Wait a moment: Gardener's health checks have not passed yet. %s looks at the cluster now.", CheckAccess), true
	}
	return template{}, false
}

// begun tells whether Gardener has taken up the Shoot as it is now.
func (f RuntimeFacts) begun() bool {
	last, _ := f.lastOperation()
	if last == nil || last.State == gardener.LastOperationStatePending {
		return false
	}
	if f.Shoot != nil {
		return f.Shoot.Status.ObservedGeneration == f.Shoot.Generation
	}
	return last.State == gardener.LastOperationStateProcessing
}

var gardenerKeepsTrying = say("Remove the cause that Gardener names. It keeps trying by itself, and at once after %s.", ReconcileAsIs)

func templateFor(rt *kimv1.Runtime) template {
	reason := rt.Summary().Reason
	chosen, known := byReason[reason]
	switch {
	case rt.StatusIsStale():
		return say("The operator has not seen this generation. If this lasts, check that it runs and holds its lease.")
	case rt.DeletionTimestamp != nil && reason == kimv1.ReasonGardenerErr:
		return say("Remove the cause that Gardener names; the operator retries the deletion by itself, and %s at once. Leave the finalizer in place.", Retry)
	case reason == kimv1.ReasonAccessNotRevoked && rt.Suspended():
		return say("Somebody who was removed still has access, since nobody is bound in their place while the Runtime is suspended. Run %s.", Resume)
	case rt.Status.State == kimv1.StateReady:
		return templateWhenReady(rt)
	case !known:
		return say("Remove the cause that the message names; the operator goes on by itself.")
	}
	return chosen
}

// templateWhenReady looks at the trouble that leaves the state alone.
func templateWhenReady(rt *kimv1.Runtime) template {
	chosen := nothingToDo(", as far as the records show. %s looks at the cluster now.", CheckAccess)
	for _, condition := range rt.Status.Conditions {
		forReason, known := byReason[condition.Reason]
		switch {
		case condition.Status != metav1.ConditionFalse || condition.Type == kimv1.ConditionSpecHonoured:
		case condition.Type == kimv1.ConditionShootInSync:
			chosen = say("Run %s to see the differences, and %s to apply them.", Diff, Reconcile)
		case condition.Reason == kimv1.ReasonGardenerErr && !hasFailedOperation(rt):
			return gardenerKeepsTrying
		case known:
			return forReason
		default:
			return say("Remove the cause that the condition " + condition.Type + " names.")
		}
	}
	return chosen
}

func hasFailedOperation(rt *kimv1.Runtime) bool {
	last := rt.Status.ShootLastOperation
	return last != nil && last.State == gardener.LastOperationStateFailed
}

// WaysOn says how a halted rollout can go on.
func WaysOn(halted *kimv1.RuntimeRollout) Advice {
	name := halted.Name
	if halted.Summary().Reason == kimv1.ReasonTooManyFailures {
		return Advise("Once they have recovered, run %s. To go on without them, run %s. To take the change back, run %s.", RecheckRollout.On(name), SkipFailed.On(name), UndoRollout.On(name))
	}
	return Advise("See %s. To go on, run %s. To give it up, run %s.", ShowRollout.On(name), ResumeRollout.On(name), AbortRollout.On(name))
}

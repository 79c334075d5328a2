package runtime

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// writeStatus derives the whole status from what the pass saw, and writes it if it has changed.
func (p *pass) writeStatus(ctx context.Context) error {
	rt, before := p.Runtime, p.Runtime.Status
	overall := worst(p.outcomes, func(outcome) bool { return true })
	p.setState(overall)
	p.setStepConditions()
	p.setShootStatus(ctx)
	p.status.Conditions = slices.DeleteFunc(p.status.Conditions, func(c metav1.Condition) bool { return !maintained(c.Type) })
	if c := p.checkpoint; c.Baseline != "" || c.Operation > 0 || len(c.Cluster) > 0 || p.status.Checkpoint != nil {
		p.status.Checkpoint = c
	}

	// Another pass follows in a moment, so new wording alone is not worth a write.
	rest := before
	rest.Conditions = p.status.Conditions
	if (overall.severity == busy || slices.Equal(before.Conditions, p.status.Conditions)) && equality.Semantic.DeepEqual(&rest, &p.status) {
		return nil
	}
	rt.Status = p.status
	if err := kube.PatchStatus(ctx, p.KCP.Client, rt, &rt.Status); err != nil {
		return client.IgnoreNotFound(err)
	}
	p.announce(ctx, before)
	return nil
}

func (p *pass) setState(overall outcome) {
	state, reason, message := kimv1.StatePending, overall.reason, overall.message
	switch {
	case p.Runtime.DeletionTimestamp != nil:
		state = kimv1.StateTerminating
	case overall.severity == stalled:
		state = kimv1.StateFailed
	case overall.done() || p.settled:
		// Trouble that nobody asked for shows in the step's own condition, and the state does not flap.
		state, reason, message = kimv1.StateReady, kimv1.ReasonReady, "The cluster is ready"
		p.status.ProvisioningCompleted = true
	}
	summarise(&p.status, p.Runtime.Generation, state, reason, message)
}

// summarise sets the state and the conditions that kstatus reads. Reconciling and Stalled are present only while true.
func summarise(status *kimv1.RuntimeStatus, generation int64, state kimv1.State, reason, message string) {
	status.State, status.ObservedGeneration = state, generation
	setCondition(status, generation, kimv1.ConditionReady, state == kimv1.StateReady, reason, message)
	for _, abnormal := range []struct {
		condition string
		holds     bool
	}{
		{kimv1.ConditionReconciling, state == kimv1.StatePending || state == kimv1.StateTerminating},
		{kimv1.ConditionStalled, state == kimv1.StateFailed},
	} {
		if abnormal.holds {
			setCondition(status, generation, abnormal.condition, true, reason, message)
		} else {
			removeCondition(status, abnormal.condition)
		}
	}
}

// accomplished is the reason and the message of each step's condition when it is true.
var accomplished = map[string]struct{ reason, message string }{
	kimv1.ConditionProvisioned:     {"ShootCreationCompleted", "Gardener has built the cluster as asked"},
	kimv1.ConditionKubeconfigReady: {"GardenerClusterCRReady", "The kubeconfig is published"},
	kimv1.ConditionConfigured:      {"AdministratorsConfigured", "The administrators, the logins and the provisioning info are in place"},

	kimv1.ConditionBootstrapper:        {kimv1.ReasonBootstrapperConfigured, "The runtime bootstrapper is ready"},
	kimv1.ConditionRegistryCache:       {kimv1.ReasonCacheConfigured, "The Shoot has the registry caches"},
	kimv1.ConditionDedicatedAuditLog:   {kimv1.ReasonDedicatedAuditLog, "The audit log goes to the cluster's own tenant"},
	kimv1.ConditionAuditLogCredentials: {kimv1.ReasonCredentialsCopied, "The cluster has the credentials to read its audit log"},
}

func (p *pass) setStepConditions() {
	for _, o := range p.outcomes {
		result := worst(p.outcomes, func(other outcome) bool { return other.condition == o.condition })
		switch {
		case o.condition == "" || result.severity == busy:
		case result.severity == skipped:
			removeCondition(&p.status, o.condition)
		case result.severity == done && result.reason == "":
			p.setCondition(o.condition, true, accomplished[o.condition].reason, accomplished[o.condition].message)
		case result.undecided:
			meta.SetStatusCondition(&p.status.Conditions, metav1.Condition{
				Type: o.condition, Status: metav1.ConditionUnknown, Reason: result.reason, Message: result.message, ObservedGeneration: p.Runtime.Generation,
			})
		default:
			p.setCondition(o.condition, false, result.reason, result.message)
		}
	}
}

func (p *pass) setShootStatus(ctx context.Context) {
	if p.Live == nil {
		for _, condition := range shootConditions {
			removeCondition(&p.status, condition)
		}
		return
	}
	p.status.ShootLastOperation, p.status.ShootLastErrors = p.Live.Status.LastOperation, p.Live.Status.LastErrors
	if shoot.Troubled(p.Live) {
		p.setCondition(kimv1.ConditionShootHealthy, false, kimv1.ReasonGardenerErr, shoot.Errors(p.Live))
	} else {
		p.setCondition(kimv1.ConditionShootHealthy, true, "NoErrors", "Gardener's latest operation has met no error")
	}
	// A review is the dearest part of a pass, and says little while work is under way.
	if state := p.status.State; state == kimv1.StateReady || state == kimv1.StateFailed || p.unapplied {
		review := p.review()
		p.setInSync(ctx, review)
		p.setHonoured(slices.Concat(review.Notes, p.notes))
	}
}

// review makes settled Runtimes take turns. After a start, all workers would otherwise compute at once, and
// a customer's pass would queue behind them for a core at each of its steps.
func (p *pass) review() shoot.Review {
	if p.settled {
		p.reviewTurn.Lock()
		defer p.reviewTurn.Unlock()
	}
	return p.Builder.Review(p.Input)
}

func (p *pass) setInSync(ctx context.Context, review shoot.Review) {
	switch {
	case len(review.Differences) > 0:
		paths := shoot.Paths(review.Differences)
		if p.setCondition(kimv1.ConditionShootInSync, false, kimv1.ReasonDiffers, "A forced update would change "+strings.Join(paths, ", ")) {
			log.FromContext(ctx).Info("The Shoot differs from what the Runtime and the configuration ask for", "fields", paths)
		}
	case review.Err != nil:
		p.setCondition(kimv1.ConditionShootInSync, false, outcomeOf("", review.Err).reason, "A forced update would fail: "+review.Err.Error())
	default:
		p.setCondition(kimv1.ConditionShootInSync, true, "InSync", "The Shoot is what the Runtime and the configuration ask for")
	}
}

func (p *pass) setHonoured(notes []shoot.Note) {
	if len(notes) == 0 {
		p.setCondition(kimv1.ConditionSpecHonoured, true, "Honoured", "Everything in the spec takes effect")
		return
	}
	// Maintenance puts most of a fleet ahead of its Runtimes' versions, so any other reason matters more.
	reason, messages := kimv1.ReasonVersionAhead, []string{}
	for _, note := range notes {
		if reason == kimv1.ReasonVersionAhead || note.Reason == kimv1.ReasonFeatureUnavailable {
			reason = note.Reason
		}
		if !slices.Contains(messages, note.Message) {
			messages = append(messages, note.Message)
		}
	}
	p.setCondition(kimv1.ConditionSpecHonoured, false, reason, strings.Join(messages, "; "))
}

var shootConditions = []string{kimv1.ConditionShootHealthy, kimv1.ConditionShootInSync, kimv1.ConditionSpecHonoured}

// maintained is false for the conditions that only the old operator kept.
func maintained(condition string) bool {
	_, ofStep := accomplished[condition]
	return ofStep || slices.Contains(shootConditions, condition) || slices.Contains(
		[]string{kimv1.ConditionReady, kimv1.ConditionReconciling, kimv1.ConditionStalled, kimv1.ConditionDeprovisioned}, condition)
}

func (p *pass) setCondition(condition string, holds bool, reason, message string) (changed bool) {
	return setCondition(&p.status, p.Runtime.Generation, condition, holds, reason, message)
}

func setCondition(status *kimv1.RuntimeStatus, generation int64, condition string, holds bool, reason, message string) (changed bool) {
	value := metav1.ConditionFalse
	if holds {
		value = metav1.ConditionTrue
	}
	return meta.SetStatusCondition(&status.Conditions, metav1.Condition{
		Type: condition, Status: value, Reason: reason, Message: kube.Message(message), ObservedGeneration: generation,
	})
}

// removeCondition works in place. meta.RemoveStatusCondition copies the list even when it has nothing to remove.
func removeCondition(status *kimv1.RuntimeStatus, condition string) {
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c metav1.Condition) bool { return c.Type == condition })
}

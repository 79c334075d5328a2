package runtime

import (
	"context"
	"slices"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/status"
)

// A step returns nil when it is done, and otherwise a *status.Outcome or a transient error.
type step struct {
	run stepFunc
	// condition is where its outcome shows. Steps may share one.
	condition status.Condition
	// required ends the pass unless the step is done.
	required bool
}

type stepFunc func(context.Context, *pass) error

// The conditions of the steps, apart from status.Provisioned and status.Deprovisioned.
var (
	kubeconfigReady = status.Condition{Type: kimv1.ConditionKubeconfigReady, Reason: "GardenerClusterCRReady", Message: "The kubeconfig is published"}
	configured      = status.Condition{Type: kimv1.ConditionConfigured, Reason: "AdministratorsConfigured", Message: "The administrators, the logins and the provisioning info are in place"}
	caRotated       = status.Condition{Type: kimv1.ConditionCARotated, Reason: "CARotated", Message: "No kubeconfig from before the rotation works any more"}
	copyStored      = status.Condition{Type: kimv1.ConditionCopyStored}

	bootstrapperReady      = status.Condition{Type: kimv1.ConditionBootstrapper, Reason: kimv1.ReasonBootstrapperConfigured, Message: "The runtime bootstrapper is ready"}
	cachesConfigured       = status.Condition{Type: kimv1.ConditionRegistryCache, Reason: kimv1.ReasonCacheConfigured, Message: "The Shoot has the registry caches"}
	auditLogMoved          = status.Condition{Type: kimv1.ConditionDedicatedAuditLog, Reason: kimv1.ReasonDedicatedAuditLog, Message: "The audit log goes to the cluster's own tenant"}
	auditCredentialsCopied = status.Condition{Type: kimv1.ConditionAuditLogCredentials, Reason: kimv1.ReasonCredentialsCopied, Message: "The cluster has the credentials to read its audit log"}
)

// upkeep is for a step whose trouble shows in its own condition, and leaves a Runtime that was Ready so, unless it stalls.
func upkeep(run stepFunc) stepFunc {
	return func(ctx context.Context, p *pass) error { return status.AsUpkeep(run(ctx, p)) }
}

// run reports whether it has come to the end of the steps.
func (p *pass) run(ctx context.Context, steps []step) bool {
	for i, s := range steps {
		outcome := p.runOne(ctx, s)
		if outcome.Done() || p.provisioned() && !s.required {
			continue
		}
		// A condition with a step still to come cannot be called true.
		p.outcomes = slices.DeleteFunc(p.outcomes, func(o status.Outcome) bool {
			return o.Done() && slices.ContainsFunc(steps[i+1:], func(later step) bool { return later.condition == o.Condition })
		})
		return false
	}
	return true
}

// runAll lets no step stop another.
func (p *pass) runAll(ctx context.Context, steps []step) {
	for _, s := range steps {
		p.runOne(ctx, s)
	}
}

// quietRaces is how many passes in a row may lose a race before the status says so.
const quietRaces = 5

func (p *pass) runOne(ctx context.Context, s step) status.Outcome {
	outcome := status.Of(s.run(ctx, p))
	outcome.Condition = s.condition
	if outcome.Severity == status.Transient && kube.IsRace(outcome.Cause) && p.memory.failures < quietRaces {
		outcome.Severity, outcome.Reason = status.Busy, kimv1.ReasonNewGeneration
	}
	p.outcomes = append(p.outcomes, outcome)
	return outcome
}

func stepConditions() (types []string) {
	for _, s := range steps {
		types = append(types, s.condition.Type)
	}
	return types
}

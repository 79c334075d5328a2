package kimctl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

type stepState string

const stepDone, stepWaiting, stepFailed, stepNotReached stepState = "Done", "Waiting", "Failed", "NotReached"

// A step is one branch of a description.
type step struct {
	Name    string    `json:"name"`
	State   stepState `json:"state"`
	Summary string    `json:"summary"`
	Details []string  `json:"details,omitempty"`
}

// placed are the conditions with a place of their own. Any other, such as a feature's, becomes a step.
var placed = []string{
	kimv1.ConditionReady, kimv1.ConditionReconciling, kimv1.ConditionStalled, kimv1.ConditionProvisioned, kimv1.ConditionKubeconfigReady,
	kimv1.ConditionConfigured, kimv1.ConditionDeprovisioned, kimv1.ConditionShootHealthy, kimv1.ConditionShootInSync, kimv1.ConditionSpecHonoured,
}

// describe is pure. program is how the user calls us.
func describe(f facts, program string) description {
	rt, verdict := f.runtime, f.runtime.Summary()
	d := description{
		Name: rt.Name, State: stateOf(rt), Since: rt.StateSince().UTC(), Reason: verdict.Reason, Message: verdict.Message,
		Provider: string(rt.Spec.Shoot.Provider.Type), Region: rt.Spec.Shoot.Region, Plan: rt.Labels[kimv1.LabelPlanName],
		Instance: rt.Labels[kimv1.LabelInstanceID], Subaccount: rt.Labels[kimv1.LabelSubaccountID],
		Steps:      []step{f.seedStep(), f.shootStep(), f.kubeconfigStep(), f.stepOf("Set-up", kimv1.ConditionConfigured)},
		NextAction: nextAction(rt, program), Notes: f.notes, now: f.now,
	}
	if running := rt.Status.Shoot; running != nil && running.Health != "" {
		d.Health, d.Steps = running.Health, append(d.Steps, healthStep(running))
	}
	for _, condition := range rt.Status.Conditions {
		if !slices.Contains(placed, condition.Type) {
			d.Steps = append(d.Steps, f.stepOf(condition.Type, condition.Type))
		}
		if (condition.Type == kimv1.ConditionShootInSync || condition.Type == kimv1.ConditionSpecHonoured) && condition.Status == metav1.ConditionFalse {
			d.Warnings = append(d.Warnings, condition.Message)
		}
	}
	if rt.Suspended() {
		d.Warnings = append(d.Warnings, "Suspended: changes to the Shoot and the cluster wait.")
	}
	if rt.DeletionTimestamp != nil {
		deletion := f.stepOf("Deletion", kimv1.ConditionDeprovisioned)
		if deletion.State == stepNotReached {
			deletion.State, deletion.Summary = stepWaiting, "asked for"
		}
		d.Steps, d.BlockedAt = append(d.Steps, deletion), deletion.Name
	} else if d.State != kimv1.StateReady {
		// A step that failed weighs more than an earlier one that waits.
		for _, state := range []stepState{stepFailed, stepWaiting} {
			if i := slices.IndexFunc(d.Steps, func(s step) bool { return s.State == state && s.Name != healthStepName }); i >= 0 {
				d.BlockedAt = cmp.Or(d.BlockedAt, d.Steps[i].Name)
			}
		}
	}
	return d
}

func (f facts) stepOf(name, conditionType string) step {
	rt := f.runtime
	condition := meta.FindStatusCondition(rt.Status.Conditions, conditionType)
	switch {
	case condition == nil:
		return step{Name: name, State: stepNotReached, Summary: "not reached"}
	case condition.Status == metav1.ConditionTrue:
		return step{Name: name, State: stepDone, Summary: condition.Message}
	}
	s := step{Name: name, State: stepWaiting, Summary: condition.Reason, Details: []string{condition.Message}}
	if rt.Status.State == kimv1.StateFailed && condition.Reason == rt.Summary().Reason {
		s.State = stepFailed
	}
	return s
}

// healthStepName is that of a step which blocks nothing.
const healthStepName = "Health"

func healthStep(running *kimv1.ShootStatus) step {
	s := step{Name: healthStepName, State: stepDone, Summary: string(running.Health)}
	if running.Health.Sick() {
		s.State = stepFailed
	} else if running.Health == kimv1.HealthProgressing {
		s.State = stepWaiting
	}
	if s.State != stepDone {
		s.Details = []string{shoot.Symptoms(running)}
	}
	if running.CustomerError {
		s.Details = append(s.Details, "Gardener's error code says that this is the customer's to fix.")
	}
	return s
}

func (f facts) seedless() bool {
	return f.runtime.Summary().Reason == kimv1.ReasonSeedNotFound
}

func (f facts) seedStep() step {
	s := step{Name: "Seed", State: stepDone}
	switch last := f.runtime.Status.ShootLastOperation; {
	case f.seedless():
		return f.stepOf(s.Name, kimv1.ConditionProvisioned)
	case f.seed != nil:
		s.Summary = fmt.Sprintf("%s in %s %s", f.seed.Name, f.seed.Spec.Provider.Type, f.seed.Spec.Provider.Region)
		if ready := helper.GetCondition(f.seed.Status.Conditions, gardener.GardenletReady); ready == nil || ready.Status != gardener.ConditionTrue {
			s.State, s.Details = stepWaiting, []string{"Its gardenlet is not ready, so no operation on the Shoot moves on."}
		}
	case f.shoot != nil && f.shoot.Spec.SeedName != nil:
		s.Summary = *f.shoot.Spec.SeedName
	case f.shoot != nil:
		s.State, s.Summary = stepWaiting, "Gardener's scheduler has not chosen one yet"
	case f.runtime.Status.Shoot != nil && f.runtime.Status.Shoot.Seed != "":
		s.Summary = f.runtime.Status.Shoot.Seed
	case last != nil && (last.Type != gardener.LastOperationTypeCreate || last.State != gardener.LastOperationStatePending):
		s.Summary = "assigned"
	default:
		s.State, s.Summary = stepNotReached, "none yet"
	}
	return s
}

func (f facts) shootStep() step {
	rt := f.runtime
	s := f.stepOf("Shoot", kimv1.ConditionProvisioned)
	if f.seedless() {
		s.State, s.Details = stepNotReached, nil
	}
	s.Summary = rt.Spec.Shoot.Name
	// The garden is ahead of the Runtime, whose status takes Gardener's progress only now and then.
	last, lastErrors := rt.Status.ShootLastOperation, rt.Status.ShootLastErrors
	if f.shoot != nil {
		last, lastErrors = f.shoot.Status.LastOperation, f.shoot.Status.LastErrors
		s.Summary += ", Kubernetes " + f.shoot.Spec.Kubernetes.Version
		for _, pool := range f.shoot.Spec.Provider.Workers {
			if version := shoot.PoolVersion(pool); version != "" {
				s.Summary += fmt.Sprintf(", pool %s on %s", pool.Name, version)
			}
		}
		if f.shoot.Status.IsHibernated {
			s.Summary += ", hibernated"
		}
	}
	switch {
	case rt.Summary().Reason == kimv1.ReasonShootLost && f.shoot == nil:
		s.Summary += ": gone"
	case last == nil && f.shoot == nil:
		s.Summary += ": not started"
	case last != nil:
		s.Summary += fmt.Sprintf(": %s %s, %d%%, %s ago", last.Type, last.State, last.Progress, span(last.LastUpdateTime.Time, f.now))
		if last.State != gardener.LastOperationStateSucceeded && len(lastErrors) == 0 && !f.seedless() {
			s.Details = append(s.Details, last.Description)
		}
	}
	for _, lastError := range lastErrors {
		if !slices.ContainsFunc(s.Details, func(detail string) bool { return strings.Contains(detail, lastError.Description) }) {
			s.Details = append(s.Details, fmt.Sprintf("Error %v: %s", lastError.Codes, lastError.Description))
		}
	}
	return s
}

func (f facts) kubeconfigStep() step {
	s := f.stepOf("Kubeconfig", kimv1.ConditionKubeconfigReady)
	switch name, expires := kimv1.KubeconfigSecret(f.runtime.ID()).Name, f.kubeconfig.Expires; {
	case s.State != stepDone:
	case f.kubeconfig.Problem != "":
		s.State, s.Summary = stepWaiting, name+": "+f.kubeconfig.Problem
	case expires.After(f.now):
		s.Summary = fmt.Sprintf("%s, expires in %s", name, span(f.now, expires))
	case !expires.IsZero():
		s.State, s.Summary = stepWaiting, fmt.Sprintf("%s, expired %s ago", name, span(expires, f.now))
	}
	return s
}

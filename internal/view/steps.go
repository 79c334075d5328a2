package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// StepState says how far a step has come.
type StepState string

// The states of a step.
const (
	StepDone       StepState = "Done"
	StepWaiting    StepState = "Waiting"
	StepFailed     StepState = "Failed"
	StepNotReached StepState = "NotReached"
)

// A Step is one branch of a description.
type Step struct {
	Name    string    `json:"name"`
	State   StepState `json:"state"`
	Summary string    `json:"summary"`
	Details []string  `json:"details,omitempty"`
	// Since is when the step came to its state, where the summary has no time of its own.
	Since time.Time `json:"since,omitzero"`
}

// markTrouble shows an operation that has met errors, although the Runtime does not wait for it and is not blocked there.
func (f RuntimeFacts) markTrouble(s *Step) {
	last, lastErrors := f.lastOperation()
	switch {
	case last == nil || s.State != StepDone:
	case last.State == gardener.LastOperationStateFailed:
		s.State = StepFailed
	case last.State == gardener.LastOperationStateError || len(lastErrors) > 0:
		s.State = StepWaiting
	}
}

func (f RuntimeFacts) stepOf(name, conditionType string) Step {
	rt := f.Runtime
	condition := meta.FindStatusCondition(rt.Status.Conditions, conditionType)
	switch {
	case condition == nil:
		return Step{Name: name, State: StepNotReached, Summary: "not reached"}
	case condition.Status == metav1.ConditionTrue:
		return Step{Name: name, State: StepDone, Summary: condition.Message, Since: condition.LastTransitionTime.UTC()}
	}
	s := Step{Name: name, State: StepWaiting, Summary: condition.Reason, Details: []string{condition.Message}, Since: condition.LastTransitionTime.UTC()}
	if rt.Status.State == kimv1.StateFailed && condition.Reason == rt.Summary().Reason {
		s.State = StepFailed
	}
	return s
}

// The health blocks nothing.
const shootStepName, healthStepName = "Shoot", "Health"

func (f RuntimeFacts) healthStep(running *kimv1.ShootStatus) Step {
	s := Step{Name: healthStepName, State: StepDone, Summary: string(running.Health)}
	if reported := f.Runtime.Status.Shoot; reported != nil && reported.Health == running.Health && reported.HealthUpdateTime != nil {
		s.Since = reported.HealthUpdateTime.UTC()
	}
	if running.Health.Sick() {
		s.State = StepFailed
	} else if running.Health == kimv1.HealthProgressing {
		s.State = StepWaiting
	}
	if s.State != StepDone {
		s.Details = []string{shoot.Symptoms(running)}
	}
	return s
}

func (f RuntimeFacts) seedless() bool {
	return f.Runtime.Summary().Reason == kimv1.ReasonSeedNotFound
}

func (f RuntimeFacts) seedStep() Step {
	s := Step{Name: "Seed", State: StepDone}
	switch last := f.Runtime.Status.ShootLastOperation; {
	case f.seedless():
		return f.stepOf(s.Name, kimv1.ConditionProvisioned)
	case f.Seed != nil:
		s.Summary = fmt.Sprintf("%s in %s %s", f.Seed.Name, f.Seed.Provider, f.Seed.Region)
		if trouble := f.Seed.Trouble(); trouble != "" {
			s.State, s.Summary = StepWaiting, s.Summary+": "+trouble
		}
	case f.Shoot != nil && f.Shoot.Spec.SeedName != nil:
		s.Summary = *f.Shoot.Spec.SeedName
	case f.Shoot != nil:
		s.State, s.Summary = StepWaiting, "Gardener's scheduler has not chosen one yet"
	case f.Runtime.Status.Shoot != nil && f.Runtime.Status.Shoot.Seed != "":
		s.Summary = f.Runtime.Status.Shoot.Seed
	case last != nil && (last.Type != gardener.LastOperationTypeCreate || last.State != gardener.LastOperationStatePending):
		s.Summary = "assigned"
	default:
		s.State, s.Summary = StepNotReached, "none yet"
	}
	return s
}

func (f RuntimeFacts) shootStep() Step {
	rt := f.Runtime
	s := f.stepOf(shootStepName, kimv1.ConditionProvisioned)
	if f.seedless() {
		s.State, s.Details = StepNotReached, nil
	}
	s.Summary, s.Since = rt.Spec.Shoot.Name, time.Time{}
	last, lastErrors := f.lastOperation()
	if f.Shoot != nil {
		s.Summary += ", Kubernetes " + f.Shoot.Spec.Kubernetes.Version
		for _, pool := range f.Shoot.Spec.Provider.Workers {
			if version := shoot.PoolVersion(pool); version != "" {
				s.Summary += fmt.Sprintf(", pool %s on %s", pool.Name, version)
			}
		}
		if f.Shoot.Status.IsHibernated {
			s.Summary += ", hibernated"
		}
	}
	switch {
	case rt.Summary().Reason == kimv1.ReasonShootLost && f.Shoot == nil:
		s.Summary += ": gone"
	case last == nil && f.Shoot == nil:
		s.Summary += ": not started"
	case last != nil:
		s.Summary += fmt.Sprintf(": %s %s, %d%%, %s ago", last.Type, last.State, last.Progress, Span(last.LastUpdateTime.Time, f.Now))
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

func (f RuntimeFacts) kubeconfigStep() Step {
	s := f.stepOf("Kubeconfig", kimv1.ConditionKubeconfigReady)
	if s.State != StepDone || f.Kubeconfig == nil {
		return s
	}
	name, stored := kimv1.KubeconfigSecret(f.Runtime.ID()).Name, f.Kubeconfig
	s.Since = time.Time{}
	switch {
	case stored.Problem != "":
		s.State, s.Summary = StepWaiting, name+": "+stored.Problem
	case stored.Expires.After(f.Now):
		s.Summary = fmt.Sprintf("%s, issued %s ago, expires in %s", name, Span(stored.Issued, f.Now), Span(f.Now, stored.Expires))
	default:
		s.State, s.Summary = StepWaiting, fmt.Sprintf("%s, expired %s ago", name, Span(stored.Expires, f.Now))
	}
	return s
}

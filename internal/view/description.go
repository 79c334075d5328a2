package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/shoot"
)

// RuntimeFacts are all that could be read about a Runtime.
type RuntimeFacts struct {
	Runtime    *kimv1.Runtime
	Kubeconfig kubeconfig.Stored
	// Shoot and Seed are nil if they do not exist or could not be read.
	Shoot *gardener.Shoot
	Seed  *gardener.Seed
	// Notes say what could not be read.
	Notes []string
	Now   time.Time
}

// Description is the tree of one Runtime.
type Description struct {
	Name       string       `json:"name"`
	State      kimv1.State  `json:"state"`
	Health     kimv1.Health `json:"health,omitempty"`
	Since      time.Time    `json:"since"`
	Reason     string       `json:"reason,omitempty"`
	Message    string       `json:"message,omitempty"`
	Provider   string       `json:"provider"`
	Region     string       `json:"region"`
	Plan       string       `json:"plan,omitempty"`
	Instance   string       `json:"instanceID,omitempty"`
	Subaccount string       `json:"subaccountID,omitempty"`
	Steps      []Step       `json:"steps"`
	BlockedAt  string       `json:"blockedAt,omitempty"`
	Next       Advice       `json:"-"`
	Warnings   []string     `json:"warnings,omitempty"`
	Notes      []string     `json:"notes,omitempty"`

	Now time.Time `json:"-"`
}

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
}

// placed are the conditions with a place of their own. Any other, such as a feature's, becomes a step.
var placed = []string{
	kimv1.ConditionReady, kimv1.ConditionReconciling, kimv1.ConditionStalled, kimv1.ConditionProvisioned, kimv1.ConditionKubeconfigReady,
	kimv1.ConditionConfigured, kimv1.ConditionDeprovisioned, kimv1.ConditionShootHealthy, kimv1.ConditionShootInSync, kimv1.ConditionSpecHonoured,
}

// DescriptionOf says how far a Runtime has come, what blocks it, and what to do.
func DescriptionOf(f RuntimeFacts) Description {
	rt, summary := f.Runtime, f.Runtime.Summary()
	d := Description{
		Name: rt.Name, State: StateOf(rt), Since: rt.StateSince().UTC(), Reason: summary.Reason, Message: summary.Message,
		Provider: string(rt.Spec.Shoot.Provider.Type), Region: rt.Spec.Shoot.Region, Plan: rt.Labels[kimv1.LabelPlanName],
		Instance: rt.Labels[kimv1.LabelInstanceID], Subaccount: rt.Labels[kimv1.LabelSubaccountID],
		Steps: []Step{f.seedStep(), f.shootStep(), f.kubeconfigStep(), f.stepOf("Set-up", kimv1.ConditionConfigured)},
		Next:  NextFor(rt), Notes: f.Notes, Now: f.Now,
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
		if deletion.State == StepNotReached {
			deletion.State, deletion.Summary = StepWaiting, "asked for"
		}
		d.Steps, d.BlockedAt = append(d.Steps, deletion), deletion.Name
	} else if d.State != kimv1.StateReady {
		// A step that failed weighs more than an earlier one that waits.
		for _, state := range []StepState{StepFailed, StepWaiting} {
			if i := slices.IndexFunc(d.Steps, func(s Step) bool { return s.State == state && s.Name != healthStepName }); i >= 0 {
				d.BlockedAt = cmp.Or(d.BlockedAt, d.Steps[i].Name)
			}
		}
	}
	return d
}

func (f RuntimeFacts) stepOf(name, conditionType string) Step {
	rt := f.Runtime
	condition := meta.FindStatusCondition(rt.Status.Conditions, conditionType)
	switch {
	case condition == nil:
		return Step{Name: name, State: StepNotReached, Summary: "not reached"}
	case condition.Status == metav1.ConditionTrue:
		return Step{Name: name, State: StepDone, Summary: condition.Message}
	}
	s := Step{Name: name, State: StepWaiting, Summary: condition.Reason, Details: []string{condition.Message}}
	if rt.Status.State == kimv1.StateFailed && condition.Reason == rt.Summary().Reason {
		s.State = StepFailed
	}
	return s
}

// healthStepName is that of a step which blocks nothing.
const healthStepName = "Health"

func healthStep(running *kimv1.ShootStatus) Step {
	s := Step{Name: healthStepName, State: StepDone, Summary: string(running.Health)}
	if running.Health.Sick() {
		s.State = StepFailed
	} else if running.Health == kimv1.HealthProgressing {
		s.State = StepWaiting
	}
	if s.State != StepDone {
		s.Details = []string{shoot.Symptoms(running)}
	}
	if running.CustomerError {
		s.Details = append(s.Details, "Gardener's error code says that this is the customer's to fix.")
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
		s.Summary = fmt.Sprintf("%s in %s %s", f.Seed.Name, f.Seed.Spec.Provider.Type, f.Seed.Spec.Provider.Region)
		if ready := helper.GetCondition(f.Seed.Status.Conditions, gardener.GardenletReady); ready == nil || ready.Status != gardener.ConditionTrue {
			s.State, s.Details = StepWaiting, []string{"Its gardenlet is not ready, so no operation on the Shoot moves on."}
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
	s := f.stepOf("Shoot", kimv1.ConditionProvisioned)
	if f.seedless() {
		s.State, s.Details = StepNotReached, nil
	}
	s.Summary = rt.Spec.Shoot.Name
	// The garden is ahead of the Runtime, whose status takes Gardener's progress only now and then.
	last, lastErrors := rt.Status.ShootLastOperation, rt.Status.ShootLastErrors
	if f.Shoot != nil {
		last, lastErrors = f.Shoot.Status.LastOperation, f.Shoot.Status.LastErrors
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
	switch name, expires := kimv1.KubeconfigSecret(f.Runtime.ID()).Name, f.Kubeconfig.Expires; {
	case s.State != StepDone:
	case f.Kubeconfig.Problem != "":
		s.State, s.Summary = StepWaiting, name+": "+f.Kubeconfig.Problem
	case expires.After(f.Now):
		s.Summary = fmt.Sprintf("%s, expires in %s", name, Span(f.Now, expires))
	case !expires.IsZero():
		s.State, s.Summary = StepWaiting, fmt.Sprintf("%s, expired %s ago", name, Span(expires, f.Now))
	}
	return s
}

// Operations is the report of a Runtime's history, the oldest first.
type Operations struct {
	Operations []kimv1.Operation `json:"operations"`
}

// HistoryOf has an empty list for a Runtime without any operation.
func HistoryOf(rt *kimv1.Runtime) Operations {
	return Operations{Operations: append([]kimv1.Operation{}, rt.Status.History...)}
}

package view

import (
	"cmp"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/shoot"
)

// RuntimeFacts are all that could be read about a Runtime.
type RuntimeFacts struct {
	Runtime *kimv1.Runtime
	// Kubeconfig and Rollouts are nil if they could not be read, and Shoot and Seed also if they do not exist.
	Kubeconfig *kubeconfig.Stored
	Rollouts   []kimv1.RuntimeRollout
	Shoot      *gardener.Shoot
	Seed       *inventory.Seed
	// OperatorLogin and SharedTenant serve a Runtime without logins of its own. They are empty if they are not known.
	OperatorLogin, SharedTenant kimv1.OIDCConfig
	// MainLogins are those in the garden, or nil if they could not be read.
	MainLogins shoot.MainLogins
	// Notes say what could not be read.
	Notes []string
	Now   time.Time
}

// Note records what a failed read has left out. It does nothing without an error.
func (f *RuntimeFacts) Note(what string, err error) {
	if err != nil {
		f.Notes = append(f.Notes, what+": "+err.Error())
	}
}

// running is from the garden if that was read, since the operator may be down, or the old one.
func (f RuntimeFacts) running() *kimv1.ShootStatus {
	if f.Shoot == nil {
		return cmp.Or(f.Runtime.Status.Shoot, &kimv1.ShootStatus{})
	}
	running, _ := shoot.StatusOf(f.Shoot, &f.Runtime.Status, f.Now)
	return running
}

// lastOperation is from the garden if that was read. The Runtime's status takes Gardener's progress only now and then.
func (f RuntimeFacts) lastOperation() (*gardener.LastOperation, []gardener.LastError) {
	if f.Shoot == nil {
		return f.Runtime.Status.ShootLastOperation, f.Runtime.Status.ShootLastErrors
	}
	return f.Shoot.Status.LastOperation, f.Shoot.Status.LastErrors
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
	Access     Access       `json:"access"`
	Findings   []Finding    `json:"-"`
	Exceptions []Exception  `json:"exceptions"`
	BlockedAt  string       `json:"blockedAt,omitempty"`
	Next       Advice       `json:"-"`
	Warnings   []string     `json:"warnings,omitempty"`
	Notes      []string     `json:"notes,omitempty"`

	Now time.Time `json:"-"`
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
		Steps:  []Step{f.seedStep(), f.shootStep(), f.kubeconfigStep(), f.stepOf("Set-up", kimv1.ConditionConfigured)},
		Access: f.access(), Findings: f.findings(), Notes: f.Notes, Now: f.Now,
	}
	d.Next = f.next(d.Findings)
	if running := f.running(); running.Health != "" {
		d.Health, d.Steps = running.Health, append(d.Steps, f.healthStep(running))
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
	d.Exceptions = slices.DeleteFunc(ExceptionsOf([]kimv1.Runtime{*rt}, f.Rollouts, f.Now), func(e Exception) bool { return e.Runtimes == nil })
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
	f.markTrouble(&d.Steps[slices.IndexFunc(d.Steps, func(s Step) bool { return s.Name == shootStepName })])
	return d
}

package status

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// conditions sets those of a status, for one generation.
type conditions struct {
	status     *kimv1.RuntimeStatus
	generation int64
	now        time.Time
}

// summarise sets the state and the conditions that kstatus reads. Reconciling and Stalled are present only while true.
func (c conditions) summarise(state kimv1.State, reason, message string) {
	c.status.State, c.status.ObservedGeneration = state, c.generation
	switch state {
	case kimv1.StateReady:
		c.set(kimv1.ConditionReady, metav1.ConditionTrue, reason, message)
		c.remove(kimv1.ConditionReconciling, kimv1.ConditionStalled)
	case kimv1.StateFailed:
		c.set(kimv1.ConditionReady, metav1.ConditionFalse, reason, message)
		c.set(kimv1.ConditionStalled, metav1.ConditionTrue, reason, message)
		c.remove(kimv1.ConditionReconciling)
	default:
		c.set(kimv1.ConditionReady, metav1.ConditionFalse, reason, message)
		c.set(kimv1.ConditionReconciling, metav1.ConditionTrue, reason, message)
		c.remove(kimv1.ConditionStalled)
	}
}

// setFrom shows a step's outcome in its condition.
func (c conditions) setFrom(o Outcome) {
	name, clean := o.Condition.Type, o.Severity == Done && o.Reason == ""
	switch {
	case name == "" || o.Severity == Busy || clean && o.Condition.Reason == "":
	case o.Severity == Skipped:
		c.remove(name)
	case clean:
		c.set(name, metav1.ConditionTrue, o.Condition.Reason, o.Condition.Message)
	case o.Unknown:
		c.set(name, metav1.ConditionUnknown, o.Reason, o.Message)
	default:
		c.set(name, metav1.ConditionFalse, o.Reason, o.Message)
	}
}

func (c conditions) set(name string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&c.status.Conditions, metav1.Condition{
		Type: name, Status: status, Reason: reason, Message: kimv1.Shorten(message, kimv1.MessageLimit),
		ObservedGeneration: c.generation, LastTransitionTime: metav1.NewTime(c.now),
	})
}

func (c conditions) remove(names ...string) {
	c.status.Conditions = slices.DeleteFunc(c.status.Conditions, func(condition metav1.Condition) bool { return slices.Contains(names, condition.Type) })
}

package runtime

import (
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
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
func (c conditions) setFrom(o outcome) {
	switch name := o.condition.name; {
	case name == "" || o.severity == busy || o.severity == done && o.reason == "" && o.condition.reason == "":
	case o.severity == skipped:
		c.remove(name)
	case o.severity == done && o.reason == "":
		c.set(name, metav1.ConditionTrue, o.condition.reason, o.condition.message)
	case o.unknown:
		c.set(name, metav1.ConditionUnknown, o.reason, o.message)
	default:
		c.set(name, metav1.ConditionFalse, o.reason, o.message)
	}
}

func (c conditions) setInSync(ctx context.Context, review shoot.Review) {
	switch {
	case len(review.Differences) > 0:
		paths := shoot.Paths(review.Differences)
		if c.set(kimv1.ConditionShootInSync, metav1.ConditionFalse, kimv1.ReasonDiffers, "A forced update would change "+strings.Join(paths, ", ")) {
			log.FromContext(ctx).Info("The Shoot differs from what the Runtime and the configuration ask for", "fields", paths)
		}
	case review.Err != nil:
		c.set(kimv1.ConditionShootInSync, metav1.ConditionFalse, outcomeOf(review.Err, 0).reason, "A forced update would fail: "+review.Err.Error())
	default:
		c.set(kimv1.ConditionShootInSync, metav1.ConditionTrue, "InSync", "The Shoot is what the Runtime and the configuration ask for")
	}
}

func (c conditions) setHonoured(notes []shoot.Note) {
	if len(notes) == 0 {
		c.set(kimv1.ConditionSpecHonoured, metav1.ConditionTrue, "Honoured", "Everything in the spec takes effect")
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
	c.set(kimv1.ConditionSpecHonoured, metav1.ConditionFalse, reason, strings.Join(messages, "; "))
}

func (c conditions) set(name string, status metav1.ConditionStatus, reason, message string) (changed bool) {
	return meta.SetStatusCondition(&c.status.Conditions, metav1.Condition{
		Type: name, Status: status, Reason: reason, Message: kimv1.Shorten(message, kimv1.MessageLimit),
		ObservedGeneration: c.generation, LastTransitionTime: metav1.NewTime(c.now),
	})
}

func (c conditions) remove(names ...string) {
	c.status.Conditions = slices.DeleteFunc(c.status.Conditions, func(condition metav1.Condition) bool { return slices.Contains(names, condition.Type) })
}

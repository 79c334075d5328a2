package claims

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/claims/tekton"
)

// messageLimit leaves room for an ellipsis in the 1024 bytes of an Event's note.
const messageLimit = 1000

// A verdict is what a pass has to say about a claim or a whole run.
type verdict struct {
	reason  reason
	message string
	// next is when it may change without any event; zero if never.
	next time.Time
}

func say(why reason, format string, args ...any) *verdict {
	return &verdict{reason: why, message: fmt.Sprintf(format, args...)}
}

func (v *verdict) lookAgainBy(next time.Time) *verdict {
	if !next.IsZero() && (v.next.IsZero() || next.Before(v.next)) {
		v.next = next
	}
	return v
}

// gravity is 0 for success, 1 for waiting and 2 for a problem.
func (v *verdict) gravity() int {
	switch v.reason {
	case reasonReady, reasonReleased:
		return 0
	case reasonWaiting:
		return 1
	default:
		return 2
	}
}

// summarise joins the verdicts on a run's claims, the gravest first.
func summarise(verdicts []*verdict) *verdict {
	if len(verdicts) == 0 {
		return nil
	}
	slices.SortStableFunc(verdicts, func(a, b *verdict) int { return b.gravity() - a.gravity() })
	summary := *verdicts[0]
	for _, v := range verdicts[1:] {
		summary.message += "; " + v.message
		summary.lookAgainBy(v.next)
	}
	return &summary
}

// condition never has the empty severity, which means an error that decides the run's own outcome.
func (v *verdict) condition() tekton.Condition {
	c := tekton.Condition{Type: conditionType, Status: corev1.ConditionFalse, Severity: "Info", Reason: string(v.reason), Message: v.message}
	switch v.reason {
	case reasonReady:
		c.Status = corev1.ConditionTrue
	case reasonWaiting:
		c.Status = corev1.ConditionUnknown
	case reasonReleased:
	default:
		c.Severity = "Warning"
	}
	if len(c.Message) > messageLimit {
		c.Message = c.Message[:messageLimit] + "…"
	}
	// The server would replace broken characters, and the message would differ on every pass.
	c.Message = strings.ToValidUTF8(c.Message, "")
	return c
}

// report writes the condition and an Event, unless the run says the same already.
func (r *reconciler) report(ctx context.Context, run *tekton.PipelineRun, v *verdict) error {
	old, condition := run.Condition(conditionType), v.condition()
	condition.LastTransitionTime = old.LastTransitionTime
	if condition == old {
		return nil
	}
	if condition.Status != old.Status {
		condition.LastTransitionTime = time.Now().UTC().Format(time.RFC3339)
	}
	before := run.DeepCopy()
	run.Status.Conditions = append(slices.DeleteFunc(run.Status.Conditions, func(c tekton.Condition) bool { return c.Type == conditionType }), condition)
	// The patch replaces the list, so without the lock it could undo Tekton's own verdict.
	err := r.direct.Status().Patch(ctx, run, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return client.IgnoreNotFound(err)
	}
	kind := corev1.EventTypeNormal
	if condition.Severity == "Warning" {
		kind = corev1.EventTypeWarning
		r.problems.WithLabelValues(condition.Reason).Inc()
	}
	r.events.Eventf(run, nil, kind, condition.Reason, "Claim", "%s", condition.Message)
	return err
}

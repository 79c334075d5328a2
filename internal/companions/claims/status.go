package claims

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/claims/tekton"
)

// Tekton sorts a run's conditions by the bytes of their types, and its tools take the first for the run's result.
// The small letter puts ours after Succeeded. kubectl wait ignores the case, so it still finds it by its former type.
const (
	conditionType       = "clustersReady"
	formerConditionType = "ClustersReady"
)

func isOurs(c tekton.Condition) bool {
	return c.Type == conditionType || c.Type == formerConditionType
}

// ourCondition returns it under either type, or an empty one.
func ourCondition(run *tekton.PipelineRun) tekton.Condition {
	return cmp.Or(run.Condition(conditionType), run.Condition(formerConditionType))
}

// takesCondition is false until Tekton has set its own condition, since ours would be the first.
func takesCondition(run *tekton.PipelineRun) bool {
	return run.Condition(tekton.Succeeded).Type != ""
}

// misplaced says whether a condition of ours is first, or will be once Tekton has sorted them.
func misplaced(run *tekton.PipelineRun) bool {
	conditions := run.Status.Conditions
	return run.Condition(formerConditionType).Type != "" || len(conditions) > 0 && isOurs(conditions[0])
}

// report writes the condition and Events, unless the run says the same already. Without a verdict, it only
// puts the condition in its place.
func (r *reconciler) report(ctx context.Context, run *tekton.PipelineRun, v *verdict) error {
	old := ourCondition(run)
	old.Type = conditionType
	condition := old
	if v != nil {
		condition = v.condition()
		condition.LastTransitionTime = old.LastTransitionTime
		if condition.Status != old.Status {
			condition.LastTransitionTime = time.Now().UTC().Format(time.RFC3339)
		}
	}
	var err error
	if misplaced(run) || condition != old && takesCondition(run) {
		err = r.writeCondition(ctx, run, condition)
		if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
			return client.IgnoreNotFound(err)
		}
	}
	if condition == old {
		return err
	}
	r.announce(run, v.gravity() == gravityProblem, v.reason, condition.Message)
	// One Event for all, since the recorder would keep only the first note of several with one reason.
	if slices.ContainsFunc(v.warnings, func(warning string) bool { return !strings.Contains(old.Message, warning) }) {
		r.announce(run, true, reasonLifetimeTooShort, joinMessages(v.warnings))
	}
	return err
}

func (r *reconciler) writeCondition(ctx context.Context, run *tekton.PipelineRun, condition tekton.Condition) error {
	before := run.DeepCopy()
	run.Status.Conditions = slices.DeleteFunc(run.Status.Conditions, isOurs)
	if takesCondition(run) {
		run.Status.Conditions = append(run.Status.Conditions, condition)
	}
	// The patch replaces the list, so without the lock it could undo Tekton's own verdict.
	return r.direct.Status().Patch(ctx, run, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

func (r *reconciler) announce(run *tekton.PipelineRun, problem bool, why reason, message string) {
	kind := corev1.EventTypeNormal
	if problem {
		kind = corev1.EventTypeWarning
	}
	// Without the condition, every pass would count the same problem again.
	if problem && takesCondition(run) {
		r.problems.WithLabelValues(string(why)).Inc()
	}
	r.events.Eventf(run, nil, kind, string(why), "Claim", "%s", message)
}

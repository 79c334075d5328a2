package claims

import (
	"context"
	"slices"
	"time"

	"github.com/kyma-project/kim/internal/companions/claims/tekton"
	"github.com/kyma-project/kim/internal/kube"
)

// parentRecheck is how often a child looks at a parent that Tekton is about to write.
const parentRecheck = time.Second

// checkParent refuses a child run that has the annotation only because Tekton copies the parent's annotations.
func (r *reconciler) checkParent(ctx context.Context, run *tekton.PipelineRun) (*verdict, error) {
	owner := run.Parent()
	if owner == nil {
		return nil, nil
	}
	parent, err := kube.Find[tekton.PipelineRun](ctx, r.direct, run.Namespace, owner.Name)
	if err != nil {
		return nil, err
	}
	// The parent's annotation may have been edited since its grant.
	records, err := r.records(ctx, r.direct, run.Namespace)
	if err != nil {
		return nil, err
	}
	source := run.Annotations[annotationClaims]
	granted := slices.ContainsFunc(records, func(rec *record) bool { return rec.run.uid == owner.UID && rec.source == source })
	switch gone := parent == nil || parent.UID != owner.UID; {
	case gone, granted, parent.Annotations[annotationClaims] == source:
		return say(reasonInherited, "The run has the annotation from its parent %s, and claims no clusters of its own", owner.Name), nil
	case parent.YetToList(run):
		// Tekton makes the first children before it stores the annotations of the parent's Pipeline, and lists them after that.
		return say(reasonWaiting, "Waiting for Tekton to list the run in the status of its parent %s", owner.Name).lookAgainBy(time.Now().Add(parentRecheck)), nil
	}
	return nil, nil
}

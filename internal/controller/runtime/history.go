package runtime

import (
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// noteCause puts the history's entry on a Shoot that is about to be written.
func (p *pass) noteCause(desired *gardener.Shoot, cause kimv1.Cause, changes string) *gardener.Shoot {
	operation := kimv1.Operation{StartTime: metav1.NewTime(p.Clock.Now()), Cause: cause, Changes: changes}
	if cause == kimv1.CauseRollout {
		operation.Rollout = p.Runtime.UpdatingRollout()
	}
	shoot.NoteChange(desired, operation)
	return desired
}

// causeOf is empty for a write that starts no operation, such as that of a label.
func (p *pass) causeOf(plan shoot.Plan) kimv1.Cause {
	switch {
	case p.Live == nil:
		return kimv1.CauseCreate
	case plan.Reload && len(plan.Changes) > 0:
		return kimv1.CauseReload
	case !plan.Operates:
		return ""
	case p.Runtime.InRollout():
		return kimv1.CauseRollout
	case p.Force:
		return kimv1.CauseForce
	}
	return kimv1.CauseSpec
}

package rollout

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/answer"
	"github.com/kyma-project/kim/internal/rollout"
)

// maxDryRuns bounds how long one reconcile waits for the garden's budget.
const maxDryRuns = 20

// dryRuns asks Gardener about the next updates. They start in the next reconcile, which looks at the fleet once more.
// It tells whether Gardener has answered all.
func (p *pass) dryRuns(ctx context.Context, names []string) (answered bool, err error) {
	for _, name := range names[:min(len(names), maxDryRuns)] {
		if answered, err := p.dryRun(ctx, name); errors.Is(err, errChanged) {
			continue
		} else if !answered {
			return false, err
		}
	}
	return true, nil
}

// dryRun carries the optimistic lock, so an acceptance also shows that the Shoot was judged as it is.
func (p *pass) dryRun(ctx context.Context, name string) (answered bool, err error) {
	in, err := p.withShoot(ctx, name)
	if err != nil {
		return false, err
	}
	live := in.Live
	known := p.memory.attemptFor(p.rollout, in.Runtime, live)
	patch, err := p.change.DryRun(in)
	if err != nil {
		known.Refusal = brief(err, live.Name)
		return true, nil
	}
	if patch != nil {
		err = p.Garden.Direct.Patch(ctx, live.DeepCopy(), client.RawPatch(types.JSONPatchType, patch), client.DryRunAll)
	}
	switch meaning := answer.Classify(err); {
	case err == nil:
		known.accept(p.Clock.Now())
		return true, nil
	case meaning == answer.Unavailable || apierrors.IsConflict(err):
		known.Unanswered = brief(err, live.Name)
	case meaning == answer.Invalid:
		known.Refusal = "Gardener refuses the change: " + brief(err, live.Name)
	default:
		known.Unanswered, known.Setback = "", "Gardener does not accept the change at present: "+brief(err, live.Name)
	}
	log.FromContext(ctx).Info("Gardener has not accepted a dry run", "runtime", name, "cause", err.Error())
	known.backOff(p.Clock.Now())
	return known.Unanswered == "", nil
}

// brief keeps a cause small enough for the status.
func brief(err error, name string) string {
	return kimv1.Shorten(answer.WithoutName(err, name), 2*rollout.MessageLimit)
}

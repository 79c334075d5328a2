package kimctl

import (
	"context"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	gardenanswers "github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

// dryRunsPerSecond is what Gardener's admission keeps up with. maxUnanswered dry runs in a row end the questions.
const dryRunsPerSecond, maxUnanswered = 5, 10

// askGardener sends each Shoot's patch as a server-side dry run, as the operator will before it starts the update.
func (r *rolloutRequest) askGardener(ctx context.Context, plan *rolloutPlan) error {
	inputs := plan.starting
	if seconds := len(inputs) / dryRunsPerSecond; seconds >= 10 {
		r.err.line("Asking Gardener about %s, which takes about %d seconds.", count(len(inputs), "Shoot"), seconds)
	}
	limiter, unanswered := rate.NewLimiter(dryRunsPerSecond, dryRunsPerSecond), 0
	for _, in := range inputs {
		if unanswered == maxUnanswered {
			plan.preview.Unchecked.add("Gardener was not asked, after so many errors", in.Runtime)
			continue
		}
		if err := limiter.Wait(ctx); err != nil {
			return err
		}
		switch err := plan.garden.tryChange(ctx, plan.change, in); {
		case err == nil:
			unanswered = 0
		case gardenanswers.Classify(err) == gardenanswers.Invalid:
			unanswered = 0
			plan.refusals.add("Gardener refuses the change: "+gardenanswers.WithoutName(err, in.Live.Name), in.Runtime)
		default:
			unanswered++
			plan.preview.Unchecked.add("whether Gardener accepts the change: "+gardenanswers.WithoutName(err, in.Live.Name), in.Runtime)
		}
	}
	return nil
}

// tryChange reads a Shoot again that has changed since the fleet was listed, which may be minutes ago.
func (g *garden) tryChange(ctx context.Context, change rollout.Change, in shoot.Input) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		patch, err := change.DryRun(in)
		if err != nil || patch == nil {
			return err
		}
		err = g.dryRun.Patch(ctx, in.Live.DeepCopy(), client.RawPatch(types.JSONPatchType, patch))
		if !apierrors.IsConflict(err) {
			return err
		}
		latest := &gardener.Shoot{}
		if err := g.Get(ctx, client.ObjectKeyFromObject(in.Live), latest); err != nil {
			return err
		}
		shoot.Slim(latest)
		in.Live = latest
		return err
	})
}

package runtime

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/status"
)

// awaitShoot waits for the operation that the Runtime asked for. Those that others start, such as
// maintenance or a migration, show in ShootHealthy and leave the state alone.
func awaitShoot(ctx context.Context, p *pass) error {
	// While a newer change is still to be sent, Gardener's result is for an older generation.
	if p.Live == nil || p.unapplied || !p.Awaited() {
		return nil
	}
	if shoot.Succeeded(p.Live) {
		p.records.Checkpoint.Operation = p.Applied.Operation
		return nil
	}
	if words, refused := shoot.Unschedulable(p.Live); refused {
		return status.Stall(kimv1.ReasonSeedNotFound, "%s", words)
	}
	if shoot.Failed(p.Live) {
		return p.retryShoot(ctx)
	}
	reason, message := kimv1.ReasonShootCreating, "Gardener is creating the cluster"
	if shoot.Built(p.Live) {
		reason, message = kimv1.ReasonShootUpdating, "Gardener is updating the cluster"
	}
	if shoot.Troubled(p.Live) && p.Live.Status.ObservedGeneration == p.Live.Generation {
		message += ", and keeps trying after: " + shoot.Errors(p.Live)
	}
	return status.Wait(reason, "%s", message)
}

func (p *pass) retryShoot(ctx context.Context) error {
	causes, retries := shoot.Errors(p.Live), p.Applied.Retries
	at, again := shoot.RetryAt(p.Live, p.Applied, p.RetryDelay)
	switch {
	case shoot.RetriedByGardener(p.Live):
		return status.Wait(kimv1.ReasonShootRetrying, "Gardener retries by itself after: %s", causes)
	case !again || p.records.Checkpoint.FailedBeforeRestore == p.Applied.Operation && p.Applied.Operation != 0:
		if retries > 0 {
			causes = fmt.Sprintf("%s (retried %d times)", causes, retries)
		}
		return status.Stall(kimv1.ReasonGardenerErr, "Gardener gave up: %s. Remove the cause, then change the spec or annotate the Runtime with %s=true", causes, kimv1.AnnotationRetry)
	case p.Runtime.Suspended():
		return errSuspended
	case p.Clock.Now().Before(at):
		p.wakeAt(at)
	default:
		log.FromContext(ctx).Info("Retrying the Shoot's failed operation", "retry", retries+1)
		retry := kimv1.Operation{Cause: kimv1.CauseRetry, Changes: fmt.Sprintf("Retry %d of %d", retries+1, shoot.MaxRetries)}
		if err := p.patchShoot(ctx, p.noteOperation(p.Builder.Retry(p.Input), retry)); err != nil {
			return status.RetryGarden("asking Gardener to retry", err)
		}
	}
	return status.Wait(kimv1.ReasonShootRetrying, "Retry %d of %d after: %s", retries+1, shoot.MaxRetries, causes)
}

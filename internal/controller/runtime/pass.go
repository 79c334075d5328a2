package runtime

import (
	"context"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/status"
)

// pass holds what one reconcile has gathered and decided.
type pass struct {
	*Reconciler
	gathered

	memory *memory
	// tooLarge is the refusal of a Runtime that leaves no room for its status, or nil.
	tooLarge error

	// records are kept up to date by the steps, and stored with the status.
	records  status.Records
	outcomes []status.Outcome
	// unapplied says that the Shoot lacks a change which the Runtime asks for.
	unapplied bool
	// generationToRecord is the Shoot with a new generation in its record, if nothing else is to be written.
	generationToRecord *gardener.Shoot
	// fulfilled lists the annotations whose requests have been carried out.
	fulfilled []string
	// ids are the runtime IDs under which a deleted Runtime has left objects.
	ids []string
	// wake is when a timer brings the next pass, if no event does.
	wake time.Time
}

// gathered has another name than facts.Runtime, so that p.Runtime is the Runtime itself.
type gathered = facts.Runtime

// gather tells whether the Runtime's status has news that must be stored before anything is done.
func (r *Reconciler) gather(ctx context.Context, rt *kimv1.Runtime) (p *pass, observedNews bool, err error) {
	found, err := r.Facts.Of(ctx, rt)
	if err != nil {
		return nil, false, err
	}
	observed, failureNoted := r.observe(rt, found.Live), noteFailureBeforeRestore(rt, found.Evidence.Shoot)
	p = &pass{Reconciler: r, memory: r.memoryOf(rt), tooLarge: checkSize(rt), records: status.RecordsOf(rt)}
	if rt.Requested(kimv1.AnnotationForce) && !r.forces(rt) {
		p.fulfilled = []string{kimv1.AnnotationForce}
	}
	p.take(found)
	return p, observed || failureNoted, nil
}

// forces is false for a rollout's request under another configuration, which has other differences than the rollout has shown.
func (r *Reconciler) forces(rt *kimv1.Runtime) bool {
	wanted := rt.Annotations[kimv1.AnnotationForceConfiguration]
	return rt.Requested(kimv1.AnnotationForce) && (wanted == "" || wanted == r.Builder.Digest())
}

// gatherAgain looks through a reader of the garden that may know more.
func (p *pass) gatherAgain(ctx context.Context, garden client.Reader) error {
	found, err := p.Facts.From(garden).Of(ctx, p.Runtime)
	if err != nil {
		return status.RetryGarden("finding out whose the Shoot is", err)
	}
	p.take(found)
	return nil
}

// take is the only way for a pass to come by an existing Shoot, so no step can touch one that is not ours.
func (p *pass) take(found facts.Runtime) {
	p.gathered = found
	p.Login = found.Login.DeepCopy() // A write decodes its answer into it.
	p.Force = p.forces(p.Runtime)
	p.KeepCaches = p.cachesWereRefused()
	p.records.Checkpoint = p.Checkpoint()
	p.judge()
}

// provisioned tells whether the cluster has been built and handed over.
func (p *pass) provisioned() bool {
	return p.Runtime.Provisioned() && !p.records.Recreating
}

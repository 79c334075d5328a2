package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/answer"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/rollout"
)

// stampUID lets the rollout notice that it is a copy from a backup, even if it has left no record anywhere else.
func (r *Reconciler) stampUID(ctx context.Context, stored *kimv1.RuntimeRollout) error {
	key := kimv1.AnnotationRolloutPrefix + stored.Name
	if metav1.HasAnnotation(stored.ObjectMeta, key) {
		return nil
	}
	return kube.EditMeta(ctx, r.KCP.Client, stored, func() { metav1.SetMetaDataAnnotation(&stored.ObjectMeta, key, string(stored.UID)) })
}

// dropPauseNote keeps the note of a pause that was ended by hand from being taken for that of the next one.
func (r *Reconciler) dropPauseNote(ctx context.Context, stored *kimv1.RuntimeRollout) error {
	if stored.Spec.Paused || !metav1.HasAnnotation(stored.ObjectMeta, kimv1.AnnotationPauseNote) {
		return nil
	}
	return kube.EditMeta(ctx, r.KCP.Client, stored, func() { delete(stored.Annotations, kimv1.AnnotationPauseNote) })
}

func isRace(err error) bool {
	return errors.Is(err, errChanged) || apierrors.IsConflict(err) || apierrors.IsNotFound(err)
}

// storeResults returns a lost race, after which the Runtime has to be judged again. A Runtime that cannot be
// written holds up no other, since the rollout's status has its update and its failure too. But no pass follows
// the one that completes the rollout, so that one also returns a transient error, and is repeated.
func (p *pass) storeResults(ctx context.Context, decision rollout.Decision) error {
	var race, transient error
	for _, result := range decision.Results {
		rt, err := p.asJudged(ctx, result.Name)
		if err == nil {
			err = kube.EditMeta(ctx, p.KCP.Client, rt, func() { rollout.SetRecord(&rt.ObjectMeta, p.rollout.Name, result.Record) })
		}
		if err == nil {
			err = p.awaitCache(ctx, rt)
		}
		switch {
		case err == nil:
		case isRace(err):
			race = err
		case decision.Status.Phase == kimv1.PhaseCompleted && answer.Classify(err) != answer.Invalid:
			transient = fmt.Errorf("storing the result of %s: %w", result.Name, err)
			p.event(corev1.EventTypeWarning, "WriteFailed", "The rollout completes after "+transient.Error())
		default:
			p.reportWrite(ctx, result.Name, err)
		}
	}
	return cmp.Or(transient, race)
}

// startAll tells whether a Runtime has changed before it could be written.
func (p *pass) startAll(ctx context.Context, starts []rollout.Write) (raced bool, err error) {
	for _, start := range starts {
		// A pause or a deletion counts from the next Runtime on.
		latest, err := kube.Find[kimv1.RuntimeRollout](ctx, p.KCP.Client, p.rollout.Namespace, p.rollout.Name)
		if err != nil || latest == nil || latest.UID != p.rollout.UID || latest.Generation != p.rollout.Status.ObservedGeneration {
			return true, err
		}
		if err := p.start(ctx, start); isRace(err) {
			raced = true
		} else if err != nil {
			return raced, err
		}
	}
	return raced, nil
}

// start stores the change and its record in one patch, under the optimistic lock of the Runtime that was judged.
// If that Runtime cannot be written, the next decision learns of it, and the others go on.
func (p *pass) start(ctx context.Context, start rollout.Write) error {
	in, err := p.withShoot(ctx, start.Name)
	if err != nil {
		return err
	}
	rt, live := in.Runtime, in.Live
	known := p.memory.attemptFor(p.rollout, rt, live)
	log.FromContext(ctx).Info("Starting an update", "runtime", rt.Name, "stage", start.Record.Stage)
	err = kube.Edit(ctx, p.KCP.Client, rt, func() {
		rollout.DropOldRecords(rt, p.all, start.Record)
		p.change.Apply(in)
		rollout.SetRecord(&rt.ObjectMeta, p.rollout.Name, start.Record)
	})
	switch {
	case err == nil:
		delete(p.memory.attempts, rt.UID)
		return p.awaitCache(ctx, rt)
	case isRace(err):
		return err
	case answer.Classify(err) == answer.Invalid: // KCP's validation, policies and webhooks answer in the same words.
		known.Unwritable = "KCP refuses the edit: " + brief(err, rt.Name)
	default:
		known.Setback = "the Runtime cannot be written: " + brief(err, rt.Name)
	}
	known.backOff(p.Clock.Now())
	p.reportWrite(ctx, rt.Name, err)
	return errChanged
}

// awaitCache lets the next list see our write.
func (p *pass) awaitCache(ctx context.Context, rt *kimv1.Runtime) error {
	return p.KCP.Client.Get(ctx, client.ObjectKeyFromObject(rt), rt)
}

func (p *pass) reportWrite(ctx context.Context, name string, err error) {
	log.FromContext(ctx).Error(err, "Cannot write a Runtime, going on with the others", "runtime", name)
	p.event(corev1.EventTypeWarning, "WriteFailed", fmt.Sprintf("%s: %v", name, err))
}

func (p *pass) event(eventType, reason, message string) {
	const noteLimit = 1024
	p.Events.Eventf(p.rollout, nil, eventType, reason, "Rollout", "%s", kimv1.Shorten(message, noteLimit))
}

// writeStatus marks each new failure with an Event, and a new phase, reason or stage with a log line too.
func (p *pass) writeStatus(ctx context.Context, status kimv1.RuntimeRolloutStatus) error {
	stored, before := p.rollout, p.rollout.DeepCopy()
	if equality.Semantic.DeepEqual(stored.Status, status) {
		return nil
	}
	stored.Status = status
	if err := kube.PatchStatus(ctx, p.KCP.Client, stored, &stored.Status); err != nil {
		return fmt.Errorf("writing the status: %w", err)
	}
	if stored.Status.Started != status.Started {
		return errors.New("KCP has dropped status.started: apply the RuntimeRollout CRD of this release")
	}
	for _, failure := range status.Failures {
		if failure.Message != "" && !slices.Contains(before.Status.Failures, failure) {
			p.event(corev1.EventTypeWarning, failure.Reason, failure.Runtime+": "+failure.Message)
		}
	}
	if now := stored.Summary(); now.Reason != before.Summary().Reason || status.Stage != before.Status.Stage {
		eventType := corev1.EventTypeNormal
		if status.Phase == kimv1.PhaseHalted {
			eventType = corev1.EventTypeWarning
		}
		log.FromContext(ctx).Info("Phase changed", "phase", status.Phase, "reason", now.Reason, "message", now.Message)
		p.event(eventType, now.Reason, now.Message)
	}
	return nil
}

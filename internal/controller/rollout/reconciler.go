// Package rollout carries out RuntimeRollouts. It writes only to them and to Runtimes: the Runtime controller remains the one writer of Shoots.
package rollout

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimerollouts,verbs=list;watch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimerollouts/status,verbs=patch

// resync covers what brings no event, such as a version that expires.
const resync = time.Minute

// Reconciler gathers the facts, has rollout.Decide judge them, and makes its writes.
type Reconciler struct {
	fleet.Fleet
	Builder shoot.Builder

	recorder events.EventRecorder
	// previews has a *previews under the name of each rollout that is not finished.
	previews  sync.Map
	fleetSize atomic.Int64
}

// Reconcile makes the writes of one decision.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	stored, err := kube.Find[kimv1.RuntimeRollout](ctx, r.KCP.Client, request.Namespace, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	if stored == nil || stored.DeletionTimestamp != nil || stored.Finished() && stored.Status.ObservedGeneration == stored.Generation {
		r.previews.Delete(request.Name)
		return reconcile.Result{}, nil
	}
	p, err := r.gather(ctx, stored)
	if err != nil {
		return reconcile.Result{}, err
	}
	decision := rollout.Decide(stored, p.members, p.change.Configuration(), r.Clock.Now())
	switch err := p.carryOut(ctx, decision); {
	case errors.Is(err, errChanged) || apierrors.IsConflict(err) || apierrors.IsNotFound(err):
		return kube.UnderWay.After(50 * time.Millisecond), nil
	case err != nil:
		r.recorder.Eventf(stored, nil, corev1.EventTypeWarning, "WriteFailed", "Write", "%s", kimv1.Shorten(err.Error(), noteLimit))
		return reconcile.Result{}, err
	case decision.Wake.IsZero():
		return kube.Background.After(resync), nil
	}
	return kube.Background.After(min(decision.Wake.Sub(r.Clock.Now()), resync)), nil
}

func (p *pass) carryOut(ctx context.Context, decision rollout.Decision) error {
	var errs []error
	for _, result := range decision.Results {
		errs = append(errs, p.record(ctx, result.Name, result.Record))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if err := p.writeStatus(ctx, decision.Status); err != nil {
		return err
	}
	for _, start := range decision.Starts {
		// A pause or a deletion counts from the next Runtime on.
		latest, err := kube.Find[kimv1.RuntimeRollout](ctx, p.KCP.Client, p.rollout.Namespace, p.rollout.Name)
		if err != nil || latest == nil || latest.UID != p.rollout.UID || latest.Generation != decision.Status.ObservedGeneration {
			return err
		}
		if err := p.start(ctx, start.Name, start.Record); err != nil {
			return err
		}
	}
	return nil
}

// start stores the change and its record in one patch, under the optimistic lock of the Runtime that was judged.
func (p *pass) start(ctx context.Context, name string, record kimv1.RolloutRecord) error {
	rt, err := p.asJudged(ctx, name)
	if err != nil {
		return err
	}
	live, err := p.shootOf(ctx, rt)
	if err != nil || live == nil {
		return err
	}
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	log.FromContext(ctx).Info("Starting an update", "runtime", name, "stage", record.Stage)
	err = kube.Edit(ctx, p.KCP.Client, rt, func() {
		p.dropOldRecords(rt)
		p.change.Apply(rt, live)
		metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationRolloutPrefix+p.rollout.Name, string(text))
	})
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) {
		record.State, record.Reason, record.Message = kimv1.RolloutFailed, kimv1.ReasonUpdateFailed, kimv1.Shorten("KCP refuses the edit: "+err.Error(), rollout.MessageLimit)
		// The next Runtime must wait until this failure has been counted.
		return errors.Join(p.record(ctx, name, record), err)
	}
	return p.awaitCache(ctx, rt, err)
}

// dropOldRecords keeps the annotations of finished rollouts from piling up.
func (p *pass) dropOldRecords(rt *kimv1.Runtime) {
	over := func(uid types.UID) bool {
		return !slices.ContainsFunc(p.all, func(other kimv1.RuntimeRollout) bool { return other.UID == uid && !other.Finished() })
	}
	for name, record := range rt.RolloutRecords() {
		if over(record.UID) {
			delete(rt.Annotations, kimv1.AnnotationRolloutPrefix+name)
		}
	}
	maps.DeleteFunc(rt.Annotations, func(key, value string) bool {
		return strings.HasPrefix(key, kimv1.AnnotationSkipRolloutPrefix) && value != "true" && over(types.UID(value))
	})
}

func (p *pass) record(ctx context.Context, name string, record kimv1.RolloutRecord) error {
	rt, err := p.asJudged(ctx, name)
	if err != nil {
		return err
	}
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	err = kube.EditMeta(ctx, p.KCP.Client, rt, func() {
		metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationRolloutPrefix+p.rollout.Name, string(text))
	})
	if err == nil && record.State == kimv1.RolloutFailed {
		p.recorder.Eventf(p.rollout, rt, corev1.EventTypeWarning, record.Reason, "Update", "%s: %s", rt.Name, record.Message)
	}
	return p.awaitCache(ctx, rt, err)
}

// awaitCache lets the next list see our write, or it would take the Runtime's place for free.
func (p *pass) awaitCache(ctx context.Context, rt *kimv1.Runtime, writeErr error) error {
	if writeErr != nil {
		return fmt.Errorf("writing the Runtime %s: %w", rt.Name, writeErr)
	}
	return p.KCP.Client.Get(ctx, client.ObjectKeyFromObject(rt), rt)
}

const noteLimit = 1024

// writeStatus marks a new phase, reason or stage with a log line and an Event.
func (p *pass) writeStatus(ctx context.Context, status kimv1.RuntimeRolloutStatus) error {
	stored, before, stage := p.rollout, p.rollout.Verdict(), p.rollout.Status.Stage
	if equality.Semantic.DeepEqual(stored.Status, status) {
		return nil
	}
	stored.Status = status
	if err := kube.PatchStatus(ctx, p.KCP.Client, stored, &stored.Status); err != nil {
		return fmt.Errorf("writing the status: %w", err)
	}
	if now := stored.Verdict(); now.Reason != before.Reason || status.Stage != stage {
		eventType := corev1.EventTypeNormal
		if status.Phase == kimv1.PhaseHalted {
			eventType = corev1.EventTypeWarning
		}
		log.FromContext(ctx).Info("Phase changed", "phase", status.Phase, "reason", now.Reason, "message", now.Message)
		p.recorder.Eventf(stored, nil, eventType, now.Reason, string(status.Phase), "%s", kimv1.Shorten(now.Message, noteLimit))
	}
	return nil
}

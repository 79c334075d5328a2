package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

var errTooLate = errors.New("too late")

// holdTimeout is how long a rescue waits for the operator to stop a deletion that is on its way.
const holdTimeout = 2 * time.Minute

// protectedForRescue is the value of a protection that lasts only until the rescue.
const protectedForRescue = "until-rescued"

// rescue goes on from wherever an earlier run stopped, and leaves the new Runtime in rt.
func (r *Rescue) rescue(ctx context.Context, rt *kimv1.Runtime, rivals claimants) error {
	if err := r.hold(ctx, rt.Name); err != nil {
		return err
	}
	if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error { return r.letGo(ctx, rt.Name, rivals) }); err != nil {
		return err
	}
	saved, err := r.files.load(rt.Name)
	if err != nil {
		return r.explainMissingFile(ctx, rt.Name, err)
	}
	living, err := livingCopy(saved, kimv1.Author{By: r.c.user(ctx), Reason: r.c.Reason})
	if err != nil {
		return err
	}
	wanted, err := typed(living)
	if err != nil {
		return err
	}
	if err := client.IgnoreAlreadyExists(r.c.KCP.Create(ctx, living)); err != nil {
		return err
	}
	*rt = kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Name: wanted.Name}}
	if err := r.c.KCP.Get(ctx, client.ObjectKeyFromObject(living), rt); err != nil {
		return err
	}
	if rt.UID == saved.GetUID() {
		return errors.New("it has not gone yet")
	}
	if err := r.files.finish(rt.Name); err != nil {
		return err
	}
	if living.GetUID() == "" {
		return r.checkSuccessor(wanted, rt)
	}
	return nil
}

// checkSuccessor looks at a Runtime that this run has not created. An interrupted run may have, or a GitOps agent.
func (r *Rescue) checkSuccessor(wanted, found *kimv1.Runtime) error {
	if runtimecopy.RevisionOf(found) == runtimecopy.RevisionOf(wanted) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.CreatedAlready = append(r.CreatedAlready, found.Name)
		return nil
	}
	return r.c.refuse("somebody else, such as a GitOps agent, has created another Runtime of this name, which differs in %s. The deleted one is in %s. Stop the agent, and run %s",
		strings.Join(shoot.Paths(view.CompareRuntimes(wanted, found)), ", "), r.files.finishedPath(found.Name), view.Recover.On(found.Name))
}

// explainMissingFile is for a Runtime that was no longer there to be let go.
func (r *Rescue) explainMissingFile(ctx context.Context, name string, loadErr error) error {
	if !errors.Is(loadErr, fs.ErrNotExist) {
		return loadErr
	}
	successor, err := kube.Find[kimv1.Runtime](ctx, r.c.KCP, r.c.Facts.Namespace, name)
	switch {
	case err != nil:
		return err
	case successor == nil:
		return errTooLate
	}
	return r.c.refuse("somebody else has replaced it meanwhile; see %s", view.Describe.On(name))
}

// hold has the operator stop a deletion that it has not decided on, or that is on its way to Gardener.
func (r *Rescue) hold(ctx context.Context, name string) error {
	err := r.c.Poll(ctx, holdTimeout, func(ctx context.Context) (bool, error) {
		rt, err := kube.Find[kimv1.Runtime](ctx, r.c.KCP, r.c.Facts.Namespace, name)
		switch {
		case err != nil:
			return false, err
		case rt == nil || !view.IsDeleted(rt) || rt.DeletionWaits() || pastSaving(rt) || r.c.rescueObjection(rt) != "":
			return true, nil
		case !rt.Protected():
			return false, r.c.protectForRescue(ctx, rt)
		}
		return false, nil
	})
	if errors.Is(err, ErrTimeout) {
		return fmt.Errorf("it is protected now, but the operator has not said within %s that its deletion is held", holdTimeout)
	}
	return err
}

// letGo saves a held Runtime and removes its finalizer, under one optimistic lock. One that has gone, or is alive again, needs neither.
func (r *Rescue) letGo(ctx context.Context, name string, rivals claimants) error {
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(kimv1.GroupVersion.WithKind("Runtime"))
	if err := r.c.KCP.Get(ctx, client.ObjectKey{Namespace: r.c.Facts.Namespace, Name: name}, stored); err != nil || stored.GetDeletionTimestamp() == nil {
		return client.IgnoreNotFound(err)
	}
	rt, err := typed(stored)
	if err != nil {
		return err
	}
	switch objection := r.objection(rt, rivals); {
	case pastSaving(rt):
		return errors.Join(errTooLate, r.files.finish(name))
	case objection != "":
		return errors.Join(errors.New("it "+objection), r.files.finish(name))
	case !rt.DeletionWaits():
		if err := r.hold(ctx, name); err != nil {
			return err
		}
		return apierrors.NewConflict(kimv1.GroupVersion.WithResource("runtimes").GroupResource(), name, errors.New("its deletion has begun to go on"))
	}
	// The API server validates before it looks for the name, so AlreadyExists says that the copy would be admitted.
	living, err := livingCopy(stored, kimv1.Author{Reason: r.c.Reason})
	if err == nil {
		err = r.c.KCP.Create(ctx, living, client.DryRunAll)
	}
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return errors.Join(fmt.Errorf("it could not be created again, so it stays as it is: %w", err), r.keepHeld(ctx, rt))
	}
	if err := r.files.save(stored); err != nil {
		return errors.Join(fmt.Errorf("it could not be saved, so it stays as it is: %w", err), r.keepHeld(ctx, rt))
	}
	err = r.c.removeFinalizer(ctx, rt)
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		// It was not we who let it go, so the file must not bring it back.
		return errors.Join(client.IgnoreNotFound(err), r.files.finish(name))
	}
	return err
}

// keepHeld protects a Runtime that could not be rescued, if only the delay keeps its cluster.
func (r *Rescue) keepHeld(ctx context.Context, rt *kimv1.Runtime) error {
	if rt.DeletionHold() != "" {
		return nil
	}
	return r.c.protectForRescue(ctx, rt)
}

// removeFinalizer lets this very version of a Runtime go, if its deletion is held. The admission policy asks for the annotation.
func (c *Client) removeFinalizer(ctx context.Context, rt *kimv1.Runtime) error {
	if !rt.DeletionWaits() {
		return errors.New("the operator does not hold its deletion")
	}
	patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q,"finalizers":null,"annotations":{%q:%q}}}`, rt.ResourceVersion, kimv1.AnnotationLetGo, rt.UID)
	return c.KCP.Patch(ctx, rt.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
}

// livingCopy has the finalizer from the start, so that it is guarded against the next deletion at once.
func livingCopy(deleted *unstructured.Unstructured, rescuer kimv1.Author) (*unstructured.Unstructured, error) {
	rt, err := typed(deleted)
	if err != nil {
		return nil, err
	}
	annotations := labels.Merge(rt.Annotations, nil)
	delete(annotations, kimv1.AnnotationConfirmDeletion)
	if value, set := annotations[kimv1.AnnotationProtection]; value == protectedForRescue {
		delete(annotations, kimv1.AnnotationProtection)
	} else if !set && rt.Protected() {
		annotations[kimv1.AnnotationProtection] = "true"
	}
	if rt.Provisioned() {
		annotations[kimv1.AnnotationProvisioned] = "true"
	}
	rescued := rescuedFrom(rt)
	rescued.Rescuer = rescuer
	carried, err := json.Marshal(rescued)
	if err != nil {
		return nil, err
	}
	annotations[kimv1.AnnotationRescued] = string(carried)

	living := &unstructured.Unstructured{Object: map[string]any{"spec": deleted.DeepCopy().Object["spec"]}}
	living.SetGroupVersionKind(deleted.GroupVersionKind())
	living.SetNamespace(rt.Namespace)
	living.SetName(rt.Name)
	living.SetLabels(rt.Labels)
	living.SetAnnotations(annotations)
	living.SetFinalizers([]string{kimv1.Finalizer})
	return living, nil
}

// rescuedFrom takes the records that are the deleted Runtime's own. A hold for being outdated is among them.
func rescuedFrom(rt *kimv1.Runtime) kimv1.Rescued {
	rescued, _ := rt.Rescued() // It may have been deleted again before the operator saw it.
	if checkpoint := rt.Status.Checkpoint; checkpoint != nil && checkpoint.UID == rt.UID {
		rescued.Checkpoint = *checkpoint
	}
	if record := rt.Status.Copy; record != nil && record.UID == rt.UID {
		rescued.Copy = record
	}
	rescued.ServedRequests, rescued.History, rescued.Events = rt.Status.ServedRequests, rt.Status.History, rt.Status.Events
	return rescued
}

func typed(stored *unstructured.Unstructured) (*kimv1.Runtime, error) {
	text, err := stored.MarshalJSON()
	if err != nil {
		return nil, err
	}
	rt := &kimv1.Runtime{}
	return rt, json.Unmarshal(text, rt)
}

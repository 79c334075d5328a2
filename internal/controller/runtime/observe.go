package runtime

import (
	"context"
	"encoding/json"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/history"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/restore"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/status"
)

// observe puts in a Runtime's status what has to be stored before anything is done for it, and tells whether that is
// news. The Shoot is nil unless it is known to be the Runtime's.
func (r *Reconciler) observe(rt *kimv1.Runtime, live *gardener.Shoot) (changed bool) {
	next, before := &rt.Status, rt.Status
	seen := next.Copy
	if rescued, found := rt.Rescued(); found && next.Copy == nil {
		next.ServedRequests, next.History, next.Events = rescued.ServedRequests, rescued.History, history.Add(rescued.Events, next.Events...)
		next.Events, seen = history.Add(next.Events, history.Deletion("Rescued", rescued.Rescuer, r.Clock.Now())), rescued.Copy
	}
	// A restore drops the tokens that were served, and Git still has them.
	header, _ := runtimecopy.Stored(live)
	onRuntime := slices.DeleteFunc(slices.Clone(header.ServedRequests), func(served kimv1.ServedRequest) bool {
		return rt.Token(served.Annotation) != served.Token || !rt.Requested(served.Annotation)
	})
	next.ServedRequests = kimv1.MergeServed(kimv1.MergeServed(header.ServedRequests, next.ServedRequests), onRuntime)

	next.Deletion = r.observeDeletion(rt)
	if before.Deletion == nil && next.Deletion != nil {
		next.Events = history.Add(next.Events, history.Deletion("Deleted", kimv1.Author{}, rt.DeletionTimestamp.Time))
	}
	next.Copy = new(restore.Observe(rt))
	next.Events = history.Add(next.Events, history.Exceptions(rt, seen, r.Clock.Now())...)
	same := equality.Semantic.DeepEqual
	return !same(before.Copy, next.Copy) || !same(before.Deletion, next.Deletion) || !same(before.ServedRequests, next.ServedRequests)
}

// observeDeletion remembers the protection of a deleted Runtime, which 'kubectl replace' would drop.
func (r *Reconciler) observeDeletion(rt *kimv1.Runtime) *kimv1.DeletionStatus {
	if rt.DeletionTimestamp == nil {
		return nil
	}
	record := rt.Deletion()
	record.Protected = rt.Protected()
	// If the annotation has gone since we last saw the Runtime alive, it may have gone after the deletion.
	_, annotated := rt.Annotations[kimv1.AnnotationProtection]
	lifted, _ := r.unprotected.Load(rt.Name)
	if seen := rt.Status.Copy; rt.Status.Deletion == nil && !annotated && lifted != rt.UID && seen != nil && len(seen.Revisions) > 0 {
		record.Protected = record.Protected || seen.Revisions[len(seen.Revisions)-1].Protected
	}
	return &record
}

// noteProtection learns from the order of events that a Runtime lost its protection while it was alive.
func (r *Reconciler) noteProtection(c kube.Change[*kimv1.Runtime]) {
	switch {
	case c.After == nil || c.After.Protected():
		r.unprotected.Delete(c.Object.Name)
	case c.Before != nil && c.Before.Protected() && c.After.DeletionTimestamp == nil:
		r.unprotected.Store(c.After.Name, c.After.UID)
	}
}

// maxRuntimeSize leaves room for a status, of the 1,536 KiB that etcd takes by default.
const maxRuntimeSize = 1450 << 10

// checkSize refuses a Runtime whose status could not be stored. KEB would go on reading the old one.
func checkSize(rt *kimv1.Runtime) error {
	withoutStatus := kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Labels: rt.Labels, Annotations: rt.Annotations}, Spec: rt.Spec}
	withoutStatus.Spec.Unreadable = ""
	text, err := json.Marshal(withoutStatus)
	if size := len(text); err == nil && size > maxRuntimeSize {
		return status.Stall(kimv1.ReasonConversionErr, "the Runtime takes %d KiB, above the limit of %d KiB that leaves room for its status in etcd; make it smaller", size>>10, maxRuntimeSize>>10)
	}
	return err
}

// storeObservation takes the place of a pass. The pass follows, unless KCP has dropped what we wrote.
func (r *Reconciler) storeObservation(ctx context.Context, rt *kimv1.Runtime) (reconcile.Result, error) {
	var err error
	if checkSize(rt) != nil {
		err = r.markPending(ctx, rt)
	} else {
		err = kube.PatchStatus(ctx, r.KCP.Client, rt, &rt.Status)
	}
	switch {
	case err != nil && !kube.IsRace(err):
		return reconcile.Result{}, client.IgnoreNotFound(err)
	case rt.Status.Copy == nil:
		return reconcile.Result{}, errOldCRD
	// A changed label leaves a Runtime settled, but a customer waits. For a whole fleet that we see for the first time, nobody does.
	case len(rt.Status.Copy.Revisions) > 1:
		return kube.UnderWay.After(0), nil
	}
	return priorityOf(rt).After(0), nil
}

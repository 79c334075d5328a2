package weeder

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// reconciler makes a pass over one namespace.
type reconciler struct {
	client  client.Client
	events  events.EventRecorder
	windows *windows
	deleted *prometheus.CounterVec
}

// Reconcile deletes the pods that are due, and comes back when a replacement is due or a window ends.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	next := r.windows.sweep(request.Namespace, time.Now())
	if next == 0 {
		return reconcile.Result{}, nil
	}
	var pods corev1.PodList
	if err := r.client.List(ctx, &pods, client.InNamespace(request.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return reconcile.Result{}, err
	}
	var errs []error
	for i := range pods.Items {
		// Judged one by one: the window may close while deletions wait for the rate limiter.
		service, spared := r.windows.judge(&pods.Items[i], pods.Items, time.Now())
		if service != "" {
			errs = append(errs, r.delete(ctx, pods.Items[i].DeepCopy(), service))
		} else if spared > 0 {
			next = min(next, spared)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: next}, nil
}

func (r *reconciler) delete(ctx context.Context, pod *corev1.Pod, service string) error {
	// The cache may be behind: the UID spares a replacement of the same name, and the version a pod that has recovered.
	err := r.client.Delete(ctx, pod, client.Preconditions{UID: &pod.UID, ResourceVersion: &pod.ResourceVersion})
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil // The watch brings the change, and another pass if one is needed.
	}
	if err != nil {
		return fmt.Errorf("deleting pod %s: %w", pod.Name, err)
	}
	r.deleted.WithLabelValues(service).Inc()
	r.events.Eventf(pod, nil, corev1.EventTypeNormal, "Weeded", "Delete", "Deleted in CrashLoopBackOff to restart at once, since Service %s has become ready", service)
	log.FromContext(ctx).Info("Deleted a crash-looping pod", "pod", pod.Name, "service", service)
	return nil
}

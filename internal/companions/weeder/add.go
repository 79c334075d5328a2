// Package weeder deletes the crash-looping dependants of a Service that has just recovered, so that
// they restart without waiting for the kubelet's back-off.
package weeder

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/kube"
)

// Weeder is the controller's settings.
type Weeder struct {
	Config Config
	// ReplacementPause is how long the first replacement of a deleted pod is spared. It doubles for each later one.
	ReplacementPause time.Duration
	Workers          int
}

// CacheOptions hold only the configured Services' EndpointSlices, and little of each pod.
func (w Weeder) CacheOptions() (cache.Options, error) {
	configured, err := labels.NewRequirement(discoveryv1.LabelServiceName, selection.In, w.Config.Services())
	if err != nil {
		return cache.Options{}, err
	}
	return cache.Options{
		SyncPeriod: new(time.Duration(0)),
		ByObject: map[client.Object]cache.ByObject{
			&discoveryv1.EndpointSlice{}: {Label: labels.NewSelector().Add(*configured), Transform: cache.TransformStripManagedFields()},
			&corev1.Pod{}:                {Transform: slimPod},
		},
	}, nil
}

// AddToManager sets up the metrics and the watches.
func (w Weeder) AddToManager(ctx context.Context, mgr manager.Manager) error {
	r := &reconciler{client: mgr.GetClient(), events: mgr.GetEventRecorder("weeder"), windows: newWindows(w.Config, w.ReplacementPause)}
	// Asked for now, so that the readiness probe waits for them.
	_, slicesErr := mgr.GetCache().GetInformer(ctx, &discoveryv1.EndpointSlice{})
	_, podsErr := mgr.GetCache().GetInformer(ctx, &corev1.Pod{})
	sliceWatch := &probedSource{Source: kube.OnChange(mgr.GetCache(), &discoveryv1.EndpointSlice{}, r.sliceChanged)}
	if err := errors.Join(slicesErr, podsErr, r.registerMetrics(), mgr.AddReadyzCheck("endpointslices", sliceWatch.check)); err != nil {
		return err
	}
	return builder.ControllerManagedBy(mgr).Named("weeder").WithOptions(kube.ControllerOptions(w.Workers)).
		WatchesRawSource(sliceWatch).
		WatchesRawSource(kube.OnChange(mgr.GetCache(), &corev1.Pod{}, podChanged)).
		Complete(r)
}

func (r *reconciler) registerMetrics() error {
	r.deleted = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "weeder_pods_deleted_total", Help: "Pods deleted, by the Service that had become ready.",
	}, []string{"service"})
	errs := []error{metrics.Registry.Register(r.deleted)}
	for _, service := range r.windows.config.Services() {
		r.deleted.WithLabelValues(service) // A rate needs the zero before the first deletion.
		errs = append(errs, metrics.Registry.Register(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "weeder_open_windows", Help: "Namespaces in which a Service's window is open.", ConstLabels: prometheus.Labels{"service": service},
		}, func() float64 { return float64(r.windows.count(service, time.Now())) })))
	}
	return errors.Join(errs...)
}

// sliceChanged follows readiness here and not in a pass, since the queue would merge a short outage and its end into no change.
func (r *reconciler) sliceChanged(ctx context.Context, c kube.Change[*discoveryv1.EndpointSlice], queue kube.Queue) {
	if c.Initial {
		r.sliceFound(ctx, c.After, queue)
		return
	}
	observe := func(slice *discoveryv1.EndpointSlice, count endpoints) {
		if r.windows.observe(serviceOf(slice), slice.Name, count, time.Now()) {
			queue.Add(passOver(slice.Namespace))
		}
	}
	if c.Before != nil && (c.After == nil || serviceOf(c.Before) != serviceOf(c.After)) {
		observe(c.Before, endpoints{})
	}
	if c.After != nil {
		observe(c.After, countEndpoints(c.After))
	}
}

// sliceFound handles a slice that was there at the start.
func (r *reconciler) sliceFound(ctx context.Context, slice *discoveryv1.EndpointSlice, queue kube.Queue) {
	var pods corev1.PodList
	if err := r.client.List(ctx, &pods, client.InNamespace(slice.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot tell whether a Service has just recovered", "service", serviceOf(slice))
	}
	if r.windows.observeAtStart(serviceOf(slice), slice.Name, countEndpoints(slice), pastRecovery(slice, pods.Items), time.Now()) {
		queue.Add(passOver(slice.Namespace))
	}
}

func podChanged(_ context.Context, c kube.Change[*corev1.Pod], queue kube.Queue) {
	if c.After != nil && weed(c.After) {
		queue.Add(passOver(c.After.Namespace))
	}
}

func passOver(namespace string) reconcile.Request {
	return reconcile.Request{NamespacedName: types.NamespacedName{Namespace: namespace}}
}

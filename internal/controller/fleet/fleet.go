// Package fleet holds what all controllers work with, and finds the Runtimes that an event is about.
package fleet

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// Fleet is what every controller works with.
type Fleet struct {
	KCP     kube.Server
	Garden  *garden.Garden
	Builder shoot.Builder
	// Facts reads the caches. A Get waits for our own writes to the object.
	Facts facts.Gatherer
	Clock clock.PassiveClock
	// Events records those of Runtimes and rollouts.
	Events events.EventRecorder
	// DryRun says that the clients only report their writes.
	DryRun bool
}

// ForEach is for an event handler, which can only log an error. The Runtimes are the cache's own.
func (f Fleet) ForEach(ctx context.Context, index, value string, do func(*kimv1.Runtime)) {
	runtimes, err := f.Facts.RuntimesBy(ctx, index, value)
	if err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot find the Runtimes for an event", "index", index, "value", value)
	}
	for i := range runtimes {
		do(&runtimes[i])
	}
}

// Enqueue asks for a reconcile of the Runtimes with a value in an index.
func (f Fleet) Enqueue(ctx context.Context, queue kube.Queue, index, value string, delay time.Duration) {
	f.ForEach(ctx, index, value, func(rt *kimv1.Runtime) { kube.Enqueue(queue, rt.Name, PriorityOf(rt), delay) })
}

// PriorityOf puts a Runtime that somebody waits for before one that is settled, or that a rollout updates.
func PriorityOf(rt *kimv1.Runtime) kube.Priority {
	if rt.Settled() || rt.InRollout() {
		return kube.Background
	}
	return kube.UnderWay
}

// +kubebuilder:rbac:groups="",resources=namespaces,resourceNames=kcp-system,verbs=get
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=runtimes.infrastructuremanager.kyma-project.io;gardenerclusters.infrastructuremanager.kyma-project.io,verbs=get

// Uninstalling tells whether the objects of a resource go only because their CRD or their namespace does.
func (f Fleet) Uninstalling(ctx context.Context, resource string) (bool, error) {
	for name, kind := range map[string]schema.GroupVersionKind{
		kimv1.Namespace: corev1.SchemeGroupVersion.WithKind("Namespace"),
		resource + "." + kimv1.GroupVersion.Group: {Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"},
	} {
		container := &metav1.PartialObjectMetadata{}
		container.SetGroupVersionKind(kind)
		if err := f.KCP.Direct.Get(ctx, client.ObjectKey{Name: name}, container); err != nil || container.DeletionTimestamp != nil {
			return client.IgnoreNotFound(err) == nil, client.IgnoreNotFound(err)
		}
	}
	return false, nil
}

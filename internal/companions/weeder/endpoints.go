package weeder

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// endpoints counts those of an EndpointSlice or a Service.
type endpoints struct {
	// unready leaves out the terminating endpoints, which will never be ready again.
	ready, unready int
}

func serviceOf(slice *discoveryv1.EndpointSlice) types.NamespacedName {
	return types.NamespacedName{Namespace: slice.Namespace, Name: slice.Labels[discoveryv1.LabelServiceName]}
}

// isReady follows the API, which defines an unset condition as true.
func isReady(e discoveryv1.Endpoint) bool {
	return ptr.Deref(e.Conditions.Ready, true)
}

func countEndpoints(slice *discoveryv1.EndpointSlice) (count endpoints) {
	for _, e := range slice.Endpoints {
		if isReady(e) {
			count.ready++
		} else if !ptr.Deref(e.Conditions.Terminating, false) {
			count.unready++
		}
	}
	return count
}

// availability is what is known of one Service.
type availability struct {
	// slices has the EndpointSlices that have endpoints, by name.
	slices map[string]endpoints
	// fewestReady is the lowest number of ready endpoints since the Service last recovered, or last had no unready endpoint.
	fewestReady int
}

func (a *availability) total() (sum endpoints) {
	for _, count := range a.slices {
		sum.ready += count.ready
		sum.unready += count.unready
	}
	return sum
}

// update takes in a change of one slice. The Service has recovered if its first endpoint has become ready, or if its last
// unready endpoint has become ready or has been replaced by a ready one. An unready one that is only removed is no recovery.
func (a *availability) update(slice string, count endpoints) (recovered bool) {
	before := a.total()
	a.slices[slice] = count
	if count == (endpoints{}) {
		delete(a.slices, slice)
	}
	after := a.total()
	first, last := before.ready == 0, before.unready > 0 && after.unready == 0
	recovered = after.ready > a.fewestReady && (first || last)
	if recovered || after.unready == 0 || before.unready == 0 || after.ready < a.fewestReady {
		a.fewestReady = after.ready
	}
	return recovered
}

// pastRecovery returns when a slice that we did not watch last recovered, or the zero time if nothing proves that it did.
// A recent change of the slice proves nothing alone, since scaling and rolling updates change it too.
// pods are those of the slice's namespace.
func pastRecovery(slice *discoveryv1.EndpointSlice, pods []corev1.Pod) time.Time {
	changed, err := time.Parse(time.RFC3339Nano, slice.Annotations[corev1.EndpointsLastChangeTriggerTime])
	if err != nil || countEndpoints(slice).unready > 0 {
		return time.Time{}
	}
	serving := map[types.UID]bool{}
	for _, e := range slice.Endpoints {
		if e.TargetRef != nil && isReady(e) {
			serving[e.TargetRef.UID] = true
		}
	}
	var latest time.Time
	for i := range pods {
		if recovered := podRecovery(&pods[i]); serving[pods[i].UID] && recovered.After(latest) {
			latest = recovered
		}
	}
	// The earlier of the two times counts, so that both have to be recent.
	if changed.Before(latest) {
		return changed
	}
	return latest
}

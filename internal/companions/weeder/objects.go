package weeder

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

const crashLoopBackOff = "CrashLoopBackOff"

// serving says whether any endpoint is ready. The API defines an unset condition as true.
func serving(slice *discoveryv1.EndpointSlice) bool {
	return slices.ContainsFunc(slice.Endpoints, func(e discoveryv1.Endpoint) bool { return ptr.Deref(e.Conditions.Ready, true) })
}

// weed says whether deleting the pod would restart it sooner. Nothing would replace a pod without an owner.
func weed(pod *corev1.Pod) bool {
	backingOff := func(s corev1.ContainerStatus) bool {
		return s.State.Waiting != nil && s.State.Waiting.Reason == crashLoopBackOff
	}
	return pod.DeletionTimestamp == nil && owner(pod) != "" &&
		(slices.ContainsFunc(pod.Status.ContainerStatuses, backingOff) || slices.ContainsFunc(pod.Status.InitContainerStatuses, backingOff))
}

// owner is what a pod has in common with its replacement.
func owner(pod *corev1.Pod) types.UID {
	if controller := metav1.GetControllerOfNoCopy(pod); controller != nil {
		return controller.UID
	}
	if len(pod.OwnerReferences) > 0 {
		return pod.OwnerReferences[0].UID
	}
	return ""
}

// slimPod keeps only what the weeder judges by, since the cache holds every pod of the cluster.
func slimPod(object any) (any, error) {
	pod, ok := object.(*corev1.Pod)
	if !ok {
		return object, nil
	}
	slim := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion}}
	if uid := owner(pod); uid != "" {
		slim.OwnerReferences = []metav1.OwnerReference{{UID: uid}}
	}
	if weed(pod) {
		slim.Labels = pod.Labels
		slim.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: crashLoopBackOff}}}}
	}
	return slim, nil
}

package weeder

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const crashLoopBackOff = "CrashLoopBackOff"

// longestStart tells a pod that has recovered from a new one. Kubernetes does not record whether a pod was ready before.
const longestStart = 10 * time.Minute

// weed says whether deleting the pod would restart it sooner, and do nothing else.
func weed(pod *corev1.Pod) bool {
	backingOff := func(s corev1.ContainerStatus) bool {
		return s.State.Waiting != nil && s.State.Waiting.Reason == crashLoopBackOff
	}
	return pod.DeletionTimestamp == nil && replaceable(pod) &&
		(slices.ContainsFunc(pod.Status.ContainerStatuses, backingOff) || slices.ContainsFunc(pod.Status.InitContainerStatuses, backingOff))
}

// replaceable says whether a controller would make an equal pod. A pod that runs to completion, such as a Job's, would lose
// its work and count as failed. A Node's pod only mirrors a static pod, which its deletion does not restart.
func replaceable(pod *corev1.Pod) bool {
	controller := metav1.GetControllerOfNoCopy(pod)
	ownedByJob := slices.ContainsFunc(pod.OwnerReferences, func(o metav1.OwnerReference) bool { return o.Kind == "Job" })
	return controller != nil && controller.Kind != "Node" && !ownedByJob && pod.Spec.RestartPolicy == corev1.RestartPolicyAlways
}

// owner is what a pod has in common with its replacement.
func owner(pod *corev1.Pod) types.UID {
	if controller := metav1.GetControllerOfNoCopy(pod); controller != nil {
		return controller.UID
	}
	return ""
}

// podRecovery returns when the pod became ready, if that was long after its start. Otherwise it returns the zero time.
func podRecovery(pod *corev1.Pod) time.Time {
	for _, c := range pod.Status.Conditions {
		ready := c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		if ready && pod.Status.StartTime != nil && c.LastTransitionTime.Sub(pod.Status.StartTime.Time) > longestStart {
			return c.LastTransitionTime.Time
		}
	}
	return time.Time{}
}

// slimPod keeps only what the weeder judges by, since the cache holds every pod of the cluster.
func slimPod(object any) (any, error) {
	pod, ok := object.(*corev1.Pod)
	if !ok {
		return object, nil
	}
	slim := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion}}
	if uid := owner(pod); uid != "" {
		slim.OwnerReferences = []metav1.OwnerReference{{UID: uid, Controller: new(true)}}
	}
	if weed(pod) {
		slim.Labels, slim.Spec.RestartPolicy = pod.Labels, pod.Spec.RestartPolicy
		slim.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: crashLoopBackOff}}}}
	}
	if recovered := podRecovery(pod); !recovered.IsZero() {
		slim.Status.StartTime = pod.Status.StartTime
		slim.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(recovered)}}
	}
	return slim, nil
}

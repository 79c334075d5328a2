package tenant

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/kube"
)

// refusalReminder repeats the Event of a refused pod before the last one expires.
const refusalReminder = 5 * time.Minute

// podReconciler keeps exactly one Endpoint for a pod that needs an address.
type podReconciler struct {
	vpc              client.ObjectKey
	partition        types.UID
	pods, directPods client.Reader
	mizar            kube.Server
	events           events.EventRecorder
	// allocating spares the workers from all trying the same address. The API server alone keeps addresses unique.
	allocating sync.Mutex
}

// needsAddress holds for a terminating pod too: its containers run until the kubelet says otherwise.
func needsAddress(pod *corev1.Pod) bool {
	return pod != nil && pod.Spec.NodeName != "" && !pod.Spec.HostNetwork && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
}

func addressInUse(pod *corev1.Pod) string {
	if !needsAddress(pod) {
		return ""
	}
	return pod.Status.PodIP
}

func (r *podReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	pod, err := kube.Find[corev1.Pod](ctx, r.pods, request.Namespace, request.Name)
	var endpoints api.EndpointList
	if err := errors.Join(err, r.mizar.Client.List(ctx, &endpoints, client.MatchingFields{byPod: request.String()})); err != nil {
		return reconcile.Result{}, err
	}
	kept, spare := r.sortOut(pod, endpoints.Items)
	if len(spare) > 0 {
		// The cache may be behind the replica that made them.
		pod, err = kube.Find[corev1.Pod](ctx, r.directPods, request.Namespace, request.Name)
		if err != nil {
			return reconcile.Result{}, err
		}
		kept, spare = r.sortOut(pod, endpoints.Items)
	}
	for _, endpoint := range spare {
		if err := kube.PatchStatus(ctx, r.mizar.Client, &endpoint, &api.Progress{State: api.StateReleasing}); client.IgnoreNotFound(err) != nil {
			return reconcile.Result{}, err
		}
	}
	if kept || !needsAddress(pod) {
		return reconcile.Result{}, nil
	}
	if pod.Status.PodIP == "" {
		err = r.allocate(ctx, pod)
	} else {
		err = r.reclaim(ctx, pod)
	}
	if why, refused := errors.AsType[*refusal](err); refused {
		r.events.Eventf(pod, nil, corev1.EventTypeWarning, why.reason, "AssignAddress", "The pod gets no address: %.900s", why.message)
		return reconcile.Result{RequeueAfter: refusalReminder}, nil
	}
	return reconcile.Result{}, err
}

// sortOut says whether the pod has an Endpoint, and returns the others of its name that are yet to be released.
// One that a person has deleted goes on serving its pod.
func (r *podReconciler) sortOut(pod *corev1.Pod, endpoints []api.Endpoint) (kept bool, spare []api.Endpoint) {
	// Two operators at once can give a pod two. It keeps the one that it is most likely to be using.
	rank := func(endpoint api.Endpoint) int {
		return slices.Index([]bool{pod != nil && endpoint.Spec.IP == pod.Status.PodIP, endpoint.Status.State == api.StateProvisioned, true}, true)
	}
	slices.SortFunc(endpoints, func(a, b api.Endpoint) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Name, b.Name)) })
	for _, endpoint := range endpoints {
		switch {
		case endpoint.Status.State == api.StateReleasing:
		case !kept && needsAddress(pod) && endpoint.Spec.Pod.UID == pod.UID:
			kept = true
		// If our kubeconfig leads to the wrong partition, we must not take the pods of the right one for gone.
		case endpoint.Spec.Pod.Partition == r.partition || endpoint.DeletionTimestamp != nil:
			spare = append(spare, endpoint)
		}
	}
	return kept, spare
}

func (r *podReconciler) allocate(ctx context.Context, pod *corev1.Pod) error {
	vpc, subnet, err := subnetFor(ctx, r.mizar.Cache, r.vpc, pod)
	if err != nil {
		return err
	}
	if err := refuseIfDeleted(vpc, subnet); err != nil {
		return err
	}
	if !subnet.In(vpc) {
		return refuse("SubnetUnusable", "the central operator has not accepted the subnet %s yet", subnet.Name)
	}
	prefix, err := network.ParseRange(subnet.Spec.Range)
	if err != nil {
		return err
	}

	r.allocating.Lock()
	defer r.allocating.Unlock()
	var inSubnet, onNode api.EndpointList
	if err := errors.Join(r.mizar.Client.List(ctx, &inSubnet, client.MatchingFields{bySubnet: subnet.Name}, client.UnsafeDisableDeepCopy),
		r.mizar.Cache.List(ctx, &onNode, client.MatchingFields{byDroplet: pod.Spec.NodeName}, client.UnsafeDisableDeepCopy)); err != nil {
		return err
	}
	if len(onNode.Items) >= daemonapi.MaxPods {
		return refuse("NodeFull", "the node %s has %d pods of this VPC, which is the limit", pod.Spec.NodeName, daemonapi.MaxPods)
	}
	taken := make(map[string]bool, len(inSubnet.Items))
	for i := range inSubnet.Items {
		taken[inSubnet.Items[i].Spec.IP] = true
	}
	for address := range network.PodAddresses(prefix) {
		if taken[address.String()] {
			continue
		}
		if claimed, err := r.claim(ctx, pod, subnet, address); claimed || err != nil {
			return err
		}
	}
	return refuse("SubnetFull", "all addresses of the subnet %s (%s) are in use", subnet.Name, prefix)
}

// reclaim is for a running pod whose Endpoint was lost, as in a restore of the Mizar partition. Its interface has its
// address, so no other would help it.
func (r *podReconciler) reclaim(ctx context.Context, pod *corev1.Pod) error {
	vpc, err := vpcFor(ctx, r.mizar.Cache, r.vpc, pod)
	if err != nil {
		return err
	}
	var subnets api.SubnetList
	address, err := netip.ParseAddr(pod.Status.PodIP)
	if err := errors.Join(err, r.mizar.Cache.List(ctx, &subnets)); err != nil {
		return err
	}
	i := slices.IndexFunc(subnets.Items, func(subnet api.Subnet) bool {
		prefix, err := network.ParseRange(subnet.Spec.Range)
		return err == nil && subnet.In(vpc) && network.IsPodAddress(prefix, address)
	})
	if i < 0 {
		return refuse("AddressLost", "it runs with %s, which is in no subnet of the VPC %s; restore the subnet, or create the pod anew", address, vpc.Name)
	}
	if claimed, err := r.claim(ctx, pod, &subnets.Items[i], address); claimed || err != nil {
		return err
	}
	return refuse("AddressLost", "it runs with %s, which is held for another pod; if that lasts, create the pod anew", address)
}

// claim creates the Endpoint, unless the address turns out to be another pod's.
func (r *podReconciler) claim(ctx context.Context, pod *corev1.Pod, subnet *api.Subnet, address netip.Addr) (bool, error) {
	var users corev1.PodList
	if err := r.pods.List(ctx, &users, client.MatchingFields{byPodIP: address.String()}); err != nil ||
		slices.ContainsFunc(users.Items, func(user corev1.Pod) bool { return user.UID != pod.UID }) {
		return false, err
	}
	var probeIP string
	if probeAddress := api.ProbeAddressOf(pod); probeAddress.IsValid() {
		probeIP = probeAddress.String()
	}
	err := r.mizar.Client.Create(ctx, &api.Endpoint{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.vpc.Namespace, Name: api.EndpointName(r.vpc.Name, address.String()), Finalizers: []string{api.Finalizer}},
		Spec: api.EndpointSpec{
			VPC: r.vpc.Name, Subnet: subnet.Name, IP: address.String(), Droplet: pod.Spec.NodeName, ProbeIP: probeIP,
			Pod: api.PodReference{Partition: r.partition, Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
		},
	})
	if apierrors.IsAlreadyExists(err) {
		return false, nil
	}
	return err == nil, err
}

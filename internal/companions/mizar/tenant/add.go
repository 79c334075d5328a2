// Package tenant is the operator of one tenant partition. It gives each scheduled pod an address in the tenant's VPC,
// tells the pod's node and the subnet's bouncers, and tells each node with pods of the Services.
package tenant

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/kube"
)

const (
	podWorkers = 4
	// nodeWorkers mostly wait for daemons.
	nodeWorkers = 32

	byPod     = "pod"
	byDroplet = "droplet"
	bySubnet  = "subnet"
	byPodIP   = "podIP"
	byPhase   = "phase"
)

// Operator is the operator's settings.
type Operator struct {
	// VPC is the tenant's Vpc in the Mizar partition. Its namespace is the tenant's name.
	VPC     client.ObjectKey
	Daemons *daemonapi.Client
	// ResyncPeriod is how often a node with pods or a bouncer of ours is sent its state again.
	ResyncPeriod time.Duration
}

// CacheOptions are for the tenant partition. They keep only what we read of the scheduled pods.
func CacheOptions() cache.Options {
	return cache.Options{ByObject: map[client.Object]cache.ByObject{
		&corev1.Pod{}: {Field: fields.OneTermNotEqualSelector("spec.nodeName", ""), Transform: slimPod},
	}, DefaultTransform: cache.TransformStripManagedFields()}
}

func slimPod(object any) (any, error) {
	pod, ok := object.(*corev1.Pod)
	if !ok {
		return object, nil
	}
	slim := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion, DeletionTimestamp: pod.DeletionTimestamp,
			Annotations: map[string]string{api.AnnotationVPC: pod.Annotations[api.AnnotationVPC], api.AnnotationSubnet: pod.Annotations[api.AnnotationSubnet]},
		},
		Spec:   corev1.PodSpec{NodeName: pod.Spec.NodeName, HostNetwork: pod.Spec.HostNetwork},
		Status: corev1.PodStatus{Phase: pod.Status.Phase, PodIP: pod.Status.PodIP},
	}
	// One probe stands for all, since they have one address.
	if address := api.ProbeAddressOf(pod); address.IsValid() {
		slim.Spec.Containers = []corev1.Container{{LivenessProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Host: address.String()}}}}}
	}
	return slim, nil
}

// MizarCacheOptions are for the Mizar partition, where we may read only the Droplets and the tenant's own namespace.
func (o Operator) MizarCacheOptions() cache.Options {
	return cache.Options{
		DefaultTransform:  cache.TransformStripManagedFields(),
		DefaultNamespaces: map[string]cache.Config{o.VPC.Namespace: {}},
		ByObject:          map[client.Object]cache.ByObject{&api.Droplet{}: {Namespaces: map[string]cache.Config{api.SystemNamespace: {}}}},
	}
}

// AddToManager takes the manager of the tenant partition.
func (o Operator) AddToManager(ctx context.Context, mgr manager.Manager, partition cluster.Cluster) error {
	pods, objects := mgr.GetCache(), partition.GetCache()
	mizar, err := kube.NewServer("mizar", partition.GetConfig(),
		client.Options{Scheme: partition.GetScheme(), Mapper: partition.GetRESTMapper(), HTTPClient: partition.GetHTTPClient()}, objects, false)
	if err != nil {
		return err
	}
	// Asked for now, so that a wrong name or missing rights stop the start.
	if err := mizar.Direct.Get(ctx, o.VPC, &api.Vpc{}); err != nil {
		return fmt.Errorf("reading the Vpc %s in the Mizar partition: %w", o.VPC, err)
	}
	identity, err := bindPartition(ctx, mgr, o.VPC)
	if err != nil {
		return err
	}
	if err := errors.Join(
		kube.Index(ctx, pods, &corev1.Pod{}, byPhase, func(pod *corev1.Pod) string { return string(pod.Status.Phase) }),
		kube.Index(ctx, pods, &corev1.Pod{}, byPodIP, addressInUse),
		kube.Index(ctx, objects, &api.Endpoint{}, byPod, o.ofVPC(func(e *api.Endpoint) string { return podKey(e).String() })),
		kube.Index(ctx, objects, &api.Endpoint{}, byDroplet, o.ofVPC(func(e *api.Endpoint) string { return e.Spec.Droplet })),
		kube.Index(ctx, objects, &api.Endpoint{}, bySubnet, o.ofVPC(func(e *api.Endpoint) string { return e.Spec.Subnet })),
		mgr.Add(partition),
	); err != nil {
		return err
	}

	o.addWebhooks(mgr, objects)
	w, recorder := watches{pods, objects}, mgr.GetEventRecorder("mizar-tenant-operator")
	addresses := &podReconciler{
		vpc: o.VPC, partition: identity, pods: pods, directPods: mgr.GetAPIReader(), mizar: mizar, events: recorder,
	}
	services := &serviceReconciler{vpc: o.VPC, partition: pods, objects: objects, events: recorder, nodes: &kube.Trigger{}}
	return errors.Join(
		kube.AddController(mgr, "pod", kube.ControllerOptions(podWorkers), addresses,
			kube.OnChange(pods, &corev1.Pod{}, podChanged),
			kube.OnChange(objects, &api.Endpoint{}, w.wakePodOfEndpoint),
			kube.OnChange(objects, &api.Subnet{}, w.wakePodsOfSubnet),
			kube.OnChange(objects, &api.Vpc{}, wakeWaitingPods[*api.Vpc](w))),
		kube.AddController(mgr, "service", kube.ControllerOptions(1), services,
			kube.OnChange(pods, &corev1.Service{}, kube.OneRequest),
			kube.OnChange(pods, &discoveryv1.EndpointSlice{}, kube.OneRequest),
			kube.OnChange(objects, &api.Vpc{}, kube.OneRequest)),
		kube.AddController(mgr, "node", kube.ControllerOptions(nodeWorkers), &nodeReconciler{o, mizar, services},
			services.nodes,
			kube.OnChange(objects, &api.Endpoint{}, w.wakeNodesOfEndpoint),
			kube.OnChange(objects, &api.Bouncer{}, w.bouncerChanged),
			kube.OnChange(objects, &api.Droplet{}, w.dropletChanged),
			kube.OnChange(objects, &api.Subnet{}, w.subnetChanged)),
	)
}

// ofVPC leaves the Endpoints of another VPC in the same namespace out of an index.
func (o Operator) ofVPC(value func(*api.Endpoint) string) func(*api.Endpoint) string {
	return func(endpoint *api.Endpoint) string {
		if endpoint.Spec.VPC != o.VPC.Name {
			return ""
		}
		return value(endpoint)
	}
}

func podKey(endpoint *api.Endpoint) client.ObjectKey {
	return client.ObjectKey{Namespace: endpoint.Spec.Pod.Namespace, Name: endpoint.Spec.Pod.Name}
}

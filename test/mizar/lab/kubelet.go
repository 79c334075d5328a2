package lab

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"
	"sync"
	"time"

	"github.com/containernetworking/cni/libcni"
	current "github.com/containernetworking/cni/pkg/types/100"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// AnnotationNoKubelet keeps the kubelet away from a pod, so that a spec can call the CNI plugin itself.
const AnnotationNoKubelet = "lab.mizar.com/no-kubelet"

// Kubelet stands in for the kubelets and container runtimes of all nodes, for one tenant's pods. It makes a network
// namespace for each, and calls the plugin through libcni, as containerd and CRI-O do.
type Kubelet struct {
	tenant *Tenant
	ctx    context.Context

	mutex sync.Mutex
	pods  map[types.UID]*podWorker
}

type podWorker struct {
	// stop is nil until the pod has been seen on a node.
	stop    context.CancelFunc
	running chan struct{}
	sandbox *Sandbox
	// failure is the last error of the plugin, guarded by the kubelet's mutex.
	failure error
}

func (t *Tenant) startKubelet(context.Context) error {
	if !t.lab.Isolated {
		return nil
	}
	ctx, stop := context.WithCancel(context.Background())
	t.lab.onStop(func() error {
		stop()
		return nil
	})
	t.Kubelet = &Kubelet{tenant: t, ctx: ctx, pods: map[types.UID]*podWorker{}}
	clientset, err := kubernetes.NewForConfig(t.Config)
	if err != nil {
		return err
	}
	informer := informers.NewSharedInformerFactory(clientset, 0).Core().V1().Pods().Informer()
	_, err = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { t.Kubelet.see(object, false) },
		UpdateFunc: func(_, object any) { t.Kubelet.see(object, false) },
		DeleteFunc: func(object any) { t.Kubelet.see(object, true) },
	})
	go informer.RunWithContext(ctx)
	return err
}

// worker needs the mutex.
func (k *Kubelet) worker(uid types.UID) *podWorker {
	if k.pods[uid] == nil {
		k.pods[uid] = &podWorker{running: make(chan struct{})}
	}
	return k.pods[uid]
}

func (k *Kubelet) see(object any, gone bool) {
	if tombstone, missed := object.(cache.DeletedFinalStateUnknown); missed {
		object = tombstone.Obj
	}
	pod := object.(*corev1.Pod)
	node := k.tenant.lab.Node(pod.Spec.NodeName)
	if node == nil || pod.Spec.HostNetwork || pod.Annotations[AnnotationNoKubelet] != "" {
		return
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	w := k.worker(pod.UID)
	if w.stop == nil {
		var wanted context.Context
		wanted, w.stop = context.WithCancel(k.ctx)
		go k.work(wanted, w, pod.DeepCopy(), node)
	}
	if gone || pod.DeletionTimestamp != nil {
		w.stop()
	}
}

// work takes a pod through its life. It ends the pod when wanted ends.
func (k *Kubelet) work(wanted context.Context, w *podWorker, pod *corev1.Pod, node *Node) {
	var (
		namespace *Namespace
		network   *libcni.NetworkConfigList
	)
	if !k.retry(k.ctx, w, func() (err error) {
		network, err = libcni.LoadNetworkConf(node.CNIConf, "mizar")
		if err == nil {
			namespace, err = NewNamespace()
		}
		return err
	}) {
		return
	}
	plugin := libcni.NewCNIConfigWithCacheDir([]string{node.CNIBin}, filepath.Join(k.tenant.lab.Dir, "cni-cache"), nil)
	request := &libcni.RuntimeConf{ContainerID: "sandbox-" + string(pod.UID), NetNS: namespace.Path(), IfName: "eth0", Args: [][2]string{
		{"IgnoreUnknown", "1"}, {"K8S_POD_NAMESPACE", pod.Namespace}, {"K8S_POD_NAME", pod.Name}, {"K8S_POD_UID", string(pod.UID)},
	}}
	sandbox := &Sandbox{Namespace: namespace, Name: k.tenant.Name + "/" + pod.Name, Node: node}
	if k.retry(wanted, w, func() error { return sandbox.connect(k.ctx, plugin, network, request) }) {
		w.sandbox = sandbox
		close(w.running)
		status := fmt.Appendf(nil, `{"metadata":{"uid":%q},"status":{"phase":"Running","podIP":%q,"podIPs":[{"ip":%[2]q}]}}`, pod.UID, sandbox.IP)
		k.retry(wanted, w, func() error {
			return k.tenant.Status().Patch(wanted, pod.DeepCopy(), client.RawPatch(types.MergePatchType, status))
		})
	}

	<-wanted.Done()
	k.retry(k.ctx, w, func() error { return plugin.DelNetworkList(k.ctx, network, request) })
	k.note(w, sandbox.Close())
	k.note(w, client.IgnoreNotFound(k.tenant.Delete(k.ctx, pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID})))
}

func (s *Sandbox) connect(ctx context.Context, plugin libcni.CNI, network *libcni.NetworkConfigList, request *libcni.RuntimeConf) error {
	answer, err := plugin.AddNetworkList(ctx, network, request)
	if err != nil {
		return err
	}
	result, err := current.GetResult(answer)
	if err != nil {
		return err
	}
	s.IP, err = netip.ParseAddr(result.IPs[0].Address.IP.String())
	if err != nil {
		return err
	}
	return s.Serve()
}

// retry returns false if the context ends first.
func (k *Kubelet) retry(ctx context.Context, w *podWorker, try func() error) bool {
	for ctx.Err() == nil {
		err := try()
		k.note(w, err)
		if err == nil {
			return true
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
		}
	}
	return false
}

func (k *Kubelet) note(w *podWorker, err error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	w.failure = err
}

// Failure is the last error in starting or ending a pod, which a real kubelet would put in an Event.
func (k *Kubelet) Failure(pod *corev1.Pod) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.worker(pod.UID).failure
}

// Await returns when a pod has its network, or after a minute.
func (k *Kubelet) Await(ctx context.Context, pod *corev1.Pod) (*Sandbox, error) {
	k.mutex.Lock()
	w := k.worker(pod.UID)
	k.mutex.Unlock()
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	select {
	case <-w.running:
		return w.sandbox, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("the pod %s has not started: %w", pod.Name, errors.Join(ctx.Err(), k.Failure(pod)))
	}
}

// Package central is the operator of the Mizar partition. It keeps a Droplet for each Node, gives each VPC its VNI,
// judges the subnets, places the bouncers and dividers, and tells every node of them.
package central

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/kube"
)

const (
	// dropletWorkers mostly wait for daemons.
	dropletWorkers = 32
	// byVPC indexes the objects that belong to a VPC by its name.
	byVPC = "vpc"
)

// Operator is the operator's settings.
type Operator struct {
	Daemons *daemonapi.Client
	// DaemonTimeout is how long a daemon may be silent before its node's bouncers and dividers are placed anew.
	DaemonTimeout time.Duration
	// ResyncPeriod is how often the daemon of a node without a bouncer or divider is asked.
	ResyncPeriod time.Duration
}

// CacheOptions keep only what we read of a Node.
func CacheOptions() cache.Options {
	return cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Node{}: {Transform: slimNode},
			&api.Droplet{}: {Namespaces: map[string]cache.Config{api.SystemNamespace: {}}},
		},
	}
}

func slimNode(object any) (any, error) {
	node, ok := object.(*corev1.Node)
	if !ok {
		return object, nil
	}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name: node.Name, UID: node.UID, ResourceVersion: node.ResourceVersion,
			Labels:      map[string]string{api.LabelPartition: node.Labels[api.LabelPartition]},
			Annotations: map[string]string{api.AnnotationDuplicateIn: node.Annotations[api.AnnotationDuplicateIn]},
		},
		Status: corev1.NodeStatus{Addresses: node.Status.Addresses, Conditions: node.Status.Conditions},
	}, nil
}

// AddToManager takes a manager whose API server is the Mizar partition's aggregator.
func (o Operator) AddToManager(ctx context.Context, mgr manager.Manager) error {
	aggregator, err := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	// The partition's API server itself has no Nodes.
	if _, err := readReport(ctx, aggregator.RESTClient()); err != nil {
		return fmt.Errorf("the kubeconfig must lead to the Mizar partition's aggregator, but %s does not answer as one: %w", mgr.GetConfig().Host, err)
	}
	watched := mgr.GetCache()
	server, err := kube.NewServer("mizar", mgr.GetConfig(), client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()}, watched, false)
	if err != nil {
		return err
	}
	if err := errors.Join(
		kube.Index(ctx, watched, &api.Subnet{}, byVPC, func(s *api.Subnet) string { return s.Spec.VPC }),
		kube.Index(ctx, watched, &api.Bouncer{}, byVPC, func(b *api.Bouncer) string { return b.Spec.VPC }),
		kube.Index(ctx, watched, &api.Divider{}, byVPC, func(d *api.Divider) string { return d.Spec.VPC }),
	); err != nil {
		return fmt.Errorf("watching Mizar's kinds, whose CRDs must be installed: %w", err)
	}

	w, droplets := watches{watched}, &kube.Trigger{}
	routes := &routesReconciler{cache: watched, droplets: droplets}
	return errors.Join(
		kube.AddController(mgr, "vpc", kube.ControllerOptions(1), &vpcReconciler{server},
			kube.OnChange(watched, &api.Vpc{}, w.vpcChanged),
			kube.OnChange(watched, &api.Subnet{}, forVPC(func(s *api.Subnet) string { return s.Spec.VPC })),
			kube.OnChange(watched, &api.Bouncer{}, forVPC(func(b *api.Bouncer) string { return b.Spec.VPC })),
			kube.OnChange(watched, &api.Divider{}, forVPC(func(d *api.Divider) string { return d.Spec.VPC })),
			kube.OnChange(watched, &api.Droplet{}, w.replaceOnDropletChange)),
		kube.AddController(mgr, "routes", kube.ControllerOptions(1), routes,
			kube.OnChange(watched, &api.Droplet{}, peerChanged),
			kube.OnChange(watched, &corev1.Node{}, nodeRemoved),
			kube.OnChange(watched, &api.Vpc{}, kube.OneRequest),
			kube.OnChange(watched, &api.Subnet{}, kube.OneRequest),
			kube.OnChange(watched, &api.Bouncer{}, kube.OneRequest),
			kube.OnChange(watched, &api.Divider{}, kube.OneRequest)),
		kube.AddController(mgr, "droplet", kube.ControllerOptions(dropletWorkers),
			&dropletReconciler{Operator: o, Server: server, aggregator: aggregator.RESTClient(), routes: routes, silentSince: map[string]time.Time{}},
			droplets,
			kube.OnChange(watched, &corev1.Node{}, nodeChanged),
			kube.OnChange(watched, &api.Droplet{}, dropletChanged)),
	)
}

package tenant

import (
	"context"
	"errors"
	"reflect"
	"sync"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/kube"
)

// serviceReconciler works the VPC's Services out once for each change, for all of the nodes.
type serviceReconciler struct {
	vpc                client.ObjectKey
	partition, objects client.Reader
	events             events.EventRecorder
	nodes              *kube.Trigger

	mutex sync.Mutex
	known bool
	ports []daemonapi.Service
	// reported has the problems that have had their Event.
	reported sets.Set[string]
}

func (r *serviceReconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return reconcile.Result{}, r.update(ctx)
}

// current never returns an empty list for want of a first reconcile, which would take the Services from a node.
func (r *serviceReconciler) current(ctx context.Context) (_ []daemonapi.Service, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.known {
		err = r.update(ctx)
	}
	return r.ports, err
}

// update needs the mutex.
func (r *serviceReconciler) update(ctx context.Context) error {
	var (
		services       corev1.ServiceList
		endpointSlices discoveryv1.EndpointSliceList
	)
	vpc, err := kube.Peek[api.Vpc](ctx, r.objects, r.vpc.Namespace, r.vpc.Name)
	if vpc == nil {
		return err
	}
	whole, err := network.ParseRange(vpc.Spec.Range)
	if err := errors.Join(err, r.partition.List(ctx, &services, client.UnsafeDisableDeepCopy), r.partition.List(ctx, &endpointSlices, client.UnsafeDisableDeepCopy)); err != nil {
		return err
	}
	ports, problems := network.Services(whole, services.Items, endpointSlices.Items)
	r.report(problems)
	if changed := !reflect.DeepEqual(ports, r.ports); changed && r.known {
		if err := r.wakeNodes(ctx); err != nil {
			return err
		}
	}
	r.ports, r.known = ports, true
	return nil
}

// wakeNodes reconciles the nodes that have pods of the VPC.
func (r *serviceReconciler) wakeNodes(ctx context.Context) error {
	var endpoints api.EndpointList
	if err := r.objects.List(ctx, &endpoints, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	for i := range endpoints.Items {
		r.nodes.Add(reconcile.Request{NamespacedName: dropletKey(endpoints.Items[i].Spec.Droplet)})
	}
	return nil
}

func (r *serviceReconciler) report(problems []network.ServiceProblem) {
	current := sets.New[string]()
	for _, problem := range problems {
		key := string(problem.Service.UID) + problem.Message
		current.Insert(key)
		if !r.reported.Has(key) {
			r.events.Eventf(problem.Service, nil, corev1.EventTypeWarning, problem.Reason, "RouteService", "%s", problem.Message)
		}
	}
	r.reported = current
}

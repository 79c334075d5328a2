package central

import (
	"context"
	"errors"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/companions/mizar/aggregator"
	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/kube"
)

// routes are what every node is told. They never change, so all workers share them.
type routes struct {
	vpcs                    daemonapi.VPCs
	peers                   daemonapi.Peers
	vpcsDigest, peersDigest string
	// relays are the Droplets with a bouncer or a divider.
	relays sets.Set[string]
	// newDividers are those that wait for their node to have the routes, by its name.
	newDividers map[string][]api.Divider
}

// routesReconciler works the routes out once for each change, and wakes the Droplets that the change concerns.
type routesReconciler struct {
	cache    client.Reader
	droplets *kube.Trigger

	mutex  sync.Mutex
	latest *routes
}

func (r *routesReconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return reconcile.Result{}, r.update(ctx)
}

// current does not wait for the first reconcile.
func (r *routesReconciler) current(ctx context.Context) (_ *routes, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.latest == nil {
		err = r.update(ctx)
	}
	return r.latest, err
}

// update needs the mutex.
func (r *routesReconciler) update(ctx context.Context) error {
	var nodes corev1.NodeList
	objects, err := readObjects(ctx, r.cache)
	if err := errors.Join(err, r.cache.List(ctx, &nodes, client.UnsafeDisableDeepCopy)); err != nil {
		return err
	}
	var nodeIPs []string
	for i := range nodes.Items {
		nodeIPs = append(nodeIPs, aggregator.InternalIPv4(&nodes.Items[i]))
	}
	next := &routes{vpcs: network.Routes(objects), peers: network.Peers(objects.Droplets, nodeIPs), relays: placed{objects.Bouncers, objects.Dividers}.droplets(), newDividers: map[string][]api.Divider{}}
	var vpcsErr, peersErr error
	next.vpcsDigest, vpcsErr = next.vpcs.Digest()
	next.peersDigest, peersErr = next.peers.Digest()
	if err := errors.Join(vpcsErr, peersErr); err != nil {
		return err
	}
	for _, divider := range objects.Dividers {
		if divider.Status.State != api.StateProvisioned {
			next.newDividers[divider.Spec.Droplet] = append(next.newDividers[divider.Spec.Droplet], divider)
		}
	}

	before := r.latest
	r.latest = next
	if before == nil {
		return nil
	}
	forAll := next.vpcsDigest != before.vpcsDigest || next.peersDigest != before.peersDigest
	for i := range objects.Droplets {
		name := objects.Droplets[i].Name
		// A node that has become a bouncer or a divider is asked more often from now on.
		if forAll || len(next.newDividers[name]) > 0 || next.relays.Has(name) && !before.relays.Has(name) {
			r.droplets.Add(dropletRequest(name))
		}
	}
	return nil
}

package tenant

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/kube"
)

// parallelWrites is how many Endpoints of one node are written at once.
const parallelWrites = 8

// nodeReconciler sends one node all that it has to know of the VPC's pods, so a node that is down holds up no other.
type nodeReconciler struct {
	Operator

	mizar    kube.Server
	services *serviceReconciler
}

// nodePass is what one reconcile has seen.
type nodePass struct {
	mizar kube.Server

	vpc *api.Vpc
	// droplet is nil if no resource partition has such a Node.
	droplet   *api.Droplet
	subnets   map[string]netip.Prefix
	endpoints []api.Endpoint
	bouncers  []api.Bouncer
}

func (r *nodeReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	p, err := r.gather(ctx, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	idle := len(p.endpoints) == 0 && len(p.bouncers) == 0
	switch {
	case idle && (p.droplet == nil || p.droplet.Status.State != api.StateProvisioned || p.vpc == nil):
		return reconcile.Result{}, nil
	case p.droplet == nil:
		return reconcile.Result{}, p.withoutDroplet(ctx, request.Name)
	case p.vpc == nil || p.vpc.Status.VNI == 0:
		// Somebody has removed its finalizer. The nodes have forgotten the VNI, and all pods in it.
		return reconcile.Result{}, p.record(ctx, api.Progress{State: api.StateInit, Message: fmt.Sprintf("The Vpc %s is gone, or has no VNI yet.", r.VPC.Name)}, true)
	}

	members, err := p.members(ctx)
	if err == nil && len(members.Pods) > 0 && !p.droplet.AwaitsUpgrade() {
		members.Services, err = r.services.current(ctx)
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	node := daemonapi.Node{Name: p.droplet.Name, IP: p.droplet.Spec.IP}
	if err := r.Daemons.PutMembers(ctx, node, daemonapi.VNI(p.vpc.Status.VNI), members); err != nil { //nolint:gosec // It has 24 bits.
		return reconcile.Result{}, errors.Join(err, p.record(ctx, api.Progress{State: api.StateInit, Message: daemonapi.Cause(err)}, false))
	}
	if err := p.record(ctx, api.Progress{State: api.StateProvisioned}, true); err != nil || idle {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: wait.Jitter(r.ResyncPeriod, 0.1)}, nil
}

func (r *nodeReconciler) gather(ctx context.Context, name string) (p *nodePass, err error) {
	p = &nodePass{mizar: r.mizar, subnets: map[string]netip.Prefix{}}
	p.vpc, err = kube.Find[api.Vpc](ctx, r.mizar.Cache, r.VPC.Namespace, r.VPC.Name)
	if err != nil {
		return nil, err
	}
	var (
		subnets   api.SubnetList
		endpoints api.EndpointList
		bouncers  api.BouncerList
	)
	p.droplet, err = kube.Find[api.Droplet](ctx, r.mizar.Cache, api.SystemNamespace, name)
	if err := errors.Join(err, r.mizar.Cache.List(ctx, &subnets), r.mizar.Cache.List(ctx, &bouncers),
		r.mizar.Cache.List(ctx, &endpoints, client.MatchingFields{byDroplet: name})); err != nil {
		return nil, err
	}
	for _, subnet := range subnets.Items {
		// The central operator accepts no subnet with an invalid range.
		if prefix, err := network.ParseRange(subnet.Spec.Range); err == nil && subnet.Spec.VPC == r.VPC.Name {
			p.subnets[subnet.Name] = prefix
		}
	}
	p.endpoints = endpoints.Items
	p.bouncers = slices.DeleteFunc(bouncers.Items, func(b api.Bouncer) bool { return b.Spec.VPC != r.VPC.Name || b.Spec.Droplet != name })
	return p, nil
}

// addressOf is not valid for an Endpoint outside its subnet, which we never make.
func (p *nodePass) addressOf(endpoint *api.Endpoint) netip.Prefix {
	subnet, found := p.subnets[endpoint.Spec.Subnet]
	address, err := netip.ParseAddr(endpoint.Spec.IP)
	if !found || err != nil || !network.IsPodAddress(subnet, address) {
		return netip.Prefix{}
	}
	return netip.PrefixFrom(address, subnet.Bits())
}

func (p *nodePass) members(ctx context.Context) (members daemonapi.Members, err error) {
	for i := range p.endpoints {
		if endpoint := &p.endpoints[i]; endpoint.Status.State != api.StateReleasing && p.addressOf(endpoint).IsValid() {
			members.Pods = append(members.Pods, p.podOf(endpoint))
		}
	}
	for _, bouncer := range p.bouncers {
		endpoints, err := p.endpointsOf(ctx, bouncer.Spec.Subnet)
		if err != nil {
			return members, err
		}
		members.Endpoints = append(members.Endpoints, endpoints...)
	}
	slices.SortFunc(members.Pods, func(a, b daemonapi.Pod) int { return a.Address.Compare(b.Address) })
	slices.SortFunc(members.Endpoints, func(a, b daemonapi.Endpoint) int { return a.Address.Compare(b.Address) })
	return members, nil
}

func (p *nodePass) podOf(endpoint *api.Endpoint) daemonapi.Pod {
	address := p.addressOf(endpoint)
	pod := daemonapi.Pod{UID: string(endpoint.Spec.Pod.UID), Address: address, Gateway: network.Gateway(address)}
	if probeAddress, err := netip.ParseAddr(endpoint.Spec.ProbeIP); err == nil && api.IsProbeAddress(probeAddress) && !p.droplet.AwaitsUpgrade() {
		pod.ProbeAddress = probeAddress
	}
	return pod
}

// endpointsOf leaves out the pods on a node without an address, which their own Endpoints report.
func (p *nodePass) endpointsOf(ctx context.Context, subnet string) (known []daemonapi.Endpoint, err error) {
	var endpoints api.EndpointList
	if err := p.mizar.Cache.List(ctx, &endpoints, client.MatchingFields{bySubnet: subnet}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	for i := range endpoints.Items {
		endpoint := &endpoints.Items[i]
		droplet, err := kube.Find[api.Droplet](ctx, p.mizar.Cache, api.SystemNamespace, endpoint.Spec.Droplet)
		if err != nil {
			return nil, err
		}
		if address := p.addressOf(endpoint); droplet != nil && address.IsValid() && endpoint.Status.State != api.StateReleasing {
			if node, err := netip.ParseAddr(droplet.Spec.IP); err == nil {
				known = append(known, daemonapi.Endpoint{Address: address.Addr(), Node: node})
			}
		}
	}
	return known, nil
}

// withoutDroplet frees the addresses on a node that is gone, since its daemon will never confirm anything.
func (p *nodePass) withoutDroplet(ctx context.Context, name string) error {
	if droplet, err := kube.Find[api.Droplet](ctx, p.mizar.Direct, api.SystemNamespace, name); err != nil || droplet != nil {
		return err
	}
	return p.record(ctx, api.Progress{State: api.StateInit, Message: fmt.Sprintf("No resource partition has a Node %s.", name)}, true)
}

// record writes the outcome into the node's Endpoints and Bouncers. An address is freed only if the node's state is
// known, or two pods could be using it at once.
func (p *nodePass) record(ctx context.Context, outcome api.Progress, known bool) error {
	var writes errgroup.Group
	writes.SetLimit(parallelWrites)
	for i := range p.endpoints {
		endpoint, progress := &p.endpoints[i], outcome
		switch releasing := endpoint.Status.State == api.StateReleasing; {
		case releasing && known:
			writes.Go(func() error { return p.free(ctx, endpoint) })
			continue
		case releasing:
			progress.State = api.StateReleasing
		case !p.addressOf(endpoint).IsValid():
			progress = api.Progress{State: api.StateFailed, Message: fmt.Sprintf("The VPC has no subnet %s with this address.", endpoint.Spec.Subnet)}
		}
		writes.Go(func() error { return p.setProgress(ctx, endpoint, endpoint.Status, progress, known) })
	}
	for i := range p.bouncers {
		writes.Go(func() error { return p.setProgress(ctx, &p.bouncers[i], p.bouncers[i].Status, outcome, known) })
	}
	return writes.Wait()
}

// setProgress leaves an object Provisioned while its node's state is not known: the kernel keeps passing packets
// while a daemon is down.
func (p *nodePass) setProgress(ctx context.Context, object client.Object, current, next api.Progress, known bool) error {
	if current == next || !known && current.State == api.StateProvisioned && next.State == api.StateInit {
		return nil
	}
	return client.IgnoreNotFound(kube.PatchStatus(ctx, p.mizar.Direct, object, &next))
}

func (p *nodePass) free(ctx context.Context, endpoint *api.Endpoint) error {
	err := kube.EditMeta(ctx, p.mizar.Direct, endpoint, func() { controllerutil.RemoveFinalizer(endpoint, api.Finalizer) })
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	return kube.Remove(ctx, p.mizar.Direct, endpoint)
}

package central

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/kube"
)

// drainInterval is how often a deleted subnet is checked for pods. We do not watch the Endpoints, which are many.
const drainInterval = 2 * time.Second

// vpcReconciler takes a VPC together with its subnets, so that no two of them are judged at once.
type vpcReconciler struct{ kube.Server }

// vpcPass is what one reconcile has seen.
type vpcPass struct {
	kube.Server

	key client.ObjectKey
	// vpc is nil if subnets name a VPC that does not exist.
	vpc      *api.Vpc
	subnets  []api.Subnet
	placed   placed
	droplets network.Droplets
	// invalid is why the VPC cannot work, and refused why each subnet cannot.
	invalid error
	refused map[string]error
	// pods counts the addresses that are in use in each deleted subnet.
	pods map[string]int
}

func (r *vpcReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	p := &vpcPass{Server: r.Server, key: request.NamespacedName, pods: map[string]int{}}
	for _, step := range []func(context.Context) error{
		p.gather, p.assignVNI, p.createDefaultSubnet, p.releaseSubnets, p.judgeSubnets, p.place, p.writeSubnetStatuses, p.finishVPC,
	} {
		if err := step(ctx); err != nil {
			return reconcile.Result{}, err
		}
	}
	if len(p.pods) > 0 {
		return reconcile.Result{RequeueAfter: drainInterval}, nil
	}
	return reconcile.Result{}, nil
}

func (p *vpcPass) gather(ctx context.Context) (err error) {
	var (
		subnets  api.SubnetList
		droplets api.DropletList
	)
	ofVPC := []client.ListOption{client.InNamespace(p.key.Namespace), client.MatchingFields{byVPC: p.key.Name}}
	p.vpc, err = kube.Find[api.Vpc](ctx, p.Client, p.key.Namespace, p.key.Name)
	if err != nil {
		return err
	}
	p.placed, err = listPlaced(ctx, p.Client, ofVPC...)
	err = errors.Join(err, p.Client.List(ctx, &subnets, ofVPC...), p.Cache.List(ctx, &droplets, client.UnsafeDisableDeepCopy))
	p.subnets, p.droplets = subnets.Items, network.States(droplets.Items)
	return err
}

// working says whether the VPC has a VNI of its own.
func (p *vpcPass) working() bool {
	return p.vpc != nil && p.invalid == nil && p.vpc.Status.VNI != 0
}

func (p *vpcPass) terminating() bool {
	return p.vpc != nil && p.vpc.DeletionTimestamp != nil
}

func (p *vpcPass) assignVNI(ctx context.Context) (err error) {
	if p.vpc == nil {
		p.invalid = fmt.Errorf("the namespace %s has no Vpc %s", p.key.Namespace, p.key.Name)
		return nil
	}
	_, p.invalid = network.ParseRange(p.vpc.Spec.Range)
	if p.invalid != nil {
		return nil //nolint:nilerr // It goes in the status.
	}
	if p.vpc.Status.VNI != 0 {
		var all api.VpcList
		if err := p.Cache.List(ctx, &all); err != nil {
			return err
		}
		if owner := network.OwnerOfVNI(p.vpc.Status.VNI, all.Items); owner != nil && owner.UID != p.vpc.UID {
			p.invalid = fmt.Errorf("an older Vpc has the VNI %d; delete this one, and create it without a status", p.vpc.Status.VNI)
		}
	}
	if p.terminating() {
		return nil
	}
	if err := kube.EditMeta(ctx, p.Client, p.vpc, func() { controllerutil.AddFinalizer(p.vpc, api.Finalizer) }); err != nil || p.vpc.Status.VNI != 0 {
		return err
	}
	p.vpc.Status.State = api.StateInit
	p.vpc.Status.VNI, err = drawVNI(ctx, p.Direct)
	if err != nil {
		return err
	}
	return kube.PatchStatus(ctx, p.Client, p.vpc, &p.vpc.Status)
}

func (p *vpcPass) defaultSubnet() *api.Subnet {
	if i := slices.IndexFunc(p.subnets, func(s api.Subnet) bool { return s.Name == p.vpc.DefaultSubnet() }); i >= 0 {
		return &p.subnets[i]
	}
	return nil
}

func (p *vpcPass) createDefaultSubnet(ctx context.Context) error {
	if !p.working() || p.terminating() || p.vpc.Spec.DefaultSubnet != "" || p.defaultSubnet() != nil {
		return nil
	}
	subnet := &api.Subnet{
		ObjectMeta: metav1.ObjectMeta{Namespace: p.vpc.Namespace, Name: p.vpc.DefaultSubnet()},
		Spec:       api.SubnetSpec{VPC: p.vpc.Name, Range: network.DefaultRange(p.vpc.Spec.Range)},
	}
	// If the name is taken, or the namespace is being deleted, the VPC's status says that it has no default subnet.
	if err := p.Client.Create(ctx, subnet); apierrors.IsAlreadyExists(err) || apierrors.HasStatusCause(err, "NamespaceTerminating") {
		return nil
	} else if err != nil {
		return err
	}
	p.subnets = append(p.subnets, *subnet)
	return nil
}

// releaseSubnets lets the deleted subnets go, and those of a deleted VPC, once no pod has an address in them.
func (p *vpcPass) releaseSubnets(ctx context.Context) error {
	leaving := func(subnet api.Subnet) bool { return subnet.DeletionTimestamp != nil || p.terminating() }
	if !slices.ContainsFunc(p.subnets, leaving) {
		return nil
	}
	var endpoints api.EndpointList
	if err := p.Direct.List(ctx, &endpoints, client.InNamespace(p.key.Namespace)); err != nil {
		return err
	}
	pods := map[string]int{}
	for _, endpoint := range endpoints.Items {
		pods[endpoint.Spec.Subnet]++
	}
	var staying []api.Subnet
	for _, subnet := range p.subnets {
		switch {
		case !leaving(subnet):
			staying = append(staying, subnet)
		case pods[subnet.Name] > 0:
			staying, p.pods[subnet.Name] = append(staying, subnet), pods[subnet.Name]
		default:
			if err := kube.EditMeta(ctx, p.Client, &subnet, func() { controllerutil.RemoveFinalizer(&subnet, api.Finalizer) }); err != nil {
				return err
			}
			if err := kube.Remove(ctx, p.Direct, &subnet); err != nil {
				return err
			}
		}
	}
	p.subnets = staying
	return nil
}

func (p *vpcPass) judgeSubnets(context.Context) error {
	if p.working() {
		p.refused = network.RefuseSubnets(p.vpc, p.subnets)
		return nil
	}
	p.refused = map[string]error{}
	for _, subnet := range p.subnets {
		p.refused[subnet.Name] = fmt.Errorf("its Vpc does not work: %w", cmp.Or(p.invalid, errors.New("it is being deleted")))
	}
	return nil
}

func (p *vpcPass) finishVPC(ctx context.Context) error {
	if p.vpc == nil {
		return nil
	}
	if p.terminating() && len(p.subnets) == 0 {
		return kube.EditMeta(ctx, p.Client, p.vpc, func() { controllerutil.RemoveFinalizer(p.vpc, api.Finalizer) })
	}
	if progress := p.vpcProgress(); progress != p.vpc.Status.Progress {
		p.vpc.Status.Progress = progress
		return kube.PatchStatus(ctx, p.Client, p.vpc, &p.vpc.Status)
	}
	return nil
}

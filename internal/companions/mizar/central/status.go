package central

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/kube"
)

func (p *vpcPass) writeSubnetStatuses(ctx context.Context) error {
	for i := range p.subnets {
		subnet := &p.subnets[i]
		status := p.subnetStatus(subnet)
		// Before the status lets pods in.
		if status.VNI != 0 && subnet.DeletionTimestamp == nil {
			if err := kube.EditMeta(ctx, p.Client, subnet, func() { controllerutil.AddFinalizer(subnet, api.Finalizer) }); err != nil {
				return err
			}
		}
		if status != subnet.Status {
			subnet.Status = status
			if err := kube.PatchStatus(ctx, p.Client, subnet, &subnet.Status); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *vpcPass) subnetStatus(subnet *api.Subnet) api.SubnetStatus {
	prefix, err := network.ParseRange(subnet.Spec.Range)
	if refusal := p.refused[subnet.Name]; refusal != nil {
		err = refusal
	}
	if err != nil {
		return api.SubnetStatus{Progress: api.Progress{State: api.StateFailed, Message: err.Error()}}
	}
	status := api.SubnetStatus{VNI: p.vpc.Status.VNI, Gateway: network.Gateway(prefix).String()}
	status.Progress = p.placementProgress("bouncers", subnet.Spec.Bouncers, network.BouncersOf(subnet, p.placed.bouncers))
	if pods := p.pods[subnet.Name]; pods > 0 {
		status.Message = fmt.Sprintf("It takes no new pods, and is deleted when its Endpoints are gone: %d left.", pods)
	}
	return status
}

func (p *vpcPass) vpcProgress() api.Progress {
	if p.invalid != nil {
		return api.Progress{State: api.StateFailed, Message: p.invalid.Error()}
	}
	progress := p.placementProgress("dividers", p.vpc.Spec.Dividers, network.DividersOf(p.vpc, p.placed.dividers))
	switch subnet := p.defaultSubnet(); {
	case p.terminating():
		progress.Message = fmt.Sprintf("It takes no new pods, and is deleted when its subnets are empty: %d left.", len(p.subnets))
	case subnet == nil:
		progress = api.Progress{State: api.StateInit, Message: fmt.Sprintf("It has no Subnet %s, which is its default.", p.vpc.DefaultSubnet())}
	case subnet.Status.State != api.StateProvisioned:
		progress = api.Progress{State: api.StateInit, Message: fmt.Sprintf("Its default Subnet %s is not Provisioned: %s", subnet.Name, subnet.Status.Message)}
	}
	return progress
}

// placementProgress is Provisioned as soon as one bouncer or divider works.
func (p *vpcPass) placementProgress(kind string, wanted int32, placements []network.Placement) api.Progress {
	working, usable := 0, 0
	for _, placement := range placements {
		if placement.Provisioned && p.droplets[placement.Droplet] == api.StateProvisioned {
			working++
		}
	}
	for _, state := range p.droplets {
		if state == api.StateProvisioned {
			usable++
		}
	}
	progress := api.Progress{State: api.StateProvisioned}
	if working == 0 {
		progress.State = api.StateInit
	}
	switch {
	case working >= int(wanted):
	case working == usable:
		progress.Message = fmt.Sprintf("%d of %d %s work, and no other Droplet is Provisioned.", working, wanted, kind)
	case kind == "bouncers":
		progress.Message = fmt.Sprintf("%d of %d bouncers work, and the tenant's operator has yet to fill the others.", working, wanted)
	default:
		progress.Message = fmt.Sprintf("%d of %d %s work.", working, wanted, kind)
	}
	return progress
}

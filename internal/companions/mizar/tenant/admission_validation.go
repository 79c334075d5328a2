package tenant

import (
	"cmp"
	"context"
	"errors"
	"net/netip"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/network"
	"github.com/kyma-project/kim/internal/companions/mizar/workload"
)

// validation reads what the rules need for each kind. It refuses an update only for what the update adds.
type validation struct {
	podAdmission

	rules workload.Rules
	// partition is not a cache, so that pods are served even if the operator may not read the Service ranges yet.
	partition client.Reader
}

func (v validation) pod(ctx context.Context, old, pod *corev1.Pod) (workload.Findings, error) {
	if err := v.judgeNetwork(ctx, old, pod); err != nil {
		return workload.Findings{}, err
	}
	if old != nil {
		return v.rules.UpdatedPod(old, pod), nil
	}
	return v.rules.NewPod(pod), nil
}

// podController is a Deployment, StatefulSet, DaemonSet, Job or CronJob.
type podController struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Template    *corev1.PodTemplateSpec `json:"template"`
		JobTemplate batchv1.JobTemplateSpec `json:"jobTemplate"`
	} `json:"spec"`
}

// template never fails, since that would refuse the controller.
func (v validation) template(ctx context.Context, _, controller *podController) (workload.Findings, error) {
	template := cmp.Or(controller.Spec.Template, &controller.Spec.JobTemplate.Spec.Template)
	findings := v.rules.Template(controller.Metadata.Namespace, template)
	err := v.judgeSubnet(ctx, &corev1.Pod{ObjectMeta: template.ObjectMeta})
	if _, refused := errors.AsType[*refusal](err); refused {
		findings.WarnOfRefusedPods(err.Error())
	} else if err != nil {
		findings.Warnings = append(findings.Warnings, "the subnet of its pods could not be checked: "+err.Error())
	}
	return findings, nil
}

func (v validation) volume(_ context.Context, old, volume *corev1.PersistentVolume) (workload.Findings, error) {
	if old != nil {
		return v.rules.Volume(volume).Since(v.rules.Volume(old)), nil
	}
	return v.rules.Volume(volume), nil
}

func (validation) networkPolicy(_ context.Context, old, _ *networkingv1.NetworkPolicy) (workload.Findings, error) {
	if old != nil {
		return workload.NetworkPolicy().Since(workload.NetworkPolicy()), nil
	}
	return workload.NetworkPolicy(), nil
}

func (validation) ingress(context.Context, *networkingv1.Ingress, *networkingv1.Ingress) (workload.Findings, error) {
	return workload.Ingress(), nil
}

func (v validation) service(ctx context.Context, old, service *corev1.Service) (workload.Findings, error) {
	findings := workload.Service(service)
	if old != nil && workload.HasClusterIP(old) {
		return findings.Since(workload.Service(old)), nil
	}
	if len(findings.Refusals) > 0 || !workload.HasClusterIP(service) {
		return findings, nil
	}
	vpc, vpcErr := v.vpcRange(ctx)
	ranges, err := ServiceRanges(ctx, v.partition)
	findings.Refusals = workload.ServiceRanges(vpc, ranges).Refusals
	return findings, errors.Join(vpcErr, err)
}

func (v validation) serviceCIDR(ctx context.Context, old, cidr *networkingv1.ServiceCIDR) (workload.Findings, error) {
	vpc, vpcErr := v.vpcRange(ctx)
	ranges, err := rangesOf(cidr)
	findings := workload.ServiceRanges(vpc, ranges)
	if old != nil {
		oldRanges, oldErr := rangesOf(old)
		findings, err = findings.Since(workload.ServiceRanges(vpc, oldRanges)), errors.Join(err, oldErr)
	}
	return findings, errors.Join(vpcErr, err)
}

func (v validation) vpcRange(ctx context.Context) (netip.Prefix, error) {
	vpc, err := vpcFor(ctx, v.objects, v.vpc, &corev1.Pod{})
	if err != nil {
		return netip.Prefix{}, err
	}
	return network.ParseRange(vpc.Spec.Range)
}

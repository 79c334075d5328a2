package tenant

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/kube"
)

// A refusal is why a pod gets no address, for as long as nothing changes.
type refusal struct {
	reason, message string
}

func (r *refusal) Error() string { return r.message }

func refuse(reason, format string, args ...any) error {
	return &refusal{reason, fmt.Sprintf(format, args...)}
}

// vpcFor returns the tenant's VPC, unless the pod asks for another. The admission and the operator both go by it, so a
// pod that got past the first is still kept out of a foreign VPC.
func vpcFor(ctx context.Context, objects client.Reader, key client.ObjectKey, pod *corev1.Pod) (*api.Vpc, error) {
	if asked := pod.Annotations[api.AnnotationVPC]; asked != "" && asked != key.Name {
		return nil, refuse("ForeignVPC", "the annotation %s names %q, but the pods of this partition belong to the VPC %s", api.AnnotationVPC, asked, key.Name)
	}
	vpc, err := kube.Find[api.Vpc](ctx, objects, key.Namespace, key.Name)
	if vpc == nil && err == nil {
		err = refuse("VPCUnusable", "the Vpc %s does not exist in the Mizar partition", key)
	}
	return vpc, err
}

// subnetFor returns the subnet that a pod asks for.
func subnetFor(ctx context.Context, objects client.Reader, key client.ObjectKey, pod *corev1.Pod) (*api.Vpc, *api.Subnet, error) {
	vpc, err := vpcFor(ctx, objects, key, pod)
	if err != nil {
		return nil, nil, err
	}
	name := cmp.Or(pod.Annotations[api.AnnotationSubnet], vpc.DefaultSubnet())
	subnet, err := kube.Find[api.Subnet](ctx, objects, key.Namespace, name)
	switch {
	case err != nil:
		return nil, nil, err
	case subnet == nil || subnet.Spec.VPC != vpc.Name:
		return nil, nil, refuse("SubnetUnusable", "the VPC %s has no subnet %q", vpc.Name, name)
	case subnet.Status.State == api.StateFailed:
		return nil, nil, refuse("SubnetUnusable", "the subnet %s has failed: %s", name, subnet.Status.Message)
	}
	return vpc, subnet, nil
}

// refuseIfDeleted keeps new pods out of a network that waits for its last pod to go.
func refuseIfDeleted(vpc *api.Vpc, subnet *api.Subnet) error {
	switch {
	case vpc.DeletionTimestamp != nil:
		return refuse("VPCUnusable", "the VPC %s is being deleted", vpc.Name)
	case subnet.DeletionTimestamp != nil:
		return refuse("SubnetUnusable", "the subnet %s is being deleted", subnet.Name)
	}
	return nil
}

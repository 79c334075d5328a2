package tenant

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

const (
	bindingName = "mizar-vpc"
	bindingKey  = "vpc"
)

// bindPartition records in the tenant partition which VPC its pods belong to, and returns the partition's identity.
// An operator with another tenant's kubeconfig would otherwise put that tenant's pods in its own VPC.
func bindPartition(ctx context.Context, mgr manager.Manager, vpc client.ObjectKey) (types.UID, error) {
	binding := NewBinding(vpc)
	err := mgr.GetClient().Create(ctx, binding)
	if apierrors.IsAlreadyExists(err) {
		binding.Data = nil
		err = mgr.GetAPIReader().Get(ctx, client.ObjectKeyFromObject(binding), binding)
	}
	if err != nil {
		return "", fmt.Errorf("recording the VPC in the tenant partition, to which tenant-partition.yaml must have been applied: %w", err)
	}
	if bound := binding.Data[bindingKey]; bound != vpc.String() {
		return "", fmt.Errorf("the tenant partition at %s belongs to the Vpc %s, not to %s; if its pods are to move, delete its ConfigMap %s",
			mgr.GetConfig().Host, bound, vpc, client.ObjectKeyFromObject(binding))
	}
	var system corev1.Namespace
	if err := mgr.GetAPIReader().Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, &system); err != nil {
		return "", fmt.Errorf("identifying the tenant partition: %w", err)
	}
	return system.UID, nil
}

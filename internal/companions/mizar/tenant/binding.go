package tenant

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/kube"
)

// NewBinding is the ConfigMap that says which VPC the pods of a tenant partition belong to.
func NewBinding(vpc client.ObjectKey) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: bindingName},
		Data:       map[string]string{bindingKey: vpc.String()},
	}
}

// BoundVPC returns the namespace and name of the partition's Vpc, or nothing if the partition has none yet.
func BoundVPC(ctx context.Context, partition client.Reader) (string, error) {
	binding, err := kube.Find[corev1.ConfigMap](ctx, partition, api.SystemNamespace, bindingName)
	if err != nil {
		return "", fmt.Errorf("reading the tenant partition's ConfigMap %s: %w", bindingName, err)
	}
	if binding == nil {
		return "", nil
	}
	return binding.Data[bindingKey], nil
}

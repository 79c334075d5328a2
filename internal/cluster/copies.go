package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// AuditCredentialsName names the Secret with which a customer reads the cluster's dedicated audit log.
const AuditCredentialsName = "auditlog-read-credentials"

// TrustBundleKind is that of a ClusterTrustBundle.
var TrustBundleKind = schema.GroupVersionKind{Group: "certificates.k8s.io", Version: "v1beta1", Kind: "ClusterTrustBundle"}

// PutAuditCredentials copies them into the cluster.
func PutAuditCredentials(ctx context.Context, c *Connection, source *corev1.Secret) error {
	if err := EnsureNamespace(ctx, c, Namespace); err != nil {
		return err
	}
	return copySecret(ctx, c, source, client.ObjectKey{Namespace: Namespace, Name: AuditCredentialsName}, kimv1.Manager)
}

// isOurs goes by our label. The old operator's copies for the bootstrapper have only its field manager.
func isOurs(live client.Object, owner client.FieldOwner) bool {
	return live.GetLabels()[kimv1.LabelManagedBy] == kimv1.Manager ||
		slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == string(owner) })
}

// The functions below write only when the content differs, and only what is ours.

func copySecret(ctx context.Context, c *Connection, source *corev1.Secret, to client.ObjectKey, owner client.FieldOwner) error {
	live, err := kube.Find[corev1.Secret](ctx, c, to.Namespace, to.Name)
	switch {
	case err != nil || live == nil:
	case live.Type == source.Type && equality.Semantic.DeepEqual(live.Data, source.Data):
		return nil
	case !isOurs(live, owner):
		err = errNotOurs
	case live.Type != source.Type:
		err = kube.Remove(ctx, c, live) // The type is immutable.
	}
	if err == nil {
		err = c.Apply(ctx, corev1ac.Secret(to.Name, to.Namespace).WithLabels(operated).WithType(source.Type).WithData(source.Data), owner, client.ForceOwnership)
	}
	if err != nil {
		return fmt.Errorf("writing the Secret %s: %w", to, err)
	}
	return nil
}

func copyConfigMap(ctx context.Context, c *Connection, data map[string]string, to client.ObjectKey, owner client.FieldOwner) error {
	live, err := kube.Find[corev1.ConfigMap](ctx, c, to.Namespace, to.Name)
	switch {
	case err != nil || live != nil && equality.Semantic.DeepEqual(live.Data, data):
	case live != nil && !isOurs(live, owner):
		err = errNotOurs
	default:
		err = c.Apply(ctx, corev1ac.ConfigMap(to.Name, to.Namespace).WithLabels(operated).WithData(data), owner, client.ForceOwnership)
	}
	if err != nil {
		return fmt.Errorf("writing the ConfigMap %s: %w", to, err)
	}
	return nil
}

func copyTrustBundle(ctx context.Context, c *Connection, spec map[string]string, name string, owner client.FieldOwner) error {
	live, bundle := &unstructured.Unstructured{}, &unstructured.Unstructured{Object: map[string]any{}}
	live.SetGroupVersionKind(TrustBundleKind)
	err := client.IgnoreNotFound(c.Get(ctx, client.ObjectKey{Name: name}, live))
	has, exists, readErr := unstructured.NestedStringMap(live.Object, "spec")
	err = errors.Join(err, readErr, unstructured.SetNestedStringMap(bundle.Object, spec, "spec"))
	switch {
	case err != nil || !exists:
	case equality.Semantic.DeepEqual(has, spec):
		return nil
	case !isOurs(live, owner):
		err = errNotOurs
	case has["signerName"] != spec["signerName"]:
		err = kube.Remove(ctx, c, live) // The signer is immutable.
	}
	if err == nil {
		bundle.SetGroupVersionKind(TrustBundleKind)
		bundle.SetName(name)
		bundle.SetLabels(operated)
		err = c.Apply(ctx, client.ApplyConfigurationFromUnstructured(bundle), owner, client.ForceOwnership)
	}
	if err != nil {
		return fmt.Errorf("writing the ClusterTrustBundle %s, which needs its feature gates on the Shoot: %w", name, err)
	}
	return nil
}

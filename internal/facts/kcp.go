package facts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
)

// KubeconfigSecret is nil if the Runtime has none. From a cache, it is slimmed.
func (g Gatherer) KubeconfigSecret(ctx context.Context, rt *kimv1.Runtime) (*corev1.Secret, error) {
	return kube.Peek[corev1.Secret](ctx, g.KCP, g.Namespace, kimv1.KubeconfigSecret(rt.ID()).Name)
}

// Kubeconfig is what is known of a Runtime's stored kubeconfig.
func (g Gatherer) Kubeconfig(ctx context.Context, rt *kimv1.Runtime) (kubeconfig.Stored, error) {
	secret, err := g.KubeconfigSecret(ctx, rt)
	return kubeconfig.Inspect(secret, kimv1.KubeconfigSecret(rt.ID()).Key), err
}

// HasKubeconfig tells whether that kubeconfig is good for the Runtime's Shoot.
func (g Gatherer) HasKubeconfig(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot, now time.Time) (bool, error) {
	stored, err := g.Kubeconfig(ctx, rt)
	return kubeconfig.Situation{Stored: stored, Shoot: live, Now: now}.Unusable() == "", err
}

// Rollouts lists the RuntimeRollouts.
func (g Gatherer) Rollouts(ctx context.Context) ([]kimv1.RuntimeRollout, error) {
	var list kimv1.RuntimeRolloutList
	if err := g.KCP.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the RuntimeRollouts: %w", err)
	}
	return list.Items, nil
}

// Calendars lists the RolloutCalendars by name.
func (g Gatherer) Calendars(ctx context.Context) ([]kimv1.RolloutCalendar, error) {
	var list kimv1.RolloutCalendarList
	if err := g.KCP.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the RolloutCalendars: %w", err)
	}
	slices.SortFunc(list.Items, func(a, b kimv1.RolloutCalendar) int { return cmp.Compare(a.Name, b.Name) })
	return list.Items, nil
}

// ErrNoInventory says that no operator has published one.
var ErrNoInventory = errors.New("the ConfigMap " + inventory.ConfigMapName + " does not exist: the operator is an older one, or has not reached the garden yet")

// Inventory is what the operator says about the garden and itself.
func (g Gatherer) Inventory(ctx context.Context) (inventory.Inventory, error) {
	stored, err := kube.Peek[corev1.ConfigMap](ctx, g.KCP, g.Namespace, inventory.ConfigMapName)
	if stored == nil {
		return inventory.Inventory{}, cmp.Or(err, ErrNoInventory)
	}
	return inventory.Read(stored.Data)
}

// Brake returns the data of the ConfigMap kim-deletions, which is nil if that does not exist.
func (g Gatherer) Brake(ctx context.Context) (map[string]string, error) {
	stored, err := kube.Peek[corev1.ConfigMap](ctx, g.KCP, g.Namespace, deletion.ConfigMapName)
	return ptr.Deref(stored, corev1.ConfigMap{}).Data, err
}

// Kymas says of each Kyma, by its name, whether it is being deleted. It is nil if KCP has no such API.
func Kymas(ctx context.Context, kcp client.Client) (deleting map[string]bool, err error) {
	mapping, err := kcp.RESTMapper().RESTMapping(schema.GroupKind{Group: "operator.kyma-project.io", Kind: "Kyma"})
	var list metav1.PartialObjectMetadataList
	if err == nil {
		list.SetGroupVersionKind(mapping.GroupVersionKind.GroupVersion().WithKind("KymaList"))
		err = kcp.List(ctx, &list)
	}
	if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
		return nil, nil
	}
	deleting = map[string]bool{}
	for _, kyma := range list.Items {
		deleting[kyma.Name] = kyma.DeletionTimestamp != nil
	}
	return deleting, err
}

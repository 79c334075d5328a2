package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/registrycache"
)

var (
	kymaKind        = schema.GroupVersionKind{Group: "operator.kyma-project.io", Version: "v1beta2", Kind: "Kyma"}
	cacheConfigKind = schema.GroupVersionKind{Group: "core.kyma-project.io", Version: "v1beta1", Kind: "RegistryCacheConfig"}
)

// A CacheConfig is a RegistryCacheConfig, and what it asks for.
type CacheConfig struct {
	registrycache.Request

	object *unstructured.Unstructured
}

// CacheConfigs reads them all, oldest first, with their credentials. A cluster without the module has none.
func CacheConfigs(ctx context.Context, c *Connection) ([]*CacheConfig, error) {
	if enabled, err := hasModule(ctx, c, "registry-cache"); err != nil || !enabled {
		return nil, err
	}
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(cacheConfigKind.GroupVersion().WithKind(cacheConfigKind.Kind + "List"))
	// A module without its API is being installed or repaired, which is no reason to remove its caches.
	if err := c.List(ctx, &list); err != nil {
		return nil, fmt.Errorf("listing the RegistryCacheConfigs: %w", err)
	}
	slices.SortStableFunc(list.Items, func(a, b unstructured.Unstructured) int {
		return a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time)
	})
	configs := make([]*CacheConfig, len(list.Items))
	for i := range list.Items {
		configs[i] = &CacheConfig{object: &list.Items[i]}
		if err := configs[i].read(ctx, c); err != nil {
			return nil, err
		}
	}
	return configs, nil
}

func hasModule(ctx context.Context, c *Connection, name string) (bool, error) {
	kyma := &unstructured.Unstructured{}
	kyma.SetGroupVersionKind(kymaKind)
	if err := c.Get(ctx, client.ObjectKey{Namespace: Namespace, Name: "default"}, kyma); client.IgnoreNotFound(err) != nil {
		return false, fmt.Errorf("reading the list of modules: %w", err)
	}
	modules, _, err := unstructured.NestedSlice(kyma.Object, "spec", "modules")
	return slices.ContainsFunc(modules, func(module any) bool {
		fields, _ := module.(map[string]any)
		return fields["name"] == name
	}), err
}

// read returns an error only for what is not the customer's fault.
func (r *CacheConfig) read(ctx context.Context, c *Connection) error {
	r.Entry = kimv1.ImageRegistryCache{Name: r.object.GetName(), Namespace: r.object.GetNamespace(), UID: string(r.object.GetUID())}
	source, err := json.Marshal(r.object.Object["spec"])
	if err == nil {
		r.Entry.Config, err = registrycache.Parse(source)
	}
	if err != nil {
		r.Refuse(kimv1.ReasonCacheExtensionErr, "%v", err)
	}
	name := ptr.Deref(r.Entry.Config.SecretReferenceName, "")
	if r.Refusal != nil || name == "" {
		return nil
	}
	secret, err := kube.Find[corev1.Secret](ctx, c, r.Entry.Namespace, name)
	switch {
	case err != nil:
		return fmt.Errorf("reading the Secret %s/%s: %w", r.Entry.Namespace, name, err)
	case secret == nil || len(secret.Data) == 0:
		r.Refuse(kimv1.ReasonCacheSecretErr, "spec.secretReferenceName: the Secret %s/%s is missing or empty", r.Entry.Namespace, name)
	case secret.Size() > registrycache.MaxSecretSize:
		r.Refuse(kimv1.ReasonCacheSecretErr, "spec.secretReferenceName: the Secret %s/%s is larger than the limit of %d KiB", r.Entry.Namespace, name, registrycache.MaxSecretSize>>10)
	default:
		r.Credentials = secret.Data
	}
	return nil
}

type cacheConfigStatus struct {
	State      kimv1.State        `json:"state"`
	Conditions []metav1.Condition `json:"conditions"`
}

func (r *CacheConfig) status() cacheConfigStatus {
	return fieldOf[cacheConfigStatus](r.object, "status")
}

// Ready tells whether that is its state now.
func (r *CacheConfig) Ready() bool {
	return r.status().State == kimv1.StateReady
}

// Report writes the status if it has changed: Failed after a refusal, or else Ready or Pending.
func (r *CacheConfig) Report(ctx context.Context, c *Connection, ready bool) error {
	state, condition := kimv1.StatePending, metav1.Condition{Status: metav1.ConditionUnknown, Message: "The cache is being set up"}
	if r.Refusal != nil {
		state, condition = kimv1.StateFailed, metav1.Condition{Status: metav1.ConditionFalse, Reason: r.Refusal.Reason, Message: kimv1.Shorten(r.Refusal.Message, kimv1.MessageLimit)}
	} else if ready {
		state, condition = kimv1.StateReady, metav1.Condition{Status: metav1.ConditionTrue, Message: "The cache is set up"}
	}
	condition.Type, condition.Reason = kimv1.ConditionRegistryCache, cmp.Or(condition.Reason, kimv1.ReasonCacheConfigured)
	condition.ObservedGeneration = r.object.GetGeneration()

	status := r.status()
	if !meta.SetStatusCondition(&status.Conditions, condition) && status.State == state {
		return nil
	}
	status.State = state
	before := r.object.DeepCopy()
	err := setField(r.object, "status", status)
	if err == nil {
		err = c.Status().Patch(ctx, r.object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	}
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("writing the status of the RegistryCacheConfig %s/%s: %w", r.Entry.Namespace, r.Entry.Name, err)
	}
	return nil
}

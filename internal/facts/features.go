package facts

import (
	"context"
	"fmt"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/registrycache"
	"github.com/kyma-project/kim/internal/shoot"
)

// operatorCIDRs is a good content of the ACL ConfigMap.
type operatorCIDRs struct {
	resourceVersion string
	cidrs           []string
}

// OperatorCIDRs reads the addresses that every ACL admits. They are nil while that feature is off.
func (g Gatherer) OperatorCIDRs(ctx context.Context) ([]string, error) {
	if !g.Builder.ACL {
		return nil, nil
	}
	var stored corev1.ConfigMap
	name := g.Builder.Config.Kubernetes.KubeAPIServer.ACL.ConfigMapName
	if err := g.KCP.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: name}, &stored, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	if last := g.acl.Load(); last != nil && last.resourceVersion == stored.ResourceVersion {
		return last.cidrs, nil
	}
	cidrs, err := config.OperatorCIDRs(stored.Data)
	if err != nil {
		return nil, fmt.Errorf("ConfigMap %s: %w", name, err)
	}
	g.acl.Store(&operatorCIDRs{resourceVersion: stored.ResourceVersion, cidrs: slices.Clip(cidrs)})
	return slices.Clip(cidrs), nil
}

// lastGoodOperatorCIDRs outlasts a ConfigMap that is missing or malformed. Without any, the builder objects to each Runtime that has an ACL.
func (g Gatherer) lastGoodOperatorCIDRs(ctx context.Context) []string {
	cidrs, err := g.OperatorCIDRs(ctx)
	if last := g.acl.Load(); err != nil && last != nil {
		return last.cidrs
	}
	return cidrs
}

// RegistrySecrets lists the garden Secrets of a Runtime's registry caches, and names the current one of each cache. The Shoot may be nil.
func (g Gatherer) RegistrySecrets(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) (all []corev1.Secret, current map[string]string, err error) {
	if !g.Builder.RegistryCache || g.SkipRegistrySecrets {
		return nil, nil, nil
	}
	var list corev1.SecretList
	if err := g.Garden.List(ctx, &list, client.MatchingFields{byRuntime: rt.Name}); err != nil {
		return nil, nil, fmt.Errorf("reading the Secrets of the registry caches: %w", err)
	}
	return list.Items, registrycache.Current(list.Items, func(name string) bool { return live != nil && shoot.RefersTo(live, name) }), nil
}

// AuditLogsOf lists those that are reserved for a runtime ID or assigned to it.
func (g Gatherer) AuditLogsOf(ctx context.Context, id string) ([]auditlog.AuditLog, error) {
	if !g.Builder.DedicatedAudit || g.SkipAuditLogs {
		return nil, nil
	}
	return AuditLogs(ctx, g.KCP, client.MatchingFields{ByID: id})
}

// AuditLogs lists those in KCP.
func AuditLogs(ctx context.Context, kcp client.Reader, opts ...client.ListOption) ([]auditlog.AuditLog, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(auditlog.Kind.GroupVersion().WithKind(auditlog.Kind.Kind + "List"))
	err := kcp.List(ctx, &list, append(opts, client.InNamespace(kimv1.Namespace))...)
	all := make([]auditlog.AuditLog, len(list.Items))
	for i := range list.Items {
		all[i].Unstructured = &list.Items[i]
	}
	return all, err
}

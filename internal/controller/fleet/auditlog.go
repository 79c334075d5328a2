package fleet

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/kube"
)

// ByWantedRegion finds the Runtimes that ask for an AuditLog and use none yet.
const ByWantedRegion = "auditLogRegion"

// AddAuditLogIndexes starts the watch of AuditLogs, so it is called only when that feature is on.
func (f Fleet) AddAuditLogIndexes(ctx context.Context) error {
	holder := func(u *unstructured.Unstructured) string { return auditlog.AuditLog{Unstructured: u}.Holder() }
	if err := kube.Index(ctx, f.KCP.Cache, auditlog.Empty(), ByID, holder); err != nil {
		return err
	}
	return kube.Index(ctx, f.KCP.Cache, &kimv1.Runtime{}, ByWantedRegion, func(rt *kimv1.Runtime) string {
		if asks := rt.Spec.AuditLogAccessEnabled; asks != nil && *asks && rt.Status.AuditLogCR == "" {
			return rt.Spec.Shoot.Region
		}
		return ""
	})
}

// OnAuditLogChange enqueues the Runtimes that hold an AuditLog, or could take it.
func (f Fleet) OnAuditLogChange() source.Source {
	return kube.OnChange(f.KCP.Cache, auditlog.Empty(), func(ctx context.Context, c kube.Change[*unstructured.Unstructured], queue kube.Queue) {
		for _, version := range []auditlog.AuditLog{{Unstructured: c.Before}, {Unstructured: c.After}} {
			if version.Unstructured == nil || c.Initial {
				continue
			}
			f.Enqueue(ctx, queue, ByID, version.Holder(), 0)
			if version.Free() {
				for _, region := range version.Regions() {
					f.Enqueue(ctx, queue, ByWantedRegion, region, 0)
				}
			}
		}
	})
}

// AuditLogsOf lists those in the cache that are reserved for a runtime ID or assigned to it.
func (f Fleet) AuditLogsOf(ctx context.Context, id string) ([]auditlog.AuditLog, error) {
	return ListAuditLogs(ctx, f.KCP.Cache, client.MatchingFields{ByID: id})
}

// ListAuditLogs lists those in KCP.
func ListAuditLogs(ctx context.Context, kcp client.Reader, opts ...client.ListOption) ([]auditlog.AuditLog, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(auditlog.Kind.GroupVersion().WithKind(auditlog.Kind.Kind + "List"))
	err := kcp.List(ctx, &list, append(opts, client.InNamespace(kimv1.Namespace))...)
	all := make([]auditlog.AuditLog, len(list.Items))
	for i := range list.Items {
		all[i].Unstructured = &list.Items[i]
	}
	return all, err
}

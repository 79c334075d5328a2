package fleet

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kube"
)

// byWantedRegion finds the Runtimes that ask for an AuditLog and use none yet.
const byWantedRegion = "auditLogRegion"

// AddIndexes must be called once, before the controllers are made.
func (f Fleet) AddIndexes(ctx context.Context) error {
	if err := facts.AddIndexes(ctx, f.KCP.Cache, f.Garden.Cache, f.Builder.Features); err != nil || !f.Builder.DedicatedAudit {
		return err
	}
	return kube.Index(ctx, f.KCP.Cache, &kimv1.Runtime{}, byWantedRegion, func(rt *kimv1.Runtime) string {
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
			f.Enqueue(ctx, queue, facts.ByID, version.Holder(), 0)
			if version.Free() {
				for _, region := range version.Regions() {
					f.Enqueue(ctx, queue, byWantedRegion, region, 0)
				}
			}
		}
	})
}
